"""Finding a place and a time in something a resident heard or read."""

import re
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from agents.memory.store import Note
from world import clock, week
from world.scene import Scene

LASTS = 90 * clock.MINUTE
TOMORROW = re.compile(r"\btomorrow\b|내일")
PAST = re.compile(r"\b(?:yesterday|last (?:night|week)|ago|was|were|saw)\b|어제|지난")
LATE = re.compile(r"\d ?p\.?m\b|\b(?:tonight|evening|afternoon|supper|dinner)\b|오후|저녁|밤")
CLOCK = re.compile(
    r"\b(\d{1,2})(?::([0-5]\d))? ?(?:[ap]\.?m\b|o'clock|시)|\b(?:at|from) (\d{1,2})(?::([0-5]\d))?\b(?!:\d| \w+s\b)"
)
NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
SPELLED = re.compile(rf"\b(?:(?<=at )(?:{'|'.join(NUMBERS)})\b|(?:{'|'.join(NUMBERS)})(?= (?:o'clock|[ap]\.?m)))")
VAGUE = {
    r"\b(?:noon|midday|lunchtime)\b|정오": 12,
    r"\b(?:sunrise|dawn|(?:tomorrow|\w+day) morning)\b|내일 아침": 7,
    r"\b(?:this|tomorrow|\w+day) afternoon\b": 15,
    r"\b(?:tonight|sunset|dusk|(?:this|tomorrow|\w+day) (?:evening|night))\b|(?:오늘|내일) (?:저녁|밤)": 19,
}


@dataclass(frozen=True)
class Appointment:
    place: str
    start: int


def weekday(time: int) -> str:
    return week.day_name(time)


def find(text: str, heard: int, scene: Scene) -> Appointment | None:
    """The gathering still to come that `text` tells of, if it names a place and a time of day."""
    words = SPELLED.sub(lambda match: str(NUMBERS.index(match[0]) + 1), text.lower())
    seconds = _time_of_day(words)
    if seconds is None or PAST.search(words):
        return None
    named = [(words.find(name), p.slug) for p in scene.places.values() if (name := _bare(p.name)) in words]
    midnight = clock.midnight(heard)
    days = [n for n in range(-3, 4) if weekday(midnight + n * clock.DAY).lower() in words]
    start = midnight + seconds + clock.DAY * (days[-1] if days else bool(TOMORROW.search(words)))
    if not named or start + LASTS <= heard or clock.is_night(start):
        return None
    return Appointment(min(named)[1], start)


def dated(note: Note, scene: Scene) -> Note:
    """Pin "tomorrow" to a weekday, so that the news still means the same day when it is passed on."""
    found = find(note.text, note.time, scene)
    if found is None or weekday(found.start).lower() in note.text.lower():
        return note
    # A small model repeats "tomorrow" on the day itself, whatever is written after it.
    pinned, count = re.subn(r"\btomorrow\b(?!')", f"on {weekday(found.start)}", note.text, flags=re.IGNORECASE)
    if count:
        return replace(note, text=pinned)
    return replace(note, text=_("%(text)s (That is on %(day)s.)") % {"text": note.text, "day": weekday(found.start)})


def _bare(name: str) -> str:
    # "the well" keeps its article: alone, the word is too common.
    name = name.lower()
    return name if name == "the well" else name.removeprefix("the ")


def _time_of_day(words: str) -> int | None:
    if match := CLOCK.search(words):
        hour, minute = int(match[1] or match[3]), int(match[2] or match[4] or 0)
        early = re.search(r"\d ?a\.?m\b|\bmorning\b|오전|아침", words)
        if hour < 12 and not early and (LATE.search(words) or hour < 8):
            hour += 12
        return hour * clock.HOUR + minute * clock.MINUTE if hour < 24 else None
    return next((hour * clock.HOUR for pattern, hour in VAGUE.items() if re.search(pattern, words)), None)
