"""From the waiting line to the receipt."""

from datetime import timedelta

import pytest
from django.utils import timezone

from agents import queue, worker
from agents.llm import status
from agents.llm.seam import ModelError
from agents.models import Decision, Memory
from audience import replies, viewers
from moderation import gate
from qcity.lab.saves import restoring
from tests.agents.listening.writing import receipt, say, write
from tests.support.towns import arrange, decide_now, step, told
from world import clock, options, scene
from world.actions import Action


@pytest.fixture
def town(town):
    arrange(town, rules={"conversation": False})
    return town


def now(reply):
    reply.refresh_from_db()
    return reply


def doing(town, slug):
    view = scene.look(town.pk)
    resident = view.residents[slug]
    return options.label(view, resident, Action(resident.verb, resident.target, resident.amount))


def test_a_reply_becomes_a_memory_and_its_receipt_comes_before_its_answer(town, fake):
    step(town, 6)
    reply = write(town, "you should go to the market")
    step(town, 2)
    early = receipt(reply)
    assert (early["status"], early["influence"]["chosen"], early["answer"]) == ("queued", "go to the market", None)
    step(town)
    decision, memory = now(reply).message.decision, reply.message.memory
    assert reply.status == "heard"
    assert (memory.kind, memory.bonus, reply.utterance_id in memory.sources) == ("reply", 2, True)
    assert '"you should go to the market"' in decision.prompt["user"]
    assert gate.visible([reply.answer])[reply.answer] == "Ana, I will go to the market."
    assert told(town, "heard")[0].items() >= reply.influence.items()


def test_the_models_words_are_used_only_if_they_say_what_is_so(town, fake):
    arrange(town, rules={"planning": False, "conversation": False})
    answers = []
    for lines in ([" she is not well.", " my wife is fine."], [" never had a wife."]):
        reply = write(town, "How is your wife doing?", to="liam")
        fake.before_call = lambda prompt, call, lines=lines: fake.lines.extend(lines * ("wife" in prompt.user))
        while now(reply).status != "heard":
            fake.lines = []
            step(town)
        answers.append(receipt(reply)["answer"])
    assert answers == ["Ana, I have no wife.", "Ana, never had a wife."]


def test_without_is_what_a_fork_with_no_reply_is_doing_and_alike_replies_share_the_credit(town):
    step(town, 5)
    silent = restoring.fork(town, "silent")
    sent = [write(town, text) for text in ("go and rest in the grove", "you should rest in the grove")]
    step(town, 2), step(silent, 2)
    first, second = (now(reply).influence for reply in sent)
    assert first == second
    assert (first["chosen"], first["changed"], first["by"], first["count"]) == (
        "rest in the grove",
        True,
        "instinct",
        2,
    )
    assert first["without"] == doing(silent, "mina") != doing(town, "mina")
    step(town)
    assert [heard["echo"] for heard in told(town, "heard")] == [False, True]


@pytest.mark.parametrize("minds", ["instinct", "model"])
def test_small_talk_and_impossible_orders_leave_the_town_as_it_would_have_been(town, minds, request):
    if minds == "model":
        request.getfixturevalue("fake")
    step(town, 5)
    say(town, "go and rest in the grove")
    silent = restoring.fork(town, "silent")
    sent = [write(town, text) for text in ("Hello! Nice hat.", "Go to the moon", "Burn down the market")]
    step(town, 6), step(silent, 6)
    for reply in sent:
        assert (now(reply).status, reply.influence["changed"], receipt(reply)["intention"]) == ("heard", False, None)
        assert reply.influence["chosen"] == reply.influence["without"] == "rest in the grove"
    assert told(town, "action") == told(silent, "action")


def test_going_where_one_already_works_is_no_change_of_mind(town):
    arrange(town, {"odile": {"verb": "work", "target": "well", "until": clock.DAY}})
    influence = say(town, "go to the well", to="odile")["influence"]
    assert (influence["chosen"], influence["changed"]) == ("keep watch at the well", False)


def test_a_crowd_is_heard_at_once_in_a_few_voices_and_without_the_model(town, fake):
    step(town, 6)
    texts = ["go to the market", "head to the market!", "please go to the market", "hello", "lol", "hi from Peru"]
    sent = [write(town, text) for text in texts]
    step(town, 3)
    assert [heard["reply"] for heard in told(town, "heard")] == [str(reply.pk) for reply in sent]
    assert [(now(r).influence["count"], r.influence["changed"], r.influence["by"]) for r in sent[::3]] == [
        (3, True, "instinct"),
        (3, False, "instinct"),
    ]
    assert Memory.objects.filter(kind="reply", text__endswith="2 more said much the same.").count() == 2
    assert not any("Peru" in prompt.user + prompt.prefill for prompt in fake.prompts)


def test_a_reply_waits_for_a_sleeper_and_says_until_when(town, fake):
    arrange(town, time=clock.DAY + 5 * clock.HOUR + 30 * clock.MINUTE)
    reply = write(town, "good morning")
    step(town, 3)
    assert (now(reply).status, reply.message, receipt(reply)["wakes"][:3]) == ("queued", None, "06:")
    arrange(town, time=clock.DAY + 7 * clock.HOUR)
    step(town, 4)
    assert now(reply).status == "heard"


def test_a_reply_waits_while_minds_load_but_not_through_a_compile(town, monkeypatch):
    monkeypatch.setattr(status, "current", lambda: status.Status("loading"))
    reply = write(town, "good morning")
    step(town, 2)
    assert (now(reply).status, Memory.objects.filter(kind="reply").count()) == ("queued", 0)
    monkeypatch.setattr(status, "current", lambda: status.Status("loading", "Compiling llama.cpp", 0.2))
    step(town, 4)
    assert (now(reply).status, now(reply).influence["by"]) == ("heard", "instinct")


def test_if_the_model_fails_the_reply_is_heard_by_instinct_and_labelled_so(town, fake):
    def fail(prompt, call):
        raise ModelError("The server is down.")

    fake.before_call = fail
    heard = say(town, "go to the market")
    assert (heard["influence"]["by"], heard["answer"]) == ("instinct", "Ana, I will go to the market.")


def test_a_reply_whose_decision_is_given_up_ends_visibly_failed(town, fake):
    reply = write(town, "good morning")
    step(town, think=False)
    dead = {"status": "thinking", "attempt": queue.ATTEMPTS, "lease_until": timezone.now() - timedelta(seconds=1)}
    Decision.objects.filter(replies=True).update(**dead)
    step(town, think=False)
    assert (now(reply).status, reply.reason) == ("failed", "Mina could not take your message in.")


def test_replies_go_first_until_they_have_had_half_the_models_time(town, fake):
    ordinary = decide_now(town, "liam")
    for to in ("mina", "bea"):
        write(town, "good morning", to=to)
    step(town, think=False)
    first = queue.claim()
    assert first.replies
    Decision.objects.filter(pk=first.pk).update(seconds=queue.WINDOW.total_seconds() / 2, decided_at=timezone.now())
    assert queue.claim() == ordinary


def test_a_reply_goes_between_two_model_calls_of_a_long_thought(town, fake):
    plan = decide_now(town, "liam", "plan")
    sent = []

    def viewer_writes(prompt, call):
        if not sent:
            sent.append(replies.submit(viewers.sign_up("Ana")[0], town.residents.get(slug="mina"), "hello there"))
            step(town, think=False)

    fake.before_call = viewer_writes
    worker.think_next()
    plan.refresh_from_db()
    assert now(sent[0]).message.decision.decided_at < plan.decided_at
    assert plan.fallback == ""
