"""Whether receipts are true. At each message the town is forked, and one copy is left in silence.

FILE is as for `bench influence`, of which only `message` and `kind` are used.
"""

from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle, islice
from statistics import fmean
from typing import Any

from django.conf import settings

from qcity.bench import _letters, _records
from qcity.bench.influence import Case
from qcity.engine import headless
from qcity.lab.saves import restoring
from world import chance, clock, options, scene
from world.actions import Action
from world.models import Town

BETWEEN = 17 * clock.MINUTE
AFTERWARDS = 20 * clock.MINUTE
"""How long both sides run on, to see whether small talk made any difference to what the resident did."""


@dataclass(frozen=True)
class Trial:
    kind: str
    changed: bool
    true: bool
    undisturbed: bool


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=1, help="the town's seed")
    parser.add_argument("--messages", type=int, default=100, choices=range(1, 1001), metavar="N", help="how many (100)")


def run(given: dict[str, Any], report: Callable[[str], None]) -> dict[str, Any]:
    cases, dice, trials = _records.read(given["file"], Case), chance.dice(given["seed"], "receipts"), []
    dice.shuffle(cases)
    with _letters.town(given["seed"]) as town:
        for number, case in enumerate(islice(cycle(cases), given["messages"])):
            _run_on(town, BETWEEN)
            while clock.is_night(town.time + AFTERWARDS) or not (awake := _awake(town)):
                _run_on(town, BETWEEN)
            spoken, silent = (restoring.fork(town, f"{side}-{number}", history=False) for side in ("spoken", "silent"))
            trials.append(_compare(case, dice.choice(awake), spoken, silent, report))
    chat = [trial for trial in trials if trial.kind == "chat"]
    return {
        "without_true": round(fmean(trial.true for trial in trials), 3),
        "messages": len(trials),
        "changed": sum(trial.changed for trial in trials),
        "small_talk": len(chat),
        "small_talk_changed": sum(trial.changed for trial in chat),
        "small_talk_diverged": sum(not trial.undisturbed for trial in chat),
        "profile": settings.QCITY_PROFILE,
    }


def _run_on(town: Town, seconds: int) -> None:
    for _event in headless.run(town, town.time + seconds):
        pass


def _awake(town: Town) -> list[str]:
    return [slug for slug, resident in scene.look(town.pk).residents.items() if resident.verb != "sleep"]


def _compare(case: Case, slug: str, spoken: Town, silent: Town, report: Callable[[str], None]) -> Trial:
    start, end = spoken.seq, spoken.time + AFTERWARDS
    reply = _letters.send(spoken, _letters.viewer("Alex"), slug, case.message, headless.step)
    if reply.influence is None or reply.cause is None:
        return Trial(case.kind, False, False, False)
    _run_on(silent, spoken.events.get(seq=reply.cause).time - silent.time)
    view = scene.look(silent.pk)
    resident = view.residents[slug]
    really = options.label(view, resident, Action(resident.verb, resident.target, resident.amount))
    report(f"{slug}, {case.message!r}: {reply.influence['chosen']!r}, not {reply.influence['without']!r}; {really!r}")
    deeds = []
    for side in (spoken, silent) if case.kind == "chat" else ():
        _run_on(side, end - side.time)
        begun = side.events.filter(seq__gt=start, time__lte=end, type="action", data__resident=slug).order_by("seq")
        deeds.append(list(begun.values_list("tick", "data__verb", "data__target")))
    return Trial(case.kind, reply.influence["changed"], reply.influence["without"] == really, deeds[:1] == deeds[1:])
