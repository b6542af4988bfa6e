"""The event log as the public reads it: each event with the text that may be shown at this moment."""

from collections.abc import Iterable
from typing import Any

from django.utils import translation

from moderation import gate
from world.models import Event, Town
from world.story import plain

Served = dict[str, Any]


def serve(events: Iterable[Event], language: str = "") -> list[Served]:
    """Story events get their plain sentences, in `language` or else their town's."""
    rows = list(events)
    texts = gate.visible({utterance for event in rows for utterance in event.utterances})
    served = [{**event.public(), "texts": {str(key): texts.get(key) for key in event.utterances}} for event in rows]
    if story := [event for event in served if "causes" in event["data"]]:
        with translation.override(language or Town.objects.values_list("language", flat=True).get(pk=rows[0].town_id)):
            for event in story:
                event["data"] = plain.told(event["type"], event["data"], event["time"], texts)
    return served


def after(town_id: int, seq: int, *, until: int, limit: int, story: bool = False, language: str = "") -> list[Served]:
    """The first `limit` events in (seq, until]."""
    events = Event.objects.filter(town=town_id, seq__gt=seq, seq__lte=until).order_by("seq")
    return serve((events.exclude(type="state") if story else events)[:limit], language)


def latest(town_id: int, *, until: int, limit: int, story: bool = False) -> list[Served]:
    """The last `limit` events up to `until`, oldest first."""
    events = Event.objects.filter(town=town_id, seq__lte=until).order_by("-seq")
    return serve((events.exclude(type="state") if story else events)[:limit])[::-1]
