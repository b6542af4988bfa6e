"""The event log as the public reads it: each event with the text that may be shown at this moment."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.utils import translation

from moderation import gate
from world.models import Event, Town
from world.story import plain

Served = dict[str, Any]

SENTENCES = ("plain", "reason", "question")


def serve(events: Iterable[Event], language: str = "") -> list[Served]:
    """Story events get their plain sentences, in `language`.

    Without one they are in their town's, and carry the others as `translations`, so that one frame serves everyone.
    """
    rows = list(events)
    texts = gate.visible({utterance for event in rows for utterance in event.utterances})
    served = [{**event.public(), "texts": {str(key): texts.get(key) for key in event.utterances}} for event in rows]
    if story := [event for event in served if "causes" in event["data"]]:
        first = language or Town.objects.values_list("language", flat=True).get(pk=rows[0].town_id)
        others = [] if language else [code for code, _name in settings.LANGUAGES if code != first]
        for event in story:
            event |= {"language": first, "translations": dict.fromkeys(others)}
            tell(event)
    return served


def tell(event: Served) -> None:
    """Write a served story event's sentences from its `texts`, as they stand now."""
    texts = {int(key): text for key, text in event["texts"].items() if text}

    def told(language: str) -> dict[str, Any]:
        with translation.override(language):
            return plain.told(event["type"], event["data"], event["time"], texts)

    for language in event["translations"]:
        event["translations"][language] = {key: text for key, text in told(language).items() if key in SENTENCES}
    event["data"] = told(event["language"])


def after(town_id: int, seq: int, *, until: int, limit: int, story: bool = False, language: str = "") -> list[Served]:
    """The first `limit` events in (seq, until]."""
    events = Event.objects.filter(town=town_id, seq__gt=seq, seq__lte=until).order_by("seq")
    return serve((events.exclude(type="state") if story else events)[:limit], language)


def latest(town_id: int, *, until: int, limit: int, story: bool = False) -> list[Served]:
    """The last `limit` events up to `until`, oldest first."""
    events = Event.objects.filter(town=town_id, seq__lte=until).order_by("-seq")
    return serve((events.exclude(type="state") if story else events)[:limit])[::-1]
