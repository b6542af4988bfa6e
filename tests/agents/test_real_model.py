"""The real path, on the `tiny` model, and the benchmarks that judge a town's days."""

from types import SimpleNamespace

import pytest
from django.db import transaction

from agents.llm import registry
from agents.llm.caller import Caller
from agents.llm.seam import Prompt, Sampling
from agents.models import Decision
from agents.story import repertoire
from qcity.bench import days, mood
from tests.agents.cognition.test_thinking import take_turn, talk
from tests.support.fakes import FakeBackend
from tests.support.towns import arrange, told
from world import clock
from world.terms import Move


@pytest.fixture
def tiny(settings):
    settings.QCITY_PROFILE = "tiny"
    before, registry.held = registry.held, registry.Held()
    registry.prepare()
    yield
    registry.unload(*registry.held.backends)
    registry.held = before


def test_a_real_model_weighs_the_moves_and_words_one(town, tiny):
    arrange(town, rules={"stories": False})
    talk(town, "mina", "liam")
    with transaction.atomic(), registry.override(FakeBackend()):
        by_urges_alone = [option["p"] for option in take_turn(town, "mina").options]
        transaction.set_rollback(True)
    decision = take_turn(town, "mina")
    assert (decision.model, decision.fallback) == ("tiny", "")
    assert [option["p"] for option in decision.options] != pytest.approx(by_urges_alone, abs=0.005)
    [move] = told(town, "move")
    assert decision.generated > 3 and move["by"] == "model" and move["text"] == decision.line


def test_a_real_model_scores_and_writes_by_what_it_is_told(db, tiny):
    caller, places = Caller(None, None), [" bed", " kitchen"]
    tired, hungry = (
        Prompt("You are a villager.", f"You are very {state}. Where do you go?", f"I am very {state}, so I go to the")
        for state in ("sleepy", "hungry")
    )
    (bed, kitchen), (bed_if_hungry, kitchen_if_hungry) = (
        caller.score("decide", prompt, places).logprobs for prompt in (tired, hungry)
    )
    assert bed - kitchen > bed_if_hungry - kitchen_if_hungry + 1
    assert len({caller.generate("speak", prompt, Sampling(max_tokens=12)).text for prompt in (tired, hungry)}) == 2


def test_a_low_mood_darkens_what_a_real_model_feels(db, tiny):
    result = mood.run({"file": None}, lambda line: None)
    assert result["valence_low"] < result["valence_high"]


def test_the_days_figures_count_tokens_fallbacks_and_speech(town, fake, monkeypatch):
    monkeypatch.setattr(repertoire, "candidates", lambda view, talk: [(Move("chat"), 0.0)])
    talk(town, "mina", "liam")
    take_turn(town, "mina")
    Decision.objects.create(town=town, kind="act", status="done", tick=0, time=town.time, seed=0, fallback="Timed out.")
    Decision.objects.update(evaluated=400, generated=40, cached=1000)
    town.time = Decision.objects.filter(status="done").earliest("time").time + clock.DAY
    result = days.figures(town)
    assert (result["evaluated_per_resident_day"], result["total_per_resident_day"]) == (110, 360)
    assert (result["fallback"], result["spoken"]["mina"], result["spoken"]["liam"]) == (0.5, 1, 0)


@pytest.mark.parametrize(("verbs", "loop"), [("abcd", 1), ("aab", 2), ("cababab", 3), ("aaaab", 4)])
def test_a_loop_is_one_action_or_two_in_turn(verbs, loop):
    events = [SimpleNamespace(time=clock.OPENING, data={"resident": "mina", "verb": v, "target": ""}) for v in verbs]
    assert days.longest_loop(events) == loop
