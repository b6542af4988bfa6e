"""What a message changed. The tick makes it once, and the reply, its `heard` event and the API all carry it."""

from pydantic import BaseModel, Field


class Receipt(BaseModel):
    chosen: str = Field(description="What the resident is doing.")
    without: str = Field(description="What the resident would be doing had nobody written.")
    p_with: float = Field(description="The chance of `chosen`, with the message.")
    p_without: float = Field(description="The same without it.")
    changed: bool = Field(description="Whether `chosen` and `without` differ.")
    by: str = Field(description="What read the message: model or instinct.")
    count: int = Field(1, description="How many alike messages were heard as one, and share this receipt.")
    kind: str = Field("", description="request, warning, tip, question, self, impossible or chat.")
    stance: str = Field("chat", description="suggest, warn or chat.")
    outcome: str = Field("", description="agreed, later, already, refused, believed, doubted, knew or noted.")
