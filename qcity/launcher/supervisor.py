"""Keeps the parts and the embedded servers alive."""

import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from qcity.launcher import parts
from qcity.launcher.parts import Part
from qcity.machine import LaunchError, embedded, logs
from qcity.machine.home import Home
from qcity.machine.server import Server
from qcity.machine.vitals import Vitals

FIRST_PAUSE = 0.5
LONGEST_PAUSE = 8.0
STEADY_SECONDS = 20.0


@dataclass
class BackOff:
    """When to restart something: soon at first, and ever later while it keeps dying young."""

    started: float = 0.0
    pause: float = 0.0
    due: float | None = None

    def died(self, now: float) -> None:
        steady = now - self.started >= STEADY_SECONDS
        self.pause = FIRST_PAUSE if steady else min(LONGEST_PAUSE, max(FIRST_PAUSE, 2 * self.pause))
        self.due = now + self.pause

    def ready(self, now: float) -> bool:
        if self.due is None or now < self.due:
            return False
        self.started, self.due = now, None
        return True


class Supervisor:
    def __init__(self, home: Home, wanted: Sequence[Part], servers: Sequence[Server], say: Callable[[str], None]):
        self.home, self.wanted, self.servers, self.say = home, wanted, servers, say
        self.children: dict[str, subprocess.Popen[bytes]] = {}
        self.passing: list[subprocess.Popen[bytes]] = []
        self.vitals: dict[str, Vitals] = {}
        self.waits = {part.name: BackOff(due=0.0) for part in wanted} | {each.name: BackOff() for each in servers}

    def once(self, part: Part) -> None:
        """Start a part that ends by itself. It is stopped with the rest, and never restarted."""
        self.passing.append(parts.spawn(part, self.home))

    def watch(self) -> None:
        """One round: note what has died or frozen, and start what is due."""
        self.passing = [child for child in self.passing if child.poll() is None]
        for server in self.servers:
            if self.waits[server.name].due is None and not server.process():
                self._died(server.name, "stopped")
            if self.waits[server.name].ready(time.monotonic()):
                try:
                    embedded.revive(server)
                except (LaunchError, OSError) as error:
                    self._died(server.name, f"could not start ({str(error).splitlines()[0]})")
        for part in self.wanted:
            if (child := self.children.get(part.name)) and (code := child.poll()) is not None:
                del self.children[part.name]
                parts.end(parts.find(self.home, part.name))  # Such as the trainer of a dead sleep worker.
                self._died(part.name, f"was killed by signal {-code}" if code < 0 else f"exited with status {code}")
            elif child and self.vitals[part.name].frozen(time.monotonic()):
                self.say(f"{part.name} is frozen, so it is being killed.")
                child.kill()
            if self.waits[part.name].ready(time.monotonic()):
                try:
                    child = self.children[part.name] = parts.spawn(part, self.home)
                    self.vitals[part.name] = Vitals(parts.vitals_file(part, self.home), child.pid)
                except OSError as error:
                    self._died(part.name, f"could not start ({error})")

    def stop(self) -> None:
        parts.end(parts.find(self.home))
        for child in (*self.children.values(), *self.passing):
            child.kill()
            child.wait()

    def _died(self, name: str, how: str) -> None:
        wait, log = self.waits[name], self.home.log(name)
        wait.died(time.monotonic())
        ending = logs.tail(log)
        self.say(f"{name} {how}. Restarting it in {wait.pause:g} s." + (ending and f" The end of {log}:\n{ending}"))
