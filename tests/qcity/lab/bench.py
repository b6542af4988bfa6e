"""Small experiments, and ways to run them inside a test."""

import random
from io import StringIO

from django.core.management import call_command

from agents.llm.seam import Scores
from qcity.lab import accepting, jobs, reading
from qcity.lab.results import Results
from tests.support.fakes import FakeBackend

SMALL = """\
name: Small
town: qcity
residents: [mina, liam]
hours: 1
seeds: [1]
rules: {tick_seconds: 300, walk_tiles: 8}
arms:
  - name: control
"""
ADVICE = """\
  - name: advice
    perturbations:
      - at: "07:20"
        message: {to: mina, text: Please go and rest in the grove.}
"""


class Wobbly(FakeBackend):
    """Never gives the same scores twice, as llama.cpp may not with another cache."""

    def score(self, prompt, options, call):
        scores, dice = super().score(prompt, options, call), random.Random(len(self.calls))
        return Scores(tuple(value + 3 * dice.random() for value in scores.logprobs), scores.lengths, scores.usage)


def accept(text, **options):
    return accepting.accept(reading.read_bytes(text.encode(), "test.yaml"), **options)


def finish(experiment, **options):
    while jobs.work(experiment, **options):
        pass
    experiment.refresh_from_db()
    return Results(experiment)


def perform(text, **options):
    results = finish(accept(text, **options))
    assert [(run.status, run.reason) for run in results.runs] == [("done", "")] * len(results.runs)
    return results


def digests(results):
    return {(run.arm, run.seed): outcome["digest"] for run, outcome in results.done}


def values(results, arm, seed=1):
    return {measure.name: measure.values[arm].get(seed) for measure in results.measures}


def command(*arguments):
    out = StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=StringIO())
    return out.getvalue()
