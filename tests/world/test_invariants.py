"""The invariants, under real races: each actor has its own thread and so its own connection."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agents import queue, worker
from agents.models import Decision, Memory
from audience import replies, viewers
from moderation import policy, review
from moderation.models import Utterance
from qcity.engine import tick
from tests.support.towns import arrange, decide_now, step, told
from world import inputs, snapshots
from world.models import Input
from world.towns import load_default

pytestmark = pytest.mark.django_db(transaction=True)


def apart(*jobs):
    """Run the jobs at once, each on its own connection."""
    start = threading.Barrier(len(jobs))

    def run(job):
        start.wait()
        try:
            return job()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def draw(town, who):
    payload = {"resident": who, "verb": "draw", "target": "well", "amount": 3, "by": "model"}
    return inputs.submit(town.pk, "intent", payload, source=f"mind:{who}")


def at_the_last_water(town):
    arrange(town, {"mina": {"x": 24, "y": 18}, "tomas": {"x": 25, "y": 18}}, well_level=1)


def test_of_two_residents_drawing_the_last_water_one_gets_it(town):
    at_the_last_water(town)
    apart(lambda: draw(town, "mina"), lambda: draw(town, "tomas"))
    apart(lambda: tick.run(town.pk), lambda: tick.run(town.pk))
    town.refresh_from_db()
    [winner], [loser] = told(town, "drew"), told(town, "well_dry")
    assert {winner["resident"], loser["resident"]} == {"mina", "tomas"}
    assert (winner["amount"], town.well_level) == (1, 0)


def test_who_gets_the_last_water_does_not_depend_on_who_asked_first():
    winners = set()
    for order in (("mina", "tomas"), ("tomas", "mina")):
        town = load_default()
        at_the_last_water(town)
        for who in order:
            draw(town, who)
        step(town)
        winners.add(told(town, "drew")[0]["resident"])
        town.delete()
    assert len(winners) == 1


def test_a_duplicate_tick_moves_the_town_once(town, monkeypatch):
    monkeypatch.setattr(tick, "now_in_milliseconds", lambda: 1_000_000)
    apart(*[lambda: tick.run(town.pk, live=True)] * 3)
    town.refresh_from_db()
    assert town.tick == 1
    assert list(town.events.order_by("seq").values_list("seq", flat=True)) == list(range(1, town.seq + 1))
    monkeypatch.setattr(tick, "now_in_milliseconds", lambda: 1_001_000)
    tick.run(town.pk, live=True)
    assert snapshots.current(town)["tick"] == 2


def test_when_a_worker_dies_mid_think_another_decides_and_the_first_is_fenced_off(town, fake):
    decision = decide_now(town, "mina")
    [dead] = apart(queue.claim)
    late = worker.think(dead)
    Decision.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    step(town, think=False)
    apart(lambda: [worker.think_next() for _ in range(9)])
    assert apart(lambda: queue.answer(dead, late.request)) == [False]
    step(town, think=False)
    decision.refresh_from_db()
    assert (decision.status, decision.attempt, decision.fallback) == ("done", 2, "")
    assert Input.objects.filter(source="mind:mina").count() == 1


def test_two_workers_never_decide_twice_for_one_resident(town, fake):
    step(town, think=False)
    apart(*[lambda: [worker.think_next() for _ in range(9)]] * 3)
    assert list(Decision.objects.values_list("status", "attempt")) == [("decided", 1)] * 8


def test_a_reply_approved_during_a_think_leaves_it_alone_and_is_heard_once(town, fake):
    viewer, _token = viewers.sign_up("Ana")
    policy.set_mode(town.slug, "review", by="test")
    reply = replies.submit(viewer, town.residents.get(slug="mina"), "the purple heron is back")
    in_flight = decide_now(town, "mina")

    def meanwhile(prompt, call):
        fake.before_call = None
        apart(lambda: (review.approve([reply.utterance_id], by="test"), tick.run(town.pk), tick.run(town.pk)))

    fake.before_call = meanwhile
    assert worker.think_next()
    reply.refresh_from_db()
    assert (reply.status, reply.influence) == ("queued", None)
    step(town, 4)
    reply.refresh_from_db()
    in_flight.refresh_from_db()
    assert (in_flight.status, in_flight.attempt, reply.status) == ("done", 1, "heard")
    assert "heron" not in in_flight.prompt["user"]
    assert "the purple heron is back" in reply.message.decision.prompt["user"]
    assert len(told(town, "heard")) == Memory.objects.filter(kind="reply").count() == 1


def test_a_snapshot_plus_its_events_is_the_next_snapshot_even_while_the_town_ticks(town, fake):
    arrange(town, {"mina": {"needs": {"company": 5}}, "bea": {"needs": {"thirst": 5}}}, rules={"snapshot_ticks": 10})
    inputs.submit(town.pk, "place_object", {"type": "ball", "x": 24, "y": 20}, source="test")
    inputs.submit(town.pk, "remove_object", {"object": 2}, source="test")
    inputs.submit(town.pk, "retire_resident", {"slug": "idris"}, source="test")
    _, seen = apart(lambda: step(town, 40), lambda: [snapshots.current(town) for _ in range(40)])
    states = {}
    state = town.snapshots.earliest("seq").state
    for event in town.events.filter(seq__gt=state["seq"]).order_by("seq"):
        assert event.seq == state["seq"] + 1
        state = states[event.seq] = snapshots.apply(state, event.public())
    later = [snapshot.state for snapshot in town.snapshots.order_by("seq")[1:]]
    assert (len(later), len(state["residents"])) == (4, 7)
    for snapshot in later + seen:
        assert snapshot == states[snapshot["seq"]]


def test_no_model_is_called_inside_a_transaction(town, fake):
    inside = []
    fake.before_call = lambda prompt, call: inside.append(connection.in_atomic_block)
    step(town, 4)
    assert inside
    assert not any(inside)


def test_the_same_seed_and_model_give_the_same_events(fake):
    logs = []
    for _ in range(2):
        town = load_default()
        step(town, 8)
        events = [event.public() for event in town.events.order_by("seq")]
        logs.append([event | {"data": event["data"] | {"text": None}} for event in events])
        town.delete()
        Utterance.objects.all().delete()
    assert logs[0] == logs[1]


def test_an_input_that_breaks_its_handler_is_refused_and_undone(town, monkeypatch):
    def careless(held, payload):
        held.town.food = 99
        raise KeyError("x")

    monkeypatch.setitem(inputs.HANDLERS, "careless", careless)
    bad, good = inputs.submit(town.pk, "careless", {}, source="a"), draw(town, "mina")
    step(town)
    assert [Input.objects.get(pk=row.pk).status for row in (bad, good)] == ["refused", "applied"]
    assert (town.tick, town.food) == (1, 12)


def test_a_pause_stops_the_clock_and_every_model_call(town, fake):
    step(town, think=False)
    inputs.submit(town.pk, "pause", {"paused": True}, source="test")
    step(town, 3)
    assert (worker.think_next(), fake.calls, town.tick) == (False, [], 1)
    inputs.submit(town.pk, "pause", {"paused": False}, source="test")
    step(town)
    assert town.tick == 2
    assert fake.calls


@pytest.mark.parametrize(("stories", "most"), [(False, 25), (True, 35)])
def test_a_tick_makes_a_bounded_number_of_queries(town, stories, most):
    arrange(town, rules={"stories": stories})
    step(town, 3)
    with CaptureQueriesContext(connection) as queries:
        step(town)
    assert len(queries) <= most
