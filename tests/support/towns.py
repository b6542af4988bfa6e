"""The default town, and ways to move it on inside a test."""

from functools import cache

import pytest

from agents.llm import registry
from agents.minds import Minds
from qcity.engine import headless, tick, townfiles
from tests.support.fakes import FakeBackend
from world import clock, scene, towns
from world.towns import reading


@cache
def default_file():
    return reading.read(towns.shipped()[towns.DEFAULT])


@pytest.fixture
def town(db):
    return townfiles.create(default_file()).town


@pytest.fixture
def fake():
    with registry.override(FakeBackend()) as backend:
        yield backend


def step(town, ticks=1, *, think=True):
    """Tick the town. With `think`, every decision that a tick opens is answered before the next."""
    for _ in range(ticks):
        (headless.step if think else tick.run)(town.pk)
    town.refresh_from_db()


def arrange(town, residents=None, **fields):
    """Set fields of the town, and of residents by slug, as one change of the world. `needs` and `rules` are merged."""
    with scene.hold(town.pk) as held:
        for name, value in fields.items():
            setattr(held.town, name, held.town.rules | value if name == "rules" else value)
        for slug, changes in (residents or {}).items():
            resident = held.residents[slug]
            for name, value in changes.items():
                setattr(resident, name, resident.needs | value if name == "needs" else value)
    town.refresh_from_db()


def decide_now(town, slug, kind="act", **cue):
    """Open one decision, with everyone's planning for the day out of the way."""
    with scene.hold(town.pk) as held:
        minds = Minds(held)
        for resident in held.residents.values():
            minds[resident].planned_day = clock.day(held.town.time)
        decision = minds.open(held.residents[slug], kind, **cue)
        minds.save()
    return decision


def told(town, type):
    """The data of every event of one type, in order."""
    return list(town.events.filter(type=type).order_by("seq").values_list("data", flat=True))
