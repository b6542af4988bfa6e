"""A real `qcity up` in a home of its own."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

from qcity.launcher import parts
from qcity.machine import logs
from qcity.machine.home import Home
from qcity.machine.postgres import Postgres
from qcity.machine.redis_server import Redis
from tests import ROOT

QCITY = [sys.executable, str(ROOT / "manage.py")]


class Stack:
    """`url` has no trailing slash, `staff` is (user, password), and `http` is a client with `url` as its base."""

    def __init__(self, home: Path, profile: str, command=QCITY, **variables: str):
        self.home = Home(home)
        self.command = command
        self.variables = {**os.environ, "QCITY_HOME": str(home), "QCITY_PROFILE": profile, **variables}
        self.process = None

    def start(self, port: int = 0) -> "Stack":
        """Returns once the town ticks."""
        self._output = self.home.path.with_name(self.home.path.name + ".out")
        with self._output.open("w") as output:
            self.process = subprocess.Popen(
                [*self.command, "up", "--port", str(port)],
                env=self.variables,
                cwd=self.home.path.parent,
                stdout=output,
                stderr=output,
            )
        welcome = r"Staff login: +(\S+)/admin/(?: +user: (\S+) +password: (\S+))?\n"
        found = self.until(lambda: re.search(welcome, self.output), "its address")
        self.url, self.staff = found[1], (found[2], found[3])
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        self.until(lambda: self.health().get("ok"), "the first tick")
        return self

    def stop(self) -> None:
        if self.process and self.process.poll() is None:
            self.process.terminate()
            try:
                self.process.wait(90)
            finally:
                self.process.kill()
        parts.end(parts.find(self.home))  # After a test that killed the launcher and then failed.
        Postgres(self.home).stop()
        Redis(self.home).stop()

    def __enter__(self) -> "Stack":
        return self

    def __exit__(self, *_) -> None:
        self.stop()

    @property
    def output(self) -> str:
        return self._output.read_text()

    def health(self) -> dict:
        try:
            return self.http.get("/healthz").json()
        except (httpx.TransportError, ValueError):
            return {}

    def wait_for_minds(self) -> None:
        self.until(lambda: self.health().get("minds") == "ready", "the model", seconds=600)

    def run(self, *arguments: str, check: bool = True) -> subprocess.CompletedProcess:
        """Another `qcity` command in the same home."""
        result = subprocess.run(
            [*self.command, *arguments], env=self.variables, cwd=self.home.path.parent, capture_output=True, text=True
        )
        assert not (check and result.returncode), result.stdout + result.stderr
        return result

    def until(self, look, what: str = "a condition", seconds: float = 180):
        """Poll `look` until it gives something true, and return that."""
        deadline = time.monotonic() + seconds
        while not (found := look()):
            stalled = self.output.count("is not ticking") > self.output.count("is ticking again")
            stalled = stalled and "Error" in logs.tail(self.home.log("ticks"))  # Rather than a slow machine.
            if stalled or self.process.poll() is not None or time.monotonic() > deadline:
                ends = "".join(f"\n{log.name}:\n{logs.tail(log)}" for log in self.home.folder("logs").iterdir())
                raise AssertionError(f"Gave up waiting for {what}.\n{self.output}{ends}")
            time.sleep(0.2)
        return found


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """The town on the `tiny` profile, with its minds ready."""
    with Stack(tmp_path_factory.mktemp("stack") / "home", "tiny") as running:
        running.start().wait_for_minds()
        yield running


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests stay on one worker. The stack's share one and go last: once started, its town thinks for ever."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("stack" if "stack" in item.fixturenames else item.module.__name__))
    items.sort(key=lambda item: "stack" in item.fixturenames)
