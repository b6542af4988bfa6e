"""What training does: the same town with it and without, and real rewards against shuffled ones.

Given a FILE of messages, as for `bench influence`, it also measures how well the trained residents still listen.
"""

import random
import tempfile
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from django.conf import settings
from django.core.management import CommandError
from scipy.stats import t as student

from agents import worker
from agents.cognition.choosing import DEEPEST
from agents.cognition.thinking import Thinking
from agents.llm import embedder, libraries, registry, weights
from agents.llm.caller import Caller
from agents.llm.seam import AdapterRef, ModelError, Scores
from agents.models import Adapter, Decision, Mind, Night
from agents.sleep import adapters, examples, files, learning, night, training
from agents.sleep import report as growth
from agents.sleep.exam import Examiner, log_likelihood
from agents.sleep.examples import Example
from qcity.bench import _records, influence
from qcity.bench._town import scratch_town
from qcity.engine import tick
from world import chance, clock, needs
from world import scene as scenes
from world.models import Town

Report = Callable[[str], None]
MOST_EXAMPLES = 16


class Gain(NamedTuple):
    free: float
    floored: float
    """With the floor that the town puts under unlikely options when it draws."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--nights", type=int, default=3, choices=range(1, 31), metavar="N", help="nights of training")
    parser.add_argument("--residents", type=int, default=4, choices=range(2, 9), metavar="N")
    parser.add_argument("--solitary", action="store_true", help="no talk, plans or reflection: several times faster")


def run(options: dict[str, Any], report: Report) -> dict[str, Any]:
    cases = _records.read(options["file"], influence.Case) if options["file"] else []
    rules = {"tick_seconds": 120} | dict.fromkeys(("conversation", "planning", "reflection"), not options["solitary"])
    try:
        embedder.prepare_english()
        with scratch_town(options["residents"], training=False, **rules) as town:
            adapters.base_of(town.residents.all()[0])
            registry.prepare()
            libraries.need("trainer")
            without = _live(town, options["nights"], report)
            control, _ = _divergence(town)
            compared = [gain for mind in _minds(town) for gain in _over_shuffled(mind, town, report)]
        with scratch_town(options["residents"], training=True, **rules) as town:
            try:
                trained = _live(town, options["nights"], report)
                divergence, live = _divergence(town)
                outcomes = Counter(Adapter.objects.values_list("status", flat=True))
                followed = _suggestions_followed(town, [case for case in cases if case.kind == "suggest"])
            finally:
                for stored in Adapter.objects.values_list("file", "peft_file"):
                    for name in stored:
                        files.delete(name)
    except ModelError as error:
        raise CommandError(str(error)) from error
    gains = [trained[slug] - without[slug] for slug in trained]
    learned, as_drawn = [gain.free for gain in compared], [gain.floored for gain in compared]
    return {
        "reward_gain": round(fmean(gains), 4),
        "reward_gain_interval": _interval(gains),
        "reward_with": round(fmean(trained.values()), 4),
        "reward_without": round(fmean(without.values()), 4),
        "divergence": round(divergence, 4),
        "divergence_without": round(control, 4),
        "learned": round(fmean(learned), 4) if learned else None,
        "learned_interval": _interval(learned),
        "learned_as_drawn": round(fmean(as_drawn), 4) if as_drawn else None,
        "learned_as_drawn_interval": _interval(as_drawn),
        "learned_choices": len(learned),
        "suggest_followed": followed,
        "adapters": dict(outcomes) | {"live": live},
        "profile": settings.QCITY_PROFILE,
    } | {key: options[key] for key in ("nights", "residents", "solitary")}


def _minds(town: Town) -> list[Mind]:
    return list(Mind.objects.filter(resident__town=town, resident__retired=False).order_by("id"))


def _live(town: Town, nights: int, report: Report) -> dict[str, float]:
    """Each resident's mean reward on the days that follow a night. The night that ends the last day only tallies it."""
    day = 0
    while day <= nights:
        tick.run(town.pk)
        while worker.think_next(town.pk):
            pass
        if night.unfinished().exists():
            day += 1
            if day > nights:
                Town.objects.filter(pk=town.pk).update(rules=town.rules | {"training": False})
            night.run(town.pk, everyone=True)
            if night.unfinished().exists():
                raise CommandError("Something else is training in this QCITY_HOME. Stop it, or use another home.")
            outcomes = Counter(Adapter.objects.filter(day=day).values_list("status", flat=True))
            report(f"Training {'on' if town.rules['training'] else 'off'}: night {day} is over. {dict(outcomes) or ''}")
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
        probes = [Examiner(backend, town.language, cache="").probe(adapter) for adapter in served]
    return growth.divergence(probes), sum(adapter is not None for adapter in served)


