"""What the API says of sleep."""

from typing import Literal

from pydantic import BaseModel, Field


class Night(BaseModel):
    version: int
    day: int
    experiences: int
    reward: float | None = Field(description="The day's mean.")
    speech_rate: float | None
    compressed: int = Field(description="Memories folded into summaries.")
    rethought: list[str] = Field(description="The names of those about whom a belief was rewritten.")
    training: Literal["none", "training", "learned", "unchanged"]
    examples: int = Field(description="The dreams that it trained on.")
    baselines: dict[str, float] | None = Field(None, description="Only for staff.")
    reason: str | None = Field(None, description="Only for staff: why training went as it did.")


class Served(BaseModel):
    version: int
    drift: float = Field(description="The share of choices that differ from the base model's, on shared prompts.")


class Change(BaseModel):
    deed: str = Field(description="The option, in the town's language.")
    to: str = Field(description="The slug of the resident that it is done with, or empty.")
    was: float = Field(description="Its chance at one real moment, with the adapter before.")
    now: float
    plain: str


class Way(BaseModel):
    deed: str
    to: str
    gain: float = Field(description="In nats, against doing nothing.")
    because: str = Field(description="The largest part of that: needs, water, regard, luck, promise or want.")
    chosen: bool = Field(description="Whether it is what the resident really did.")
    plain: str


class Lesson(BaseModel):
    day: int
    changes: list[Change]
    dream: list[Way] = Field(description="The ways that one moment went, in the dream that mattered most.")


class Growth(BaseModel):
    adapter: Served | None
    lesson: Lesson | None = Field(description="What that adapter was last taught.")
    nights: list[Night]


class Divergence(BaseModel):
    day: int
    divergence: float = Field(description="The share of choices on which two residents differ, on shared prompts.")


class Drifted(BaseModel):
    slug: str
    name: str
    version: int | None
    drift: float


class Drift(BaseModel):
    days: list[Divergence]
    residents: list[Drifted]
