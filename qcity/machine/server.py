"""An embedded server. It outlives the command that started it, so that any command of its home can adopt or stop it."""

import json
import signal
import subprocess
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import IO, ClassVar

import psutil

from qcity.machine import LaunchError, logs
from qcity.machine.home import Home

START_SECONDS = 120  # Recovery after a crash replays the log, which can be slow.
STOP_SECONDS = 30


class Server(ABC):
    name: ClassVar[str]
    variable: ClassVar[str]
    """The environment variable that replaces this server with the host's own."""
    stop_signal: ClassVar[signal.Signals]

    def __init__(self, home: Home) -> None:
        self.home = home
        self._child: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def spawn(self, log: IO[bytes]) -> subprocess.Popen[bytes]: ...

    @abstractmethod
    def answers(self) -> bool: ...

    def process(self) -> psutil.Process | None:
        """This home's live server, and never a stranger that has since been given its process id."""
        try:
            if self._child and self._child.poll() is None:
                return psutil.Process(self._child.pid)
            record = json.loads(self._record.read_text())
            process = psutil.Process(record["pid"])
            if record == self._identity(process) and process.status() != psutil.STATUS_ZOMBIE:
                return process
        except (OSError, ValueError, KeyError, TypeError, psutil.Error):
            pass
        return None

    def start(self) -> None:
        """Start the server unless it is running, and wait until it answers."""
        deadline = time.monotonic() + START_SECONDS
        pauses = [0.0, 0.2, 1.0, 3.0]  # A killed server's children take a moment to let go of its files.
        while time.monotonic() < deadline:
            if not self.process():
                if not pauses:
                    break
                time.sleep(pauses.pop(0))
                self._launch()
            elif self.answers():
                return
            time.sleep(0.03)
        log = self.home.log(self.name)
        raise LaunchError(f"The embedded {self.name} did not start. The end of {log}:\n{logs.tail(log)}")

    def stop(self) -> None:
        for sign in (self.stop_signal, signal.SIGKILL):
            if process := self.process():
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(sign)
                deadline = time.monotonic() + STOP_SECONDS
                while self.process() and time.monotonic() < deadline:
                    time.sleep(0.02)
        self._record.unlink(missing_ok=True)

    def _launch(self) -> None:
        try:
            with self.home.log(self.name).open("ab") as log:
                self._child = self.spawn(log)
            self._record.write_text(json.dumps(self._identity(psutil.Process(self._child.pid))))
        except OSError as error:
            raise LaunchError(f"Could not start the embedded {self.name} in {self.home.path}: {error}") from error

    @property
    def _record(self) -> Path:
        return self.home.folder("run") / f"{self.name}.json"

    def _identity(self, process: psutil.Process) -> dict[str, object]:
        # The inode tells a copied home from its original.
        return {"pid": process.pid, "born": _birth(process), "home": self.home.path.stat().st_ino}


def _birth(process: psutil.Process) -> str:
    """When the process began. On Linux that is counted from this boot, and so survives a change of the clock."""
    if not psutil.LINUX:
        return str(process.create_time())
    ticks = Path(f"/proc/{process.pid}/stat").read_bytes().rpartition(b")")[2].split()[19].decode()
    boot = Path("/proc/sys/kernel/random/boot_id")
    return f"{boot.read_text().strip() if boot.exists() else ''} {ticks}"
