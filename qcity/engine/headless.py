"""Running a town in lockstep, with no viewers: time waits for every thought, and for nothing else."""

from collections.abc import Callable, Iterator

from agents import worker
from agents.sleep import night
from qcity.engine import tick
from world.models import Event, Town

STRIDE = 240
"""The most ticks under one lock. Inputs from outside wait for no more than that."""


def step(town_id: int, *, ticks: int = 1, until: int | None = None) -> None:
    """One tick or a few, every thought that they ask for, and the night if they bring one."""
    if tick.run(town_id, ticks=ticks, until=until):
        while worker.think_next(town_id):
            pass
    night.run(town_id)


def run(town: Town, until: int, progress: Callable[[int], None] = lambda time: None) -> Iterator[Event]:
    """Run to the simulated time `until`, or until someone pauses the town. Yields the story as it happens."""
    while town.time < until and not town.paused:
        seen = town.seq
        step(town.pk, ticks=STRIDE, until=until)
        town.refresh_from_db(fields=["seq", "time", "paused"])
        progress(town.time)
        yield from town.events.filter(seq__gt=seen, seq__lte=town.seq).exclude(type="state").order_by("seq")
