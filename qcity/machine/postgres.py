"""The embedded PostgreSQL. It listens only on a socket inside its own private folder."""

import itertools
import os
import pwd
import shutil
import signal
import subprocess
from pathlib import Path
from typing import IO, Any

import psycopg

from qcity.machine import LaunchError, programs
from qcity.machine.home import is_root
from qcity.machine.server import Server

USER = DATABASE = "qcity"
PORT = 5432  # Only names the socket file.
OPTIONS = {
    "listen_addresses": "",
    "port": PORT,
    "unix_socket_directories": ".",
    "unix_socket_permissions": "0700",
    "shared_buffers": "96MB",
    "max_wal_size": "256MB",
    "jit": "off",
    "log_checkpoints": "off",
}
ENVIRONMENT = {"LC_ALL": "C", "TZ": "UTC", "PATH": os.defpath}


class Postgres(Server):
    name = "postgres"
    variable = "DATABASE_URL"
    stop_signal = signal.SIGINT

    def django_settings(self) -> dict[str, Any]:
        return {
            "ENGINE": "django.db.backends.postgresql",
            "HOST": str(self.home.short_path / self.name),
            "PORT": PORT,
            "NAME": DATABASE,
            "USER": USER,
            "PASSWORD": self.home.secrets.postgres,
        }

    def answers(self) -> bool:
        database = self.django_settings()
        try:
            psycopg.connect(
                host=database["HOST"], port=PORT, dbname=DATABASE, user=USER, password=database["PASSWORD"]
            ).close()
        except psycopg.OperationalError as error:
            if "password authentication failed" in str(error):
                raise LaunchError(
                    f"{self.home.path / 'secrets.json'} is not the one this home's database was made with. Restore it."
                ) from error
            return False
        return True

    def spawn(self, log: IO[bytes]) -> subprocess.Popen[bytes]:
        data = self.home.path / self.name
        if not data.exists():
            self._create(data)
        if is_root() and data.stat().st_uid == 0:  # Root has copied this home, or restored it.
            _hand_over(data, _unused_id())
        # The old server is known to be dead, but PostgreSQL would take a zombie or a reused id for it. It still
        # refuses to start while any old process holds its shared memory.
        for stale in ("postmaster.pid", f".s.PGSQL.{PORT}.lock"):
            (data / stale).unlink(missing_ok=True)
        options = [f"--{key}={value}" for key, value in OPTIONS.items()]
        command, how = _invocation("postgres", options, data, data.stat().st_uid)
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **how)

    def _create(self, data: Path) -> None:
        """Build the cluster aside and move it into place, so that an interrupted first start leaves no half of one."""
        draft = data.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        self.home.folder(draft.name)
        # initdb insists on a user with a name. The server does not, so it gets an id that no one else runs as.
        builder = pwd.getpwnam("nobody").pw_uid if is_root() else os.geteuid()
        _hand_over(draft, builder)
        layout = ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        _run("initdb", [f"--username={USER}", *layout], draft, builder)
        (draft / "pg_hba.conf").write_text("local all all scram-sha-256\n")
        sql = (
            f"ALTER ROLE {USER} PASSWORD '{self.home.secrets.postgres}'\n"
            "CREATE EXTENSION vector\n"  # In the template, so that test databases have it too.
            f"CREATE DATABASE {DATABASE} STRATEGY FILE_COPY\n"
        )
        _run("postgres", ["--single", "-c", "exit_on_error=on", "template1"], draft, builder, sql)
        if is_root():
            _hand_over(draft, _unused_id())
        draft.rename(data)


def _invocation(program: str, arguments: list[str], data: Path, user: int) -> tuple[list[str], dict[str, Any]]:
    # The folder is entered before root is given up. Named this way, it works beneath folders only root may enter.
    here = Path("/proc/self/cwd")
    environment = ENVIRONMENT | {"PGDATA": str(here if is_root() and here.exists() else data)}
    how: dict[str, Any] = {"cwd": data, "env": environment, "start_new_session": True}
    if is_root():
        how |= {"user": user, "group": user, "extra_groups": []}
    return [str(programs.find(program)), *arguments], how


def _run(program: str, arguments: list[str], data: Path, user: int, text: str = "") -> None:
    command, how = _invocation(program, arguments, data, user)
    result = subprocess.run(command, input=text, capture_output=True, text=True, **how)
    if result.returncode:
        raise LaunchError(f"Could not set up the database in {data}:\n{result.stderr.strip()}")


def _hand_over(folder: Path, user: int) -> None:
    if is_root():
        for path in (folder, *folder.rglob("*")):
            os.lchown(path, user, user)


def _unused_id() -> int:
    taken = {account.pw_uid for account in pwd.getpwall()}
    return next(number for number in itertools.count(60700) if number not in taken)
