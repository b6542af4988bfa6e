"""What the API says of polls and predictions."""

from typing import Literal

from pydantic import BaseModel, Field


class Choice(BaseModel):
    choice: str
    label: str
    votes: int


class Poll(BaseModel):
    poll: int
    status: Literal["open", "counting", "closed"] = Field(description="`counting` until the result has aired.")
    seconds_left: int = Field(description="Real seconds in which a vote is still taken.")
    choices: list[Choice]
    winner: str | None = Field(description="Null until it is closed, and if nobody voted or it was cancelled.")
    seq: int | None = Field(description="The event of its result, which what it changed names as a cause.")
    mine: str | None


class Polls(BaseModel):
    results: list[Poll]
    chat: bool = Field(description="Whether a chat bridge is running, and takes `!vote`.")


class Prediction(BaseModel):
    thread: int
    question: str
    status: Literal["open", "locked", "decided"]
    locks: int = Field(description="When it stops taking predictions, in simulated seconds by the clock on air.")
    choices: list[Choice]
    mine: str | None
    ending: str | None = Field(description="For one that the viewer predicted: the right choice, if there was one.")
    points: int | None = Field(description="What the viewer's prediction earned, once it is decided.")


class Predictions(BaseModel):
    results: list[Prediction]


class Standing(BaseModel):
    rank: int
    name: str | None = Field(description="Null while it may not be shown.")
    utterance: int | None = Field(description="The name's id, by which it can be reported.")
    points: int
    right: int
    made: int
    me: bool


class Standings(BaseModel):
    results: list[Standing]
