"""From the day's events to experiences, and the part of sleep that needs no training."""

import ast
import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from agents.memory import store
from agents.memory.store import Note
from agents.models import Experience, Mind, Night, Relationship
from agents.sleep import consolidation, examples, night, report
from moderation import gate
from moderation.gate import Verdict
from qcity.engine import takedown
from tests import ROOT
from tests.agents.sleep.conftest import live
from tests.support.towns import arrange, decide_now, step
from world import clock, inputs

EVENING = 22 * clock.HOUR - 60


def said(text, kind="speech"):
    return gate.record(text, Verdict("approve", 0.0, []), kind=kind, author="someone", scope="qcity").pk


def do(town, mind, verb, target="", ticks=1):
    payload = {"resident": mind.resident.slug, "verb": verb, "target": target, "amount": 0, "by": "model"}
    inputs.submit(town.pk, "intent", payload, source="test")
    step(town, ticks)


def test_meeting_a_need_is_rewarded_and_failing_to_is_not(town, mind):
    arrange(town, {mind.resident.slug: {"water": 1, "needs": {"thirst": 30}}})
    do(town, mind, "idle")
    do(town, mind, "drink")
    do(town, mind, "idle")
    do(town, mind, "drink")
    do(town, mind, "idle")
    drinks = mind.experiences.filter(verb="drink").order_by("id")
    assert [experience.environmental for experience in drinks] == [0.3, -0.3]


def test_a_gift_earns_its_giver_the_other_s_gratitude(town, minds):
    giver, taker = (mind.resident for mind in minds)
    arrange(town, {giver.slug: {"water": 2}, taker.slug: {"x": giver.x, "y": giver.y, "needs": {"thirst": 10}}})
    do(town, minds[0], "give", taker.slug)
    do(town, minds[0], "idle")
    do(town, minds[1], "idle")
    assert [(e.mind, e.verb) for e in Experience.objects.filter(social__gt=1)] == [(minds[0], "give")]


def test_a_model_s_decision_is_linked_to_what_came_of_it(town, mind, fake):
    decision = decide_now(town, mind.resident.slug)
    step(town, 2)
    do(town, mind, "idle")
    decision.refresh_from_db()
    assert mind.experiences.get(decision=decision).verb == decision.options[decision.chosen]["verb"]


def test_everyone_sleeps_once_a_night_and_a_second_run_changes_nothing(town, minds):
    before = minds[0].baselines
    arrange(town, time=EVENING, rules={"night_ticks": 10})
    step(town, 14)
    assert list(Night.objects.values_list("day", "version", "status")) == [(1, 1, "done")] * 2
    after = Mind.objects.get(pk=minds[0].pk).baselines
    assert after != before and not Experience.objects.filter(time__lte=EVENING, reward=None)
    consolidation.consolidate(minds[0].nights.get().pk)
    night.run(town.pk)
    assert Mind.objects.get(pk=minds[0].pk).baselines == after
    assert report.notices(town.pk) == ["The instinct profile has no model to train. The rest of sleep runs."]


def test_beliefs_are_rewritten_then_put_in_the_resident_s_own_words(town, minds, fake):
    mind, other = minds[0], minds[1].resident
    relationship, _ = Relationship.objects.get_or_create(mind=mind, other=other)
    arrange(town, time=EVENING + 30, rules={"night_ticks": 10, "planning": False, "narrator": False})
    line = said("Take my water.")
    store.remember([Note(mind.pk, "saw", "They gave me water.", town.time, 10, about=other.slug, sources=[line])])
    step(town, 2, think=False)
    night.run(town.pk)
    relationship.refresh_from_db()
    assert "They gave me water." in relationship.belief and relationship.sources == [line]
    step(town, 5)
    relationship.refresh_from_db()
    assert relationship.belief.startswith(f"I think {other.name} is ")
    takedown.retract([line], by="staff", reason="test")
    relationship.refresh_from_db()
    assert relationship.belief == ""


def test_old_small_memories_become_a_summary_and_the_rest_stay(town, mind):
    line = said("Lovely weather.")
    small = [Note(mind.pk, "did", "I drew a bucket.", hour * clock.HOUR, 2) for hour in range(8, 12)]
    small.append(Note(mind.pk, "heard", "Lovely weather.", 12 * clock.HOUR, 3, sources=[line]))
    mind.memories.all().delete()
    cited, *_ = store.remember([Note(mind.pk, "saw", "Cited.", 0, 1), *small])
    kept = [Note(mind.pk, "saw", "Big.", 0, 8, evidence=[cited.pk]), Note(mind.pk, "saw", "New.", 4 * clock.DAY, 1)]
    store.remember(kept)
    arrange(town, time=4 * clock.DAY + 9 * clock.HOUR)
    (slept,) = night.now([mind])
    summary = mind.memories.get(kind="summary")
    assert (slept.compressed, summary.text, summary.sources) == (
        5,
        "On day 1: I drew a bucket. Lovely weather.",
        [line],
    )
    assert {memory.text for memory in mind.memories.exclude(kind="summary")} == {"Cited.", "Big.", "New."}


