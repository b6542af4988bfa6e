"""The kinds of decision. Each is one module that says when it opens, how it thinks and how it is absorbed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from agents.cognition.thinking import Thinking
from agents.minds import Minds
from agents.models import Decision
from world.models import Resident

Cue = dict[str, Any]
"""What prompted a decision. Ids, never text."""
Occasion = Literal["free", "talking", "asleep"]


E = TypeVar("E", bound=Mapping[str, object])


@dataclass(frozen=True)
class Kind(Generic[E]):
    name: str
    think: Callable[[Thinking], E]
    """In a worker, on a frozen view. It may set `Thinking.request`, and changes nothing else."""
    absorb: Callable[[Minds, Resident, Decision, E], None] | None = None
    """In the tick. After a fallback the effects may be empty."""
    opens: Callable[[Minds, Resident], Cue | None] | None = None
    """Asked each tick, `during` that occasion, for a resident with no decision pending."""
    during: Occasion = "free"
    order: int = 9
    """Where two would open, the lower does."""
    handicap: int = 45
    """Seconds by which it lets later, more pressing work go first."""
    awaited: bool = False
    """Whether the resident stands waiting for it, so that the clock slows if it is late."""
    by_instinct: bool = False
    """Whether `think` can also run with no model."""


NAME_LIMIT = 12
"""The width of `Decision.kind`."""
KINDS: dict[str, Kind[Any]] = {}
MODULES = (
    "agents.cognition.acting",
    "agents.cognition.narrator",
    "agents.cognition.planning",
    "agents.cognition.reflecting",
    "agents.cognition.remarking",
    "agents.cognition.talking",
    "agents.listening.answering",
    "agents.listening.reading",
    "agents.sleep.beliefs",
)
"""Imported when Django starts. Apps above this one register their own."""


def register(kind: Kind[E]) -> Kind[E]:
    if len(kind.name) > NAME_LIMIT:
        raise ValueError(f"A kind of decision has a name of at most {NAME_LIMIT} characters, not {kind.name!r}.")
    ordered = sorted({**KINDS, kind.name: kind}.values(), key=lambda known: known.order)
    KINDS.clear()
    KINDS.update({known.name: known for known in ordered})
    return kind


def due(minds: Minds, resident: Resident, occasion: Occasion) -> tuple[str, Cue] | None:
    """The decision that the resident needs now, if any."""
    for kind in KINDS.values():
        if kind.opens and kind.during == occasion and (cue := kind.opens(minds, resident)) is not None:
            return kind.name, cue
    return None


def open_due(minds: Minds, resident: Resident, occasion: Occasion) -> bool:
    if found := due(minds, resident, occasion):
        minds.open(resident, found[0], **found[1])
    return found is not None