def _over_shuffled(mind: Mind, town: Town, report: Report) -> list[Gain]:
    """For each left-out rewarded choice, its log-probability after real rewards less that after shuffled ones.

    Both adapters get as many examples and steps, from days lived with no adapter.
    """
    dice, lived = (
        random.Random(chance.number(town.seed, mind.resident.slug)),
        examples.gather(mind, after=0, now=town.time),
    )
    good = examples.rewarded(lived)
    left_out = dice.sample(good, len(good) // 3)
    rest = [example for example in lived if example not in left_out]
    rewards = dice.sample([example.reward for example in rest], len(rest))
    shuffled = [replace(example, reward=reward) for example, reward in zip(rest, rewards, strict=True)]
    if not (left_out and examples.rewarded(rest)):
        return []
    real, control = (_scores(mind, examples.rewarded(pool)[:MOST_EXAMPLES], left_out) for pool in (rest, shuffled))
    gains = [
        Gain(*(log_likelihood(a, e.chosen, floor) - log_likelihood(b, e.chosen, floor) for floor in (inf, DEEPEST)))
        for e, a, b in zip(left_out, real, control, strict=True)
    ]
    report(f"{mind}: {fmean(gain.free for gain in gains):+.3f} over shuffled rewards, on {len(gains)} left-out choices")
    return gains


def _scores(mind: Mind, taught: Sequence[Example], left_out: Sequence[Example]) -> list[Scores]:
    base = adapters.base_of(mind.resident)
    with tempfile.TemporaryDirectory() as folder, learning.examining(base) as backend:
        training.train(
            Path(folder), weights.checkpoint(base.spec.source), taught, seconds=3600, threads=base.spec.threads
        )
        path = Path(folder, training.GGUF)
        adapter, examiner = AdapterRef(path, weights.checksum(path)), Examiner(backend, mind.resident.town.language)
        return [examiner.scores(example.prompt, example.options, adapter) for example in left_out]


def _suggestions_followed(town: Town, cases: Sequence[influence.Case]) -> float | None:
    """By the residents who have an adapter, rested and with no urgent need."""
    scene, followed = scenes.look(town.pk), []
    scene.town.time = clock.next_morning(scene.town.time) + 3 * clock.HOUR
    for mind in _minds(town):
        if adapter := adapters.serving(mind):
            resident = scene.residents[mind.resident.slug]
            resident.needs, resident.verb, resident.indoors = dict(needs.START), "idle", False
            thinking = Thinking(Decision(town=town, mind=mind), scene, Caller(None, resident.pk, adapter=adapter))
            trials = [influence.put(case, thinking, chance.number(resident.slug, n)) for n, case in enumerate(cases)]
            followed += [trial.choice.index == trial.target for trial in trials]
    return round(fmean(followed), 3) if followed else None


def _interval(values: Sequence[float]) -> list[float] | None:
    """Student's 95% interval for the mean."""
    if len(values) < 2:
        return None
    half = student.ppf(0.975, len(values) - 1) * stdev(values) / len(values) ** 0.5
    return [round(float(fmean(values) + side * half), 4) for side in (-1, 1)]
