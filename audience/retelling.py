"""A stretch of time retold as stories: each thread's set-up, its turns, its ending, and who wrote in about it."""

from typing import Any

from django.db.models import Q

from audience import history, public_memories
from audience.broadcast import Air
from audience.threads import Beat, Context
from world.models import Thread, Town
from world.story import patterns, stakes

TURN = 5
"""The least salience of a beat that is worth retelling."""
ENDED = 3
"""What an ending adds to a story's claim on the recap."""
CREDITED = 5


def stories(town: Town, air: Air, start: int, end: int, *, count: int, turns: int) -> list[dict[str, Any]]:
    """The `count` that mattered most from `start` to `end`, in the active language. No sentence is told twice."""
    lived = [(thread, _beats(thread, air, end)) for thread in _during(town, air, start, end)]
    lived.sort(key=lambda pair: -_claim(pair[0], pair[1], air, start))
    context = Context(town, [thread for thread, _ in lived])
    said: set[str] = set()
    retold: list[dict[str, Any]] = []
    for thread, beats in lived:
        if len(retold) == count:
            break
        closed = _closed(thread, beats, air)
        rest = beats[1:]
        closing = closed and rest and (patterns.ending(rest[-1]["type"], rest[-1]["data"]) or [""])[0] == thread.subject
        ending = context.told(rest.pop()) if closing else None
        recent = [beat for beat in rest if beat["time"] >= start]
        chosen = _turns(recent, turns, said, context)
        if chosen or ending:
            viewers = _viewers(town, air, [beat for beat in beats if beat["time"] >= start])
            story = {"turns": chosen, "ending": ending, "viewers": viewers}
            retold.append(context.heading(thread, beats, closed) | story)
    return retold


def _during(town: Town, air: Air, start: int, end: int) -> list[Thread]:
    # Sequence numbers narrow the search where the log still holds them. Threads outlive it.
    floor = history.seek(town, start - 1, air) if start > history.start(town)["time"] else 0
    standing = town.threads.filter(Q(closed=None) | Q(closed__gte=floor), opened__lte=air.seq)
    return list(standing.filter(**{"beats__0__time__lt": end, "beats__-1__time__gte": start}).order_by("number"))


def _beats(thread: Thread, air: Air, end: int) -> list[Beat]:
    return [beat for beat in thread.beats if beat["seq"] <= air.seq and beat["time"] < end]


def _closed(thread: Thread, beats: list[Beat], air: Air) -> bool:
    return thread.closed is not None and thread.closed <= air.seq and len(beats) == len(thread.beats)


def _claim(thread: Thread, beats: list[Beat], air: Air, start: int) -> float:
    peak = max((beat["salience"] for beat in beats[1:] if beat["time"] >= start), default=0)
    return stakes.worth(thread.kind, beats[0]["data"]) + peak + ENDED * _closed(thread, beats, air)


def _turns(beats: list[Beat], count: int, said: set[str], context: Context) -> list[dict[str, Any]]:
    """The most salient, in order, and no two of one sort: a second accusation is no turn."""
    chosen: dict[tuple[str, str], dict[str, Any]] = {}
    for beat in sorted(beats, key=lambda beat: (-beat["salience"], -beat["seq"])):
        if len(chosen) == count or beat["salience"] < TURN:
            break
        sort = (beat["type"], beat["data"].get("act", beat["data"]["resident"] if beat["type"] == "stands" else ""))
        if sort not in chosen and (told := context.told(beat))["plain"] not in said:
            chosen[sort] = told
            said.add(told["plain"])
    return sorted(chosen.values(), key=lambda told: told["seq"])


def _viewers(town: Town, air: Air, beats: list[Beat]) -> list[str]:
    names = credits(town, air, beats)
    texts = dict(public_memories.aired(names, air).values_list("pk", "text"))
    return list(dict.fromkeys(texts[name] for name in names if name in texts))


def credits(town: Town, air: Air, beats: list[Beat]) -> dict[int, int]:
    """The first of those whose messages the beats rest on, as the utterances of each name and of its message.

    A message that was taken down earns no credit.
    """
    roots = town.consequences.filter(seq__in=[beat["seq"] for beat in beats]).values("root")
    heard = town.replies.filter(cause__in=roots, seq__lte=air.seq, status="heard", utterance__status="approved")
    named = heard.filter(viewer__name__status="approved").order_by("seq").values_list("viewer__name", "utterance")
    return dict(list(dict(named[: 10 * CREDITED]).items())[:CREDITED])
