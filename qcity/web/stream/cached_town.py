"""What one web process knows of a town, kept so that a joining viewer costs no query."""

import json
from collections import deque
from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Any

from audience.log import Served, tell
from qcity.engine import frames
from world import snapshots

BACKLOG_EVENTS = 2000
BACKLOG_CHARACTERS = 2_000_000
RECENT = 40


@dataclass(slots=True)
class Line:
    seq: int
    text: str
    utterances: frozenset[int]


class Picture:
    """The public snapshot, the events that led to it, and the last of the story."""

    def __init__(self, snapshot: dict[str, Any], backlog: list[Served], recent: list[Served]) -> None:
        self.snapshot = snapshot
        self.recent = deque(recent, RECENT)
        self.backlog: deque[Line] = deque()
        self.characters = 0
        self.opening: str | None = None
        for event in backlog:
            self.keep(event)

    @property
    def seq(self) -> int:
        return self.snapshot["seq"]

    def extend(self, events: list[Served]) -> None:
        for event in events:
            self.snapshot = snapshots.apply(self.snapshot, event)
            self.keep(event)
            if event["type"] != "state":
                self.recent.append(event)
        self.opening = None

    def keep(self, event: Served) -> None:
        line = Line(event["seq"], frames.encode(event), frozenset(map(int, event["texts"])))
        self.backlog.append(line)
        self.characters += len(line.text)
        while len(self.backlog) > BACKLOG_EVENTS or self.characters > BACKLOG_CHARACTERS:
            self.characters -= len(self.backlog.popleft().text)

    def retract(self, utterances: set[int]) -> None:
        blank(self.recent, utterances)
        for line in self.backlog:
            if line.utterances & utterances:
                event = json.loads(line.text)
                blank([event], utterances)
                self.characters -= len(line.text)
                line.text = frames.encode(event)
                self.characters += len(line.text)
        self.opening = None

    def snapshot_frame(self) -> str:
        if self.opening is None:
            self.opening = frames.frame("snapshot", snapshot=self.snapshot, recent=list(self.recent))
        return self.opening

    def frames_after(self, seq: int) -> list[str] | None:
        """The frames that bring a viewer from `seq` to now; None if only a snapshot can."""
        if not self.seq - len(self.backlog) <= seq <= self.seq:
            return None
        return [text for _, text in frames.of_events((line, line.text) for line in self.backlog if line.seq > seq)]


def blank(events: Iterable[Served], utterances: Container[int]) -> bool:
    """Take the text of these utterances out of the events. Returns whether there was any."""
    found = False
    for event in events:
        if gone := [key for key, text in event["texts"].items() if text is not None and int(key) in utterances]:
            event["texts"] |= dict.fromkeys(gone)
            found = True
            if "translations" in event:  # A plain sentence may quote the text.
                tell(event)
    return found
