"""`qcity up`: the whole town in the foreground."""

import signal
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import IO

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection

from agents.llm import embedder, status
from qcity.install import arrival
from qcity.launcher import address, latecomers, parts, staff
from qcity.launcher.supervisor import Supervisor
from qcity.launcher.terminal import Terminal
from qcity.machine import LaunchError, database, locks, logs
from qcity.machine.home import Home
from qcity.ops import health
from world.towns import load_default

ROUND_SECONDS = 0.5


class Stop:
    """Ctrl-C, SIGTERM or a closed terminal. The first cuts a start short; none cuts the shutdown short."""

    def __init__(self) -> None:
        self.asked = False
        self.starting = True
        signal.signal(signal.SIGINT, self._ask)
        signal.signal(signal.SIGTERM, self._ask)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As under nohup.
            signal.signal(signal.SIGHUP, self._ask)

    def _ask(self, *_: object) -> None:
        first, self.asked = not self.asked, True
        if first and self.starting:
            raise SystemExit(0)


def run(port: int, *, webs: int = 1, minds: int = 1) -> None:
    home, stop = Home(settings.QCITY_HOME), Stop()
    with _only_launcher(home) as notice, closing(Terminal()) as terminal:
        if leftovers := parts.find(home):
            terminal.say(f"Ending {len(leftovers)} processes left by the last run.")
            parts.end(leftovers)
        with address.listen(port) as listener, database.available() as servers:
            url = address.url(listener)
            print(url, file=notice, flush=True)
            if not embedder.english_is_on_disk():
                terminal.say("Downloading the gate's model...")
            with database.setting_up():
                load_default()
                staff.create_first(home)
                status.forget()
            stop.starting = False
            twitch, alerts = bool(settings.TWITCH_CHANNEL), settings.QCITY_ALERT_URL and f"{url}healthz"
            wanted = parts.of_a_town(listener.fileno(), twitch=twitch, alerts=alerts, webs=webs, minds=minds)
            supervisor = Supervisor(home, wanted, servers, terminal.say)
            arrival.forget_failures()
            try:
                supervisor.watch()
                if installer := latecomers.installer():
                    supervisor.once(installer)
                terminal.say(_welcome(home, url))
                while not stop.asked:
                    time.sleep(ROUND_SECONDS)
                    _round(supervisor, terminal)
                terminal.say("Stopping...")
            finally:
                supervisor.stop()


def running_at(home: Home) -> str | None:
    """The address of this home's launcher, if one is running ("" while it starts)."""
    with _launcher_file(home) as file:
        return None if locks.take_if_free(file) else file.read().strip()


@contextmanager
def _only_launcher(home: Home) -> Iterator[IO[str]]:
    with _launcher_file(home) as file:
        if not locks.take_if_free(file):
            time.sleep(ROUND_SECONDS)  # The holder may be a launcher that was just killed, or only looking.
        if not locks.take_if_free(file):
            where = file.read().strip()
            raise LaunchError(
                f"Q City is already running in {home.path}{where and ', at ' + where}. "
                "Stop it first, or set QCITY_HOME to another folder for a second town."
            )
        file.truncate(0)
        yield file


def _launcher_file(home: Home) -> IO[str]:
    file = (home.folder("run") / "launcher.lock").open("a+")
    file.seek(0)
    return file


def _welcome(home: Home, url: str) -> str:
    login = staff.first_login(home)
    return (
        f"Q City is at {url}\n"
        f"Staff login:  {url}admin/{f'  user: {login[0]}  password: {login[1]}' if login else ''}\n"
        f"Profile {settings.QCITY_PROFILE}. State and logs are in {home.path}. Ctrl-C stops everything."
    )


def _round(supervisor: Supervisor, terminal: Terminal) -> None:
    supervisor.watch()
    with suppress(OSError):
        logs.rotate(supervisor.home.folder("logs"))
    terminal.show_arrivals(arrival.news())
    try:
        terminal.show_minds(status.current())
        terminal.show_ticks(health.ticks() == "ok", supervisor.home.log("ticks"), time.monotonic())
    except (DatabaseError, InterfaceError):
        connection.close()  # PostgreSQL is away. The next round reconnects.
