"""A hub's reads from PostgreSQL, which has the last word on everything Redis carries."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any, ParamSpec, TypeVar

from channels.db import database_sync_to_async

from agents.llm import status
from audience import broadcast, log
from audience.log import Served
from moderation import gate
from qcity.install import arrival
from qcity.web.stream.cached_town import BACKLOG_EVENTS, RECENT, Picture
from world.models import Event, Town

P = ParamSpec("P")
R = TypeVar("R")


def in_thread(function: Callable[P, R]) -> Callable[P, Coroutine[Any, Any, R]]:
    # Not Channels' one shared thread, where a slow query for one town would stall every other.
    return database_sync_to_async(function, thread_sensitive=False)


@dataclass
class News:
    air: broadcast.Air
    retractions: dict[int, int] = field(default_factory=dict)
    """Utterances taken down, each with the sequence number of the event that says so."""
    events: list[Served] = field(default_factory=list)
    picture: Picture | None = None
    """A fresh start, when events cannot bridge the gap."""


@in_thread
def find(slug: str) -> int:
    return Town.objects.values_list("pk", flat=True).get(slug=slug)


@in_thread
def news(town_id: int, seq: int | None, checked: int) -> News:
    """What has happened since `seq`, and what was retracted since `checked`. One query if nothing has."""
    air = broadcast.air(town_id)
    found = News(air)
    since = min(checked, air.seq) if seq is None else checked
    if air.head > since:
        takedowns = Event.objects.filter(town=town_id, type="retracted", seq__gt=since, seq__lte=air.head)
        found.retractions = {key: at for at, data in takedowns.values_list("seq", "data") for key in data["utterances"]}
    if air.off_air:
        return found
    # A log that is shorter than before has been restored from a backup.
    if seq is not None and seq <= air.head and air.seq - seq <= BACKLOG_EVENTS:
        if air.seq <= seq:
            return found
        found.events = log.after(town_id, seq, until=air.seq, limit=BACKLOG_EVENTS)
        if len(found.events) == air.seq - seq:
            return found
    return News(air, found.retractions, picture=picture(town_id, air))


def picture(town_id: int, air: broadcast.Air) -> Picture:
    snapshot = broadcast.snapshot(Town.objects.get(pk=town_id), air)
    seq = snapshot["seq"]
    return Picture(
        snapshot,
        backlog=log.latest(town_id, until=seq, limit=BACKLOG_EVENTS),
        recent=log.latest(town_id, until=seq, limit=RECENT, story=True),
    )


@in_thread
def minds() -> dict[str, Any]:
    current = status.current()
    detail = current.detail if current.state == "loading" else ""  # Why a model fails is for staff.
    if current.state == "ready" and (trainer := arrival.news().get("trainer")) and trainer.doing:
        return {"state": current.state, "detail": trainer.doing, "progress": trainer.progress}
    return {"state": current.state, "detail": detail, "progress": current.progress}


@in_thread
def closed(town_id: int) -> bool:
    return any(gate.mode(slug) == "closed" for slug in Town.objects.filter(pk=town_id).values_list("slug", flat=True))
