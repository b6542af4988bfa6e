"""What the API answers, as the OpenAPI schema describes it. Tests hold real answers to these shapes."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field

from agents.listening.receipt import Receipt
from qcity.web.api.growth_shapes import Drift, Growth
from qcity.web.api.story_shapes import Belief, Commitment, Good, Office, Project, Story, Want


class Problem(BaseModel):
    detail: str = Field(description="A plain sentence that names the cause.")
    code: str


class TownName(BaseModel):
    slug: str
    name: str


class Towns(BaseModel):
    results: list[TownName]


class Well(BaseModel):
    level: float
    capacity: float


class Place(BaseModel):
    slug: str
    name: str
    kind: str
    look: str = Field("", description="tavern, ship or barrel; empty where it is drawn as its kind.")
    x: int
    y: int
    w: int
    h: int
    door: list[int]


class Thing(BaseModel):
    id: int
    type: str
    name: str
    x: int
    y: int
    holder: str | None
    readable: bool
    picture: str | None = Field(None, description="The address of the picture on it, while that is on air.")


class Resident(BaseModel):
    slug: str
    name: str
    nicknames: list[str] = []
    pronouns: str = ""
    species: str = ""
    role: str
    look: dict[str, Any]
    home: str
    x: int
    y: int
    trail: list[list[int]] = Field(description="The tiles stepped on in this tick.")
    place: str | None
    indoors: bool
    verb: str
    target: str
    walking: bool
    partner: str | None
    water: int
    drawn: int
    needs: dict[str, float] = Field(description="From 0 to 100; 100 is fully met.")
    parched: bool
    feeling: str
    by: str = Field(description="What chose the action: model, plan or instinct.")


class Snapshot(BaseModel):
    seq: int
    slug: str
    name: str
    premise: str = ""
    language: str
    tick: int
    time: int = Field(description="Simulated seconds since midnight of day 1.")
    paused: bool
    speed: float
    pace: float
    weather: str
    well: Well
    farm: dict[str, float]
    office: Office | None = None
    projects: list[Project] = []
    goods: list[Good] = []
    commitments: list[Commitment] = []
    map: list[str]
    places: list[Place]
    objects: list[Thing]
    residents: list[Resident]


class Event(BaseModel):
    seq: int
    tick: int
    time: int
    type: str
    salience: int
    data: dict[str, Any]
    texts: dict[str, str | None] = Field(description="By utterance id; null for text that may not be shown.")
    language: str = Field("", description="Of the sentences in a story event's `data`.")
    translations: dict[str, dict[str, str]] = Field(
        {}, description="Those sentences by language, unless `lang` is given."
    )


class Events(BaseModel):
    results: list[Event]
    next: str | None = Field(description="The address of the next page; null when there is nothing newer yet.")
    seq: int = Field(description="The newest public sequence number.")


class Position(BaseModel):
    seq: int


class Point(Position):
    time: int


class Mark(Point):
    type: str
    salience: int


class Timeline(BaseModel):
    first: Point
    last: Point
    marks: list[Mark]


class Level(BaseModel):
    time: int
    level: float


class Drawn(BaseModel):
    slug: str
    name: str
    total: int
    retired: bool = False


class Tie(BaseModel):
    source: str = Field(alias="from")
    to: str
    regard: float
    talks: int


class Stats(BaseModel):
    well: list[Level]
    capacity: float
    drawn: list[Drawn]
    relationships: list[Tie]
    drift: Drift


class Moment(BaseModel):
    resident: str
    name: str
    time: int
    text: str
    importance: int
    seq: int | None


class Scene(BaseModel):
    from_seq: int
    to_seq: int
    resident: str


class Previously(BaseModel):
    stories: list[Story]
    moments: list[Moment]


class Recap(Previously):
    day: int
    days: int
    top_scene: Scene | None


class Step(BaseModel):
    start: int
    verb: str
    target: str
    label: str
    appointment: bool


class Plan(BaseModel):
    intention: str | None
    steps: list[Step]


class Relationship(BaseModel):
    slug: str
    name: str
    regard: float
    talks: int
    belief: str


class Memory(BaseModel):
    id: int
    time: int
    kind: str
    text: str
    importance: int


class Reflection(Memory):
    evidence: list[str]


class Option(BaseModel):
    label: str
    p: float


class Decision(BaseModel):
    time: int
    chosen: str
    by: str
    fallback: bool
    options: list[Option]
    memories: list[Memory]
    voice: str


class Card(BaseModel):
    slug: str
    name: str
    role: str
    biography: str
    retired: bool
    traits: dict[str, float]
    needs: dict[str, float]
    wants: list[Want]
    debts: list[str] = Field(description="Promises made by and to the resident, as sentences.")
    goods: list[Good]
    beliefs: list[Belief]
    feelings: dict[str, float]
    plan: Plan
    relationships: list[Relationship]
    memories: list[Memory]
    reflections: list[Reflection]
    last_decision: Decision | None
    growth: Growth
    baselines: dict[str, float] | None = Field(None, description="Only for staff.")


class Bar(BaseModel):
    minutes: int | None = Field(description="What is left of a time-out, rounded up. Null for a ban.")


class Viewer(BaseModel):
    name: str | None = Field(description="Null once it has been taken down.")
    name_status: str = Field(description="Others see only an `approved` name. `taken` means that a resident has it.")
    barred: Bar | None = Field(description="Null while the viewer may write.")


class SignedUp(Viewer):
    token: str = Field(description="Shown this once.")


class Influence(Receipt):
    """The receipt."""


class Intention(BaseModel):
    plain: str
    status: Literal["open", "done", "dropped", "refused"]


class Consequence(BaseModel):
    seq: int
    time: int
    plain: str


class Reply(BaseModel):
    id: UUID
    key: str | None = Field(description="The Idempotency-Key that it was sent with.")
    town: str
    resident: str
    text: str | None
    post: int | None
    status: Literal["held", "rejected", "queued", "heard", "failed", "retracted"]
    reason: str
    position: int | None = Field(description="Its place in the line, from 1.")
    asleep: bool
    wakes: str | None = Field(description="At night, the town's time at which the resident will listen, as 06:10.")
    paused: bool
    seq: int | None = Field(description="The `heard` event.")
    answer: str | None
    influence: Influence | None = Field(description="It may come while the reply is `queued`, ahead of the answer.")
    cause: int | None = Field(description="The `listened` event, which its consequences name among their `causes`.")
    intention: Intention | None
    consequences: list[Consequence] = Field(description="The largest events that rest on this reply, oldest first.")
    created_at: datetime


class Replies(BaseModel):
    results: list[Reply]


class Reported(BaseModel):
    utterance: int


def answers(success: type[BaseModel], *failures: int, status: int = 200) -> dict[int, type[BaseModel]]:
    """The `responses` of a route. Any of them can be limited, or find the database away."""
    return {status: success} | dict.fromkeys(sorted({*failures, 429, 503}), Problem)
