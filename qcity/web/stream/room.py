"""The sockets that watch one town in this process, and what each of them is sent."""

import asyncio
import time
from typing import Any

from audience.log import Served
from qcity.engine import frames
from qcity.web.stream.cached_town import Picture, blank
from qcity.web.stream.watcher import Watcher

STALL_SECONDS = 60.0
TOO_SLOW = 4408
RETRACTIONS_KEPT = 5000
BATCH = 500
"""Sockets served before the event loop gets a turn."""


class Room:
    """Callers hold `lock`, so that every socket gets frames in one order."""

    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.watchers: set[Watcher] = set()
        self.picture: Picture | None = None  # None while off air.
        self.retracted: dict[int, int] = {}
        self.status: dict[str, Any] = {"state": "loading", "detail": "", "progress": None}
        self.closed = False  # To messages.
        self.elsewhere = 0
        self.seq = 0

    async def admit(self, watcher: Watcher, after: int | None) -> None:
        if self.picture is None:
            await watcher.send(frames.frame("off_air"))
        elif after is None or (missed := self.picture.frames_after(after)) is None:
            await watcher.send(self.picture.snapshot_frame())
        else:
            for text in missed:
                await watcher.send(text)
            if ahead := [utterance for utterance, seq in self.retracted.items() if seq > self.seq]:
                await watcher.send(frames.frame("retracted", utterances=ahead))
        self.watchers.add(watcher)
        await watcher.send(self.heartbeat())
        watcher.restart()

    def heartbeat(self) -> str:
        viewers = len(self.watchers) + self.elsewhere
        town = {"minds": self.status, "off_air": self.picture is None, "closed": self.closed}
        return frames.frame("heartbeat", seq=self.seq, viewers=viewers, **town)

    async def advance(self, events: list[Served], text: str) -> None:
        """Pass on the next events. `text` is their frame."""
        assert self.picture is not None
        takedowns = (event for event in events if event["type"] == "retracted")
        await self.retract({key: event["seq"] for event in takedowns for key in event["data"]["utterances"]})
        # The frame's text may have been read just before a takedown that this process already knows of.
        if blank(events, self.retracted):
            text = frames.frame("events", events=events)
        self.picture.extend(events)
        self.seq = self.picture.seq
        await self.offer(text, self.seq)

    async def retract(self, retractions: dict[int, int]) -> None:
        fresh = retractions.keys() - self.retracted.keys()
        if not fresh:
            return
        self.retracted = dict(list((self.retracted | retractions).items())[-RETRACTIONS_KEPT:])
        if self.picture is not None:
            self.picture.retract(fresh)
        await self.insist(frames.frame("retracted", utterances=sorted(fresh)))

    async def show(self, picture: Picture) -> None:
        """Start everyone again from a snapshot."""
        self.picture, self.seq = picture, picture.seq
        self.forgive()
        await self.offer(picture.snapshot_frame(), self.seq)

    async def go_off_air(self) -> None:
        if self.picture is not None:
            self.picture = None
            self.forgive()
            await self.insist(frames.frame("off_air"))

    def forgive(self) -> None:
        """Clients drop their place in the log at a break in the broadcast, so they will never acknowledge it."""
        for watcher in self.watchers:
            if watcher.unacknowledged:
                watcher.unacknowledged.clear()

    async def insist(self, text: str) -> None:
        """Send a small, urgent frame to everyone, slow or not."""
        for watcher in list(self.watchers):
            await watcher.send(text)

    async def offer(self, text: str, seq: int | None = None) -> None:
        """Send a frame to everyone who is keeping up."""
        for served, watcher in enumerate(list(self.watchers), 1):
            if watcher.skipped_at is None and not watcher.slow:
                await watcher.send(text, seq)
            else:
                await self.skip(watcher)
            if served % BATCH == 0:
                await asyncio.sleep(0)

    async def skip(self, watcher: Watcher) -> None:
        now = time.monotonic()
        if watcher.skipped_at is None:
            watcher.skipped_at = now
        elif watcher.drained:
            watcher.restart()
            if self.picture is not None:
                await watcher.send(self.picture.snapshot_frame(), self.seq)
        elif now - watcher.skipped_at > STALL_SECONDS:
            self.watchers.discard(watcher)
            await watcher.close(TOO_SLOW)
