"""A takedown that comes while the text is on its way from one mind to another."""

import pytest

from agents import queue, worker
from agents.inner import Evidence, Inner
from agents.minds import Minds
from agents.models import Decision, Memory, Mind
from agents.story import repertoire
from audience import replies, viewers
from moderation import gate
from moderation.models import Utterance
from qcity.bench._takedowns import Censor
from qcity.bench.faults import Drill
from qcity.engine import takedown, tick
from tests.support.lines import HELD, line, only_news
from tests.support.towns import arrange, decide_now, step, told
from world import conversations, scene
from world.terms import Fact, unpack

NEWS = "The Quenlamarevo festival is tomorrow."


def take_down(utterance):
    takedown.retract([utterance], by="mo", reason="")


def holders(utterance):
    remembering = Memory.objects.filter(sources__contains=[utterance]).values_list("mind__resident__slug", flat=True)
    minds = Mind.objects.select_related("resident")
    return {*remembering, *(mind.resident.slug for mind in minds if utterance in unpack(Inner, mind.story).sources)}


@pytest.fixture
def rumour(town, monkeypatch):
    """Tomas has it, is talking to Mina, and would say nothing else."""
    source = line(NEWS, "approve", scope=town.slug).pk
    x, y = town.places.get(slug="plaza").door
    arrange(town, {slug: {"x": x + n, "y": y, "indoors": False} for n, slug in enumerate(("tomas", "mina"))})
    with scene.hold(town.pk) as held:
        minds, tomas = Minds(held), held.residents["tomas"]
        minds.remember(tomas, "read", NEWS, 8, fact="note:1", sources=[source])
        conversations.start(held, tomas, held.residents["mina"])
        minds.save()
    monkeypatch.setattr(repertoire, "candidates", only_news(source))
    return source


def passed_on(town, source):
    return [move for move in told(town, "move") if move.get("quote") == source]


def test_the_drill_s_search_finds_a_rumour_that_has_spread_and_nothing_once_it_is_down(town, fake, rumour):
    step(town, 2)
    assert passed_on(town, rumour) and {"tomas", "mina"} <= holders(rumour)
    censor = Censor(town)
    censor.erased, censor.markers = [rumour], ["Quenlamarevo"]
    censor.search()
    assert {"memories", "memories of gossip", "beliefs", "agents_memory", "moderation_utterance"} <= censor.remains
    take_down(rumour)
    censor.remains.clear()
    censor.search()
    assert not censor.remains


def test_a_turn_that_is_decided_when_its_news_is_taken_down_is_thought_through_again(town, fake, rumour):
    step(town)
    turn = Decision.objects.get(kind="turn", status="decided")
    assert turn.input.payload["move"]["quote"] == rumour
    take_down(rumour)
    step(town, 6)
    turn.refresh_from_db()
    assert (turn.status, turn.attempt, turn.fallback) == ("done", 2, "")
    assert not passed_on(town, rumour) and not holders(rumour)
    assert {"tomas", "mina"} <= {move["resident"] for move in told(town, "move")}
    named = {
        number for numbers in town.events.exclude(type="retracted").values_list("utterances") for number in numbers[0]
    }
    assert not Utterance.objects.filter(pk__in=named, status="retracted")


def test_news_taken_down_after_the_speaker_s_beliefs_were_read_is_not_passed_on(town, fake, rumour, monkeypatch):
    offer = repertoire.candidates
    monkeypatch.setattr(repertoire, "candidates", lambda view, talk: (offer(view, talk), take_down(rumour))[0])
    step(town, 3)
    assert told(town, "move") and not passed_on(town, rumour)


def test_an_answer_that_is_taken_down_before_it_airs_is_made_again(town, fake):
    reply = replies.submit(viewers.sign_up("Ana")[0], town.residents.get(slug="mina"), "Good morning! How are you?")
    waiting = Decision.objects.filter(kind="answer", status="decided")
    for _ in range(6):
        if not waiting.exists():
            step(town)
    first = waiting.get().messages.get().answer
    take_down(first)
    step(town, 2)
    reply.refresh_from_db()
    assert reply.status == "heard" and reply.answer != first and gate.visible([reply.answer])


def test_a_decision_that_keeps_meeting_retracted_text_falls_back_after_three_attempts(town, fake, monkeypatch):
    source, think = line("gone", "approve").pk, worker.think
    take_down(source)

    def tainted(decision, **how):
        thinking = think(decision, **how)
        decision.sources = [source]
        return thinking

    monkeypatch.setattr(worker, "think", tainted)
    decision = decide_now(town, "mina")
    assert sum(worker.think_next(town.pk) for _ in range(queue.ATTEMPTS + 2)) == queue.ATTEMPTS
    tick.run(town.pk)
    decision.refresh_from_db()
    assert decision.status == "done" and "taken down" in decision.fallback


def test_no_tick_stores_a_memory_or_a_belief_from_retracted_text(town):
    gone, kept = (line(text, "approve").pk for text in ("gone", "kept"))
    take_down(gone)
    with scene.hold(town.pk) as held:
        minds, mina = Minds(held), held.residents["mina"]
        for source in (gone, kept):
            minds.remember(mina, "heard", "Something.", 2, sources=[source])
            minds.inner(mina).weigh(Fact("word", what=str(source)), Evidence("told", 0.5, "tomas", source=source), 0)
        minds.save()
    assert (holders(gone), holders(kept)) == (set(), {"mina"})


def test_the_drill_passes_a_reply_that_the_gate_holds_and_does_not_take_it_for_a_stall(town):
    reply = replies.submit(viewers.sign_up("Ana")[0], town.residents.get(slug="mina"), HELD)
    assert reply.status == "held"
    assert Drill(None, town, None, None).outlast(lambda: gate.visible([reply.utterance_id]))
