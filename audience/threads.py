"""Threads as the public reads them: only as far as the broadcast has got, and with the text that may be shown now."""

from typing import Any

from django.db.models import Q
from django.utils import translation

from audience.broadcast import Air
from moderation import gate
from world.models import Event, Thread, Town
from world.story import plain


def describe(town: Town, air: Air, *, limit: int, language: str = "") -> list[dict[str, Any]]:
    """Every open thread, the latest to have moved first. Then up to `limit` closed ones."""
    aired = town.threads.filter(opened__lte=air.seq)
    going = list(aired.filter(Q(closed=None) | Q(closed__gt=air.seq)))
    going.sort(key=lambda thread: -_beats(thread, air)[-1]["seq"])
    rows = [*going, *aired.filter(closed__lte=air.seq).order_by("-closed")[:limit]]
    named = (beat["data"].get(key) for thread in rows for beat in thread.beats for key in Event.TEXT_KEYS)
    texts = gate.visible(filter(None, named))
    with translation.override(language or town.language):
        return [_thread(thread, air, texts) for thread in rows]


def _beats(thread: Thread, air: Air) -> list[dict[str, Any]]:
    return [beat for beat in thread.beats if beat["seq"] <= air.seq]


def _thread(thread: Thread, air: Air, texts: dict[int, str]) -> dict[str, Any]:
    first, closed = thread.beats[0], thread.closed is not None and thread.closed <= air.seq
    opening = first["data"]
    return {
        "thread": thread.number,
        "kind": thread.kind,
        "question": plain.question(thread.kind, opening, first["time"], texts),
        "cast": thread.cast,
        "status": "closed" if closed else "open",
        "outcome": thread.outcome if closed else None,
        "deadline": opening.get("until") or opening.get("at") or opening.get("term", {}).get("by"),
        "beats": [
            {
                **{key: beat[key] for key in ("seq", "time", "type", "salience")},
                "plain": plain.sentence(beat["type"], beat["data"], beat["time"], texts),
                "text": texts.get(beat["data"].get("text") or 0),
            }
            for beat in _beats(thread, air)
        ],
    }
