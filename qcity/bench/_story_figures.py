"""Counting what happened in a run's story events."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean
from typing import Any

from world import clock
from world.models import Event
from world.story import patterns, plain

BEATS = 3
TEN_MINUTES = 600


@dataclass
class Run:
    events: list[Event] = field(default_factory=list)
    wells: list[float] = field(default_factory=list)
    """How full the well was, every second waking hour."""
    purses: list[list[int]] = field(default_factory=list)
    regards: list[list[float]] = field(default_factory=list)
    """Everyone's, at the end of each day."""
    cpu: list[float] = field(default_factory=list)


@dataclass
class Closed:
    kind: str
    question: str
    outcome: str
    opened: int
    closed: int
    counts: bool
    """It had three beats and a lasting effect."""


def lasts(event: Event) -> bool:
    return patterns.turns(event.type, event.data)


def threads(events: Sequence[Event]) -> list[Closed]:
    by_seq = {event.seq: event for event in events}
    led_to: dict[int, list[Event]] = defaultdict(list)
    beats: dict[int, list[Event]] = defaultdict(list)
    closed = []
    for event in events:
        for cause in event.data.get("causes", ())[:1]:
            led_to[cause].append(event)
    for event in (event for event in events if event.type == "thread"):
        data, story = event.data, beats[event.data["thread"]]
        story += [by_seq[seq] for seq in data["causes"] if seq in by_seq]
        if data["status"] == "closed" and story:
            effect = any(lasts(e) for beat in story for e in (beat, *led_to[beat.seq]))
            question = plain.question(data["kind"], data["opening"], event.time, {})
            counts = len(story) >= BEATS and effect
            closed.append(Closed(data["kind"], question, data["outcome"], story[0].time, event.time, counts))
    return closed


def longest_lull(events: Sequence[Event]) -> int:
    """The most daytime ticks, which are real seconds, between two turning points of one day."""
    marks: dict[int, list[int]] = defaultdict(list)
    for event in events:
        edge = event.type == "block" and event.data["block"] in ("morning", "night")
        if edge or (lasts(event) and not clock.is_night(event.time)):
            marks[clock.day(event.time)].append(event.tick)
    marks[1].insert(0, 0)
    return max((b - a for ticks in marks.values() for a, b in pairwise(ticks)), default=0)


def lulls(events: Sequence[Event]) -> float:
    """The share of ten-minute stretches of daytime, one starting each minute, that hold no turning point."""
    days: dict[int, list[Event]] = defaultdict(list)
    for event in events:
        if not clock.is_night(event.time):
            days[clock.day(event.time)].append(event)
    empty = []
    for day in days.values():
        turns = [event.tick for event in day if lasts(event)]
        starts = range(day[0].tick, day[-1].tick - TEN_MINUTES, 60)
        empty += [not any(start <= tick < start + TEN_MINUTES for tick in turns) for start in starts]
    return round(fmean(empty), 4) if empty else 0.0


def figures(run: Run, days: int) -> dict[str, Any]:
    events, closed = run.events, threads(run.events)
    acts = Counter(event.data["act"] for event in events if event.type == "move")
    promises = Counter(event.data["status"] for event in events if event.type == "commitment")
    broken = {event.seq for event in events if event.type == "commitment" and event.data["status"] == "broken"}
    refusals = [e for e in events if e.type == "move" and e.data["act"] == "refuse" and broken & {*e.data["causes"]}]
    return {
        "moves_a_day": round(acts.total() / days),
        "acts": {act: round(count / acts.total(), 3) for act, count in acts.most_common()},
        "threads_closed_a_day": round(sum(thread.counts for thread in closed) / days, 2),
        "threads": dict(Counter(f"{thread.kind}:{thread.outcome}" for thread in closed).most_common()),
        "opening_threads": {t.question: t.outcome for t in closed if t.opened < clock.OPENING + 2 * clock.MINUTE},
        "elected": [event.data["winner"] for event in events if event.type == "ballot"],
        "finished": sorted(
            {e.data["project"] for e in events if e.type == "project" and e.data["status"] == "finished"}
        ),
        "promises": dict(promises),
        "refusals_for_a_broken_promise": len(refusals),
        "longest_lull_seconds": longest_lull(events),
        "ten_minutes_without_a_turn": lulls(events),
        "well": wells(run.wells),
        "parched_a_day": round(sum(event.type == "parched" for event in events) / days, 1),
        "no_food_a_day": round(sum(event.type == "no_food" for event in events) / days, 1),
    }


def wells(shares: Sequence[float]) -> dict[str, float]:
    parts = {"dry": [share == 0 for share in shares], "full": [share > 0.95 for share in shares], "mean": shares}
    return {name: round(fmean(values), 2) for name, values in parts.items()}


def decade(run: Run, first: int, days: int) -> dict[str, Any]:
    """Ten days of a long run, beginning with day `first`, counted from 0."""
    start, hours = first * clock.DAY + clock.OPENING, len(run.wells) // days
    closed = [t for t in threads(run.events) if t.counts and start <= t.closed < start + 10 * clock.DAY]
    purses = [purse for day in run.purses[first : first + 10] for purse in day]
    regards = [regard for day in run.regards[first : first + 10] for regard in day]
    return {
        "threads_closed": len(closed),
        "kinds": sorted({thread.kind for thread in closed}),
        "well": wells(run.wells[first * hours : (first + 10) * hours]),
        "purse": {"mean": round(fmean(purses), 1), "most": max(purses)},
        "regard": {"least": round(min(regards)), "mean": round(fmean(regards)), "most": round(max(regards))},
        "cpu_seconds_a_day": round(fmean(run.cpu[first : first + 10]), 2),
    }
