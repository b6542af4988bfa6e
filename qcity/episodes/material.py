"""What an episode is cut from: a day's threads and events, read once, as far as the public has seen them."""

from dataclasses import dataclass, field
from typing import Any

from audience import broadcast, history, public_memories, retelling
from audience.threads import Beat
from qcity.episodes.cut import NoEpisode, Words, words
from world import clock, snapshots
from world.models import Event, Thread, Town
from world.public import State
from world.story import patterns, plain, stakes

EVENING = 21 * clock.HOUR
NOTABLE = 3
"""The least salience of an event that may fill out a thin day."""


@dataclass(frozen=True)
class Story:
    """A thread, up to the end of the day."""

    kind: str
    beats: list[Beat]
    cast: tuple[str, ...]
    ending: Beat | None = None
    stakes_at_dawn: Words = field(default_factory=dict)
    stakes: Words = field(default_factory=dict)
    """With `deadline` and `weight`, as the day ends. None of them is set once the story is over."""
    deadline: int | None = None
    weight: float = 0
    credits: dict[int, int] = field(default_factory=dict)
    """The viewers who had a hand in it: the utterance of each one's name, and of their message."""
    thread: int = 0

    @property
    def opening(self) -> Beat:
        return self.beats[0]


@dataclass(frozen=True)
class Day:
    town: str
    language: str
    number: int
    names: dict[str, str]
    stories: list[Story]
    events: dict[int, Beat]
    """The day's story events, and older ones that began or ended a story."""
    texts: dict[int, str]
    earliest: int
    """The first event that can still be replayed."""
    morning: int
    evening: int
    """Where in the log the first and the last shot are taken."""

    @property
    def start(self) -> int:
        return (self.number - 1) * clock.DAY


def days(town: Town, air: broadcast.Air) -> range:
    """Those that are over, and still in the log from their morning on."""
    first = history.start(town)["time"]
    return range(clock.day(first) + (first % clock.DAY > clock.OPENING), clock.day(history.now(town, air)))


def gather(town: Town, number: int) -> Day:
    """Today can be gathered too, as far as it has got."""
    air = broadcast.air(town.pk)
    kept = days(town, air)
    if number not in range(kept.start, kept.stop + 1):
        raise NoEpisode(f"{town.name} has no day {number} to replay. Its log holds days {kept.start} to {kept.stop}.")
    start, end = (number - 1) * clock.DAY, number * clock.DAY
    first, last = history.seek(town, max(start, clock.OPENING), air), history.seek(town, end - 1, air)
    dawn, dusk = snapshots.at(town, first), snapshots.at(town, last)
    threads = town.threads.filter(opened__lte=last).exclude(closed__lt=first).order_by("number")
    stories = [_story(town, air, thread, dawn, dusk) for thread in threads]

    told = town.events.filter(data__has_key="names").filter(type__in=("move", *plain.TEMPLATES))
    today = told.filter(time__gte=start, seq__lte=last, salience__gte=NOTABLE)
    causes = told.filter(seq__in=[seq for story in stories for seq in story.opening["data"]["causes"][:1]])
    events = {event.seq: event.public() for event in (*today, *causes)}
    beats = [*events.values(), *(beat for story in stories for beat in story.beats)]
    quoted = {beat["data"].get(key) for beat in beats for key in Event.TEXT_KEYS}
    quoted |= {name for story in stories for name in story.credits}
    return Day(
        town=town.name,
        language=town.language,
        number=number,
        names=dict(town.residents.values_list("slug", "name")),
        stories=stories,
        events=events,
        texts=dict(public_memories.aired(filter(None, quoted), air).values_list("pk", "text")),
        earliest=history.start(town)["seq"],
        morning=history.seek(town, start + clock.OPENING + clock.HOUR, air),
        evening=history.seek(town, start + EVENING, air),
    )


def _story(town: Town, air: broadcast.Air, thread: Thread, dawn: State, dusk: State) -> Story:
    beats = [beat for beat in thread.beats if beat["seq"] <= dusk["seq"]]
    earlier = [beat for beat in beats if beat["seq"] <= dawn["seq"]]
    entered = {slug for beat in beats for slug in patterns.cast(beat["type"], beat["data"])}
    known: dict[str, Any] = {
        "kind": thread.kind,
        "thread": thread.number,
        "beats": beats,
        "cast": tuple(slug for slug in thread.cast if slug in entered),
        "stakes_at_dawn": words(lambda: stakes.Standing(thread.kind, earlier, dawn).stakes) if earlier else {},
        "credits": retelling.credits(town, air, beats[len(earlier) :]),
    }
    if thread.closed is not None and thread.closed <= dusk["seq"]:
        ends = (patterns.ending(beats[-1]["type"], beats[-1]["data"]) or [""])[0] == thread.subject
        return Story(**known, ending=beats[-1] if ends and len(beats) > 1 else None)
    standing = stakes.Standing(thread.kind, beats, dusk)
    return Story(**known, stakes=words(lambda: standing.stakes), deadline=standing.deadline, weight=standing.weight)
