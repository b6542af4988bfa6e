"""A town that has gone quiet stirs itself."""

import pytest

from agents import plans, worker
from agents.models import Decision, Mind
from tests.support.towns import arrange, step
from world import clock
from world.actions import Action
from world.scene import look

NOW = 9 * clock.HOUR
LULL = 12 * clock.MINUTE


@pytest.fixture
def at_work(town, fake):
    """Everyone is in mid-shift, having chosen it a moment ago."""
    arrange(town, rules={"planning": False, "narrator": False}, time=NOW)
    step(town)
    step(town, think=False)
    Decision.objects.all().delete()
    shift = {"verb": "work", "amount": 0, "by": "model", "walking": False, "path": [], "until": NOW + 2 * clock.HOUR}
    arrange(town, {r.slug: shift | {"target": r.workplace} for r in town.residents.all()}, time=NOW)
    Mind.objects.update(decided_at=NOW)
    return town


def thinkers(town, time):
    arrange(town, time=time)
    step(town, think=False)
    return [decision.mind.resident.slug for decision in Decision.objects.exclude(status="done")]


def test_after_a_lull_one_sociable_resident_chooses_something_else(at_work):
    assert thinkers(at_work, NOW + LULL // 2) == []
    assert thinkers(at_work, NOW + LULL) == ["mina"]
    assert thinkers(at_work, NOW + 2 * LULL) == ["mina"]  # Nobody else, while she thinks.
    worker.think_next()
    labels = [option["label"] for option in Decision.objects.get().options]
    assert "work at the cafe" not in labels and "work in the fields" in labels


def test_the_quiet_get_their_turn(at_work):
    Mind.objects.filter(resident__slug="liam").update(decided_at=NOW - 3 * clock.HOUR)
    assert thinkers(at_work, NOW + LULL) == ["liam"]


def test_the_lull_counts_from_the_last_conversation(at_work):
    arrange(at_work, {"liam": {"talked": {"bea": NOW + LULL}}})
    assert thinkers(at_work, NOW + LULL) == []
    assert thinkers(at_work, NOW + 2 * LULL) == ["mina"]


def test_nobody_is_called_away_from_an_appointment(at_work):
    view = look(at_work.pk)
    party = plans.step(view, view.residents["mina"], Action("go", "cafe"), NOW, NOW + clock.HOUR, appointment=True)
    Mind.objects.filter(resident__slug="mina").update(plan=[party])
    [other] = thinkers(at_work, NOW + LULL)
    assert other != "mina"


@pytest.mark.parametrize("rules", [{"breaks": False}, {"decision_minutes": 240}])
def test_a_host_can_have_fewer_breaks_or_none(at_work, rules):
    arrange(at_work, rules=rules)
    assert thinkers(at_work, NOW + 3 * LULL) == []
