"""What the API says of stories."""

from typing import Literal

from pydantic import BaseModel, Field


class Campaign(BaseModel):
    count: int = Field(description="When the votes are counted, in simulated seconds.")
    candidates: list[str]


class Office(BaseModel):
    name: str
    holder: str | None
    law: str | None
    election: Campaign | None


class Project(BaseModel):
    slug: str
    name: str
    place: str
    status: Literal["planned", "begun", "finished", "abandoned", "worn"]
    repair: bool
    lead: str | None
    percent: int


class Beat(BaseModel):
    seq: int
    time: int
    type: str
    salience: int
    plain: str
    text: str | None = Field(description="The words of a move, if it had any and they may be shown.")


class Thread(BaseModel):
    thread: int
    kind: str
    question: str
    cast: list[str]
    status: Literal["open", "closed"]
    outcome: str | None
    deadline: int | None = Field(description="When it was first due to be decided, in simulated seconds.")
    beats: list[Beat] = Field(description="At most 40: the first five and the latest.")


class Threads(BaseModel):
    results: list[Thread]
