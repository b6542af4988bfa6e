"""A temporary home, for benchmarks that fill, flood or kill a whole installation."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from django.conf import settings

MARK = "QCITY_BENCH_HOME"
SHARED = ("QCITY_CACHE", "QCITY_PROFILE")


def inside() -> bool:
    return os.environ.get(MARK) == str(settings.QCITY_HOME)


def variables(home: Path) -> dict[str, str]:
    """The environment for a temporary home.

    None of the host's other settings go along: they name real servers, a real chat and a real alert address.
    """
    kept = {
        name: value
        for name, value in os.environ.items()
        if name in SHARED or not (name.startswith("QCITY_") or name in ("DATABASE_URL", "REDIS_URL"))
    }
    return kept | dict.fromkeys(("QCITY_HOME", MARK), str(home.resolve()))


def rerun(arguments: list[str], profile: str) -> int:
    """Run `qcity ARGUMENTS` in a new home, and return its status. `profile` applies unless the host named one."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with tempfile.TemporaryDirectory(prefix="qcity-bench-") as folder:
        environment = {"QCITY_PROFILE": profile} | variables(Path(folder, "home"))
        # In a group of its own, so that it is told to stop once, and can stop its servers undisturbed.
        command = [sys.executable, "-P", "-m", "qcity", *arguments]
        with subprocess.Popen(command, env=environment, process_group=0) as child:
            try:
                return child.wait()
            finally:
                child.terminate()
                child.wait()
