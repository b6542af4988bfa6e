"""A decision with its spoken line, against the same context asked as one cold, grammar-constrained JSON prompt."""

import json
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from statistics import fmean, median
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from agents import queue, worker
from agents.llm import embedder, registry
from agents.llm.seam import Call, ModelError, Prompt, Usage
from agents.models import Decision
from moderation import gate
from qcity.bench._town import scratch_town
from qcity.engine import tick
from world import clock
from world.models import Town

RESIDENTS = 3
SETTLED = clock.DAY + 8 * clock.HOUR
MOST_DAYS = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--decisions", type=int, default=6, choices=range(1, 51), metavar="N", help="how many to time")


def run(options: dict[str, Any], report: Callable[[str], None]) -> dict[str, Any]:
    ours: list[Usage] = []
    theirs: list[Usage] = []
    try:
        backend = _local_model()
        embedder.prepare_english()
        with scratch_town(RESIDENTS, training=False, tick_seconds=300) as town:
            report("Living a day by instinct, so that there is something to remember...")
            for decision, seconds in _decisions(town, report):
                line = gate.visible([decision.line or 0]).get(decision.line or 0, "")
                ours.append(Usage(decision.evaluated, decision.cached, decision.generated, seconds))
                theirs.append(_as_json(backend, decision, backend.count(line)))
                report(f"{len(ours)}: {seconds:.1f} s against {theirs[-1].seconds:.1f} s. {line}")
                if len(ours) == options["decisions"]:
                    break
    except ModelError as error:
        raise CommandError(str(error)) from error
    if not ours:
        raise CommandError(f"The model made no decision in {MOST_DAYS} simulated days.")
    return {
        "speedup": round(sum(u.seconds for u in theirs) / sum(u.seconds for u in ours), 2),
        "decisions": len(ours),
        "decision": _summary(ours),
        "json_baseline": _summary(theirs),
        "profile": settings.QCITY_PROFILE,
    }


def _local_model() -> Any:
    if not registry.is_off():
        config = registry.configuration()
        name = config.choose("decide")
        if config.models[name].backend == "local":
            registry.prepare()
            return registry.backend(name, config.models[name])
    raise CommandError("This benchmark needs a model that runs in process, such as --profile standard.")


def _decisions(town: Town, report: Callable[[str], None]) -> Iterator[tuple[Decision, float]]:
    """Run the town, plans and talk included, and yield each choice of action that has a line, with its whole time.

    A resident's very first thought is left out: it reads the persona, which happens once in a model's life.
    """
    warm = set()
    while town.time < MOST_DAYS * clock.DAY:
        tick.run(town.pk)
        town.refresh_from_db()
        while decision := queue.claim(town.pk):
            settled, started = town.time >= SETTLED, time.perf_counter()
            thinking = worker.think(decision, offline="" if settled else "The town is settling in.")
            queue.answer(decision, thinking.request)
            seconds = time.perf_counter() - started
            if decision.kind == "act" and decision.mind_id in warm and decision.line:
                yield decision, seconds
            elif settled:
                report(f"({decision.kind}, {seconds:.1f} s)")
                warm.add(decision.mind_id)


def _as_json(backend: Any, decision: Decision, line_tokens: int) -> Usage:
    """The usual way: list the options, and have the model write its choice and a line of the same length as JSON.

    Only the model is timed. Applying the grammar, recall and the gate are all left off this side's bill.
    """
    asked, labels = Prompt(**decision.prompt or {}), [option["label"] for option in decision.options]
    request = f'Options: {json.dumps(labels)}\nAnswer in JSON: {{"action": "...", "line": "..."}}'
    choices = " | ".join(json.dumps(json.dumps(label, ensure_ascii=False), ensure_ascii=False) for label in labels)
    grammar = rf'root ::= "{{\"action\": " ({choices}) ", \"line\": \"" [^"\\\n]* "\u0001"'
    tokens = backend.tokenize(backend.chat.opening(Prompt(asked.system, f"{asked.user}\n{request}")))
    engine, call, written, count = backend.engine, Call(timeout=600), b"", 0
    with backend.turn(call), backend.slot(call), engine.sampler(0.75, decision.seed, grammar) as sampler:
        started = time.perf_counter()
        backend.read(tokens)
        seconds = time.perf_counter() - started
        while line_tokens:
            token = engine.sample(sampler)
            line_tokens -= b'"line": "' in written
            written, count = written + (engine.piece(token) or b""), count + 1
            started = time.perf_counter()
            backend.append(token)
            seconds += time.perf_counter() - started
    return Usage(len(tokens), 0, count, seconds)


def _summary(spent: list[Usage]) -> dict[str, float]:
    means = {name: round(fmean(getattr(u, name) for u in spent), 1) for name in ("evaluated", "cached", "generated")}
    seconds = [usage.seconds for usage in spent]
    return {"seconds": round(fmean(seconds), 2), "median_seconds": round(median(seconds), 2)} | means
