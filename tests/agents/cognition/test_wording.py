"""Choosing a move with a model, and which words may go on air for it."""

import pytest

from agents.cognition import claims, cues, fidelity, gists
from agents.llm.seam import Scores, TimedOut, Usage
from agents.models import Memory, Mind
from agents.story import repertoire
from moderation import gate
from qcity.engine import takedown
from qcity.episodes.storyboard.prompts import MANNERS
from tests.agents.cognition.test_thinking import take_turn, talk
from tests.support.staging import staged
from tests.support.towns import arrange, step, told
from world import inputs
from world.story import captions
from world.story.acts import ACTS
from world.story.phrases import Phrases
from world.terms import Aim, Fact, Move, Term, pack

CAST = {"sora": "Sora", "tomas": "Tomas", "odile": "Odile", "bea": "Bea"}
NAMES = CAST | {"pipe": "the copper pipe", "barrel": "a barrel of water", "market": "the market"}
FIVE, PIPE = Term("water", amount=5), Term("good", "pipe")
OFFER = Move("offer", gives=FIVE, gets=PIPE)
YES, NO = (Move(act, "offer", gives=PIPE, gets=FIVE) for act in ("accept", "refuse"))
TALE = Move("tell", fact=Fact("hides", "odile", what="barrel", place="market"))
NEWS = Move(
    "tell",
    fact=Fact("said", "sora", what="0", words="My pump lifted one cup of water yesterday before its valve cracked."),
)


@pytest.mark.parametrize(
    ("move", "line", "fault"),
    [
        (OFFER, "Five buckets for that pipe, if you can spare it?", ""),
        (OFFER, "I'll give you three buckets for the pipe.", "had the wrong number"),
        (OFFER, "I'll give you the pipe for five buckets.", "turned it round"),
        (OFFER, "Five buckets for a moment of your time.", "missed a term"),
        (OFFER, "I offer Tomas 5 buckets of water for the copper pipe.", "copied the plain sentence"),
        (OFFER, "Bea says five buckets for the pipe is fair.", "named someone else"),
        (YES, "Deal, and carry it carefully.", ""),
        (YES, "Sure, I won't sell it.", "said the opposite"),
        (YES, "What lovely weather.", "missed the act"),
        (NO, "No, it is worth far more.", ""),
        (NO, "Yes, I can't wait.", "said the opposite"),
        (TALE, "Did you hear? Odile has water hidden by the stalls.", ""),
        (
            TALE,
            "Guess what, Odile is hiding a barrel of water at the market, the sly old thing!",
            "copied the plain sentence",
        ),
        (TALE, "Odile is not hiding anything.", "said the opposite"),
        (TALE, "Someone has water hidden by the stalls.", "missed a name"),
        (NEWS, "The valve broke, but my pump did raise a little!", ""),
        (NEWS, "My pump lifted one cup of water yesterday before it broke.", "copied the plain sentence"),
        (Move("deny", "accuse", fact=TALE.fact), "It's true, I never meant to.", "said the opposite"),
    ],
)
def test_a_line_must_say_its_move(move, line, fault):
    phrases = Phrases(NAMES, 0)
    sentence = captions.sentence(move, "sora", "tomas", phrases)
    assert fidelity.Test(move, "sora", "tomas", phrases, sentence, CAST, "en").fault(line) == fault


def test_free_talk_claims_nothing_that_its_speaker_does_not_believe(town):
    unfounded, invented = "claimed what it does not believe", "invented someone"
    lines = {
        ("tomas", "Rejoice, friends, I am the new mayor!"): unfounded,
        ("tomas", "When I am mayor, the water will flow."): "",
        ("wren", "I hear Mayor Odile is strict."): unfounded,
        ("sora", "The pump is finally finished!"): unfounded,
        ("sora", "I think Idris has been hoarding water."): unfounded,
        ("mina", "I think Tomas has been hoarding water."): "",
        ("liam", "My wife is not well."): invented,
        ("bea", "I met old Gregor at the well on Friday."): invented,
    }
    with staged(town) as stage:
        assert {(slug, line): claims.fault(line, stage.view(slug), "") for slug, line in lines} == lines


