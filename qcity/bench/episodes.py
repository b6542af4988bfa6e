"""The time that an episode takes to render against its length, and the share of its words that a recogniser gets.

It lives a few days of the default town under each seed, in a temporary home, and renders each town's best day.
"""

import shutil
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from agents.llm import embedder, registry
from qcity.bench._listening import Listener
from qcity.engine import headless, townfiles
from qcity.episodes import editing, material, programs, rendering, sound
from qcity.episodes.cut import Cut, in_language
from world import clock, towns
from world.models import Town
from world.towns import reading

OWN_HOME = "instinct"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3], metavar="N")
    parser.add_argument("--days", type=int, default=2, choices=range(1, 31), metavar="N", help="to choose from (2)")
    parser.add_argument("--recogniser", default="openai/whisper-small", help="a Whisper model, or none (%(default)s)")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the videos there")


def run(options: dict[str, Any], report: Callable[[str], None]) -> dict[str, Any]:
    if lacking := programs.lacking():
        raise CommandError(lacking)
    if options["keep"]:
        options["keep"].mkdir(parents=True, exist_ok=True)
    registry.prepare()
    embedder.prepare_english()
    listener = None if options["recogniser"] == "none" else Listener(options["recogniser"])
    rows, counts = [], Counter[str]()
    for seed in dict.fromkeys(options["seeds"]):
        town = _lived(options["file"], seed, options["days"])
        best = max((_cut(town, day + 1) for day in range(options["days"])), key=lambda cut: cut.score)
        rows.append(measure(town, best, listener, options["keep"], counts))
        report(str(rows[-1]))
    result = {"episodes": rows, "times_its_length": max(row["times_its_length"] for row in rows)}
    return result | ({"recogniser": options["recogniser"], **_shares(counts)} if listener else {})


def measure(town: Town, cut: Cut, listener: Listener | None, keep: Path | None, counts: Counter[str]) -> dict[str, Any]:
    """Adds what was heard to `counts`."""
    began = time.monotonic()
    with rendering.render(town, cut) as film:
        took = time.monotonic() - began
        if film.mute:
            raise CommandError(film.mute)
        row = {"seed": town.seed, "day": cut.day, "title": in_language(cut.title, "en")}
        row |= {"seconds": round(film.seconds, 1), "megabytes": round(film.video.stat().st_size / 1e6, 1)}
        row |= {"render_seconds": round(took, 1), "times_its_length": round(took / film.seconds, 2)}
        if keep:
            shutil.copyfile(film.video, keep / f"seed-{town.seed}-day-{cut.day}.mp4")
        if not listener:
            return row
        said = [
            (timed.start, timed.end, sound.script(shot.scene, timed.line, cut.language))
            for shot in film.shots
            for timed in shot.lines
        ]
        heard, missed = listener.score(film.video, said, town.residents.values_list("name", flat=True))
    counts.update(heard)
    return row | _shares(heard) | {"missed": dict(missed.most_common())}


def _cut(town: Town, day: int) -> Cut:
    return editing.cut(material.gather(town, day))


def _lived(path: str | None, seed: int, days: int) -> Town:
    file = reading.read(Path(path or towns.shipped()[towns.DEFAULT]))
    rules = file.definition.rules.model_copy(update={"training": False})
    changed = file.definition.model_copy(update={"slug": f"seed-{seed}", "seed": seed, "rules": rules})
    town = townfiles.create(reading.TownFile(changed, file.source)).town
    for _event in headless.run(town, days * clock.DAY):
        pass
    return town


def _shares(counts: Counter[str]) -> dict[str, Any]:
    """In `words_heard`, a name that is spelled another way ("Thomas", "Ren") is a miss like any other."""
    others = counts["words"] - counts["names"]
    return {
        "words": counts["words"],
        "words_heard": round(1 - counts["missed"] / counts["words"], 3),
        "names": counts["names"],
        "words_heard_besides_names": round(1 - (counts["missed"] - counts["names_missed"]) / others, 3),
    }
