"""A town's story as it stands. It is small and bounded, so it is stored as one document, `Ledger.state`."""

from dataclasses import dataclass, field
from typing import Annotated, TypeVar

from pydantic import BeforeValidator, WrapSerializer

from world.terms import Fact, Term

T = TypeVar("T")
Ordered = Annotated[
    dict[str, T], BeforeValidator(dict), WrapSerializer(lambda value, dump: [*map(list, dump(value).items())])
]
"""Stored as pairs: PostgreSQL sorts an object's keys, and rules that go through these must not depend on names."""


@dataclass
class Good:
    number: int
    name: str
    at: str
    owner: str = ""
    holder: str = ""
    """Not the owner, if it is lent or stolen. Empty while it lies unclaimed or is the pedlar's."""
    hidden: bool = False
    for_sale: bool = False
    worth: int = 0
    water: int = 0
    meals: int = 0
    until: int = 0
    """When the pedlar takes it away, or it wears out. 0 for never."""


@dataclass
class Secret:
    fact: Fact
    until: int
    seq: int = 0
    witnesses: list[str] = field(default_factory=list)
    """Those who have proof."""
    shown: list[str] = field(default_factory=list)
    """Those who have heard it from a witness."""


@dataclass
class Commitment:
    number: int
    debtor: str
    creditor: str
    term: Term
    name: str = ""
    seq: int = 0
    put_off: bool = False


@dataclass
class Project:
    number: int
    name: str
    place: str
    hours: float
    needs: list[str] = field(default_factory=list)
    tools: list[str] = field(default_factory=list)
    water: int = 0
    helpers: int = 0
    gives_water: float = 0
    gives_meals: int = 0
    odds: float = 1
    lasts: int = 0

    status: str = "planned"
    """planned, begun, finished, abandoned or worn."""
    lead: str = ""
    worked: float = 0
    hands: list[str] = field(default_factory=list)
    repair: bool = False
    since: int = 0
    seq: int = 0

    @property
    def effort(self) -> float:
        """The hours that the work in hand takes. A repair takes half as many."""
        return self.hours / 2 if self.repair else self.hours


@dataclass
class Law:
    name: str
    ration: int = 0
    toll: bool = False
    fine: int = 0


@dataclass
class Office:
    name: str
    place: str
    every: int
    campaign: int
    """Days from the calling of an election to its count."""
    count: int
    called: int = 0
    """The event that called the coming election, or 0 between campaigns."""
    candidates: Ordered[str] = field(default_factory=dict)
    """Each with the law that they would make."""
    holder: str = ""
    terms: int = 0
    """How many the holder has won running."""
    law: str = ""
    seq: int = 0


@dataclass
class Gathering:
    name: str
    host: str
    place: str
    start: int
    seq: int = 0
    came: list[str] = field(default_factory=list)


@dataclass
class Post:
    seq: int
    author: str
    text: int
    fact: Fact | None = None
    quote: int | None = None


@dataclass
class Story:
    goods: Ordered[Good] = field(default_factory=dict)
    stores: dict[str, int] = field(default_factory=dict)
    """The water that each resident keeps at home."""
    secrets: Ordered[Secret] = field(default_factory=dict)
    commitments: list[Commitment] = field(default_factory=list)
    projects: Ordered[Project] = field(default_factory=dict)
    laws: Ordered[Law] = field(default_factory=dict)
    office: Office | None = None
    gatherings: Ordered[Gathering] = field(default_factory=dict)
    feed: list[Post] = field(default_factory=list)
    drawn: dict[str, int] = field(default_factory=dict)
    """What each resident has drawn today."""
    errands: dict[str, list[int]] = field(default_factory=dict)
    """The causes of what each resident is doing."""

    flow: float = 1
    """The share of its usual gain that the well gets, until `flow_until`."""
    flow_until: int = 0
    coming: list[str] = field(default_factory=list)
    """The turns of fortune that curators have called, until the clock next moves."""
    rain_until: int = 0
    """The weather keeper leaves a poll's rain alone until then."""
    stirred: int = 0
    """When fortune last changed the world."""
    turned: int = 0
    """When the last turning point was, or the day began."""
    reviewed: int = 0
    """The hour in which residents last took stock."""
    highlighted: int | None = None
    """The tick of the observer's last highlight."""

    counter: int = 0
    waiting: dict[str, int] = field(default_factory=dict)
    """For each entry of the town's plots, when it comes into play, or 0 once it has."""
    deal_at: int | None = 0
    """When the plots next need looking at."""
    roll: int = 0
    """A digest of the cast and places that all this was last checked against."""

    def number(self) -> int:
        self.counter += 1
        return self.counter

    def commitment(self, number: int) -> Commitment | None:
        return next((owed for owed in self.commitments if owed.number == number), None)

    @property
    def law(self) -> Law | None:
        return self.laws.get(self.office.law) if self.office else None
