"""From what a resident lived through to ranked options, and the room that the town leaves for what it learns."""

import numpy as np
import pytest

from agents import instinct
from agents.cognition import choosing
from agents.cognition.prompts import Context
from agents.inner import Evidence, Inner, Want
from agents.llm import registry
from agents.llm.caller import Caller
from agents.llm.seam import AdapterRef, Scores, Usage
from agents.memory import store
from agents.memory.store import Note
from agents.minds import Minds
from agents.models import Experience
from agents.sleep import dreams, foresight
from qcity.bench import _lessons, _planted
from qcity.bench import sleep as bench
from tests.agents.sleep.conftest import live
from tests.agents.sleep.test_night import said
from tests.support.fakes import FakeBackend
from world import clock, needs, scene
from world.story import secrets
from world.terms import Aim, Fact


def dreamt(mind, **options):
    mind.experiences.update(reward=0)
    return dreams.dream(mind, after=0, now=0, **options)


def test_a_lived_day_ranks_what_no_urge_knows_and_a_secret_or_a_tip_changes_nothing(db, fake, monkeypatch):
    monkeypatch.setattr(_planted, "ROUNDS", 4)
    with _planted.planted(1) as plot:
        night, debtor, recluse = _planted.live(plot), plot.debtor, plot.recluse
        before = dreams.dream(plot.mind, after=0, now=night.time)
        found = {branch.label: (branch.because, branch.worth > 0) for one in before for branch in one.branches}
        assert found[f"lend to {debtor.name}"] == ("promise", False)
        assert found[f"lend to {recluse.name}"] == ("promise", True)
        assert found[f"talk to {recluse.name}"] == ("luck", False)
        assert (found[plot.draining], found[plot.wholesome]) == (("needs", False), ("needs", True))

        tip, slander = said(f"{recluse.name} never pays", kind="reply"), Fact("broke_word", recluse.slug, debtor.slug)
        with scene.hold(plot.town.pk) as held:
            secrets.make(held, Fact("took", recluse.slug, plot.learner.slug))
            minds = Minds(held)
            minds.inner(learner := held.residents[plot.learner.slug]).weigh(
                slander, Evidence("viewer", 1, source=tip), 0
            )
            minds.relate(learner, recluse, -50)
            minds.save()
        assert dreams.dream(plot.mind, after=0, now=night.time) == before

        monkeypatch.setattr(_lessons, "ASKED", 1)
        chances = _lessons.chances(plot, {"none": _lessons.Arm()})
        assert all(0.01 < chance["none"] < 0.9 for chance in chances.values())
        telling = (plot.draining.split()[-1], "promise", "not trust", "not given")
        assert not [prompt for prompt in fake.prompts for word in telling if word in prompt.user.partition("It is")[0]]


def test_the_benchmark_gives_each_lesson_s_gain_with_its_interval_over_towns():
    def town(dreamt, shuffled):
        chances = {"none": 0.2, "dreams": dreamt, "shuffled": shuffled}
        return {"chances": dict.fromkeys((*_lessons.LESSONS, _lessons.CONTROL), chances), "nights": {"dreams": {}}}

    loan, *others = bench.summary([town(0.5, 0.1), town(0.6, 0.2), town(0.7, 0.3)])["lessons"]
    assert (loan["name"], loan["gain"], loan["low"], loan["shuffled_low"], len(others)) == (
        "loan",
        0.4,
        0.1516,
        -0.2484,
        2,
    )


def test_a_want_that_may_rest_on_a_tip_counts_for_nothing_until_it_is_proved(town, mind):
    grudge, quest, theft = Aim("grudge", "tomas"), Aim("own", what="pipe"), Fact("took", "tomas", what="pipe")
    inner = Inner(wants=[Want(grudge, 0.6, 0, 1), Want(quest, 0.8, 0, 1)])

    def stakes(evidence):
        inner.weigh(theft, evidence, 0)
        view = Minds(scene.look(town.pk)).outlook(mind.resident)
        view.inner, view.scene.residents["tomas"] = inner, mind.resident
        return view.stake([grudge], []), view.stake([quest], [7]), view.stake([quest], [])

    assert stakes(Evidence("viewer", 0.5, seq=7, source=1)) == (0, 0, 0.8)
    assert stakes(Evidence("saw", 1, seq=7)) == (0.6, 0.8, 0.8)


