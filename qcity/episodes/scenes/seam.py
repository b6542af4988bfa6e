"""What an image-to-video service must do, and whether the host has set one up."""

from dataclasses import dataclass
from datetime import datetime
from typing import IO, Protocol

from django.conf import settings
from django.utils.module_loading import import_string

SECONDS = 5
"""Of every take. It is the one length that all of Wan's models make."""


class Trouble(Exception):
    """`cause` is one of those that `troubles` has a sentence for. `detail` holds neither the key nor a link."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(f"{cause}: {detail}" if detail else cause)
        self.cause, self.detail = cause, detail


class Later(Trouble):
    """Nothing was done or paid for, and the same call may work another time."""


class Failed(Trouble):
    """This take will never come."""


class Unanswered(Trouble):
    """The service may have taken the order. Sending it again could pay twice."""


@dataclass(frozen=True)
class Order:
    model: str
    prompt: str
    avoid: str
    first_frame: bytes
    """A PNG."""


class Service(Protocol):
    def send(self, order: Order) -> str:
        """The task's id. This is the one call that costs money. Raises Later, Failed or Unanswered."""

    def collect(self, task: str, file: IO[bytes]) -> bool:
        """Write the task's MP4, or return False while it is being made. Raises Later or Failed."""

    def find(self, model: str, prompt: str, sent_at: datetime, known: set[str]) -> str | None:
        """The id of an order whose answer was lost: "" if there is none, None if it is too soon to say."""

    def check(self) -> None:
        """Raises Later unless the service answers and takes the key. It costs nothing."""

    def close(self) -> None: ...


def is_on() -> bool:
    return bool(settings.QCITY_VIDEO_URL and settings.QCITY_VIDEO_KEY)


def connect() -> Service:
    return import_string(settings.QCITY_VIDEO_SERVICE)()
