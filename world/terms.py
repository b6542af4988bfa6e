"""The small values that stories are made of: facts, aims, the terms of a deal, and moves."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")

FactKind = Literal[
    "hides", "took", "broke_law", "broke_word", "lied", "greedy", "bribed", "secret",
    "helped", "loves", "backs", "said", "word", "shows",
]  # fmt: skip
AimKind = Literal[
    "own", "water", "save", "build", "office", "love", "befriend", "uncover", "hide", "expose",
    "grudge", "amends", "host", "pay", "collect", "drink", "errand",
]  # fmt: skip
TermKind = Literal["water", "good", "pardon", "work", "vote", "silence", "attend"]

GRAVITY = {"took": 1.0, "hides": 0.9, "lied": 0.6, "bribed": 0.4, "broke_word": 0.5, "broke_law": 0.5, "greedy": 0.25}


@dataclass(frozen=True)
class Fact:
    """Something that can be believed, whether or not it is so."""

    kind: FactKind
    who: str = ""
    whom: str = ""
    what: str = ""
    """A good, or whatever else tells this fact from others of its kind about the same people."""
    place: str = ""
    words: str = ""
    """The host's own words, for a `secret` and for what someone `said`."""
    shame: float = 0

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.who}:{self.whom}:{self.what}"

    @property
    def is_quote(self) -> bool:
        """Whether its text is an utterance: a `word` that is going round, or what a picture `shows`."""
        return self.kind in ("word", "shows")

    @property
    def gravity(self) -> float:
        """From 0 to 1, how badly it reflects on `who`."""
        return GRAVITY.get(self.kind, self.shame)


@dataclass(frozen=True)
class Aim:
    """A state that someone wants."""

    kind: AimKind
    whom: str = ""
    what: str = ""
    """A good, project, law or gathering by slug, a fact by key, or a commitment by number."""
    amount: int = 0
    words: str = ""
    """What the host calls it: the clue to a secret, or the name of a debt or an office."""


@dataclass(frozen=True)
class Term:
    """What one side of a deal gives. Work, a vote, silence and attendance can only be promised."""

    kind: TermKind
    what: str = ""
    amount: int = 0
    by: int = 0
    """The deadline, or 0 for on the spot."""
    debt: int = 0
    """The commitment that this pays, puts off or pardons."""


@dataclass(frozen=True)
class Move:
    """One turn of talk. `gives` and `gets` are the speaker's, in an answer too."""

    act: str
    re: str = ""
    """The act that this answers."""
    fact: Fact | None = None
    gives: Term | None = None
    gets: Term | None = None
    topic: Aim | None = None
    subject: str = ""
    """What free talk is about, where that is no aim, such as the weather."""
    lie: bool = False
    """The speaker knows better. Only the audience is told."""
    quote: int | None = None
    """The utterance that the fact was first learned from."""
    why: tuple[Aim, ...] = ()
    """What it is for, nearest aim first."""
    causes: tuple[int, ...] = ()


@cache
def adapter(kind: type[T]) -> TypeAdapter[T]:
    return TypeAdapter(kind)


def pack(value: Any) -> Any:
    """A dataclass as JSON, without its defaults."""
    return adapter(type(value)).dump_python(value, mode="json", exclude_defaults=True)  # type: ignore[arg-type]


def unpack(kind: type[T], data: Any) -> T:
    return adapter(kind).validate_python(data)  # type: ignore[arg-type]