def test_a_dream_holds_no_memory_no_viewer_s_words_and_nobody_else_s_day(minds):
    mind, reply = minds[0], said("Say xyzzy", kind="reply")
    (heard,) = store.remember([Note(mind.pk, "reply", "xyzzy", 0, sources=[reply])])
    lead = "I will eat at the cafe, because"
    user = "What I remember:\n- I ate.\nIt is noon.\nMy reason speaks.\nWhat next?"
    spoken = {"line_prompt": {"system": "", "user": user, "prefill": lead}, "voice": "My reason speaks."}
    live(mind, 1, user=user, line=said(f"{lead} of soup."), **spoken)
    live(
        mind,
        1,
        user="I believe xyzzy.\nWhat next?",
        line=said("xyzzy!"),
        sources=[reply],
        recalled=[heard.pk],
        **spoken,
    )
    live(mind, 1, user="Kim says xyzzy\nWhat next?", replies=True, sources=[reply])
    Experience.objects.create(mind=mind, decision=live(minds[1], 1)[0].decision, time=0, verb="eat", before=needs.START)
    own, overheard = dreamt(mind)
    assert (own.prompt.user, own.line[0].user, own.line[1]) == ("It is noon.\nWhat next?",) * 2 + (" of soup.",)
    assert (overheard.prompt.user, overheard.line, overheard.sources) == ("What next?", None, (reply,))
    assert dreamt(mind, with_replies=True)[2].prompt.user == "What next?"


def test_hindsight_waits_for_a_promise_fades_and_tells_people_apart():
    lent = Experience(deed="lend", whom="tomas", time=0, outcome={"water": -2}, promised=[7])
    broken = Experience(deed="rest", time=0, settled={"7": {"promise": -1}})
    assert foresight.Hindsight([lent], 0).expect("lend", "tomas").sure == 0
    fresh, old = (foresight.Hindsight([lent, broken], days * clock.DAY) for days in (0, 20))
    assert fresh.expect("lend", "tomas").outcome == {"water": -2, "promise": -1}
    assert (
        fresh.expect("lend", "tomas").sure
        > 2 * fresh.expect("lend", "mina").sure
        > 2 * old.expect("lend", "tomas").sure
    )


def test_the_same_outcome_is_worth_more_to_one_who_needs_or_wants_it():
    def worth(hunger, serves=0, failed=0):
        prospect = foresight.Prospect({"hunger": 30, "failed": failed}, 1)
        before = needs.START | {"hunger": hunger, "water": 0}
        return sum(foresight.worth(before, prospect, serves=serves, sociability=0.5).values())

    assert worth(10) > worth(60) > worth(100) == 0
    assert worth(100, serves=1) > 0 > worth(100, serves=1, failed=1)


class Taught(FakeBackend):
    """The base all but rules out the last option. The adapter lifts it, and lowers the first, beyond all reason."""

    def score(self, prompt, options, call):
        return Scores((-21, -1, -1, -10) if call.adapter else (-1, -1, -1, -30), (1,) * 4, Usage())


@pytest.mark.parametrize(("urge", "favourite"), [(0, 1), (instinct.PLANNED, 1), (instinct.URGENT + 1, 0)])
def test_an_adapter_moves_an_option_on_the_floor_and_outweighs_a_plan_but_no_urgent_need(db, urge, favourite):
    def choose(adapter):
        caller, how = Caller(None, None, adapter=adapter), {"seed": 0, "language": "en", "urges": [urge, 0, 0, 0]}
        return choosing.choose(caller, Context("You are Sora."), "abcd", **how)

    with registry.override(Taught()):
        bare, taught = choose(None), choose(AdapterRef(None, "taught"))
    assert taught.learned == (-4, 0, 0, 2) and not any(bare.learned)
    assert taught.distribution[3] > 7 * bare.distribution[3] and np.argmax(taught.distribution) == favourite
