"""What mattered in a day, or lately, told as stories, and the residents' own most important memories of it."""

from collections import Counter
from typing import Any

from django.utils import translation

from agents.models import Memory
from audience import history, public_memories, retelling
from audience.broadcast import Air
from world import clock
from world.models import Town

DAY_STORIES = 6
PREVIOUS_STORIES = 3
DAY_MOMENTS = 10
PREVIOUS_MOMENTS = 4
CANDIDATES = 200
LEAD_IN = 10 * clock.MINUTE
LEAD_OUT = 15 * clock.MINUTE


def days(town: Town, air: Air) -> int:
    return clock.day(history.now(town, air))


def day(town: Town, number: int, air: Air, language: str = "") -> dict[str, Any]:
    # What residents remember from before the town opened is no part of a day's story. A newcomer does need it.
    start = max((number - 1) * clock.DAY, clock.OPENING + 1)
    best = top(town, air, start, number * clock.DAY, count=DAY_MOMENTS, each=2)
    scenes = (scene(town, memory, air) for memory in best)
    with translation.override(language or town.language):
        stories = retelling.stories(town, air, (number - 1) * clock.DAY, number * clock.DAY, count=DAY_STORIES, turns=3)
    return {
        "day": number,
        "days": days(town, air),
        "stories": [story | {"scene": climax(town, story, air)} for story in stories],
        "moments": told(best),
        "top_scene": next(filter(None, scenes), None),
    }


def previously(town: Town, air: Air, language: str = "") -> dict[str, Any]:
    now = history.now(town, air)
    lately = (town, air, now - clock.DAY, now + clock.DAY)
    with translation.override(language or town.language):
        stories = retelling.stories(*lately, count=PREVIOUS_STORIES, turns=2)
    return {"stories": stories, "moments": told(top(*lately, count=PREVIOUS_MOMENTS, each=1))}


def top(town: Town, air: Air, start: int, end: int, *, count: int, each: int) -> list[Memory]:
    """The most important first: one telling of each happening, and at most `each` from one resident."""
    lived = public_memories.memories(town, air).filter(time__gte=start, time__lt=end)
    ranked = lived.exclude(kind__in=("plan", "summary")).order_by("-importance", "-time", "pk")
    chosen: list[Memory] = []
    tellers: Counter[int] = Counter()
    seen: set[object] = set()
    for memory in public_memories.cleared(ranked.select_related("mind__resident")[:CANDIDATES], air):
        marks = {memory.seq, memory.fact, memory.text} - {None, ""}
        if tellers[memory.mind_id] < each and seen.isdisjoint(marks):
            chosen.append(memory)
            tellers[memory.mind_id] += 1
            seen |= marks
    return chosen[:count]


def told(memories: list[Memory]) -> list[dict[str, Any]]:
    return [
        {
            "resident": memory.mind.resident.slug,
            "name": memory.mind.resident.name,
            "time": memory.time,
            "text": memory.text,
            "importance": memory.importance,
            "seq": memory.seq,
        }
        for memory in sorted(memories, key=lambda memory: (memory.time, memory.pk))
    ]


def scene(town: Town, memory: Memory, air: Air) -> dict[str, Any] | None:
    return around(town, memory.time, memory.mind.resident.slug, air)


def climax(town: Town, story: dict[str, Any], air: Air) -> dict[str, Any] | None:
    """The scene of a story's most salient beat."""
    beats = [beat for beat in (story["ending"], *story["turns"]) if beat and beat["resident"]]
    if not beats:
        return None
    beat = max(beats, key=lambda beat: beat["salience"])
    stretch = around(town, beat["time"], beat["resident"], air)
    return stretch and stretch | {"seq": beat["seq"], "plain": beat["plain"]}


def around(town: Town, time: int, resident: str, air: Air) -> dict[str, Any] | None:
    """The stretch of log around a moment; None if it can no longer be replayed."""
    first, last = history.seek(town, time - LEAD_IN, air), history.seek(town, time + LEAD_OUT, air)
    return {"from_seq": first, "to_seq": last, "resident": resident} if first < last else None
