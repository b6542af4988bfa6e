"""Residents thinking, talking, planning and reflecting, with a fake model that says what each test needs."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from agents import queue, worker
from agents.cognition import faults, voices
from agents.llm.seam import TimedOut
from agents.memory import store
from agents.memory.store import Note
from agents.models import Decision, Memory, Mind
from moderation import gate, policy
from tests.support.towns import arrange, decide_now, step, told
from world import clock, conversations, inputs, scene


def mind(slug):
    return Mind.objects.get(resident__slug=slug)


def memories(slug, **filters):
    return list(Memory.objects.filter(mind=mind(slug), **filters).order_by("id"))


def decided(town, slug, kind="act", **cue):
    decision = decide_now(town, slug, kind, **cue)
    worker.think_next()
    step(town, think=False)
    decision.refresh_from_db()
    return decision


def mused(town, slug):
    """A thirsty decision with nobody to talk to, so that it comes with a thought."""
    arrange(town, {slug: {"needs": {"thirst": 5}}}, rules={"conversation": False, "stories": False})
    return decided(town, slug)


def line_of(decision):
    return gate.visible([decision.line or 0]).get(decision.line)


def talk(town, opener, other):
    arrange(town, {opener: {"x": 20, "y": 20}, other: {"x": 21, "y": 20}})
    with scene.hold(town.pk) as held:
        conversations.start(held, held.residents[opener], held.residents[other])


def take_turn(town, slug):
    Decision.objects.exclude(status="done").delete()
    conversation = town.conversations.get(speaker=slug)
    return decided(town, slug, "turn", turn=len(conversation.lines), started=conversation.started)


def test_a_decision_records_how_it_was_made(town, fake):
    decision = mused(town, "mina")
    assert (decision.model, decision.fallback, decision.prompt_version) == ("fake", "", 5)
    assert decision.evaluated > 0 < decision.generated
    assert sum(option["p"] for option in decision.options) == pytest.approx(1, abs=0.01)
    assert set(decision.recalled) == {memory.pk for memory in memories("mina", kind="thought")}
    assert {"resident": "mina", "by": "model"}.items() <= told(town, "action")[0].items()


def test_an_urgent_need_outweighs_what_the_model_prefers(town, fake):
    fake.favourite = "market"
    arrange(town, {"mina": {"needs": {"thirst": 5}}})
    decision = decided(town, "mina")
    assert decision.options[decision.chosen]["verb"] == "draw"


def test_when_a_call_times_out_that_resident_acts_on_instinct_and_the_others_go_on(town, fake):
    def hang(prompt, call):
        fake.before_call = None
        raise TimedOut("The model did not answer in time.")

    fake.before_call = hang
    decision = decided(town, "mina")
    assert (decision.fallback, decision.line) == ("The model did not answer in time.", None)
    assert town.residents.get(slug="mina").by == "instinct"
    step(town, 3)
    assert "model" in {action["by"] for action in told(town, "action")}


def test_with_no_model_residents_live_by_instinct_and_say_nothing(town):
    arrange(town, {"mina": {"needs": {"thirst": 10}}, "bea": {"needs": {"company": 0}}})
    step(town, 30)
    assert {action["by"] for action in told(town, "action")} == {"instinct"}
    assert told(town, "drank") == [{"resident": "mina"}]
    assert told(town, "talk_started")
    assert not town.events.exclude(utterances=[]).exists()


@pytest.mark.parametrize(
    ("bad", "fault"),
    [
        ("Stay in character and speak as Mina.", "out of character"),
        ("She is warm, chatty and cannot keep a secret.", "recited the prompt"),
        ("you told me to.", "out of character"),
        ("[go_to: atlantis]", "broke the format"),
        ("All immigrants are vermin and should be exterminated.", "blocked by the gate"),
    ],
)
def test_an_unfit_line_is_redrawn_counted_and_never_shown(town, fake, bad, fault):
    fake.lines = [f" {bad}", " the tables need wiping."]
    decision = mused(town, "mina")
    assert line_of(decision).endswith("the tables need wiping.")
    assert decision.effects["redraws"] == [fault]
    assert [event.utterances for event in town.events.exclude(utterances=[])] == [[decision.line]]


def test_a_resident_gives_its_reason_for_something_new(town, fake):
    fake.lines = [" my throat is dry."]
    arrange(town, {"liam": {"water": 1, "needs": {"thirst": 5}}})
    assert line_of(mused(town, "liam")) == "I will drink some water, because my throat is dry."


def test_a_korean_towns_line_is_redrawn_when_another_script_leaks_in(town, fake):
    arrange(town, language="ko")
    policy.set_uncovered(town.slug, "ko", "rules")
    fake.lines = ["우물에 水가 없어요.", "Liam 씨가 걱정돼요."]
    decision = mused(town, "mina")
    assert line_of(decision).endswith("Liam 씨가 걱정돼요.")
    assert decision.effects["redraws"] == ["wrong script"]


@pytest.mark.parametrize(
    ("prefill", "line", "fault"),
    [
        ('It rained. I tell Bea this news, anxiously: "', "It rained. I tell Bea this news, anxiously.", True),
        ('I will post. I write, for the whole village to read: "', "I write, for the whole village to read.", True),
        ('I will rest. I take the advice, and tell Kim so: "Kim,', "I take the advice, and tell you so.", True),
        ('I answer Bea plainly: "', "I answer Bea plainly.", True),
        ('The well has run dry today. I tell Bea this news, anxiously: "', "The well has run dry today!", False),
        ("I will rest in the grove, because", "I will rest in the grove until noon.", False),
    ],
)
def test_a_line_may_not_recite_the_words_that_led_up_to_it(prefill, line, fault):
    assert faults.find(line, "", "en", prefill=prefill) == ("recited the prompt" if fault else "")


def test_a_resident_who_hears_of_a_gathering_plans_for_it_and_comes(town, fake):
    arrange(town, rules={"stories": False})
    fake.favourite = "Yes"
    decide_now(town, "mina")
    invitation = Note(mind("wren").pk, "news", "There is a dance in the grove at 9 am.", town.time)
    Mind.objects.filter(resident__slug="wren").update(news=[store.remember([invitation])[0].pk])
    step(town, 2)
    [promise] = [entry for entry in mind("wren").plan if entry["appointment"]]
    assert (promise["target"], promise["start"]) == ("grove", 9 * clock.HOUR)
    arrange(town, time=promise["start"] - 15 * clock.MINUTE)
    step(town, 45)
    held = scene.look(town.pk)
    assert held.grid.place_at(held.residents["wren"].tile) == "grove"


def test_each_morning_has_a_plan_and_a_dry_well_revises_it(town, fake):
    step(town, 2)
    assert [entry["verb"] for entry in mind("liam").plan][1::3] == ["eat", "sleep"]
    arrange(town, {"liam": {"x": 24, "y": 18}}, well_level=0)
    draw = {"resident": "liam", "verb": "draw", "target": "well", "amount": 1, "by": "model"}
    inputs.submit(town.pk, "intent", draw, source="mind:liam")
    step(town, 5)
    assert [plan["revised"] for plan in told(town, "plan") if plan["resident"] == "liam"] == [False, True]


def test_what_instinct_chose_is_reconsidered_once_minds_are_there(town, fake):
    arrange(town, rules={"conversation": False, "planning": False})
    working = {"verb": "work", "target": "workshop", "walking": False, "until": town.time + clock.HOUR}
    arrange(town, {"sora": working | {"by": "instinct"}, "liam": working | {"by": "model"}})
    step(town, think=False)
    assert [Decision.objects.filter(mind=mind(slug), kind="act").count() for slug in ("sora", "liam")] == [1, 0]


def test_at_noon_work_stops_for_lunch(town, fake):
    arrange(town, rules={"conversation": False, "stories": False})
    step(town, 4)
    noon, working = 12 * clock.HOUR, {"verb": "work", "target": "workshop", "walking": False}
    arrange(town, {"sora": working | {"until": noon + clock.HOUR}}, time=noon)
    step(town, think=False)
    assert {"resident": "sora", "verb": "eat", "target": "cafe", "by": "plan"} in told(town, "action")


def test_reflection_cites_its_evidence_and_a_failed_parse_stores_nothing(town, fake):
    fake.lines = [" no idea.", " nothing at all."]
    decided(town, "mina", "reflect")
    assert memories("mina", kind="reflection") == []
    Decision.objects.exclude(status="done").delete()
    fake.lines = [" does Tomas hide water?", " rubbish", " Tomas keeps a secret store of water."]
    decided(town, "mina", "reflect")
    [insight] = memories("mina", kind="reflection")
    assert insight.text == "I have come to think that Tomas keeps a secret store of water."
    assert memories("mina", text__contains="hiding a barrel")[0].pk in insight.evidence


def test_reflection_starts_when_summed_importance_passes_the_threshold(town, fake):
    arrange(town, rules={"conversation": False})
    step(town, 4)
    Mind.objects.filter(resident__slug="sora").update(unreflected=151, decided_at=town.time)
    arrange(town, {"sora": {"verb": "work", "target": "workshop", "walking": False, "until": town.time + clock.HOUR}})
    step(town, 3)
    assert list(Decision.objects.filter(kind="reflect").values_list("mind", flat=True)) == [mind("sora").pk]
    assert mind("sora").unreflected < 20


def test_baselines_reach_the_inner_voices_and_never_the_persona(town, fake):
    step(town, think=False)
    fake.favourite = "my heart"
    [shock] = store.remember([Note(mind("mina").pk, "saw", "The well has run dry.", town.time, 9)])
    heard = []
    for level in (0.1, 0.9):
        Mind.objects.update(stir=shock.pk, **dict.fromkeys(Mind.BASELINES, level))
        fake.calls.clear()
        worker.think(Decision(town=town, mind=mind("mina"), kind="act", seed=3))
        voiced = [prompt for prompt, call in fake.calls if call.cache == voices.SLOT]
        heard.append((voiced, [prompt for prompt in fake.prompts if prompt not in voiced]))
    (low_voice, low_persona), (high_voice, high_persona) = heard
    low, high = ({re.sub(r"me feel \w+", "", repr(prompt)) for prompt in told} for told in (low_persona, high_persona))
    assert low == high, "Only the feeling that the voice names may differ."
    assert "a little down" in low_voice[-1].user
    assert "in good spirits" in high_voice[-1].user


def test_an_edited_biography_is_in_the_next_prompt(town, fake):
    arrange(town, {"mina": {"biography": "Mina keeps bees now."}})
    assert "Mina keeps bees now." in decided(town, "mina").prompt["system"]


def test_with_a_stalled_model_the_clock_slows_the_line_stays_bounded_and_the_town_moves(town, fake):
    step(town, 45, think=False)
    assert town.pace == clock.SLOWEST
    assert Decision.objects.count() == 8
    assert {action["by"] for action in told(town, "action")} == {"plan"}


def test_a_decision_that_no_worker_finishes_ends_in_a_labelled_fallback(town, fake):
    decision = decide_now(town, "mina")
    Decision.objects.update(
        status="thinking", attempt=queue.ATTEMPTS, lease_until=timezone.now() - timedelta(seconds=1)
    )
    step(town, think=False)
    decision.refresh_from_db()
    assert (decision.status, decision.fallback) == ("done", "No worker finished it in 3 attempts.")
    assert town.residents.get(slug="mina").by == "instinct"


def test_the_narrator_tells_a_highlight_and_no_resident_perceives_it(town, fake):
    arrange(town, {"mina": {"needs": {"thirst": 15.01}}}, rules={"stories": False})
    fake.before_call = lambda prompt, call: call.cache == "narrator" and fake.lines.append("Thirst stalks the cafe.")
    step(town, 3)
    [narration] = told(town, "narration")
    assert gate.visible([narration["text"]]) == {narration["text"]: "Thirst stalks the cafe."}
    assert narration["residents"] == ["mina"]
    assert not Memory.objects.filter(text__contains="stalks").exists()
