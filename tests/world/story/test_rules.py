"""What moves, deeds and deadlines do."""

from dataclasses import replace

import pytest

from agents.story import errands, lookahead, repertoire
from tests.support.staging import staged
from world import actions, clock
from world.actions import Action
from world.inputs import Refused
from world.story import commitments, deeds, elections, goods, plain, projects
from world.terms import Fact, Move, Term

BARREL = Fact("hides", "tomas", what="barrel", place="market")
PIPE = Term("good", "pipe")


def water(amount, **more):
    return Term("water", amount=amount, **more)


@pytest.fixture
def stage(town):
    with staged(town) as stage:
        yield stage


def outcomes(stage):
    return {e.data["kind"]: e.data["outcome"] for e in stage.told("thread", status="closed")}


def test_a_deal_moves_both_halves_and_closes_the_quest(stage):
    stage["sora"].water = 6
    stage.meet("sora", "tomas")
    stage.say(
        Move("offer", gives=water(4), gets=PIPE),
        Move("counter", "offer", gives=PIPE, gets=water(5)),
        Move("accept", "counter", gives=water(5), gets=PIPE),
    )
    assert (stage["sora"].water, stage["tomas"].water, stage.story.goods["pipe"].owner) == (1, 5, "sora")
    assert outcomes(stage) == {"quest": "bargained"}
    offer, counter, accept = stage.told("move")
    assert (counter.data["causes"], accept.data["causes"]) == ([offer.seq], [counter.seq])


def test_nobody_gives_what_they_lack_and_a_question_gets_an_answer(stage):
    stage.meet("sora", "tomas")
    with pytest.raises(Refused, match="no longer there"):
        stage.say(Move("offer", gives=water(4), gets=PIPE))
    with pytest.raises(Refused, match="cannot accept"):
        stage.say(Move("accept", gets=PIPE))
    stage.say(Move("request", gets=PIPE))
    with pytest.raises(Refused, match="cannot chat"):
        stage.say(Move("chat"))
    assert {move.act for move, _ in repertoire.candidates(stage.view("tomas"), stage.talk)} <= {
        "accept",
        "refuse",
        "counter",
    }


def test_a_want_can_say_why_and_a_blocked_one_tries_another_way(stage):
    [draw] = [step for step in lookahead.steps(stage.view("sora")) if step.action and step.action.verb == "draw"]
    assert [aim.kind for aim in draw.why] == ["water", "own", "build"]
    ways = lambda: {(s.move.act, s.move.gives.kind) for s in lookahead.steps(stage.view("idris")) if s.to == "liam"}  # noqa: E731
    assert ("request", "good") in ways()
    stage.meet("idris", "liam")
    [borrow] = [move for move, _ in repertoire.candidates(stage.view("idris"), stage.talk) if move.act == "request"]
    stage.say(borrow, Move("refuse", "request", gives=borrow.gets, gets=borrow.gives))
    assert ways() == {("offer", "water")}


def test_a_broken_promise_turns_a_later_yes_into_a_no_that_names_it(stage):
    def answer():
        stage.meet("bea", "mina")
        stage.say(Move("request", gets=water(1), gives=water(2, by=stage.scene.town.time + clock.DAY)))
        return repertoire.candidates(stage.view("mina"), stage.talk)[0][0]

    stage["mina"].water = 6
    stage.say(*[first := answer()])
    stage.scene.town.time += clock.DAY
    commitments.fall_due(stage.scene)
    stage.settle()
    [broken], second = stage.told("commitment", status="broken"), answer()
    assert (first.act, second.act, second.causes) == ("accept", "refuse", (broken.seq,))
    assert outcomes(stage)["debt"] == "defaulted"


def test_hearsay_is_overheard_doubted_and_checked(stage, monkeypatch):
    stage.meet("mina", "odile", "idris")
    stage.say(Move("tell", fact=BARREL))
    told, overheard = stage.sure("odile", BARREL), stage.sure("idris", BARREL)
    assert 0.3 < told < 0.6 and overheard > 0 == stage.sure("liam", BARREL)
    assert [piece.how for piece in stage.view("idris").inner.belief(BARREL.key).evidence] == ["overheard"]
    stage.meet("mina", "odile")
    stage.say(Move("tell", fact=BARREL))
    assert stage.sure("odile", BARREL) == told

    stage.meet("odile", "tomas")
    stage.say(Move("accuse", fact=BARREL), Move("deny", "accuse", fact=BARREL, lie=True))
    assert stage.sure("odile", BARREL) < told
    monkeypatch.setattr(deeds, "FINDS", 1e9)
    stage["odile"].target = "market"
    deeds.search(stage.scene, stage["odile"])
    stage.settle()
    assert stage.sure("odile", BARREL) == 1


def test_proof_before_witnesses_exposes_a_hoard_and_it_goes_back_in_the_well(stage):
    stage.story.secrets[BARREL.key].witnesses = ["odile", "bea", "idris"]
    level = stage.scene.town.well_level
    stage.meet("odile", "tomas", "mina", "wren", "liam")
    stage.say(Move("accuse", fact=BARREL))
    assert BARREL.key in stage.story.secrets
    stage.say(Move("deny", "accuse", fact=BARREL, lie=True))
    assert outcomes(stage)["secret"] == "exposed"
    assert (stage.scene.town.well_level, goods.purse(stage.scene, stage["tomas"])) == (level + 12, 0)
    assert stage.sure("sora", BARREL) == 1 and stage.view("odile").inner.want("uncover") is None