@pytest.fixture
def offering(town, fake, monkeypatch):
    """Sora's only move is to offer Tomas five buckets for the pipe."""
    step(town, think=False)
    arrange(town, {"sora": {"water": 6}})
    monkeypatch.setattr(repertoire, "candidates", lambda view, talk: [(OFFER, 0.0)])
    talk(town, "sora", "tomas")
    return lambda: take_turn(town, "sora")


def heard_by_tomas():
    return list(Memory.objects.filter(mind__resident__slug="tomas", teller="sora").values_list("text", flat=True))


def test_words_that_pass_air_as_speech_and_the_move_is_what_is_remembered(town, fake, offering):
    fake.lines = ["Lovely day for it.", " five buckets for that pipe, please?"]
    decision = offering()
    [move], [speech] = told(town, "move"), told(town, "speech")
    assert move["text"] == speech["text"] == decision.line and decision.effects["redraws"] == ["missed a term"]
    assert gate.visible([decision.line])[decision.line].endswith("five buckets for that pipe, please?")
    assert heard_by_tomas() == ["Sora offers Tomas 5 buckets of water for the copper pipe."]
    assert "builds" not in decision.line_prompt["user"] and "In this line: Sora offers" in decision.line_prompt["user"]


@pytest.mark.parametrize("model", ["strays", "hangs"])
def test_without_fit_words_the_move_airs_as_a_caption_and_counts_the_same(town, fake, offering, model):
    def hang(prompt, call):
        raise TimedOut("The model did not answer in time.")

    fake.before_call = hang if model == "hangs" else None
    offering()
    assert [move["text"] for move in told(town, "move")] == [None] and told(town, "speech") == []
    assert heard_by_tomas() == ["Sora offers Tomas 5 buckets of water for the copper pipe."]


def test_the_model_moves_the_draw_only_by_what_the_moment_changes(town, fake, monkeypatch):
    offered = [(Move("praise"), 0.0), (Move("mock"), 0.0), (Move("thank"), 0.0)]
    monkeypatch.setattr(repertoire, "candidates", lambda view, talk: offered)

    def score(prompt, options, call):
        common = [0, -8, -8]  # Liked wherever it stands, so it says nothing about this moment.
        return Scores(
            tuple(p + 2 * ("insult" in o and "Liam" in prompt.user) for p, o in zip(common, options, strict=True)),
            (1, 1, 1),
            Usage(),
        )

    fake.score = score
    talk(town, "mina", "liam")
    praise, mock, thank = (option["p"] for option in take_turn(town, "mina").options)
    assert praise == thank and mock > 0.75


def test_a_post_is_read_at_the_next_meal_and_a_takedown_undoes_only_what_rests_on_it(town):
    barrel = Fact("hides", "tomas", what="barrel", place="market")
    line = gate.record("Tomas hides water.", gate.check("Hello.", kind="post"), kind="post", author="test")
    step(town)
    post = {"verb": "post", "target": "", "text": line.pk, "manner": "post", "move": pack(Move("tell", fact=barrel))}
    inputs.submit(town.pk, "intent", {"resident": "wren", "amount": 0, "by": "model"} | post, source="test")
    step(town)
    with staged(town) as stage:
        for slug in ("liam", "mina"):
            stage.scene.emit("ate", resident=slug)

    def evidence(slug):
        beliefs = Mind.objects.get(resident__slug=slug).story["beliefs"]
        return [piece["how"] for belief in beliefs if belief["fact"]["kind"] == "hides" for piece in belief["evidence"]]

    assert (evidence("liam"), evidence("mina")) == (["read"], ["suspects", "read"])
    takedown.retract([line.pk], by="test", reason="")
    assert (evidence("liam"), evidence("mina")) == ([], ["suspects"])


@pytest.mark.parametrize("act", ACTS)
def test_every_act_has_a_gist_a_caption_and_cues(act):
    terms = {"gives": Term("water", amount=1), "gets": Term("water", amount=2), "topic": Aim("uncover", words="it")}
    move, phrases = Move(act, "offer", fact=Fact("greedy", "b"), **terms), Phrases({"a": "Ana", "b": "Ben"}, 0, "")
    assert gists.label(move, phrases, "b") and "Ana" in captions.sentence(move, "a", "b", phrases)
    assert cues.of(move) is not None and set(ACTS[act].answers) <= ACTS.keys() and ACTS[act].tone in MANNERS
