"""Which of the residents' memories and beliefs the public may read."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from django.db.models import Q, QuerySet

from agents.models import Memory
from audience import history
from audience.broadcast import Air
from moderation.models import Utterance
from world.models import Town


class Sourced(Protocol):
    @property
    def sources(self) -> list[int]: ...


Row = TypeVar("Row", bound=Sourced)


def aired(utterance_ids: Iterable[int], air: Air) -> QuerySet[Utterance]:
    """Those that are approved, and older than the broadcast delay."""
    utterances = Utterance.objects.filter(pk__in=set(utterance_ids), status="approved")
    if air.delay:
        return utterances.filter(Q(decided_at=None) | Q(decided_at__lte=air.cutoff), created_at__lte=air.cutoff)
    return utterances


def cleared(rows: Iterable[Row], air: Air) -> list[Row]:
    """The rows made only from text that has aired. A takedown erases the others, but nothing here relies on that."""
    rows = list(rows)
    public = set(aired((source for row in rows for source in row.sources), air).values_list("pk", flat=True))
    return [row for row in rows if public.issuperset(row.sources)]


def past(town: Town, air: Air) -> Q:
    """A filter on `time`, for what a resident did before the moment the public has reached."""
    return Q(time__lt=history.now(town, air)) if air.seq < air.head else Q()


def memories(town: Town, air: Air) -> QuerySet[Memory]:
    """Pass what you take from this through `cleared`."""
    return Memory.objects.filter(past(town, air), mind__resident__town=town)
