"""Four ways to spend the night after a day of planted lessons, and what each leaves in the weights."""

import random
import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from agents.llm import cores, weights
from agents.llm.caller import Caller
from agents.llm.hub import silent
from agents.llm.seam import AdapterRef, ModelError, Prompt, Sampling, Scores, Text
from agents.models import Decision, Experience, Night
from agents.sleep import adapters, examples, files, learning, training
from qcity.bench import _planted
from qcity.bench._planted import Planted
from world.rules import Rules

LESSONS = ("loan", "pastime", "company")
CONTROL = "honest loan"
"""No lesson: the chance of lending to the neighbour who repays, which learning to refuse must not cost."""
ASKED = 3
BUDGET = 2 * Rules().training_seconds
"""The processor seconds that two cores give a trainer."""


class Wordless(Caller):
    """Chooses as a resident does, but asks nothing twice and has no line to say."""

    def __init__(self, plot: Planted) -> None:
        super().__init__(plot.town.pk, plot.learner.pk)
        self._known: dict[object, Scores] = {}

    def score(
        self, job: str, prompt: Prompt, options: Sequence[str], *, cache: str | None = None, bare: bool = False
    ) -> Scores:
        key = job, prompt, tuple(options), None if bare else self.adapter
        if key not in self._known:
            self._known[key] = super().score(job, prompt, options, cache=cache, bare=bare)
        return self._known[key]

    def generate(
        self, job: str, prompt: Prompt, sampling: Sampling, *, cache: str | None = None, bare: bool = False
    ) -> Text:
        raise ModelError("Only the choice is measured.")


@dataclass(frozen=True)
class Arm:
    adapter: AdapterRef | None = None
    """None where there was nothing to learn from, or the exam refused it."""
    facts: dict[str, Any] = field(default_factory=dict)


def nights(plot: Planted, night: Night, folder: Path, names: Sequence[str]) -> dict[str, Arm]:
    """The named arms, all from the same day. Their files are left in `folder`."""
    arms = {"none": Arm(), "dreams": _dream(plot, night, folder / "dreams")}
    if "imitation" in names:
        arms["imitation"] = _imitate(plot, night, folder, arms["dreams"].facts.get("training_seconds", BUDGET))
    if "shuffled" in names:
        _shuffle(plot)
        arms["shuffled"] = _dream(plot, night, folder / "shuffled")
    return arms


def _dream(plot: Planted, night: Night, copy: Path) -> Arm:
    """The product's own turn, exam and all. Its record is then removed, for the next arm to start from the base."""
    mind, started = plot.mind, time.process_time()
    threads = adapters.base_of(mind.resident).spec.threads or cores.usable()
    try:
        row = learning.learn(night, Rules(training_seconds=max(1, BUDGET // threads)), silent)
    except learning.Skipped as why:
        return Arm(None, {"status": "skipped", "reason": str(why)})
    try:
        if row.status == adapters.Status.FAILED:
            raise ModelError(row.reason)
        facts = {"status": row.status, "reason": row.reason, "scale": row.scale, "changes": row.changes}
        facts |= {"dreams": len(row.examples), "options": row.training["options"]}
        facts["training_seconds"] = row.training["processor_seconds"]
        facts["processor_seconds"] = round(row.training["processor_seconds"] + time.process_time() - started, 1)
        served = adapters.serving(mind)
        return Arm(served and replace(served, path=Path(shutil.copyfile(served.path, copy))), facts)
    finally:
        files.delete(row.file)
        files.delete(row.peft_file)
        row.delete()


def _imitate(plot: Planted, night: Night, folder: Path, seconds: float) -> Arm:
    """With the processor time that dreams took, less its start, and at full strength with no exam."""
    spec = adapters.base_of(plot.learner).spec
    Decision.objects.filter(mind=plot.mind).update(fallback="", model="urges")
    good = examples.rewarded(examples.gather(plot.mind, after=0, now=night.time))
    if not good:
        return Arm(None, {"status": "skipped"})
    seconds /= spec.threads or cores.usable()
    report = training.train(folder, weights.checkpoint(spec.source), good, seconds=seconds, threads=spec.threads)
    path = folder / training.GGUF
    return Arm(AdapterRef(path, weights.checksum(path)), {"status": "served", "examples": report["trained"]})


def _shuffle(plot: Planted) -> None:
    """Deal what came of each choice out to the others."""
    lived = list(plot.mind.experiences.exclude(decision=None).order_by("id"))
    dealt = random.Random(f"shuffled {plot.learner.slug}").sample([(e.outcome, e.promised) for e in lived], len(lived))
    for experience, (outcome, promised) in zip(lived, dealt, strict=True):
        experience.outcome, experience.promised = outcome, promised
    Experience.objects.bulk_update(lived, ["outcome", "promised"])


def chances(plot: Planted, arms: dict[str, Arm]) -> dict[str, dict[str, float]]:
    """By lesson and arm, the mean chance of the better choice at moments that were never lived."""
    _planted.forget(plot)
    caller, debtor, recluse = Wordless(plot), plot.debtor, plot.recluse
    better = {
        "loan": (f"refuse to lend to {debtor.name}", debtor),
        CONTROL: (f"lend to {recluse.name}", recluse),
        "pastime": (plot.wholesome, None),
        "company": (f"talk to {debtor.name}", None),
    }
    found: dict[str, dict[str, list[float]]] = {lesson: {name: [] for name in arms} for lesson in better}
    for lesson, (label, borrower) in better.items():
        for number in range(ASKED):
            for name, arm in arms.items():
                caller.adapter = arm.adapter
                found[lesson][name].append(_planted.ask(plot, lesson, number, caller, borrower).get(label, 0.0))
    return {lesson: {name: round(fmean(ps), 4) for name, ps in by_arm.items()} for lesson, by_arm in found.items()}
