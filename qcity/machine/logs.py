"""The log files that the launcher's programs write."""

import os
import shutil
from pathlib import Path

LIMIT = 10_000_000


def tail(log: Path, lines: int = 8) -> str:
    if not log.exists():
        return ""
    with log.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - 8192))
        return "\n".join("    " + line for line in file.read().decode(errors="replace").splitlines()[-lines:])


def rotate(folder: Path) -> None:
    """Bound each log, keeping one older file. Its writer appends, so truncating under it is safe."""
    for log in folder.glob("*.log"):
        if log.stat().st_size > LIMIT:
            try:
                shutil.copyfile(log, log.with_suffix(".log.1"))
            except OSError:
                log.with_suffix(".log.1").unlink(missing_ok=True)  # The disk is full: room matters more.
            os.truncate(log, 0)
