"""The two programs that rendering needs. A town runs without them."""

import os
import re
import shutil
import subprocess
from pathlib import Path

NAMES = {"chromium": ("chromium", "chromium-browser", "google-chrome", "chrome"), "ffmpeg": ("ffmpeg",)}
PATIENCE_SECONDS = 3600
"""It is long because everything else on the machine goes first."""
UNREADABLE = rb"Invalid data found|matches no streams|corrupt|exceeds specified max pixel|Decoder .* not found"


class RenderError(Exception):
    """The video could not be made. The message says why."""


class BadInput(RenderError):
    """FFmpeg could not read a file. It is not that the disk is full, or the program was stopped."""


def find(program: str) -> str:
    return next(filter(None, map(shutil.which, NAMES[program])), "")


def lacking() -> str:
    """What to install; empty if nothing."""
    missing = [program for program in NAMES if not find(program)]
    return f"Episodes need {' and '.join(missing)}. On Debian: apt install {' '.join(missing)}." if missing else ""


def ffmpeg(arguments: list[str], folder: Path, feed: bytes = b"") -> None:
    """Run it in `folder`, with none of the town's secrets. Raises RenderError."""
    if not (program := find("ffmpeg")):
        raise RenderError(lacking())
    kept = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH", "QCITY_PART_OF") if name in os.environ}
    command = [program, "-nostdin", "-v", "error", *arguments]
    try:
        ran = subprocess.run(command, cwd=folder, env=kept, input=feed, capture_output=True, timeout=PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        raise RenderError(f"FFmpeg had not finished after {PATIENCE_SECONDS} seconds.") from None
    if ran.returncode:
        said = ran.stderr.decode(errors="replace").strip()[-240:]
        kind = BadInput if re.search(UNREADABLE, ran.stderr) else RenderError
        raise kind(f"FFmpeg stopped with status {ran.returncode}. {said}")
