"""What the API says of stories."""

from typing import Any, Literal

from pydantic import BaseModel, Field


class Campaign(BaseModel):
    count: int = Field(description="When the votes are counted, in simulated seconds.")
    candidates: list[str]
    pledges: dict[str, str] = Field({}, description="The law that each candidate would make.")


class Office(BaseModel):
    name: str
    place: str = ""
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
    gives_water: float = Field(0, description="Buckets a day, once it is finished.")
    gives_meals: int = 0


class Good(BaseModel):
    slug: str
    name: str
    at: str
    holder: str | None
    hidden: bool = Field(description="From the residents. Viewers see it.")
    for_sale: bool


class Commitment(BaseModel):
    commitment: int
    resident: str
    to: str
    name: str
    term: dict[str, Any] = Field(description="`kind`, the deadline `by`, and `what` or the `amount` still owed.")


class Beat(BaseModel):
    seq: int
    time: int
    type: str
    salience: int
    resident: str | None
    plain: str
    text: str | None = Field(description="The words of a move, if it had any and they may be shown.")


class Heading(BaseModel):
    thread: int
    kind: str
    question: str
    setup: Beat | None = Field(description="How it began, where the question does not say and the log still does.")
    cast: list[str]
    status: Literal["open", "closed"]
    outcome: str | None


class Thread(Heading):
    deadline: int | None = Field(description="When it is due to be decided, in simulated seconds.")
    stakes: str = Field(description="What hangs on it now. Empty if it is closed, or the question says it all.")
    weight: float = Field(description="How much it matters now, from 1 to 15. 0 once it is closed.")
    beats: list[Beat] = Field(description="At most 40: the first five, the last ten and the most salient between.")


class Climax(BaseModel):
    from_seq: int
    to_seq: int
    resident: str
    seq: int
    plain: str


class Story(Heading):
    """A thread over a stretch of time, with the status that it had at the end of it."""

    turns: list[Beat]
    ending: Beat | None
    viewers: list[str] = Field(description="Up to five of those whose messages its beats rest on.")
    scene: Climax | None = Field(None, description="In a day's recap, while it can be replayed.")


class Want(BaseModel):
    plain: str
    reason: str


class Source(BaseModel):
    how: str = Field(description="did, saw, suspects, told, overheard, heard, read, denied, searched or viewer.")
    by: str | None


class Belief(BaseModel):
    plain: str
    sure: float
    mistaken: bool = Field(description="It says that something is hidden where it is not.")
    sources: list[Source]


class Threads(BaseModel):
    results: list[Thread]
