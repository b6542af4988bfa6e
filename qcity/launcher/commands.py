"""Running a management command with the servers it needs."""

import signal
import sys
import warnings
from typing import Any

from django.core.management import BaseCommand, ManagementUtility

from qcity.install import arrival, foreground
from qcity.machine import database, environment

# Other people's commands that need no server. Ours say so with `needs_servers = False`.
OFFLINE = {
    "check", "collectstatic", "compilemessages", "diffsettings", "findstatic", "makemessages", "makemigrations",
    "spectacular", "squashmigrations", "startapp",
}  # fmt: skip
# These show or change the state of the migrations, so it is left as it is for them.
UNMIGRATED = {"dbshell", "migrate", "showmigrations", "sqlmigrate"}
# These use the libraries of the `tools` stage, and wait for them.
WITH_TOOLS = {"bench", "experiment", "fit_classifier", "lab"}


class Commands(ManagementUtility):
    def fetch_command(self, subcommand: str) -> BaseCommand:
        if subcommand in WITH_TOOLS:
            arrival.need("tools", foreground.Lines())
        command = super().fetch_command(subcommand)
        _advertise_profile(command)
        if subcommand in OFFLINE:
            warnings.filterwarnings("ignore", "Got an error checking a consistent migration history")
        elif getattr(command, "needs_servers", True):
            _serve(command, migrated=subcommand not in UNMIGRATED)
        return command

    def main_help_text(self, commands_only: bool = False) -> str:
        text = super().main_help_text(commands_only)
        return text if commands_only else f"{text}\n\nEvery command takes --profile {'|'.join(environment.PROFILES)}."


def _advertise_profile(command: BaseCommand) -> None:
    """The option is read before Django loads, so no command declares it."""
    if command.__module__.startswith("qcity."):
        command.help += f" Takes --profile {'|'.join(environment.PROFILES)}."


def _serve(command: BaseCommand, *, migrated: bool) -> None:
    """Wrap `execute`, which runs after parsing, so that --help and a mistyped option start nothing."""
    execute = command.execute

    def with_servers(*args: Any, **options: Any) -> Any:
        for sign in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(sign) == signal.SIG_DFL:
                signal.signal(sign, lambda number, _: sys.exit(128 + number))  # Unwind, and so stop the servers.
        with database.available(migrated=migrated):
            return execute(*args, **options)

    command.execute = with_servers  # type: ignore[method-assign]
