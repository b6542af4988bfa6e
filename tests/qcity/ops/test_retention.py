from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import Count
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agents.models import Decision, Experience, Memory, Mind
from agents.sleep import examples
from audience import broadcast, history
from audience.models import Reply
from moderation import gate
from moderation.models import Utterance
from qcity.engine import headless, takedown, tick
from qcity.ops import retention
from tests.agents.sleep.conftest import live
from tests.support.towns import arrange, step
from tests.support.visitors import TOWN, Visitor, everything_public
from world import clock, inputs, scene, snapshots
from world.models import Event, Input, Snapshot


@pytest.fixture(autouse=True)
def short_memory(settings, monkeypatch):
    settings.QCITY_KEEP = {"history": 2, "prompts": 1, "replies": 5}
    monkeypatch.setattr(retention, "BATCH", 7)


def days_pass(town, days):
    """A snapshot, a leap of the clock, and a few ticks on each side."""
    step(town, 2, think=False)
    snapshots.store(town)
    arrange(town, time=town.time + days * clock.DAY)
    step(town, 2, think=False)


def test_what_is_left_replays_as_it_did_and_every_page_still_reads(town):
    days_pass(town, 1), days_pass(town, 1), days_pass(town, 1)
    before = {seq: snapshots.at(town, seq) for seq in range(town.seq + 1)}
    assert retention.run()["events"] > 0
    start, visitor = history.start(town), Visitor()
    assert start["seq"] > 0 and start["time"] <= town.time - 2 * clock.DAY
    assert list(town.events.order_by("seq").values_list("seq", flat=True)) == list(range(start["seq"], town.seq + 1))
    assert all(snapshots.at(town, seq) == before[seq] for seq in range(start["seq"], town.seq + 1))
    assert visitor.get(f"{TOWN}/?seq=1").json()["code"] == "too_old"
    assert visitor.read(f"{TOWN}/days/1/")["top_scene"] is None
    assert everything_public(visitor, town)
    assert not any(retention.run().values())


def test_nothing_goes_that_has_yet_to_air_or_from_a_town_that_is_not_live(town, settings):
    broadcast.set_delay(town, 600, by="staff")
    days_pass(town, 3)
    assert not retention.run()["events"]
    broadcast.set_delay(town, 0, by="staff")
    arrange(town, live=False)
    assert not retention.run()["events"]
    arrange(town, live=True)
    settings.QCITY_KEEP = dict.fromkeys(settings.QCITY_KEEP, 0)
    assert not retention.run()["events"]


def test_a_prompt_stays_for_as_long_as_sleep_could_train_on_it(town):
    step(town)
    mind = Mind.objects.earliest("pk")
    *kept, spent = live(mind)
    Experience.objects.update(reward=0.5)
    spent.delete()
    taught = examples.gather(mind, after=0, now=0)
    days_pass(town, 1)
    assert retention.run()["prompts"] == 1 and Decision.objects.get(pk=spent.decision_id).prompt is None
    days_pass(town, 3)
    assert retention.run()["decisions"] == 1
    assert examples.gather(mind, after=0, now=0) == taught and len(taught) == len(kept)


def test_a_line_stays_while_a_takedown_could_need_it(town):
    def line(kind, *sources):
        return gate.record(
            "Words.", gate.Verdict("approve"), kind=kind, author="a", scope=town.slug, sources=sources
        ).pk

    step(town)
    root, idle, planned = line("reply"), line("speech"), line("plan")
    middle = line("speech", root)
    last = line("speech", middle)
    mind = Mind.objects.earliest("pk")
    Memory.objects.create(mind=mind, kind="heard", text="Words.", time=0, recalled_at=0, importance=5, sources=[last])
    days_pass(town, 3)
    Mind.objects.filter(pk=mind.pk).update(plan=[{"sources": [planned]}, {}])
    Utterance.objects.update(created_at=timezone.now() - timedelta(days=9))
    assert retention.run()["lines"] == 1 and not Utterance.objects.filter(pk=idle).exists()
    takedown.retract([root], by="staff", reason="abuse")
    assert not Memory.objects.filter(text="Words.").exists()


def test_a_receipt_outlives_its_decision_and_only_finished_replies_expire(town, fake):
    arrange(town, rules={"planning": False, "narrator": False, "conversation": False})
    ana = Visitor().sign_up()
    sent, curated = ana.reply(), inputs.submit(town.pk, "weather", {"weather": "rainy"}, source="staff:1")
    step(town, 3)
    receipt = ana.follow(sent)
    days_pass(town, 3)
    Experience.objects.all().delete()
    gone = retention.run()
    assert gone["decisions"] and gone["inputs"] and Input.objects.filter(pk=curated.pk).exists()
    assert receipt["status"] == "heard" and ana.follow(sent) == receipt
    waiting = ana.reply(to="liam")
    Reply.objects.update(created_at=timezone.now() - timedelta(days=6))
    assert retention.run()["replies"] == 1 and ana.follow(waiting)["status"] == "queued"


def test_a_month_on_the_tables_have_levelled_off_and_a_tick_asks_no_more(town):
    def sizes():
        with CaptureQueriesContext(connection) as queries:
            arrange(town, paused=True), tick.run(town.pk), arrange(town, paused=False)
        return len(queries), Event.objects.count(), Snapshot.objects.count()

    with scene.hold(town.pk) as held:
        for resident in list(held.residents.values())[1:]:
            held.remove(resident)
    arrange(town, rules={"memory_limit": 50, "snapshot_ticks": 5, "walk_tiles": 8, "tick_seconds": 600}, speed=36)
    found = {}
    for day in range(1, 31):
        for _ in headless.run(town, clock.OPENING + day * clock.DAY):
            pass
        retention.run()
        if day in (10, 30):
            found[day] = sizes()
    assert found[30][0] <= found[10][0]
    assert all(late < 1.5 * early for early, late in zip(found[10], found[30], strict=True))
    assert 0 < Mind.objects.annotate(held=Count("memories")).get().held < 60
