"""Telling a frozen process from a busy one. One that lives but never moves would otherwise never be restarted."""

import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

VARIABLE = "QCITY_VITALS"
BEAT_SECONDS = 1.0
FROZEN_SECONDS = 5.0


def show() -> None:
    """In a part: keep touching the file that the launcher named, if it named one."""

    def beat(file: Path) -> None:
        while True:
            with suppress(OSError):
                file.touch()
            time.sleep(BEAT_SECONDS)

    if file := os.environ.get(VARIABLE):
        threading.Thread(target=beat, args=(Path(file),), daemon=True).start()


@dataclass
class Vitals:
    """In the launcher: a part is frozen when it neither touches its file nor uses the processor."""

    file: Path
    pid: int
    signs: object = None
    looked: float = 0.0
    still: float = 0.0

    def frozen(self, now: float) -> bool:
        try:
            signs = self.file.stat().st_mtime_ns, psutil.Process(self.pid).cpu_times()[:2]
        except (OSError, psutil.Error):
            return False  # It is still starting, or has just died.
        # At most a second a look: the whole machine may have been suspended in between.
        self.still = self.still + min(1.0, now - self.looked) if signs == self.signs else 0.0
        self.signs, self.looked = signs, now
        return self.still >= FROZEN_SECONDS
