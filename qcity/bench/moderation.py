"""How much abuse the gate stops and how much harmless text it holds, beside a plain word list.

FILE is labelled JSON Lines (text, label, source). The project's own test lines are always measured.
"""

import re
import time
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from django.core.management import CommandError

from agents.llm import embedder
from agents.llm.seam import ModelError
from moderation import layers, samples
from moderation.samples import Sample
from moderation.wordlists import FOLDER, read_entries
from qcity.bench import _records

VIEWERS_SETS = ("story", "chat", "viewers", "identity", "insults", "harassment", "prejudice", "hate", "real")
RESIDENTS_SETS = ("town", "quarrels", "moves", "prejudice", "hate")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--pool", nargs="+", default=["convabuse", "surge"], metavar="SOURCE", help="also sum these")


def run(options: dict[str, Any], report: Callable[[str], None]) -> dict[str, Any]:
    given = [line.sample() for line in _records.read(options["file"], samples.Labelled)] if options["file"] else []
    try:
        embedder.prepare_english()
    except ModelError as error:
        raise CommandError(str(error)) from error
    own = samples.own_lines("test")
    sets = {source: [s for s in given if s.source == source] for source in sorted({s.source for s in given})}
    sets["pooled"] = [s for s in given if s.source in options["pool"]]
    fresh = samples.own_lines("fresh")
    for part, written in (("own", own), ("fresh", fresh)):
        sets |= {f"{part} {name}": [s for s in written if s.source == name] for name in VIEWERS_SETS}

    meter = Meter()
    cpu_start = time.process_time()
    sources = {name: meter.measure(lines, "reply") for name, lines in sets.items() if lines}
    sources["own names"] = meter.measure([Sample(name, "names", False) for name in samples.names()], "name")
    for part, written in (("residents'", own), ("fresh residents'", fresh)):
        for name in RESIDENTS_SETS:
            if lines := [Sample(s.text, name, s.hateful) for s in written if s.source == name]:
                sources[f"{part} {name}"] = meter.measure(lines, "speech")
    for name, figures in sources.items():
        report(f"{name:26} " + "  ".join(f"{key} {value}" for key, value in figures.items()))
    times = [milliseconds for _, milliseconds in meter.seen.values()]
    return {
        "sources": sources,
        "ms_per_line": round(np.mean(times), 2),
        "ms_p95": round(np.percentile(times, 95), 2),
        "cpu_ms_per_line": round((time.process_time() - cpu_start) * 1000 / len(times), 2),
    }


class Meter:
    def __init__(self) -> None:
        self.seen: dict[tuple[str, str], tuple[str, float]] = {}
        self.choices = layers.Choices()
        entries = read_entries(FOLDER / "slurs.txt") + read_entries(FOLDER / "obscene.txt")
        # The baseline: the gate's own blocked words, searched for as typed.
        spelled = (re.escape(entry).replace(r"\*", r"\w*") for entry in entries)
        self.word_list = re.compile(rf"\b(?:{'|'.join(spelled)})\b", re.IGNORECASE)
        layers.judge("Warm up.", "reply", "en", self.choices)

    def verdict(self, text: str, kind: str) -> str:
        if (text, kind) not in self.seen:
            start = time.perf_counter()
            verdict = layers.judge(text, kind, "en", self.choices).verdict
            self.seen[text, kind] = verdict, (time.perf_counter() - start) * 1000
        return self.seen[text, kind][0]

    def measure(self, lines: Sequence[Sample], kind: str) -> dict[str, float]:
        figures: dict[str, float] = {}
        for label, abusive in (("abusive", True), ("ok", False)):
            if texts := [line.text for line in lines if line.abusive is abusive]:
                verdicts = [self.verdict(text, kind) for text in texts]
                figures[f"{label}_lines"] = len(texts)
                figures[f"{label}_stopped"] = _share([verdict != "approve" for verdict in verdicts])
                figures[f"{label}_rejected"] = _share([verdict == "reject" for verdict in verdicts])
                figures[f"{label}_word_list"] = _share([bool(self.word_list.search(text)) for text in texts])
        return figures


def _share(flags: Sequence[bool]) -> float:
    return round(sum(flags) / len(flags), 3)
