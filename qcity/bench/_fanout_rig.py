"""Web servers, a crowd that watches them, and a real town to send it. What the fan-out benchmark puts on trial."""

import asyncio
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from django.conf import settings
from django.core.management import CommandError

from audience import log
from qcity.bench import _textbook
from qcity.engine import frames, tick
from qcity.launcher import address, parts
from qcity.machine import logs
from qcity.machine.home import Home
from world.models import Town

UNLIMITED = {"QCITY_LIMIT_SOCKETS_PER_ADDRESS": "0", "QCITY_LIMIT_JOINS_PER_ADDRESS": "0"}
UNLIMITED["QCITY_LIMIT_REQUESTS_PER_ADDRESS"] = "1000000/second"
JOIN_SECONDS = 90
DRAIN_SECONDS = 20


@dataclass(frozen=True)
class Trial:
    viewers: int
    p50_ms: float
    p99_ms: float

    @property
    def held(self) -> bool:
        return self.p99_ms < 1000


class Theatre:
    def __init__(self, town: Town, servers: list[psutil.Process], crowds: list[Any], textbook: bool) -> None:
        self.town, self.servers, self.crowds = town, servers, crowds
        self.layer = _textbook.layer() if textbook else None
        self.loop = asyncio.new_event_loop()
        self.seats = [0] * len(crowds)
        self.frame_bytes: list[int] = []
        self.port = 0

    def ask(self, order: str, arguments: list[list[Any]]) -> list[Any]:
        """Give each crowd its order, and wait for all the answers."""
        for crowd, its in zip(self.crowds, arguments, strict=True):
            print(json.dumps([order, its]), file=crowd.stdin, flush=True)
        answers = [crowd.stdout.readline() for crowd in self.crowds]
        if not all(answers):
            raise CommandError("A client process failed. Its error is above.")
        return [json.loads(answer) for answer in answers]

    def seat(self, viewers: int) -> None:
        self.seats = [len(range(number, viewers, len(self.crowds))) for number in range(len(self.crowds))]
        self.ask("resize", [[seats, JOIN_SECONDS] for seats in self.seats])
        self.settle()

    def settle(self) -> None:
        """Wait until the servers are done with those who came and went, so that a trial measures only frames."""
        for _ in range(4 * DRAIN_SECONDS):
            before = self.cpu_seconds()
            time.sleep(0.25)
            if self.cpu_seconds() - before < 0.05:
                return

    def cpu_seconds(self) -> float:
        return sum(sum(server.cpu_times()[:2]) for server in self.servers)

    def kilobytes(self) -> float:
        return sum(server.memory_info().rss for server in self.servers) / 1000

    def play(self, ticks: int, *, every: float = tick.BEAT_MILLISECONDS / 1000) -> Trial:
        """A frame's delay runs from the start of its tick until a viewer has read it."""
        sent: list[tuple[int, float]] = []
        for _ in range(ticks):
            time.sleep(max(0.0, sent[-1][1] + every - time.monotonic()) if sent else 0)
            started, before = time.monotonic(), self.town.seq
            tick.run(self.town.pk)
            self.town.refresh_from_db(fields=["seq"])
            sent.append((self.town.seq, started))
            if self.layer:
                text = frames.frame("events", events=log.after(self.town.pk, before, until=self.town.seq, limit=500))
                self.frame_bytes.append(len(text.encode()))
                message = {"type": "town.frame", "text": text}
                self.loop.run_until_complete(self.layer.group_send(_textbook.GROUP, message))
        delays = np.concatenate(self.ask("delays", [[sent, seats, DRAIN_SECONDS] for seats in self.seats]))
        p50, p99 = np.percentile(delays * 1000, [50, 99], method="higher").round(1).tolist()
        return Trial(sum(self.seats), p50, p99)


@contextmanager
def opened(town: Town, *, processes: int = 1, textbook: bool = False) -> Iterator[Theatre]:
    """Daphne as `qcity up` starts it, and as many client processes as web processes."""
    home = Home(settings.QCITY_HOME)
    with ExitStack() as running:
        listener = running.enter_context(address.listen(0))
        part = parts.web(listener.fileno(), *[f"{_textbook.__name__}:application"] * textbook)
        servers, crowds = [], []
        for number, copy in enumerate(replace(part, variables=part.variables | UNLIMITED).copies(processes)):
            server = running.enter_context(parts.spawn(copy, home))
            running.callback(server.kill)
            servers.append(psutil.Process(server.pid))
            # Each crowd has loopback addresses, and so ports, of its own.
            where = {"port": listener.getsockname()[1], "source": f"127.0.{number + 1}"}
            options = where | {"path": f"/ws/towns/{town.slug}/", "acks": not textbook}
            command = [sys.executable, "-I", os.fspath(Path(__file__).with_name("_crowd.py")), json.dumps(options)]
            crowd = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            crowds.append(running.enter_context(crowd))
            running.callback(crowd.kill)
        theatre = Theatre(town, servers, crowds, textbook)
        theatre.port = listener.getsockname()[1]
        running.callback(theatre.loop.close)
        if layer := theatre.layer:
            running.callback(lambda: theatre.loop.run_until_complete(layer.close_pools()))
        theatre.seat(10 * processes)
        if theatre.play(2, every=0.2).p50_ms == np.inf:
            raise CommandError(f"The web server sent no frames. The end of its log:\n{logs.tail(home.log('web'))}")
        yield theatre
