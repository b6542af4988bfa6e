"""Threads, recaps and motives as the public reads them."""

from agents.inner import Evidence, Inner
from agents.models import Mind
from audience import broadcast
from audience.consequences import Trail
from audience.models import Reply
from qcity.engine import takedown
from tests.agents.listening.writing import say
from tests.support.towns import arrange, step
from tests.support.visitors import TOWN, Visitor, age, line
from world import clock, scene
from world.story import chronicle, commitments, secrets
from world.story.threads import BEATS_KEPT, Observer
from world.terms import Fact, Move, pack, unpack

BARREL = Fact("hides", "tomas", what="barrel", place="market")


def happen(town, change):
    with scene.hold(town.pk) as held:
        made = change(held)
        for follower in (Observer(held), Trail(held)):
            follower.follow()
            follower.save()
    return made


def move(held, resident, move, salience=8, causes=()):
    who = {"resident": resident, "listener": "tomas", "to": "tomas"}
    return chronicle.record(held, "move", salience, causes, **who, **pack(move), text=None)


def by_kind(visitor, query=""):
    return {thread["kind"]: thread for thread in visitor.read(f"{TOWN}/threads/{query}")["results"][::-1]}


def test_open_threads_say_what_is_at_stake_by_weight_as_far_as_the_broadcast_has_got(town, ana):
    step(town)
    opening = town.seq
    listed = ana.read(f"{TOWN}/threads/?beats=1")["results"]
    weights = [thread["weight"] for thread in listed]
    assert weights == sorted(weights, reverse=True) and {len(thread["beats"]) for thread in listed} == {1}
    assert listed[0]["stakes"] == "Tomas promises free water for all. Odile promises strict rations."
    assert by_kind(ana)["debt"]["stakes"] == "Wren still owes 12 buckets of water."
    assert "씨의 공약" in by_kind(ana, "?lang=ko")["election"]["stakes"]

    age(town, 60)
    broadcast.set_delay(town, 30, by="test")
    happen(town, lambda held: commitments.pay(held, held.story.commitments[0], 5, 0))
    happen(town, lambda held: move(held, "sora", Move("accuse", fact=BARREL)))
    assert by_kind(ana) == by_kind(ana, f"?seq={opening}") and "sora" not in str(by_kind(ana)["secret"]).lower()

    age(town, 60)
    now = by_kind(ana)
    assert "Sora" in now["secret"]["stakes"] and "7 buckets" in now["debt"]["stakes"]
    assert now["secret"]["weight"] > by_kind(ana, f"?seq={opening}")["secret"]["weight"]


def test_a_recap_tells_each_day_its_own_turns_and_credits_a_viewer_until_a_takedown(town):
    ana = Visitor()
    step(town)
    tip = Reply.objects.get(pk=say(town, "Tomas hides a barrel of water behind the market.", to="bea")["id"])
    happen(town, lambda held: move(held, "bea", Move("accuse", fact=BARREL), causes=[tip.cause]))
    arrange(town, time=clock.DAY + clock.OPENING)
    happen(town, lambda held: [move(held, "mina", Move("tell", fact=BARREL), 5) for _ in range(BEATS_KEPT + 5)])
    happen(town, lambda held: secrets.close(held, BARREL.key, "exposed"))

    def story(path):
        return next(story for story in ana.read(f"{TOWN}/{path}")["stories"] if story["kind"] == "secret")

    first, second = story("days/1/"), story("days/2/")
    assert first["question"] == "Will Tomas be caught hiding a barrel of water?"
    assert (first["status"], first["ending"], first["viewers"]) == ("open", None, ["Ana"])
    assert first["turns"][-1]["plain"] == first["scene"]["plain"]
    assert first["turns"][-1]["plain"].startswith("Bea accuses Tomas")
    assert (second["outcome"], second["viewers"], len(second["turns"])) == ("exposed", [], 1)
    assert second["ending"]["plain"].startswith("It is out") and story("previously/")["ending"] == second["ending"]
    assert "들통" in story("days/1/?lang=ko")["question"]

    takedown.retract([tip.utterance_id], by="test", reason="")
    assert story("days/1/")["viewers"] == []


def test_a_card_shows_wants_debts_and_beliefs_but_nothing_that_has_not_aired(town, ana):
    step(town)
    card = ana.read(f"{TOWN}/residents/wren/")
    assert "Wren wants to get to the bottom of the missing water." in [want["plain"] for want in card["wants"]]
    assert "Wren owes Tomas 12 buckets of water by Thursday." in card["debts"]

    age(town, 60)
    broadcast.set_delay(town, 30, by="test")
    rumour, held = line("pomegranate", kind="reply").pk, line("quince", "hold", "reply").pk
    told = happen(town, lambda scene: move(scene, "mina", Move("chat")))
    mind = Mind.objects.get(resident__slug="sora")
    inner = unpack(Inner, mind.story)
    inner.weigh(Fact("hides", "tomas", what="barrel", place="cafe"), Evidence("told", 0.6, "mina", told.seq), town.time)
    for source in (rumour, held):
        inner.weigh(Fact("word", what=str(source)), Evidence("viewer", 0.5, "viewer:7", 0, source), town.time)
    Mind.objects.filter(pk=mind.pk).update(story=pack(inner))
    assert ana.read(f"{TOWN}/residents/sora/")["beliefs"] == []

    age(town, 60)
    wrong, quoted = ana.read(f"{TOWN}/residents/sora/")["beliefs"]
    assert wrong == {
        "plain": "Tomas is hiding a barrel of water at the cafe.",
        "sure": 0.6,
        "mistaken": True,
        "sources": [{"how": "told", "by": "mina"}],
    }
    assert (quoted["plain"], quoted["sources"]) == ("“pomegranate”", [{"how": "viewer", "by": None}])
