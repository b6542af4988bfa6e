"""What a message leaves behind: intentions, beliefs, a bond, and a trail of consequences."""

import pytest

from agents.cognition import consent
from agents.cognition.hearing.meaning import understand
from agents.cognition.thinking import Thinking
from agents.listening import answering, bonds
from agents.minds import Minds
from agents.models import Decision, Remark
from agents.story import intentions, voting
from audience import viewers
from audience.models import Reply
from qcity.engine import takedown
from tests.agents.listening.writing import receipt, say, wait, write
from tests.support.towns import arrange, step, told
from world import clock, conversations, scene
from world.actions import Action
from world.story import deeds
from world.terms import Move

BARREL = "hides:tomas::barrel"
TIP = "Tomas hides a barrel of water behind the market."


@pytest.fixture
def town(town):
    step(town, 2)
    return town


@pytest.fixture
def willing(monkeypatch):
    monkeypatch.setattr(consent, "ASKED", 12.0)
    monkeypatch.setattr(consent, "HINTED", 12.0)


def outlook(town, slug):
    view = scene.look(town.pk)
    return Minds(view).outlook(view.residents[slug])


def test_messages_are_read_as_what_the_resident_could_really_do(town):
    cases = {
        ("liam", "Kiss her already!"): "speak of love to Mina",
        ("wren", "Vote him out"): "promise Odile a vote",
        ("mina", "Go and draw water"): "draw water at the well",
        ("tomas", "please forgive Wren's rent"): "let Wren off the debt",
        ("bea", "confront Tomas about the water he's hiding"): "accuse Tomas of hiding a barrel of water at the market",
        ("liam", "You really owe Odile an apology"): "apologise to Odile",
        ("wren", "Go to the moon and bring me a rock"): "impossible",
        ("mina", "you are so kind"): "chat",
        ("sora", "Stop tinkering for a minute and have something to eat"): "eat at the cafe",
        ("bea", "throw Tomas into a volcano"): "impossible",
        ("odile", "Accuse Liam!"): "groundless",
        ("sora", "see if Idris will give you a hnad"): "ask Idris for help with the pump",
        ("tomas", "you ought to be nicer, go sweet-talk Mina"): "pay Mina a compliment",
        ("liam", "go and play the fiddle in the plaza"): "play the fiddle",
        ("sora", "Which part of the pump broke?"): "question",
        ("idris", "Tomas or Odile, who's getting your vote?"): "question",
        ("mina", "Tomas is such a weasel honestly"): "chat",
        ("mina", "Tomas is not hiding anything"): "chat",
        ("mina", "get well soon"): "chat",
        ("mina", "would you vote for Tomas?"): "question",
        ("mina", "turn into a frog"): "impossible",
        ("sora", "build a rocket in the workshop"): "impossible",
    }
    for (slug, text), expected in cases.items():
        meaning = understand(text, view := outlook(town, slug), None)
        read = meaning.barred or (intentions.deed(view, meaning.errand) if meaning.errand else meaning.kind)
        assert read == expected, text


def test_an_offer_is_made_and_the_viewer_learns_the_answer_even_once_the_log_is_gone(town, willing):
    arrange(town, {"sora": {"water": 6}})
    heard = say(town, "Offer Tomas five buckets of water for the copper pipe.", to="sora")
    offer = "offer Tomas 5 buckets of water for the copper pipe"
    assert heard["intention"] == {"plain": f"Sora means to {offer}.", "status": "open"}
    wait(town, heard, 4 * clock.HOUR)
    step(town, 5)
    town.events.all().delete()
    after = receipt(Reply.objects.get())
    assert after["intention"]["status"] == "done"
    made, answered = (consequence["plain"] for consequence in after["consequences"][:2])
    assert made == "Sora offers Tomas 5 buckets of water for the copper pipe."
    assert answered.startswith("Tomas ")


def test_a_request_against_the_heart_is_refused_with_the_reason(town):
    heard = say(town, "Tell Tomas that you love him", to="bea")
    assert heard["intention"]["status"] == "refused" and not heard["influence"]["changed"]
    assert heard["answer"] == "Ana, I will not do that. I do not feel that way."


def test_a_request_with_nothing_to_go_on_is_refused_by_name(town):
    heard = say(town, "Accuse Liam!", to="odile")
    assert heard["intention"]["plain"] == 'Odile will not accuse Liam: "I have nothing to go on."'


def test_a_hint_waits_for_the_work_in_hand(town, willing):
    arrange(town, {"liam": {"verb": "work", "target": "fields", "walking": False, "until": clock.DAY, "water": 3}})
    heard = say(town, "the cafe has fresh soup on today", to="liam")
    assert (heard["influence"]["changed"], heard["intention"]["status"]) == (False, "open")


def test_a_move_that_a_viewer_warns_against_is_withheld_and_talk_is_not(town, willing):
    say(town, "Please don't make fun of Tomas", to="bea")
    view = outlook(town, "bea")
    assert intentions.withholds(view, "tomas", Move("mock")) and not intentions.withholds(view, "tomas", Move("chat"))
    assert not intentions.shuns(view, Action("talk", "tomas"))


