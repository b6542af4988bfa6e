"""Experiment files: the shipped ones, and the wrong ones."""

import re

import pytest

from moderation.models import Utterance
from qcity.lab import accepting, exports, reading
from qcity.lab.design import moment
from qcity.lab.models import Experiment
from tests import ROOT
from tests.qcity.lab.bench import SMALL, command, finish
from world import clock
from world.models import Town
from world.towns.problems import TownFileError

pytestmark = pytest.mark.django_db
GIVEN = SMALL + "    perturbations:\n      - "

WRONG = {
    'line 4: Unknown key "huors". Did you mean "hours"?': SMALL.replace("hours", "huors"),
    "line 1: Say how long": SMALL.replace("hours: 1\n", ""),
    'line 2: There is no shipped town called "../qcity.yaml"': SMALL.replace("qcity", "../qcity.yaml"),
    'line 2: There is no town "qcity"': SMALL.replace("town:", "fork:"),
    'line 3: There is no resident "liem". Did you mean "liam"?': SMALL.replace("liam", "liem"),
    'line 5: The seed "1" is given twice': SMALL.replace("[1]", "[1, 1]"),
    'line 6: "rules.walk_tiles" must be at most 8': SMALL.replace("8}", "80}"),
    "line 6: talk_turns_min cannot be more": SMALL.replace("8}", "8, talk_turns_min: 9}"),
    'line 9: The arm "control" is given twice': SMALL + "  - name: Control",
    'line 9: Entry 1 of "ablate" cannot be "memroy". Did you mean "memory"?': SMALL + "    ablate: memroy",
    'line 8: "sharing", "until_dry" and the commons measures need': SMALL + "sharing: hint",
    'line 9: There is no news "party"': SMALL
    + "measures: {gatherings: [{news: party, place: cafe, start: +1m, end: +9m}]}",
    'line 10: Entry 1 of "perturbations" must have exactly one of': GIVEN + "at: +1m",
    'line 10: "at" must be a time such as': GIVEN + "{at: teatime, weather: rainy}",
    "line 10: This time is outside the run, which lasts from 07:00 on day 1 to 08:00": GIVEN
    + "{at: 9:00, weather: rainy}",
    'line 10: There is no resident "tomas"': GIVEN + "message: {to: tomas, text: Hello there.}",
    'line 10: There is no resident "sora"': GIVEN + "rumour: {to: sora, text: It may rain.}",
    'line 10: There is no object type "kyte". Did you mean "kite"?': GIVEN + "object: {type: kyte, place: cafe}",
    "line 10: The well holds 27": GIVEN + "well: {level: 100}",
    'line 10: Vee lives at "moon"': GIVEN + "newcomer: {slug: v, name: Vee, home: moon, biography: Vee is new.}",
    "line 12: This text does not pass moderation": GIVEN
    + "message:\n          to: mina\n          text: I will kill you.",
    "line 1: An experiment file is a block": "- just\n- a list",
    "The file is empty. An experiment": "# Nothing yet",
    "nested more than": "name: " + "[" * 5000,
    "larger than 1 MB": SMALL + "#" * (1 << 20),
}


@pytest.mark.parametrize("cause", WRONG)
def test_a_wrong_file_names_its_line_and_cause_before_any_model_time(cause, fake):
    with pytest.raises(TownFileError, match=re.escape(cause)):
        accepting.accept(reading.read_bytes(WRONG[cause].encode(), "test.yaml"))
    assert not (fake.calls or Experiment.objects.exists() or Town.objects.exists() or Utterance.objects.exists())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(encoding):
    saved = SMALL.replace("\n", "\r\n").replace("hours", "Hours").replace("control", "CONTROL").encode(encoding)
    assert reading.read_bytes(saved, "test.yaml").design == reading.design_of(SMALL)


def test_times_count_from_the_start_of_the_run():
    start = 9 * clock.DAY + 15 * clock.HOUR
    given = ["", "+90m", "+2H", "16:00", "9:00", "Day 3, 09:00"]
    assert [(moment(when, start) - start) / clock.HOUR for when in given] == [0, 1.5, 2, 1, 18, 42]


def test_the_large_diffusion_experiment_is_the_small_one_with_everyone():
    large, small = (reading.read(reading.shipped()[name]) for name in ("diffusion-25", "diffusion"))
    assert accepting.check(large) == pytest.approx(25 * 36 / 24, abs=0.01)
    assert large.design.measures == small.design.measures


@pytest.mark.parametrize("name", sorted(reading.shipped().keys() - {"diffusion-25"}))
def test_a_shipped_experiment_is_accepted_whole_and_its_opening_runs_and_reports(name, fake):
    experiment = accepting.accept(reading.read(reading.shipped()[name]))
    experiment.runs.exclude(pk=experiment.runs.order_by("id").last().pk).delete()
    experiment.source = re.sub(
        r"(?m)^(hours|days): .*", f"hours: {0.2 if 'commons' in name else 0.05}", experiment.source
    )
    experiment.save()
    results = finish(experiment)
    assert [(run.status, outcome["warnings"]) for run, outcome in results.done] == [("done", [])]
    assert all(make(results) for make in exports.FILES.values()) and fake.calls


def test_a_town_file_or_a_saved_town_beside_the_experiment_can_be_its_start(town, tmp_path):
    command("town", "export", "-o", tmp_path / "mine.yaml")
    command("town", "save", "-o", tmp_path / "mine.qcity")
    for name in ("mine.yaml", "mine.qcity"):
        (tmp_path / "test.yaml").write_text(
            SMALL.replace("town: qcity", f"town: {name}").replace("hours: 1", "days: 3")
        )
        assert (
            command("experiment", tmp_path / "test.yaml", "--check")
            == "Small is sound: 1 runs, 6 resident-days at most.\n"
        )
    assert list(Town.objects.all()) == [town]


def test_the_example_in_the_docs_is_a_sound_experiment():
    page = (ROOT / "docs/lab.md").read_text()
    assert accepting.check(reading.read_bytes(re.search(r"```yaml.*?```", page, re.DOTALL)[0].encode(), "lab.md")) > 0
