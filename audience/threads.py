"""Threads as the public reads them: only as far as the broadcast has got, and with the text that may be shown now."""

from typing import Any

from django.db.models import Q
from django.utils import translation

from audience import broadcast
from audience.broadcast import Air
from moderation import gate
from world import snapshots
from world.models import Event, Thread, Town
from world.public import State
from world.story import patterns, plain, stakes
from world.story.threads import BEATS_KEPT

Beat = dict[str, Any]


def describe(
    town: Town, air: Air, *, limit: int, language: str = "", beats: int = BEATS_KEPT, seq: int | None = None
) -> list[dict[str, Any]]:
    """Every open thread, the weightiest first, then up to `limit` closed ones, each with its latest `beats`.

    With `seq`, as of that event. Raises Snapshot.DoesNotExist if that is older than anything retained.
    """
    until = air.seq if seq is None else min(seq, air.seq)
    shown = broadcast.snapshot(town, air) if seq is None else snapshots.at(town, until)
    aired = town.threads.filter(opened__lte=until).order_by("number")
    going = list(aired.filter(Q(closed=None) | Q(closed__gt=until)))
    over = list(aired.filter(closed__lte=until).order_by("-closed")[:limit])
    context = Context(town, [*going, *over])
    with translation.override(language or town.language):
        described = [_thread(thread, until, shown, context, beats) for thread in (*going, *over)]
    return sorted(described, key=lambda thread: -thread["weight"])


class Context:
    """What these threads need in order to be put into words: the text that may be shown, and how each began."""

    def __init__(self, town: Town, threads: list[Thread]) -> None:
        causes = [seq for thread in threads for seq in thread.beats[0]["data"]["causes"][:1]]
        logged = town.events.filter(seq__in=causes, data__has_key="names")
        self.causes = {event.seq: event.public() for event in logged}
        beats = [*self.causes.values(), *(beat for thread in threads for beat in thread.beats)]
        self.texts = gate.visible(filter(None, (beat["data"].get(key) for beat in beats for key in Event.TEXT_KEYS)))

    def told(self, beat: Beat) -> dict[str, Any]:
        return {
            **{key: beat[key] for key in ("seq", "time", "type", "salience")},
            "resident": beat["data"].get("resident"),
            "plain": plain.sentence(beat["type"], beat["data"], beat["time"], self.texts),
            "text": self.texts.get(beat["data"].get("text") or 0),
        }

    def heading(self, thread: Thread, beats: list[Beat], closed: bool) -> dict[str, Any]:
        """The thread as far as these `beats`, which are its first. Nobody is in the cast before their entrance."""
        first = setup = beats[0]
        entered = {slug for beat in beats for slug in patterns.cast(beat["type"], beat["data"])}
        if first["type"] in ("want", "secret"):  # The question says as much, so the set-up is what led to it.
            setup = self.causes.get(next(iter(first["data"]["causes"]), 0), {})
        return {
            "thread": thread.number,
            "kind": thread.kind,
            "question": plain.question(thread.kind, first["data"], first["time"], self.texts),
            "setup": self.told(setup) if setup else None,
            "cast": [slug for slug in thread.cast if slug in entered or len(beats) == len(thread.beats)],
            "status": "closed" if closed else "open",
            "outcome": thread.outcome if closed else None,
        }


def _thread(thread: Thread, until: int, shown: State, context: Context, latest: int) -> dict[str, Any]:
    beats = [beat for beat in thread.beats if beat["seq"] <= until]
    closed, standing = thread.closed is not None and thread.closed <= until, stakes.Standing(thread.kind, beats, shown)
    return context.heading(thread, beats, closed) | {
        "deadline": stakes.first_due(beats[0]["data"]) if closed else standing.deadline,
        "stakes": "" if closed else standing.stakes,
        "weight": 0 if closed else standing.weight,
        "beats": [context.told(beat) for beat in beats[max(0, len(beats) - latest) :]],
    }
