"""Whether stories happen: over several seeds and over a long run by instinct, and in words on the profile's model."""

import random
import re
import time
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.test.utils import override_settings

from agents.llm import embedder, registry
from agents.llm.seam import ModelError
from agents.models import Relationship
from qcity.bench import _story_figures, _story_words
from qcity.bench._story_figures import Run
from qcity.bench._town import scratch_tables
from qcity.engine import headless, townfiles
from qcity.engine.transcript import Transcript
from world import clock, scene, towns, well
from world.models import Town
from world.story import goods
from world.towns import reading, writing
from world.towns.problems import TownFileError

PARTS = ("seeds", "long", "words")
Report = Callable[[str], None]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--part", action="append", choices=PARTS, help="run only this part; may be repeated")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5, 6], metavar="N")
    parser.add_argument("--days", type=int, default=10, choices=range(1, 101), metavar="N", help="for each seed")
    parser.add_argument("--long-days", type=int, default=100, choices=range(10, 1001), metavar="N")
    parser.add_argument("--hours", type=int, default=12, choices=range(1, 241), metavar="N", help="for the words")
    parser.add_argument("--rename", action="store_true", help="first change every resident's name and every slug")
    parser.add_argument("--transcript", action="store_true", help="print what happens")


def run(options: dict[str, Any], report: Report) -> dict[str, Any]:
    parts, result = options["part"] or PARTS[: 2 if registry.is_off() else 3], dict[str, Any]()
    try:
        embedder.prepare_english()
        with override_settings(QCITY_PROFILE="instinct"):
            if "seeds" in parts:
                result |= _over_seeds(options, report)
            if "long" in parts:
                days = options["long_days"]
                lived = _live(options, options["seeds"][0], days, report)
                decades = {"first": 0, "last": days - 10}
                result["long"] = {name: _story_figures.decade(lived, first, days) for name, first in decades.items()}
        if "words" in parts:
            if registry.is_off():
                raise CommandError("The words need a language model. Choose a profile other than instinct.")
            registry.prepare()
            with _founded(options, options["seeds"][0]) as town:
                result["words"] = _story_words.measure(town, options["hours"], report)
    except (ModelError, TownFileError) as error:
        raise CommandError(str(error)) from error
    return result


def _over_seeds(options: dict[str, Any], report: Report) -> dict[str, Any]:
    each = {}
    for seed in options["seeds"]:
        each[seed] = _story_figures.figures(_live(options, seed, options["days"], report), options["days"])
        report(f"Seed {seed}: {each[seed]['threads_closed_a_day']} threads closed a day.")
    endings: dict[str, Counter[str]] = defaultdict(Counter)
    for figures in each.values():
        for question, outcome in figures["opening_threads"].items():
            endings[question][outcome] += 1
    return {
        "endings": endings,
        "elected": Counter(winner for figures in each.values() for winner in figures["elected"]),
        "finished": Counter(project for figures in each.values() for project in figures["finished"]),
        "seeds": each,
    }


def renamed(raw: bytes, name: str) -> bytes:
    """The town file with other names for its residents and other slugs for everything, in another order."""
    town, dice = reading.read_bytes(raw, name).definition, random.Random(0)

    def coin() -> str:
        return "".join(dice.choice("bdfgklmnprstvz") + dice.choice("aeiou") for _ in range(4))

    names = {resident.name: coin().capitalize() for resident in town.residents}
    entries = [*town.residents, *town.places, *town.object_types, *town.entries()]
    slugs = {slug: coin() for entry in entries if (slug := getattr(entry, "slug", ""))}
    prose = ("name", "role", "biography", "voice", "says", "clue", "kind", "use", "office", "note", "accessory")

    def changed(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {slugs.get(k, k) if key == "regards" else k: changed(v, k) for k, v in value.items()}
        if isinstance(value, list):
            return [changed(item, key) for item in value]
        if not isinstance(value, str):
            return value
        return re.sub(r"\w+", lambda w: names.get(w[0], w[0]), value if key in prose else slugs.get(value, value))

    return writing.write(
        type(town).model_validate(changed(town.model_dump(mode="json", exclude_defaults=True)))
    ).encode()


@contextmanager
def _founded(options: dict[str, Any], seed: int) -> Iterator[Town]:
    path = Path(options["file"] or towns.shipped()[towns.DEFAULT])
    file = (
        reading.read_bytes(renamed(path.read_bytes(), str(path)), str(path))
        if options["rename"]
        else reading.read(path)
    )
    rules = file.definition.rules.model_copy(update={"training": False})
    with scratch_tables():
        yield townfiles.create(
            reading.TownFile(file.definition.model_copy(update={"seed": seed, "rules": rules}), file.source)
        ).town


def _live(options: dict[str, Any], seed: int, days: int, report: Report) -> Run:
    lived = Run()
    with _founded(options, seed) as town:
        transcript, start = Transcript(town), town.time
        for day in range(days):
            began, seen = time.process_time(), len(lived.events)
            for until in range(
                start + day * clock.DAY + 2 * clock.HOUR, start + (day + 1) * clock.DAY + 1, 2 * clock.HOUR
            ):
                lived.events += headless.run(town, until)
                view = scene.look(town.pk)
                if not clock.is_night(until):
                    lived.wells.append(int(view.town.well_level) / well.capacity(view.rules, len(view.residents)))
            lived.cpu.append(time.process_time() - began)
            lived.purses.append([goods.purse(view, resident) for resident in view.residents.values()])
            lived.regards.append(list(Relationship.objects.values_list("regard", flat=True)))
            for line in filter(None, map(transcript.line, lived.events[seen:] if options["transcript"] else ())):
                report(line)
    return lived
