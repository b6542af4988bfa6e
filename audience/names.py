"""Whether a viewer's name could be taken for a resident's."""

from collections.abc import Iterable
from functools import lru_cache

from moderation import normalise
from world.models import Resident


@lru_cache(maxsize=1024)
def shapes(name: str) -> frozenset[str]:
    """The name as the eye takes it in: without case, accents, spacing or letters that only look different."""
    folded = normalise.fold(name).translate(normalise.LOOK_ALIKES)
    readings = (normalise.words(text) for text in (folded, folded.translate(normalise.LEET)))
    return frozenset(reading.replace(" ", "").replace("l", "i") for reading in readings) - {""}


def namesake(name: str, cast: Iterable[str]) -> str | None:
    """The one of these residents' names that this name passes for."""
    return next((other for other in cast if shapes(other) & shapes(name)), None)


def taken_by(name: str) -> str | None:
    """A viewer writes to every live town under one name. Retired residents count: they are remembered, and return."""
    return namesake(name, Resident.objects.filter(town__live=True).values_list("name", flat=True))
