"""What becomes of requests, impossible orders and questions, each sent to a fresh copy of the default town.

The profile's model reads and answers the messages. The town runs by instinct, so that a day takes seconds.
"""

import re
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable
from typing import Any, Literal

from django.conf import settings
from django.test.utils import override_settings
from pydantic import BaseModel, Field, field_validator

from agents import worker
from agents.minds import Minds
from agents.story import voting
from qcity.bench import _letters, _records
from qcity.engine import headless, tick
from qcity.lab.saves import restoring
from world import clock, scene
from world.models import Town

START = 8 * clock.HOUR + 30 * clock.MINUTE
STRIDE = 20 * clock.MINUTE


class Case(BaseModel):
    to: str
    text: str = Field(min_length=1, max_length=280)
    kind: Literal["request", "impossible", "question"]
    expect: str = ""
    """A pattern for the intention's sentence or the answer. FAVOURITE and LEVEL stand for what is then so."""
    reject: str = ""
    """One that the answer must not match."""
    earlier: list[str] = []
    """What the same viewer said before."""
    others: list[str] = []
    """What another viewer did."""

    @field_validator("expect", "reject")
    @classmethod
    def _is_a_pattern(cls, pattern: str) -> str:
        try:
            return re.compile(pattern).pattern
        except re.error as error:
            raise ValueError(f"not a regular expression: {error}") from error


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=1, help="the town's seed")


def run(options: dict[str, Any], report: Callable[[str], None]) -> dict[str, Any]:
    cases, passed, endings = _records.read(options["file"], Case), Counter[str](), Counter[str]()
    with _letters.town(options["seed"]) as town:
        _run_on(town, START)
        for number, case in enumerate(cases):
            right, ending, told = _put(case, restoring.fork(town, f"case-{number}", history=False))
            passed[case.kind] += right
            endings[ending] += case.kind == "request" and right
            report(f"{'ok  ' if right else 'MISS'} {case.to}, {case.text!r}: {told}")
    totals = Counter(case.kind for case in cases)
    figures = {kind: {"right": passed[kind], "of": total} for kind, total in totals.items()}
    return figures | {"requests_ended": dict(+endings), "profile": settings.QCITY_PROFILE}


def _run_on(town: Town, until: int) -> None:
    with override_settings(QCITY_PROFILE="instinct"):
        for _event in headless.run(town, until):
            pass


def _step(town_id: int) -> None:
    with override_settings(QCITY_PROFILE="instinct"):
        tick.run(town_id)
    while worker.think_next(town_id):
        pass


def _put(case: Case, town: Town) -> tuple[bool, str, str]:
    """Whether it came out right, how it ended, and the whole in words."""
    sender, other = _letters.viewer("Alex"), _letters.viewer("Kim")
    for who, text in [*((sender, text) for text in case.earlier), *((other, text) for text in case.others)]:
        _letters.send(town, who, case.to, text, _step)
    reply, deadline = _letters.send(town, sender, case.to, case.text, _step), town.time + clock.DAY
    facts, receipt = _facts(town, case.to), _letters.receipt(reply)
    while case.kind == "request" and (receipt["intention"] or {}).get("status") == "open" and town.time < deadline:
        _run_on(town, min(deadline, town.time + STRIDE))
        receipt = _letters.receipt(reply)
    influence, intention, answer = receipt["influence"] or {}, receipt["intention"], receipt["answer"] or ""
    ending, plain = (intention["status"], intention["plain"]) if intention else (influence.get("outcome", ""), answer)
    expected = re.sub("|".join(facts), lambda name: facts[name[0]], case.expect)
    if case.kind == "impossible":
        right = ending in ("noted", "refused") and not influence["changed"]
    elif case.kind == "request":
        plain = influence["chosen"] if (ending, intention) == ("already", None) else plain
        right = ending in ("done", "already", "refused") and bool(re.search(expected, plain, re.IGNORECASE))
    else:
        wrong = case.reject and re.search(case.reject, answer, re.IGNORECASE)
        right = bool(re.search(expected, answer, re.IGNORECASE)) and not wrong
    return right, ending, f"{influence.get('kind')}, {ending}: {plain}" + (f" ({answer})" if plain != answer else "")


def _facts(town: Town, slug: str) -> dict[str, str]:
    view = scene.look(town.pk)
    favourite = view.residents.get(voting.favourite(Minds(view).outlook(view.residents[slug])))
    return {"FAVOURITE": favourite.name if favourite else "nobody", "LEVEL": rf"\b{int(town.well_level)}\b"}
