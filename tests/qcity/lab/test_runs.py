"""Runs: what arms share, what a crash costs, and what a replay needs."""

import json
import time
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connections
from django.utils import timezone

from agents.llm import registry
from agents.llm.seam import AdapterRef, Call, Prompt, TimedOut
from agents.models import Memory
from audience import replies, viewers
from moderation.models import Utterance
from qcity.engine import takedown
from qcity.lab import exports, jobs, logs, progress, tape
from qcity.lab.models import Answer, Run
from qcity.lab.results import Results
from tests.qcity.lab.bench import ADVICE, SMALL, Wobbly, accept, command, digests, finish, perform, values
from tests.support.fakes import FakeBackend
from tests.support.towns import arrange, decide_now, step
from tests.support.visitors import API, Visitor
from world.models import Town

pytestmark = pytest.mark.django_db


class Killed(BaseException):
    pass


def test_arms_differ_only_by_their_treatment_though_the_model_wobbles():
    with registry.override(Wobbly()) as model:
        results = perform(SMALL + "  - name: twin\n" + ADVICE)
    found = digests(results)
    assert found["control", 1] == found["twin", 1] != found["advice", 1]
    assert values(results, "twin")["divergence.all"] == 0 < values(results, "advice")["divergence.all"]
    stories = {run.arm: list(logs.resolved(outcome["story"])) for run, outcome in results.done}
    early = {arm: [event for event in story if event["time"] <= 7 * 3600 + 1200] for arm, story in stories.items()}
    assert early["advice"] == early["control"] != []
    assert len(model.calls) == Answer.objects.exclude(request__has_key="count").count()
    assert not Town.objects.exists()


def test_an_extra_decision_does_not_shift_the_later_draws(fake):
    text = SMALL.replace("hours: 1", "hours: 1.3").replace("300,", "600, planning: no, decision_minutes: 1440,")
    results = perform(text + ADVICE + "perturbations: [{at: +1h, message: {to: mina, text: Hello.}}]", keep_towns=True)
    control, advised = (
        list(Town.objects.get(slug=run.slug).decisions.filter(replies=True).order_by("id").values_list("seed"))
        for run in results.runs
    )
    assert len(advised) == 4 and advised[2:] == control  # Each message is listened to, then answered.
    assert Visitor().read(f"{API}/towns/")["results"] == []
    assert Visitor().get(f"{API}/towns/{results.runs[0].slug}/").status_code == 503


def test_a_run_put_down_killed_or_cut_off_from_its_model_ends_the_same():
    text = SMALL.replace("  - name: control\n", ADVICE)
    with registry.override(FakeBackend()) as steady:
        expected = digests(perform(text))

    troubles = {10: Killed(), 12: TimedOut("The model took too long.")}

    def trouble(prompt, call):
        if error := troubles.pop(len(model.calls), None):
            raise error

    with registry.override(FakeBackend(before_call=trouble)) as model:
        experiment = accept(text)
        with pytest.raises(Killed):
            finish(experiment, seconds=0)
        (run,) = finish(experiment, seconds=0).runs
        assert (run.status, run.reason) == ("running", "The model took too long.") and run.not_before > timezone.now()
        assert 0 < progress.describe(experiment)["progress"] < 1
        jobs.retry(experiment)
        results = finish(experiment, seconds=0)
    assert digests(results) == expected and values(results, "advice")["fallbacks"] == 0
    assert len({(prompt, call.seed) for prompt, call in steady.calls} - {(p, c.seed) for p, c in model.calls}) == 0
    assert all(model.calls.count(call) == 1 for call in model.calls[:9])


def test_a_run_that_kills_its_worker_every_time_is_given_up(fake):
    def kill(prompt, call):
        raise Killed

    fake.before_call, experiment = kill, accept(SMALL)
    for _ in range(jobs.MOST_TRIES):
        with pytest.raises(Killed):
            jobs.work()
    assert progress.describe(finish(experiment).experiment)["status"] == "failed" and not Town.objects.exists()


def test_workers_take_different_runs_and_only_those_of_their_profile(fake, settings):
    experiment = accept(SMALL.replace("[1]", "[1, 2]").replace("hours: 1", "hours: 0.1"))
    taken, other_worker = experiment.runs.order_by("id").first(), connections.create_connection("default")
    try:
        other_worker.cursor().execute("SELECT pg_advisory_lock(%s)", [jobs.LOCK_SPACE + taken.pk])
        assert [run.status for run in finish(experiment).runs] == ["waiting", "done"]
        other_worker.cursor().execute("SELECT pg_advisory_unlock_all()")
    finally:
        other_worker.close()
    settings.QCITY_PROFILE = "fast"
    assert not jobs.work()
    settings.QCITY_PROFILE = "instinct"
    assert len({*digests(finish(experiment)).values()}) == 2  # Each seed is another town.


