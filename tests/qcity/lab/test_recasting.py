"""Arms that change who residents are, messages that repeat, the measures of a society, and honest intervals."""

from collections import Counter

import pytest

from qcity.lab import report, treatments
from qcity.lab.design import Arm
from qcity.lab.measures import intervals, society
from qcity.lab.results import Measure
from tests.qcity.lab.bench import SMALL, accept, perform, values
from tests.support.towns import step
from world.models import Town
from world.towns.problems import TownFileError

RECAST = """\
  - name: recast
    residents:
      liam: {biography: Liam is a loud and greedy showman., wants: [{grudge: mina}]}
    perturbations:
      - {at: "07:05", every: 25m, times: 2, message: {to: everyone, text: Good morning to you.}}
measures: {threads: true, promises: true, regard: [{who: liam, whom: mina}, {}]}
"""


@pytest.mark.django_db
def test_an_arm_changes_a_biography_and_a_want_and_repeats_a_message_to_all(fake):
    results = perform(SMALL + RECAST, keep_towns=True)
    control, recast = (Town.objects.get(slug=run.slug) for run in results.runs)

    def aims(town):
        return {want["aim"]["kind"] for want in town.residents.get(slug="liam").mind.story["wants"]} - {"office"}

    assert (aims(control), aims(recast)) == ({"love"}, {"grudge"})
    assert any("greedy showman" in prompt.system for prompt in fake.prompts)
    assert "showman" not in control.residents.get(slug="liam").biography
    assert Counter(recast.replies.values_list("resident__slug", flat=True)) == {"mina": 2, "liam": 2}
    assert len(set(recast.replies.values_list("viewer"))) == 1
    tie = recast.residents.get(slug="liam").mind.relationships.get(other__slug="mina")
    assert values(results, "recast")["regard.liam.mina"] == tie.regard != 0
    assert values(results, "recast").keys() >= {"threads.closed", "promises.share", "regard.everyone.everyone"}
    assert "every 25m, 2 times in all" in report.render(results)


def test_a_living_town_is_recast_too(town):
    step(town, 2, think=False)
    treatments.recast(town, Arm(name="a", model="big", residents={"liam": {"model": "small", "wants": [{"save": 50}]}}))
    step(town, 2, think=False)
    liam, mina = (town.residents.get(slug=slug) for slug in ("liam", "mina"))
    assert (liam.nature["model"], mina.nature["model"]) == ("small", "big")
    assert [want["aim"] for want in liam.mind.story["wants"]] == [{"kind": "save", "amount": 50}]


@pytest.mark.django_db
def test_mistakes_in_a_recast_arm_are_named():
    arms = "  - {name: a, residents: {lima: {voice: Loud.}}}\n"
    arms += "  - {name: b, perturbations: [{every: 1h, times: 3, weather: rainy}]}\n"
    with pytest.raises(TownFileError, match=r'line 9: There is no resident "lima".*\n.*line 10: This time is outside'):
        accept(SMALL + arms)


def test_an_ending_that_a_run_lacks_counts_as_none_and_only_settled_promises_as_a_share():
    story = [{"type": "thread", "data": {"status": "closed", "kind": "feud", "outcome": "faded"}}]
    story += [
        {"type": "commitment", "data": {"status": status}} for status in ("made",) * 5 + ("kept",) * 3 + ("broken",)
    ]
    counted = society.threads(society.endings(story), {("feud", "faded"), ("secret", "kept")})
    assert {v.name: v.value for v in counted} == {
        "threads.closed": 1,
        "threads.feud.faded": 1,
        "threads.secret.kept": 0,
    }
    assert [value.value for value in society.promises(story)] == [5, 3, 1, 0.75]


@pytest.mark.parametrize(
    ("name", "treated", "shown"),
    [
        ("x", [0.2, 0.2], ("+20.0", "", "too few seeds", False)),
        ("x", [0.2, 0.21], ("+20.5", "", "too few seeds", False)),
        ("x", [0.2, 0.2, 0.1 + 0.1], ("+20.0", "", "every seed gave the same", False)),
        ("x", [0.2, 0.2, 0.20001], ("+20.0", "", "every seed gave the same", False)),
        ("x", [0.2, 0.9, 1.0], ("+70.0", "-38.3 to +100.0", "", False)),
        # 0.8 - 0.2, give or take 1.96 times the root of 0.64 / 5.
        ("ending.out", [1, 1, 1], ("+100.0", "-10.1 to +100.0", "", False)),
        ("ending.out", [1] * 6, ("+100.0", "+29.2 to +100.0", "", True)),
    ],
)
def test_an_interval_is_given_only_where_the_seeds_support_it(name, treated, shown):
    by_arm = {"control": dict.fromkeys(range(len(treated)), 0), "treated": dict(enumerate(treated))}
    [(*_, effect)] = Measure(name, "", True, by_arm).effects()
    told = report.worded(effect, share=True, difference=True)
    assert (told["mean"], told["interval"], told["lack"], told["clear"]) == shown
    assert intervals.estimate([3, 3, 3]) == intervals.Estimate(3, 3)