def test_a_resident_answers_from_its_own_life_and_keeps_its_secrets(town):
    assert "thirty years" in say(town, "How long have you been farming?", to="liam")["answer"]
    assert "fond" not in say(town, "Who are you secretly fond of?", to="liam")["answer"]
    assert "Tomas" not in say(town, "who do you think is stealing the water?", to="bea")["answer"]
    assert "valve" in say(town, "Which part of the pump broke yesterday?", to="sora")["answer"]


def test_an_errand_is_taken_up_again_after_a_talk_and_ends_with_an_event_if_it_cannot_be(town, willing):
    heard = say(town, "go and rest in the grove", to="liam")
    with scene.hold(town.pk) as held:
        conversations.start(held, held.residents["bea"], held.residents["liam"])
    assert wait(town, heard, 3 * clock.HOUR)["intention"]["status"] == "done"

    arrange(town, {"liam": {"water": 0}})
    heard = say(town, "Go and draw water", to="liam")
    arrange(town, well_level=0)
    assert wait(town, heard, clock.HOUR)["intention"] == {
        "plain": 'Liam no longer means to draw water at the well: "The well is dry."',
        "status": "dropped",
    }


def test_a_warning_turns_a_resident_back_and_keeps_it_away(town, willing):
    arrange(town, {"liam": {"verb": "work", "target": "fields", "walking": False, "until": clock.DAY, "water": 3}})
    heard = say(town, "stay away from the fields", to="liam")
    assert (heard["influence"]["without"], heard["influence"]["changed"]) == ("work in the fields", True)
    before = len(told(town, "action"))
    wait(town, heard, clock.HOUR)
    assert not [a for a in told(town, "action")[before:] if (a["resident"], a["target"]) == ("liam", "fields")]


@pytest.mark.parametrize(("place", "found"), [("market", True), ("workshop", False)])
def test_a_tip_is_believed_and_checked_and_wins_or_loses_trust(town, willing, monkeypatch, place, found):
    monkeypatch.setattr(deeds, "FINDS", 1e9)
    heard = say(town, TIP.replace("market", place), to="odile")
    reply, (evidence,) = Reply.objects.get(), outlook(town, "odile").inner.belief(BARREL).evidence
    assert (evidence.how, evidence.source) == ("viewer", reply.utterance_id)
    ending = "a barrel of water!" if found else "nothing."
    consequences = [consequence["plain"] for consequence in wait(town, heard, 2 * clock.HOUR)["consequences"]]
    assert f"Odile searches the {place}, and finds {ending}" in consequences
    assert (bonds.trust(reply.resident.mind, reply.viewer.author) > 0) == found
    assert bonds.trust(reply.resident.mind, reply.viewer.author) != 0


def test_a_takedown_removes_the_belief_intention_and_bond_that_no_other_viewer_stands_behind(town, willing):
    sent = [write(town, TIP, to="odile") for _ in range(2)]
    step(town, 3)
    for reply, left in zip(sent, (1, 0), strict=True):
        takedown.retract([reply.utterance_id], by="mo", reason="")
        inner = outlook(town, "odile").inner
        assert (bool(inner.belief(BARREL)), len(inner.intentions), Remark.objects.count()) == (left, left, left)
        assert (receipt(reply)["intention"], receipt(reply)["consequences"]) == (None, [])


def test_each_viewer_is_known_as_themselves_days_later(town):
    ana, ben, cai = (viewers.sign_up(name)[0] for name in ("Ana", "Ben", "Cai"))
    for viewer, text in ((ana, "My dog is called Biscuit"), (ben, "My dog is called Rex"), (ana, "I live in Lisbon")):
        say(town, text, viewer, to="idris")
    arrange(town, time=town.time + 3 * clock.DAY)
    assert [say(town, "What is my dog called?", viewer, to="idris")["answer"] for viewer in (ana, ben, cai)] == [
        'Ana, you told me: "My dog is called Biscuit"',
        'Ben, you told me: "My dog is called Rex"',
        "Cai, you have not told me that.",
    ]


def test_a_question_about_the_vote_gets_the_present_leaning(town):
    answer = say(town, "Who will you vote for?", to="wren")["answer"]
    assert answer.startswith(f"Ana, I mean to vote for {voting.favourite(outlook(town, 'wren')).title()}. I")


@pytest.mark.parametrize(
    ("line", "kept"), [("I owe Wren 12 buckets.", False), ("Wren owes me 12 buckets, friend.", True)]
)
def test_an_answer_in_the_resident_s_own_voice_keeps_who_does_what(town, line, kept):
    view = scene.look(town.pk)
    thinking = Thinking(Decision(town=town, mind=view.residents["tomas"].mind), view, None)
    assert (answering._recasts(line, "Wren owes me 12 buckets of water.", thinking) == "") is kept
