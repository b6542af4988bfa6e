"""The `qcity` command, which is also manage.py."""

import os
import sys
from importlib import import_module, metadata

from qcity.install import support
from qcity.launcher.imports import ignore_working_folder
from qcity.machine import LaunchError


def main() -> None:
    ignore_working_folder()
    try:
        _run(sys.argv)
    except LaunchError as error:
        sys.exit(f"qcity: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # As in `qcity run | head`. Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def _run(arguments: list[str]) -> None:
    arguments, profile = take_profile(arguments)
    if profile is not None:
        os.environ["QCITY_PROFILE"] = profile  # Settings read it, and child processes inherit it.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "qcity.settings")
    os.environ.pop("QCITY_PART", None)  # A command is not the web server or a worker, even if one of them ran it.
    if arguments[1:] in (["--version"], ["version"]):
        print(metadata.version("qcity"))
        return
    if os.name == "nt":
        raise LaunchError(support.WINDOWS)
    refuse_name_clash()
    import_module(os.environ["DJANGO_SETTINGS_MODULE"])

    from qcity.launcher.commands import Commands

    Commands(arguments).execute()


def take_profile(arguments: list[str]) -> tuple[list[str], str | None]:
    """Split off --profile, which every command takes, wherever it stands."""
    rest: list[str] = []
    profile = None
    words = iter(arguments)
    for word in words:
        if word == "--":
            rest += [word, *words]
        elif word == "--profile" or word.startswith("--profile="):
            profile = word.partition("=")[2] if "=" in word else next(words, "")
            if not profile.strip():
                raise LaunchError("--profile needs a name, as in --profile fast.")
        else:
            rest.append(word)
    return rest, profile


def refuse_name_clash() -> None:
    try:
        metadata.distribution("openai-agents")
    except metadata.PackageNotFoundError:
        return
    raise LaunchError(
        "The openai-agents package is installed here. It and Q City both have a top-level package called `agents`, "
        "and they overwrite each other. Install Q City in a virtual environment of its own."
    )
