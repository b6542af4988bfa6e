"""`make run` in a fresh clone with empty caches: the seconds to a moving page, to thinking residents, and to a trainer.

Each revision of this checkout that is named runs in turn. It downloads and compiles all that a newcomer would.
"""

import os
import signal
import subprocess
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
import psutil
from django.core.management import CommandError

from qcity.bench import _home
from qcity.install import stages
from qcity.launcher import address, parts
from qcity.launcher.options import between
from qcity.machine import logs
from world import towns

TOWN = f"/api/v1/towns/{towns.DEFAULT}/"
CACHES = ("PIP_CACHE_DIR", "UV_CACHE_DIR", "XDG_CACHE_HOME", "QCITY_CACHE", "HF_HOME")
WARM = ("PYTHONPATH", "VIRTUAL_ENV", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_XET_CACHE")
CUDA = ("nvidia", "cuda", "triton")
POLL_SECONDS = 2

Report = Callable[[str], None]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--revisions", nargs="+", default=["HEAD"], metavar="REVISION", help="of this checkout (HEAD)")
    parser.add_argument("--minutes", type=between(1, 240), default=40, help="when to give up on each (40)")


def run(options: dict[str, Any], report: Report) -> dict[str, Any]:
    commits = {revision: _git("rev-parse", "--verify", f"{revision}^{{commit}}") for revision in options["revisions"]}
    return {name: _measure(commit, 60 * options["minutes"], report) for name, commit in commits.items()}


class Watcher:
    """What a newcomer has seen so far."""

    def __init__(self, http: httpx.Client, clone: Path) -> None:
        self.http, self.clone = http, clone
        self._places: list[Any] = []

    def page(self) -> bool:
        """The page is served, and someone has moved since the last look."""
        before, self._places = self._places, [(resident["x"], resident["y"]) for resident in self._residents()]
        return bool(before) and before != self._places and self.http.get("/").is_success

    def thinking(self) -> bool:
        if self.http.get("/healthz").json()["minds"] != "ready":
            return False
        cards = (self.http.get(f"{TOWN}residents/{resident['slug']}/").json() for resident in self._residents())
        return any((last := card["last_decision"]) and last["by"] == "model" and not last["fallback"] for card in cards)

    def trainer(self) -> bool:
        return {"torch", "peft", "transformers"} <= set(self.packages())

    def packages(self) -> list[str]:
        return sorted(path.name.partition("-")[0] for path in self.clone.glob(".venv/lib/*/site-packages/*.dist-info"))

    def _residents(self) -> list[dict[str, Any]]:
        return self.http.get(TOWN).raise_for_status().json()["residents"]


def _measure(commit: str, patience: int, report: Report) -> dict[str, Any]:
    with address.listen(0) as free:
        url, port = address.url(free), free.getsockname()[1]
    with (
        tempfile.TemporaryDirectory(prefix="qcity-bench-") as scratch,
        httpx.Client(base_url=url, timeout=30, trust_env=False) as http,
    ):
        folder = Path(scratch)
        folder.chmod(0o755)  # Or, under root, PostgreSQL would come from the machine's own cache.
        _git("clone", "--no-checkout", ".", str(folder / "clone"))
        _git("-C", str(folder / "clone"), "checkout", "--detach", commit)
        watcher, started = Watcher(http, folder / "clone"), time.monotonic()
        awaited = {"page": watcher.page, "thinking": watcher.thinking, "trainer": watcher.trainer}
        found: dict[str, Any] = {"commit": commit[:7]} | {f"{name}_seconds": None for name in awaited}
        with _make_run(folder, port) as make:
            while awaited and time.monotonic() - started < patience:
                if make.poll() is not None:
                    raise CommandError(f"`make run` stopped at {commit[:7]}:\n{logs.tail(folder / 'make.log')}")
                for name, seen in list(awaited.items()):
                    with suppress(httpx.HTTPError, ValueError):
                        if seen():
                            del awaited[name]
                            found[f"{name}_seconds"] = seconds = round(time.monotonic() - started)
                            report(f"{commit[:7]}: {name} after {seconds} s")
                time.sleep(POLL_SECONDS)
        if awaited:
            report(f"Gave up on {', '.join(awaited)}. `make run` last said:\n{logs.tail(folder / 'make.log')}")
        return found | {"cuda_packages": [name for name in watcher.packages() if name.startswith(CUDA)]}


@contextmanager
def _make_run(folder: Path, port: int) -> Iterator[subprocess.Popen[bytes]]:
    variables = {name: value for name, value in _home.variables(folder / "home").items() if name not in WARM}
    variables |= {name: str(folder / name.lower()) for name in CACHES}
    with (folder / "make.log").open("wb") as log:
        command, how = ["make", "run", f"ARGS=--port {port}"], {"stdin": subprocess.DEVNULL, "process_group": 0}
        make = subprocess.Popen(command, cwd=folder / "clone", env=variables, stdout=log, stderr=log, **how)  # type: ignore[call-overload]
    try:
        yield make
    finally:
        if make.poll() is None:
            family = psutil.Process(make.pid).children(recursive=True)
            os.killpg(make.pid, signal.SIGINT)  # As Ctrl-C would.
            with suppress(subprocess.TimeoutExpired):
                make.wait(60)
            parts.end(family)


def _git(*arguments: str) -> str:
    if not stages.in_checkout():
        raise CommandError("This benchmark clones Q City's repository, so it must be run from a checkout.")
    result = subprocess.run(["git", *arguments], cwd=stages.PROJECT.parent, capture_output=True, text=True)
    if result.returncode:
        raise CommandError(f"git {' '.join(arguments)} failed: {result.stderr.strip()}")
    return result.stdout.strip()
