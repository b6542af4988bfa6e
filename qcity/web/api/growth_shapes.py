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
    examples: int
    baselines: dict[str, float] | None = Field(None, description="Only for staff.")
    reason: str | None = Field(None, description="Only for staff: why training went as it did.")


class Served(BaseModel):
    version: int
    drift: float = Field(description="The share of choices that differ from the base model's, on shared prompts.")


class Growth(BaseModel):
    adapter: Served | None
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
