"""An episode as plain data: which moments of the log, in what order, and what is said over each."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from django.conf import settings
from django.utils import translation

from moderation import languages

Words = dict[str, str]
"""One sentence, by language."""
Kind = Literal["card", "flashback", "action"]
Role = Literal["title", "question", "setup", "turn", "outcome", "standing", "cliffhanger"]

SHORTEST_SECONDS, LONGEST_SECONDS = 60, 180


def words(write: Callable[[], str]) -> Words:
    found = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            found[language] = write()
    return found


def in_language(sentence: Words, language: str) -> str:
    return sentence.get(languages.primary(language)) or sentence.get(settings.LANGUAGE_CODE, "")


@dataclass(frozen=True)
class Line:
    role: Role
    plain: Words
    """What the narrator reads, unless there is `speech`."""
    seq: int = 0
    """The event that is played as the line begins, or 0 for none."""
    cast: tuple[str, ...] = ()
    """Whoever acts comes first."""
    speech: str = ""
    note: Words = field(default_factory=dict)
    """Shown and not read."""
    lie: bool = False
    utterances: tuple[int, ...] = ()


@dataclass(frozen=True)
class Scene:
    """One shot. A `card` is words over a view of the town; the others play events."""

    kind: Kind
    seq: int
    """Where in the log it is shot."""
    heading: Words
    lines: tuple[Line, ...]
    place: str = ""
    """What to look at if nobody is in the cast."""
    prop: str = ""
    """A work or a good to keep in the picture, by its key on the stage."""


@dataclass(frozen=True)
class Cut:
    day: int
    language: str
    follow: str
    title: Words
    questions: tuple[Words, ...]
    """Of the stories that it tells, which makes a blurb that spoils nothing."""
    scenes: tuple[Scene, ...]
    score: float
    """How good a day it was to watch. Only the order of two scores means anything."""
    threads: tuple[int, ...] = ()
    """The number of each question's thread."""

    @property
    def lines(self) -> list[Line]:
        return [line for scene in self.scenes for line in scene.lines]

    @property
    def utterances(self) -> list[int]:
        return sorted({number for line in self.lines for number in line.utterances})


class NoEpisode(Exception):
    """This day cannot be cut. The message says why."""
