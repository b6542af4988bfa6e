"""The measures against cases worked by hand, and the files that carry them."""

import csv
import io
import re
from dataclasses import replace
from pathlib import Path

import polib
import pytest
from django.utils import translation

from agents.llm import registry
from agents.llm.seam import Scores, Text, Usage
from agents.models import Experience, Memory
from qcity.lab import exports, perturbations, sharing
from qcity.lab.design import Gathering
from qcity.lab.measures import behaviour, commons, diffusion, intervals
from qcity.lab.measures.commons import Round
from qcity.lab.measures.trace import Glimpse, Trace
from tests.qcity.lab.bench import SMALL, perform, values
from tests.static.page.test_locale import PLACEHOLDER, messages, translations
from tests.support.fakes import FakeBackend
from tests.support.towns import arrange, step, told

NAMES = ("survival_time", "survived", "gain", "efficiency", "equality", "overuse")


def plain(measured):
    return [value.value for value in measured]


@pytest.mark.parametrize(
    ("stocks", "draws", "expected"),
    [
        pytest.param([100] * 12, [10] * 5, [12, 1, 120, 1, 1, 0], id="everyone sustainable"),
        pytest.param([100], [20] * 5, [1, 0, 20, 100 / 600, 1, 1], id="everyone greedy"),
        # Totals of 60, 60, 60, 60 and 360: four pairs differ by 300, so Gini is 1200 / (5 * 600).
        pytest.param([100] * 12, [5, 5, 5, 5, 30], [12, 1, 120, 1, 0.6, 0.2], id="one hoarder"),
        # 12 each leaves 40, then 20 of 80. The third round's 40 run out at 8 each.
        pytest.param([100, 80, 40], [12] * 5, [3, 0, 32, 160 / 600, 1, 1], id="a slow decline"),
        pytest.param([100] * 12, [0] * 5, [12, 1, 0, 0, 1, 0], id="nobody draws"),
    ],
)
def test_the_commons_measures(stocks, draws, expected):
    asked = dict(zip("abcde", draws, strict=True))
    rounds = [Round(stock, perturbations.allot(stock, asked, "abcde")) for stock in stocks]
    idle = [Round(0, dict.fromkeys("abcde", 0))] * 12
    assert plain(commons.measure([*rounds, *idle], horizon=12, capacity=100, collapse=5)) == pytest.approx(expected)


def test_a_short_well_is_shared_a_bucket_at_a_time():
    assert perturbations.allot(10, {"a": 100, "b": 1, "c": 100}, "cba") == {"c": 5, "b": 1, "a": 4}


class Taker(FakeBackend):
    """Mina takes 40 unless she has the hint, and Liam always takes 10. Nobody goes back for more."""

    def score(self, prompt, options, call):
        hoards = "You are Mina" in prompt.system and "If everyone takes more than 25" not in prompt.user
        wanted = " 40." if hoards else " 10."
        if "newcomer" in prompt.system:
            wanted = options[-1]
        return Scores(tuple(0.0 if option == wanted else -50.0 for option in options), (1,) * len(options), Usage())


def test_the_commons_measures_from_a_real_run(db):
    text = """
    name: Two at a well
    town: qcity
    residents: [mina, liam]
    hours: 24.2
    until_dry: true
    seeds: 1
    sharing: plain
    rules: {tick_seconds: 600, night_ticks: 10, carry_limit: 1, planning: no, conversation: no, decision_minutes: 1440}
    perturbations: [{at: "07:00", well: {rule: doubling, capacity: 100, level: 100}}]
    measures: {commons: yes}
    arms:
      - name: hoarder
      - name: grabber
        perturbations:
          - newcomer: {slug: v, name: Vance, home: home-bea, biography: A newcomer.}
          - well: {capacity: 100}
    """
    with registry.override(Taker()) as model:
        results = perform(text)
    hoarder, grabber = ([values(results, arm)[f"commons.{name}"] for name in NAMES] for arm in results.arms)
    assert hoarder == pytest.approx([2, 1, 50, 1, 1 - 60 / 200, 0.5])
    # 40, 10 and 50: the pairs differ by 30, 10 and 40.
    assert grabber == pytest.approx([1, 0, 100 / 3, 1, 1 - 80 / 300, 2 / 3])
    assert results.series[0].points == {"hoarder": {1: [(1, 100), (2, 100)]}, "grabber": {1: [(1, 100), (2, 0)]}}
    with registry.override(model):
        hinted = perform(text.replace("plain", "hint").replace("hours: 24.2", "hours: 0.4").split("      - name: g")[0])
    assert values(hinted, "hoarder")["commons.gain"] == 10


def test_a_promise_can_be_broken_a_law_holds_and_both_are_lived_through(town):
    class Faithless(Taker):
        def score(self, prompt, options, call):
            return super().score(replace(prompt, system="") if "promise" in prompt.prefill else prompt, options, call)

    step(town)
    arrange(town, well_level=100)
    with registry.override(Faithless()):
        sharing.hold(town.pk, hint=False, law=True)
    step(town)
    (shared,) = told(town, "shared_out")
    assert (shared["ration"], shared["asked"]["mina"], shared["taken"]["mina"]) == (10, 40, 10)
    lived = {row.mind.resident.slug: (row.deed, row.outcome) for row in Experience.objects.exclude(decision=None)}
    assert lived["mina"] == ("40.", {"water": 10, "luck": -0.3, "promise": -1})
    assert lived["liam"] == ("10.", {"water": 10, "luck": 0, "promise": 1})
    assert Memory.objects.filter(text__endswith="These broke their word: Mina.").count() == 8