def test_the_lab_waits_while_a_live_town_has_thoughts_waiting_but_not_for_ever(town, monkeypatch):
    waits = []
    monkeypatch.setattr(jobs.time, "sleep", lambda seconds, sleep=time.sleep: (waits.append(seconds), sleep(0.01)))
    decide_now(town, "mina")
    jobs.give_way(60)
    assert not waits  # Nothing is ticking it.
    arrange(town, ticked_at=timezone.now() + timedelta(minutes=1))
    jobs.give_way(0.03)
    assert waits


def test_answers_are_shared_only_between_calls_to_the_same_weights(fake, tmp_path):
    recorder, prompt = tape.Recorder(accept(SMALL).pk), Prompt("You are Mina.", "Well?")
    with recorder.recording():
        backend = registry.backend("tiny", registry.configuration().models["tiny"])
        for adapter in (None, AdapterRef(tmp_path, "a"), AdapterRef(tmp_path, "b"), AdapterRef(tmp_path, "a")):
            backend.score(prompt, [" yes"], Call(adapter=adapter))
    assert [call.adapter and call.adapter.checksum for _, call in fake.calls] == [None, "a", "b"]
    assert recorder.calls[1] == recorder.calls[3]


def test_an_exported_run_replays_to_the_same_log_with_no_model(tmp_path):
    (tmp_path / "small.yaml").write_text(SMALL.replace("hours: 1", "hours: 0.5") + ADVICE)
    with registry.override(Wobbly()):
        told = command("experiment", tmp_path / "small.yaml", "--out", tmp_path / "out")
    assert "Later actions that differ" in told and "against control" in told
    command("lab", "delete", Run.objects.first().experiment_id)
    assert registry.is_off() and not (Answer.objects.exists() or Run.objects.exists() or Utterance.objects.exists())

    assert command("lab", "replay", tmp_path / "out").count("seed 1: the same") == 2

    calls = tmp_path / "out/calls.jsonl"
    lines = [json.loads(line) for line in calls.read_text().splitlines()]
    next(line for line in lines if "text" in line["answer"])["answer"]["text"] = " shall count the spoons."
    calls.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    with pytest.raises(CommandError, match="1 of the runs differ"):
        command("lab", "replay", tmp_path / "out")
    calls.write_text("{}")
    with pytest.raises(CommandError, match=r"calls.jsonl, line 1"):
        command("lab", "replay", tmp_path / "out")
    with pytest.raises(CommandError, match="is not empty"):
        command("experiment", tmp_path / "small.yaml", "--out", tmp_path / "out")
    assert not Town.objects.exists()


def test_every_perturbation_and_ablation_reaches_the_town(fake):
    arm = """\
    ablate: [Memory, planning]
    perturbations:
      - rumour: {to: liam, text: Mina has found a spring.}
      - {at: +10m, weather: rainy}
      - {at: "07:10", object: {type: notice, place: cafe, note: Soup is free today.}}
      - {at: day 1 07:20, well: {rule: doubling, capacity: 90, level: 80}}
      - {at: +30m, newcomer: {slug: vance, name: Vance, home: home-bea, biography: Vance sells water.}}
      - {at: +30m, message: {to: vance, text: Welcome to the village!, sender: Kim}}
"""
    ((run, outcome),) = perform(SMALL + arm, keep_towns=True).done
    town, told = Town.objects.get(slug=run.slug), {event["type"]: event for event in outcome["story"]}
    assert outcome["warnings"] == [] and {"overheard", "weather", "object_placed", "joined", "heard"} <= told.keys()
    assert told["joined"]["time"] == 7.5 * 3600 and told["heard"]["data"]["resident"] == "vance"
    assert town.well_level > 70 and town.rules["well_rule"] == "doubling" and not town.rules["memory"]
    rumour = Memory.objects.get(fact__startswith="rumour:", teller="")
    assert (rumour.mind.resident.slug, rumour.about) == ("liam", "mina") and "found a spring" in rumour.text
    assert not town.decisions.filter(kind="plan").exists() and not any("remember" in p.user for p in fake.prompts)


def test_a_takedown_in_the_living_town_reaches_experiments_forked_from_it(
    town, fake, django_capture_on_commit_callbacks
):
    arrange(town, rules={"planning": False, "narrator": False})
    reply = replies.submit(viewers.sign_up("Ana")[0], town.residents.get(slug="mina"), "I saw a kingfisher.")
    step(town, 1, think=False)
    experiment = accept(SMALL.replace("town:", "fork:").replace("[1]", "[1, 2]").replace("hours: 1", "hours: 0.2"))
    jobs.work()
    assert "kingfisher" in exports.FILES["events.jsonl"](Results(experiment))
    assert Answer.objects.filter(request__icontains="kingfisher").exists()

    with django_capture_on_commit_callbacks(execute=True):
        takedown.retract([reply.utterance_id], by="test", reason="")

    results = finish(experiment)
    assert [run.status for run in results.runs] == ["done", "failed"] and "taken down" in results.runs[1].reason
    assert not any("kingfisher" in make(results) for make in exports.FILES.values())
    assert not Answer.objects.exists() and default_storage.listdir("lab")[1] == []
