"""The fan-out benchmark's listeners, who all fetch a line's sound in the same moment, every few seconds."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection

from qcity.engine import headless
from qcity.voices import recordings, script
from world import clock
from world.models import Town

LINE_SECONDS = 5
SOUND_BYTES = 24_000
"""About that of a five-second line. Nothing plays it, so it is noise."""


def a_line(town: Town) -> str:
    """Lives on until something is said aloud, gives it a sound, and returns that sound's path."""
    for event in headless.run(town, town.time + clock.DAY):
        with suppress(script.Silent):
            recordings.keep(script.cue(town, event), os.urandom(SOUND_BYTES))
            return f"/api/v1/towns/{town.slug}/events/{event.seq}/sound/"
    raise LookupError("Nothing was said aloud in a whole day.")


@contextmanager
def listening(port: int, path: str, listeners: int) -> Iterator[list[float]]:
    """Yields a list that gains, for each line, the seconds until every listener had it, or infinity."""
    rounds: list[float] = []
    ended = threading.Event()

    def listen() -> None:
        with ExitStack() as stack:
            links = [stack.enter_context(closing(HTTPConnection("127.0.0.1", port))) for _ in range(listeners)]
            while not ended.wait(max(0, LINE_SECONDS - sum(rounds[-1:]))):
                started = time.monotonic()
                for link in links:
                    link.request("GET", path)
                whole = [len(link.getresponse().read()) == SOUND_BYTES for link in links]
                rounds.append(time.monotonic() - started if all(whole) else float("inf"))

    thread = threading.Thread(target=listen, daemon=True)
    thread.start()
    try:
        yield rounds
    finally:
        ended.set()
        thread.join()