def test_a_false_tale_is_believed_and_only_the_audience_is_told_it_is_one(stage):
    slander = Fact("hides", "odile", place="home-odile")
    stage.meet("tomas", "wren")
    stage.say(Move("tell", fact=slander, lie=True))
    [move] = stage.told("move")
    assert plain.sentence("move", move.data, move.time, {}).endswith("It is a lie.")
    [remembered] = [note.text for note in stage.minds.notes if note.seq == move.seq and note.teller]
    assert remembered == "Tomas tells Wren that Odile is hiding something at Odile's house."
    assert stage.sure("wren", slander) > 0.4 and stage.view("wren").regard("odile") < 0


def test_a_project_waits_for_its_goods_and_helpers_then_adds_water_and_wears_out(stage):
    pump = stage.story.projects["pump"]
    pump.odds = 1

    def toil(slug):
        projects.join(stage.scene, "pump", stage[slug], ())
        projects.work(stage.scene, "pump", stage[slug], 99 * clock.HOUR)
        return pump.status, round(pump.worked / pump.hours, 2)

    assert toil("sora") == ("begun", 0.5)
    goods.hand_over(stage.scene, "pipe", stage["sora"], ())
    assert [toil("sora"), toil("bea")] == [("begun", 0.85), ("finished", 1)]
    assert projects.water_a_day(stage.scene) == 7 and "pipe" not in stage.story.goods
    stage.scene.town.time += pump.lasts * clock.DAY
    projects.each_morning(stage.scene)
    assert (pump.status, projects.water_a_day(stage.scene)) == ("worn", 0)


def test_a_tie_goes_by_lot_a_promised_vote_is_checked_and_the_law_costs_only_if_seen(stage):
    stage.meet("tomas", "wren")
    vote = Term("vote", by=stage.story.office.count)
    stage.say(Move("canvass", gets=vote), Move("accept", "canvass", gives=vote))
    elections.count(stage.scene, {"wren": "odile", "bea": "tomas"})
    [ballot] = stage.told("ballot")
    assert ballot.data["by_lot"] and ballot.data["votes"] == {"tomas": 1, "odile": 1}
    assert stage.told("commitment", status="broken", resident="wren")

    stage.story.office.law = "rations"
    stage.meet("bea", "mina")
    for slug in ("liam", "bea"):
        stage[slug].water = 4
        elections.enforce(stage.scene, stage[slug], 4, 0)
    stage.settle()
    unseen, seen = (Fact("broke_law", slug, what="rations") for slug in ("liam", "bea"))
    assert (stage.sure("mina", unseen), stage.sure("mina", seen)) == (0, 1)
    stage.meet("mina", "bea")
    stage.say(Move("accuse", fact=seen), Move("confess", "accuse", fact=seen))
    assert (stage["bea"].water, stage["liam"].water) == (2, 4)


def test_a_move_carries_the_belief_and_regard_that_it_moved(stage):
    stage.meet("mina", "liam", "sora")
    before = stage.view("liam").regard("tomas")
    stage.say(Move("tell", fact=BARREL), Move("chat"))
    tell, chat = (event.data for event in stage.told("move"))
    assert tell["beliefs"] == [
        {"resident": slug, "was": 0, "now": round(stage.sure(slug, BARREL), 2)} for slug in ("liam", "sora")
    ]
    lost = round(stage.view("liam").regard("tomas") - before)
    assert lost < 0 and {"resident": "liam", "for": "tomas", "change": lost} in tell["regards"]
    assert "beliefs" not in chat and "regards" not in chat


def test_someone_who_is_accused_moves_the_evidence(stage):
    hiding = lambda: [action for action in errands.open_to(stage.view("tomas")) if action.verb == "hide"]  # noqa: E731
    assert hiding() == []
    stage.meet("mina", "tomas")
    stage.say(Move("accuse", fact=BARREL), Move("deny", "accuse", fact=BARREL, lie=True))
    [action] = hiding()
    actions.begin(stage.scene, stage["tomas"], action, "instinct")
    while stage["tomas"].walking:
        actions.carry_on(stage.scene, stage["tomas"], 30)
    assert stage.story.secrets[BARREL.key].fact == replace(BARREL, place=action.target) != BARREL


def test_a_theft_is_missed_by_its_victim_who_does_not_know_the_thief(stage):
    stage.meet("sora", "idris")
    stage["idris"].indoors = True
    sora, pipe = stage["sora"], stage.story.goods["pipe"]
    sora.verb, sora.target, sora.amount = Action("take").verb, pipe.at, pipe.number
    deeds.take(stage.scene, sora)
    stage.settle()
    tomas = stage.view("tomas")
    assert (pipe.holder, pipe.owner, tomas.against("sora")) == ("sora", "tomas", [])
    assert tomas.inner.want("uncover").aim.words == "the theft of the copper pipe"
    assert not [step for step in lookahead.steps(tomas) if step.move and step.move.fact]


def test_a_count_between_a_canvass_and_its_answer_leaves_only_no(stage):
    stage.meet("tomas", "wren")
    stage.say(Move("canvass", gets=Term("vote", by=stage.story.office.count)))
    elections.count(stage.scene, {"wren": "odile"})
    assert [move.act for move, _ in repertoire.candidates(stage.view("wren"), stage.talk)] == ["refuse"]