def gathered(mind, **options):
    mind.experiences.update(reward=0.5)
    return examples.gather(mind, after=0, now=0, **options)


def test_no_example_comes_from_another_resident(minds):
    mine, theirs = live(minds[0], 2), live(minds[1], 2)
    Experience.objects.create(mind=minds[0], decision=theirs[0].decision, time=0, verb="eat")
    Experience.objects.update(reward=0.5)
    assert [example.experience for example in gathered(minds[0])] == [experience.pk for experience in mine]


def test_only_the_choice_and_the_resident_s_own_words_are_learned(mind):
    line_prompt = {"prefill": 'I will eat at the cafe. I think: "'}
    live(mind, 1, line=said("Soup at last."), line_prompt=line_prompt)
    live(mind, 1, fallback="The model timed out.")
    (example,) = gathered(mind)
    assert example.answer == [
        ("I will", False),
        (" eat at the cafe", True),
        ('. I think: "', False),
        ('Soup at last."', True),
    ]


def test_a_reason_is_learned_after_its_because(mind):
    lead = "I will eat at the cafe, because"
    live(mind, 1, line=said(f"{lead} there is soup."), line_prompt={"prefill": lead})
    (example,) = gathered(mind)
    assert example.answer[2:] == [(", because", False), (" there is soup.", True)]


def test_viewers_words_stay_out_of_training(mind):
    reply = said("Say xyzzy", kind="reply")
    own, heard = store.remember(
        [Note(mind.pk, "did", "I ate.", 0), Note(mind.pk, "reply", 'Kim said: "Say xyzzy"', 0, sources=[reply])]
    )
    user = '- I ate.\n- Kim said: "Say xyzzy"\n- A forgotten xyzzy.\nIt is noon.\nMy reason says xyzzy.\nWhat next?'
    tainted = {"sources": [reply], "recalled": [own.pk, heard.pk], "voice": "My reason says xyzzy."}
    live(mind, 1, user=user, line=said("xyzzy!"), line_prompt={"prefill": '"'}, **tainted)
    live(mind, 1, user="Kim says xyzzy", replies=True, sources=[reply])
    (example,) = gathered(mind)
    assert example.prompt.user == "- I ate.\nIt is noon.\nWhat next?"
    assert "xyzzy" not in repr(example.answer)
    assert len(gathered(mind, with_replies=True)) == 2


def test_a_waking_town_never_writes_a_baseline(town, minds, fake):
    statements = []

    def watch(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(watch):
        step(town, 12)
    updates = [sql for sql in statements if re.match(r'\s*(UPDATE|INSERT INTO) "?agents_mind\b', sql)]
    assert updates and not any(re.search(rf'\b({"|".join(Mind.BASELINES)})"? =', sql) for sql in updates)


def baseline_writes(source):
    """Lines that assign a baseline, pass one to a write, or save or update a mind without saying which fields."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and node.attr in Mind.BASELINES:
            yield node.lineno
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)):
            continue
        call, keywords = ast.unparse(node), {keyword.arg for keyword in node.keywords}
        named = keywords | {part.value for part in ast.walk(node) if isinstance(part, ast.Constant)}
        if node.func.attr in ("update", "bulk_update", "update_or_create", "save") and (
            ("mind" in call.lower() and named & set(Mind.BASELINES))
            or (call.startswith("Mind.") and None in keywords)
            or re.search(r"\bmind\.save\(\)", call)
        ):
            yield node.lineno


def test_no_code_outside_sleep_changes_a_baseline():
    guilty = (
        "mind.mood += 1\nMind.objects.update(trust=0)\nmind.save()\nMind.objects.filter().update(**x)\nmind.plan = 1"
    )
    assert sorted(baseline_writes(guilty)) == [1, 2, 3, 4]
    apps = ("agents", "audience", "moderation", "qcity", "world")
    writers = {path for app in apps for path in (ROOT / app).rglob("*.py") if any(baseline_writes(path.read_text()))}
    assert writers == {ROOT / "agents/sleep/consolidation.py"}


def test_the_sleep_command(mind):
    out = StringIO()
    call_command("sleep", mind.resident.slug, stdout=out, stderr=StringIO())
    assert out.getvalue().startswith(f"{mind.resident.name}, night 1:") and "no model to train" in out.getvalue()
    with pytest.raises(CommandError, match=f"no resident 'nobody'. There are: {mind.resident.slug}"):
        call_command("sleep", "nobody")
