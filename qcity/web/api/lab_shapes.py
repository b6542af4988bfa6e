"""What the lab's routes answer."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

RunStatus = Literal["waiting", "running", "done", "failed"]


class Run(BaseModel):
    arm: str
    seed: int
    status: RunStatus
    progress: float = Field(description="From 0 to 1.")
    reason: str = Field(description="Why it failed, or was last interrupted.")


class Experiment(BaseModel):
    id: int
    name: str
    status: RunStatus
    progress: float = Field(description="From 0 to 1.")
    profile: str
    resident_days: float = Field(description="What it counts against the quota.")
    created_at: datetime
    runs: list[Run]
    files: list[str] = Field(description="The names that its files route serves, for the runs done so far.")


class Quota(BaseModel):
    resident_days: int = Field(description="How many may be asked for in any 24 hours.")
    spent: float
    at_once: int = Field(description="How many experiments may be unfinished.")


class Experiments(BaseModel):
    quota: Quota
    results: list[Experiment]
