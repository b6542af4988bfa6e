"""What must hold of whole days, whatever happens in them."""

import json
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import transaction

from audience import broadcast
from audience import threads as public
from qcity.bench import _story_figures, stories
from qcity.engine import headless
from qcity.lab import logs
from qcity.ops import retention
from tests.support.staging import QUICK, found
from tests.support.towns import arrange, step
from world import clock, inputs, scene, towns
from world.models import Town
from world.story import goods
from world.terms import Fact, unpack
from world.towns import reading

DAYS = 5
SPENT = ("drank", "washed", "watered")
LOST = ("seeped", "project", "fortune")


def all_water(town):
    view = scene.look(town.pk)
    lying = sum(good.water for good in view.story.goods.values() if not good.holder)
    return view.town.well_level + lying + sum(goods.purse(view, resident) for resident in view.residents.values())


@pytest.fixture(scope="module")
def days(django_db_setup, django_db_blocker):
    """Five days with a deep well that gains nothing, so that every bucket can be accounted for.

    Every name and slug is changed first, so no rule can lean on one.
    """
    source = stories.renamed(towns.shipped()["qcity"].read_bytes(), "town.yaml")
    works = [p.model_copy(update={"gives_water": 0}) for p in reading.read_bytes(source, "").definition.projects]
    with django_db_blocker.unblock(), transaction.atomic():
        rules = QUICK | {"well_regain_each": 0, "well_capacity_each": 60}
        town = found("days", source, rules, seed=2, projects=works)
        start = all_water(town)
        yield town.pk, start, list(headless.run(town, town.time + DAYS * clock.DAY))
        transaction.set_rollback(True)


@pytest.fixture
def lived(days, db):
    return Town.objects.get(pk=days[0])


def test_water_is_made_and_lost_only_by_a_rule_that_says_so(days, lived):
    _town, water, events = days
    for event in events:
        amount, status = event.data.get("amount", 0), event.data.get("status")
        water -= (event.type in SPENT) + amount * (event.type in LOST)
        if event.type == "good":
            water += amount if status in ("placed", "hidden", "for_sale") else -amount
    assert water == all_water(lived)
    assert sum(event.type == "handed" for event in events) > 5


def test_nobody_speaks_of_a_fact_without_evidence_unless_lying(days):
    events, checked = {event.seq: event for event in days[2]}, 0

    def reached(slug, event):
        data = event.data
        present = {
            data.get("resident"),
            data.get("to"),
            *(s for k in ("overheard", "witnesses", "suspecting") for s in data.get(k, ())),
        }
        return slug in present or event.type == "drew" or data.get("status") in ("exposed", "confessed")

    for move in (e.data for e in events.values() if e.type == "move" and "fact" in e.data and e.data["act"] != "deny"):
        fact = unpack(Fact, move["fact"])
        if not move.get("lie") and not (fact.who == move["resident"] and fact.kind in ("said", "backs")):
            grounds = move["causes"][bool(move.get("re")) :]
            assert any(reached(move["resident"], events[seq]) for seq in grounds), move
            checked += 1
    assert checked > 30


def test_stories_open_turn_and_close(days):
    events = days[2]
    figures = _story_figures.figures(_story_figures.Run(events, wells=[0.5]), DAYS)
    assert len(figures["acts"]) >= 14 and max(figures["acts"].values()) < 0.5
    assert figures["threads_closed_a_day"] >= 2 and len(figures["elected"]) == 1
    assert figures["promises"]["kept"] and figures["promises"]["broken"]
    assert all(cause < event.seq for event in events for cause in event.data.get("causes", ()))


def test_threads_are_served_open_first_in_either_language_and_outlive_the_log(lived, client):
    lived.events.all().delete()
    threads = client.get("/api/v1/towns/days/threads/?limit=200").json()["results"]
    statuses = [thread["status"] for thread in threads]
    assert statuses == sorted(statuses, reverse=True) and len({*statuses}) == 2
    [election] = [thread for thread in threads if thread["kind"] == "election"]
    assert election["question"] == "Who will be mayor?" and election["outcome"].endswith("-elected")
    assert all(beat["plain"] for thread in threads for beat in thread["beats"])
    korean = client.get("/api/v1/towns/days/threads/?limit=200&lang=ko").json()["results"]
    assert not {thread["question"] for thread in korean} & {thread["question"] for thread in threads}


def test_only_the_latest_closed_threads_are_kept(lived, monkeypatch):
    monkeypatch.setattr(retention, "THREADS", 2)
    closed, going = lived.threads.exclude(closed=None).order_by("closed"), lived.threads.filter(closed=None).count()
    latest = list(closed)[-2:]
    retention.run()
    assert (list(closed.all()), lived.threads.filter(closed=None).count()) == (latest, going)


def test_a_delayed_broadcast_does_not_give_away_an_ending(lived):
    ballot = lived.events.get(type="ballot")
    air = broadcast.Air(False, 60, lived.seq, ballot.seq - 1)
    [election] = [thread for thread in public.describe(lived, air, limit=200) if thread["kind"] == "election"]
    assert (election["status"], election["outcome"]) == ("open", None)
    assert max(beat["seq"] for beat in election["beats"]) < ballot.seq


def test_the_story_goes_on_when_half_its_cast_leaves(lived):
    for resident in lived.residents.order_by("id")[1::2]:
        inputs.submit(lived.pk, "retire_resident", {"slug": resident.slug}, source="test")
    later = list(headless.run(lived, lived.time + clock.DAY))
    left = {event.data["resident"] for event in later if event.type == "retired"}
    speakers = {event.data["resident"] for event in later if event.type == "move"}
    assert len(left) == 4 and speakers and not speakers & left


def test_ticks_under_one_lock_give_the_events_of_ticks_made_one_by_one(db):
    strided, single = found("strided"), found("single")
    list(headless.run(strided, strided.time + 6 * clock.HOUR))
    strided.refresh_from_db()
    step(single, strided.tick)
    assert logs.first_difference(strided, single) is None
    assert single.events.filter(type="move").count() > 20


def test_a_town_with_no_plots_grows_stories(db):
    town = found(goods=[], secrets=[], wants=[], debts=[], projects=[], laws=[], election=None, gatherings=[])
    arrange(town, well_level=4)
    closed = _story_figures.threads(list(headless.run(town, town.time + 3 * clock.DAY)))
    assert len({thread.kind for thread in closed}) >= 2


def test_run_prints_each_story_event_as_the_api_serves_it(town, client):
    call_command("run", "--days", "0.02", "--jsonl", stdout=(printed := StringIO()))
    lines = [json.loads(line) for line in printed.getvalue().splitlines()]
    assert lines == client.get("/api/v1/towns/qcity/events/?story=true&limit=1000&lang=en").json()["results"]
    move = next(line["data"] for line in lines if line["type"] == "move")
    assert {"resident", "listener", "act", "plain", "text", "causes"} <= move.keys()
