"""What sleep teaches: planted lessons, what they cost in manners, and reward on later days in the default town.

A FILE of messages, as for `bench influence`, replaces the everyday requests that trained residents are put.
"""

import json
import math
import tempfile
from argparse import ArgumentParser, BooleanOptionalAction
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from scipy.stats import t as student

from agents import worker
from agents.llm import embedder, libraries, registry
from agents.llm.seam import ModelError
from agents.models import Adapter, Mind, Night
from agents.sleep import adapters, files, learning, night
from agents.sleep import report as growth
from agents.sleep.exam import Examiner
from qcity.bench import _lessons, _manners, _planted, _records, influence
from qcity.bench._town import scratch_town
from qcity.engine import tick
from world.models import Town

Report = Callable[[str], None]
Figures = dict[str, Any]
PARTS = ("imitation", "shuffled", "manners", "days")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seeds", type=int, default=6, choices=range(101), metavar="N", help="towns with lessons")
    parser.add_argument("--seed", type=int, default=101, help="the first of them")
    parser.add_argument("--without", action="append", default=[], choices=PARTS, help="leave a part out")
    parser.add_argument("--nights", type=int, default=1, choices=range(1, 31), metavar="N", help="before later days")
    parser.add_argument("--residents", type=int, default=4, choices=range(2, 9), metavar="N", help="in those days")
    parser.add_argument(
        "--solitary", action=BooleanOptionalAction, default=True, help="no talk, plans or reflection in them"
    )


def run(options: dict[str, Any], report: Report) -> Figures:
    cases = _records.read(options["file"], influence.Case) if options["file"] else _manners.everyday_requests()
    parts = [part for part in PARTS if part not in options.get("without", ())]
    first = options.get("seed", 101)
    seeds = range(first, first + options.get("seeds", 6))
    figures: Figures = {}
    try:
        embedder.prepare_english()
        with scratch_town(2) as town:
            adapters.base_of(town.residents.all()[0])
        registry.prepare()
        libraries.need("trainer")
        requests = [case for case in cases if case.kind == "suggest"]
        towns = [
            _planted_town(seed, parts, requests[n :: len(seeds)] if options["file"] else requests, report)
            for n, seed in enumerate(seeds)
        ]
        figures |= summary(towns) if towns else {}
        figures |= _later_days(options, report) if "days" in parts else {}
    except ModelError as error:
        raise CommandError(str(error)) from error
    return (
        figures
        | {"profile": settings.QCITY_PROFILE}
        | {key: options[key] for key in ("nights", "residents", "solitary")}
    )


def _planted_town(seed: int, parts: Sequence[str], requests: Sequence[influence.Case], report: Report) -> Figures:
    with _planted.planted(seed) as plot, tempfile.TemporaryDirectory() as folder:
        arms = _lessons.nights(plot, _planted.live(plot), Path(folder), parts)
        found: Figures = {"seed": seed, "learner": plot.learner.slug, "chances": _lessons.chances(plot, arms)}
        found["nights"] = {name: arm.facts for name, arm in arms.items() if arm.facts}
        if "manners" in parts and (adapter := arms["dreams"].adapter):
            found |= {
                "followed": _manners.followed(plot, adapter, requests),
                "faithful": _manners.faithful(plot, adapter),
            }
    report(json.dumps(found))
    return found


