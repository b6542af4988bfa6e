"""The socket's frames as text, and the messages that web processes get through Redis."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")

EVENTS = "events"
VIEWERS = "viewers"
FRAME_CHARACTERS = 100_000
"""Well under the 1 MiB that websocket clients commonly accept."""


def encode(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def frame(kind: str, **fields: Any) -> str:
    return encode({"type": kind, **fields})


def of_events(events: Iterable[tuple[T, str]]) -> Iterator[tuple[list[T], str]]:
    """Join (anything, encoded event) pairs into frames of bounded size, each with what came with its events."""
    batch: list[tuple[T, str]] = []
    size = 0
    for item, text in events:
        if batch and size + len(text) > FRAME_CHARACTERS:
            yield joined(batch)
            batch, size = [], 0
        batch.append((item, text))
        size += len(text)
    if batch:
        yield joined(batch)


def joined(batch: list[tuple[T, str]]) -> tuple[list[T], str]:
    return [item for item, _ in batch], f'{{"type":"events","events":[{",".join(text for _, text in batch)}]}}'