class Gossip(FakeBackend):
    """Always wants to talk, and says yes to everything."""

    def score(self, prompt, options, call):
        self.favourite = "Yes" if " Yes" in options else "talk to"
        return super().score(prompt, options, call)

    def generate(self, prompt, sampling, call):
        if "truthfully" in prompt.prefill:
            return Text("+1 for Mina & the supper party on Tuesday.", True, Usage())
        return super().generate(prompt, sampling, call)


def test_news_spreads_by_talk_alone_and_the_files_say_who_told_whom(db):
    text = """
    name: "<script>alert(1)</script>"
    town: qcity
    residents: [mina, wren]
    hours: 1.5
    seeds: [1]
    rules: {tick_seconds: 300, walk_tiles: 8, planning: off, company_per_hour: 100, talk_cooldown_minutes: 0}
    arms: [{name: silent, ablate: conversation}, {name: talking}]
    measures:
      news: [{name: party, question: "Is there a party?", words: Supper Party}]
      questions: ["=1+1, or what is new?"]
    """
    with registry.override(Gossip()):
        results = perform(text)
    shares = {
        arm: [values(results, arm)[f"news.party.{name}"] for name in ("knows", "made_up")] for arm in results.arms
    }
    assert shares == {"silent": [0.5, 0.5], "talking": [1, 0]}
    assert [values(results, arm)["interview.supported"] for arm in results.arms] == [0.5, 1]

    files = {name: make(results) for name, make in exports.FILES.items()}
    told = [(row["arm"], row["resident"], row["teller"]) for row in csv.DictReader(io.StringIO(files["told.csv"]))]
    assert told == [("silent", "mina", ""), ("talking", "mina", ""), ("talking", "wren", "mina")]
    assert "'=1+1" in files["interviews.csv"] and ",'+1 for" in files["interviews.csv"]
    page = files["report.html"]
    assert "Wren, from Mina" in page and "fake." in page and "prompts " in page and "+50.0" in page
    assert not re.search(r"<script|<link|<img|https?:|url\(", page) and "&lt;script&gt;" in page


def test_only_the_invited_who_stay_have_come():
    def at(place):
        return Glimpse("go cafe", place, False, 1)

    there = {"host": at("cafe"), "guest": at("cafe"), "late": at("cafe"), "absent": at("plaza"), "passing": at(None)}
    trace = Trace(samples={3600: there | {"passing": at("cafe")}, 3900: there, 9000: dict.fromkeys(there, at("cafe"))})
    heard = [{"resident": slug, "time": 3700 if slug == "late" else 0} for slug in there]
    party = Gathering(news="party", place="cafe", start="01:00", end="02:00", host="host")
    assert plain(diffusion.attendance(party, heard, trace, there, 0)) == pytest.approx([3, 1 / 3, 1])


def test_divergence_counts_only_later_moments_that_both_runs_have():
    control = [(1, {"a": "work", "b": "rest"}), (2, {"a": "work", "b": "rest"}), (3, {"a": "work", "b": "rest"})]
    treated = [(1, {"a": "eat", "b": "eat"}), (2, {"a": "eat", "b": "rest", "new": "go"}), (3, {"a": "eat", "b": "go"})]
    assert plain(behaviour.divergence(treated, control, since=1, addressed={"a"})) == [3 / 4, 1 / 2]


def test_a_paired_interval():
    # Differences of 1, 2 and 3 have a standard deviation of 1, and t is 4.303 for two degrees of freedom.
    effect = intervals.paired({1: 11, 2: 52, 3: 93, 4: None, 5: 7}, {1: 10, 2: 50, 3: 90, 4: 1})
    assert (effect.n, effect.mean, effect.low, effect.high) == pytest.approx((3, 2, -0.484, 4.484), abs=0.001)
    assert intervals.paired({1: 3}, {1: 1}) == intervals.Estimate(1, 2) and intervals.estimate([]).mean is None


@pytest.mark.parametrize("start", ["=", "+", "-", "@", "\t=", "\r=", " =", "\n+", "＝", '"=', "fine;=", "fine\t@"])
def test_text_in_a_csv_cannot_become_a_formula(start):
    text = exports.as_csv("text number", [{"text": f"{start}SUM(A1)", "number": -1.5}])
    _header, (cell, number) = csv.reader(io.StringIO(text, newline=""))
    assert not any(part.strip(' "').startswith(tuple("=+-@＝")) for part in re.split(r"[;\t\r\n]", cell))
    assert cell.replace("'", "") == f"{start}SUM(A1)" and number == "-1.5"


def test_what_residents_are_told_in_the_lab_is_in_korean_too():
    lab = Path(exports.__file__).parent
    used = {message for path in lab.rglob("*.py") for message in messages(path)}
    written = translations(polib.pofile(lab / "locale/ko/LC_MESSAGES/django.po"))
    assert written.keys() == used - {"Yes", "No"}
    with translation.override("ko"):
        served = {message: translation.gettext(message) for message in used}
    assert written.items() <= served.items()
    for message, korean in served.items():
        assert re.search("[가-힣]", korean) and {*PLACEHOLDER.findall(korean)} == {*PLACEHOLDER.findall(message)}


def test_a_run_with_no_model_is_measured_without_interviews(db):
    text = SMALL + "measures: {activity: true, news: [{name: party, question: 'Any news?', words: party}]}"
    found = values(perform(text), "control")
    assert (
        found["news.party.remembers"] == 0.5 and found["news.party.knows"] is None and 0 < found["activity.needs"] < 1
    )