def summary(towns: Sequence[Figures]) -> Figures:
    """Gains are over no training, and intervals over towns."""

    def lesson(name: str) -> Figures:
        chances = [town["chances"][name] for town in towns]
        figures: Figures = {"name": name} | {arm: round(fmean(c[arm] for c in chances), 4) for arm in chances[0]}
        for arm in chances[0].keys() - {"none"}:
            gains, prefix = [c[arm] - c["none"] for c in chances], "" if arm == "dreams" else f"{arm}_"
            low, high = _interval(gains) or (None, None)
            figures |= {f"{prefix}gain": round(fmean(gains), 4), f"{prefix}low": low, f"{prefix}high": high}
        return figures

    figures: Figures = {"lessons": [lesson(name) for name in _lessons.LESSONS], "control": lesson(_lessons.CONTROL)}
    if "shuffled" in towns[0]["nights"]:
        each = [[town["chances"][name] for name in _lessons.LESSONS] for town in towns]
        learned = [fmean(math.log((c["dreams"] + 1e-4) / (c["shuffled"] + 1e-4)) for c in town) for town in each]
        for key in "learned", "learned_as_drawn":
            figures |= {key: round(fmean(learned), 4), f"{key}_interval": _interval(learned)}
        figures["learned_choices"] = len(towns) * len(_lessons.LESSONS) * _lessons.ASKED
    for key, name in ("followed", "suggest_followed"), ("faithful", "faithful"):
        if pairs := [pair for town in towns for pair in town.get(key, ())]:
            bare, adapted = (round(fmean(side), 3) for side in zip(*pairs, strict=True))
            change = _interval([after - before for before, after in pairs])
            figures |= {name: adapted, f"{name}_without": bare, f"{name}_change": change, f"{name}_trials": len(pairs)}
    if trained := [town["nights"]["dreams"] for town in towns if "dreams" in town["nights"]["dreams"]]:
        keys = ("dreams", "options", "training_seconds", "processor_seconds")
        figures["a_night"] = {key: round(fmean(one[key] for one in trained), 1) for key in keys}
    return figures | {"towns": list(towns)}


def _later_days(options: dict[str, Any], report: Report) -> Figures:
    """The same residents of the default town, with training and without."""
    rules = {"tick_seconds": 120} | dict.fromkeys(("conversation", "planning", "reflection"), not options["solitary"])
    with scratch_town(options["residents"], training=False, **rules) as town:
        without = _live(town, options["nights"], report)
        control, _ = _divergence(town)
    with scratch_town(options["residents"], training=True, **rules) as town:
        try:
            trained = _live(town, options["nights"], report)
            divergence, live = _divergence(town)
            outcomes = Counter(Adapter.objects.values_list("status", flat=True))
        finally:
            for stored in Adapter.objects.values_list("file", "peft_file"):
                for name in stored:
                    files.delete(name)
    gains = [trained[slug] - without[slug] for slug in trained]
    return {
        "reward_gain": round(fmean(gains), 4),
        "reward_gain_interval": _interval(gains),
        "reward_with": round(fmean(trained.values()), 4),
        "reward_without": round(fmean(without.values()), 4),
        "divergence": round(divergence, 4),
        "divergence_without": round(control, 4),
        "adapters": dict(outcomes) | {"live": live},
    }


def _minds(town: Town) -> list[Mind]:
    return list(Mind.objects.filter(resident__town=town, resident__retired=False).order_by("id"))


def _live(town: Town, nights: int, report: Report) -> dict[str, float]:
    """Each resident's mean reward on the days that follow a night. The first day is lived on urges alone."""
    day = 0
    while day <= nights:
        if day:
            tick.run(town.pk)
            while worker.think_next(town.pk):
                pass
        else:
            _planted.on_urges(town)
        if night.unfinished().exists():
            day += 1
            if day > nights:  # The night that ends the last day only tallies it.
                Town.objects.filter(pk=town.pk).update(rules=town.rules | {"training": False})
            night.run(town.pk, everyone=True)
            if night.unfinished().exists():
                raise CommandError("Something else is training in this QCITY_HOME. Stop it, or use another home.")
            for slept in Night.objects.filter(day=day).order_by("id"):
                report(growth.describe(slept))
    town.refresh_from_db()
    later = Night.objects.filter(version__gt=1, reward__isnull=False)
    return {
        mind.resident.slug: fmean([row.reward or 0 for row in later.filter(mind=mind)] or [0]) for mind in _minds(town)
    }


def _divergence(town: Town) -> tuple[float, int]:
    """Between what the residents are really served, on identical prompts; and how many have an adapter."""
    minds = _minds(town)
    served = [adapters.serving(mind) for mind in minds]
    with learning.examining(adapters.base_of(minds[0].resident)) as backend:
        examiner = Examiner(backend, town.language)
        probes = [examiner.probe(adapter) for adapter in served]
    return growth.divergence(probes), sum(adapter is not None for adapter in served)


def _interval(values: Sequence[float]) -> list[float] | None:
    """Student's 95% interval for the mean."""
    if len(values) < 2:
        return None
    half = student.ppf(0.975, len(values) - 1) * stdev(values) / len(values) ** 0.5
    return [round(float(fmean(values) + side * half), 4) for side in (-1, 1)]
