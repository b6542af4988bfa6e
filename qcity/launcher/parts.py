"""The launcher's child processes: the web server, the clock and the workers."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import psutil

from qcity.machine import vitals
from qcity.machine.home import Home

GRACE_SECONDS = 4  # A think in flight is not worth waiting for: its lease lets the next start redo it.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
RUN = ["-m", "qcity.launcher.child"]


@dataclass(frozen=True)
class Part:
    name: str
    arguments: list[str]
    """For the Python interpreter."""
    niceness: int = 0
    variables: dict[str, str] = field(default_factory=dict)
    sockets: tuple[int, ...] = ()

    @property
    def command(self) -> list[str]:
        return [sys.executable, "-P", "-u", *self.arguments]

    def copies(self, count: int) -> list["Part"]:
        return [self, *(replace(self, name=f"{self.name}-{number}") for number in range(2, count + 1))]


def _celery(*arguments: str) -> list[str]:
    return [*RUN, "celery", "--quiet", "--app", "qcity.celery", *arguments, "--loglevel", "WARNING"]


def _worker(queue: str) -> list[str]:
    alone = ["--pool", "solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    return _celery("worker", "--queues", queue, "--hostname", f"{queue}@%h", *alone)


# Minds and sleep give way to the page and the tick, which need little but need it at once.
BEHIND_THE_WEB = {
    "ticks": Part("ticks", _worker("ticks"), 0, ONE_THREAD),
    "beat": Part("beat", _celery("beat"), 0, ONE_THREAD),
    "minds": Part("minds", _worker("minds"), 10, ONE_THREAD),
    "voices": Part("voices", _worker("voices"), 13, ONE_THREAD),
    "sleep": Part("sleep", _worker("sleep"), 15),
    "lab": Part("lab", _worker("lab"), 19, ONE_THREAD),
}


def web(listener: int, application: str = "qcity.asgi:application") -> Part:
    daphne = [*RUN, "qcity.launcher.webserver", "--fd", str(listener), "--verbosity", "0", "--no-server-name"]
    limits = ["--websocket-max-frame-size", "4096"]  # Not the message size, which also limits what Daphne sends.
    return Part("web", [*daphne, *limits, application], 0, ONE_THREAD, (listener,))


def of_a_town(listener: int, *, twitch: bool, alerts: str = "", webs: int = 1, minds: int = 1) -> list[Part]:
    """The web servers share the one socket. `alerts` is the address at which that part is to check on them."""
    return [
        *web(listener).copies(webs),
        *(copy for name, part in BEHIND_THE_WEB.items() for copy in part.copies(minds if name == "minds" else 1)),
        *([Part("twitch", ["-m", "qcity", "twitch", "--stay"], 0, ONE_THREAD)] if twitch else []),
        *([Part("alerts", ["-m", "qcity", "alerts"], 0, ONE_THREAD | {"QCITY_ALERT_PROBE": alerts})] if alerts else []),
    ]


def variables(part: Part, home: Home) -> dict[str, str]:
    found = {"MALLOC_ARENA_MAX": "2", "CELERY_SKIP_CHECKS": "1", **part.variables, **os.environ}
    found |= {"QCITY_HOME": str(home.path), "QCITY_PART": part.name}
    checkout = Path(__file__).resolve().parents[2]
    if (checkout / "manage.py").exists():  # Which may not be installed.
        found["PYTHONPATH"] = os.pathsep.join(filter(None, [str(checkout), found.get("PYTHONPATH")]))
    return found


def vitals_file(part: Part, home: Home) -> Path:
    return home.folder("run") / f"{part.name}.vitals"


def spawn(part: Part, home: Home) -> subprocess.Popen[bytes]:
    vitals_file(part, home).unlink(missing_ok=True)
    watched = {"QCITY_PART_OF": _mark(home), vitals.VARIABLE: str(vitals_file(part, home))}
    with home.log(part.name).open("ab") as log:
        child = subprocess.Popen(
            part.command,
            env=variables(part, home) | watched,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=part.sockets,
            process_group=0,  # Ctrl-C reaches the launcher alone, which stops things in order.
        )
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, child.pid, os.getpriority(os.PRIO_PROCESS, 0) + part.niceness)
    return child


def find(home: Home, name: str | None = None) -> list[psutil.Process]:
    """Every live process that a launcher of this home started, with their descendants, however it ended itself.

    They are known by a mark in their environment. A process id or a port could by now be someone else's.
    """
    mark, found = _mark(home), []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.uids().effective == os.geteuid() and process.pid != os.getpid():
                its = process.environ()
                if its.get("QCITY_PART_OF") == mark and name in (None, its.get("QCITY_PART")):
                    found.append(process)
    return found


def end(processes: Iterable[psutil.Process]) -> None:
    left = list(processes)
    for sign in (signal.SIGTERM, signal.SIGKILL):
        for process in left:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(sign)
        deadline = time.monotonic() + GRACE_SECONDS
        while (left := [process for process in left if alive(process)]) and time.monotonic() < deadline:
            time.sleep(0.03)


def alive(process: psutil.Process) -> bool:
    try:
        # A zombie's other threads can hold its sockets open a moment longer.
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    except psutil.NoSuchProcess:
        return False


def _mark(home: Home) -> str:
    found = home.folder("run").stat()
    return f"{found.st_dev}:{found.st_ino}:{home.path}"
