"""What a tick costs on `instinct`: by the number of residents, and in an old town with full memories.

Each town has a database of its own in a temporary home. The towns take turns, so that they meet the same machine.
"""

import gc
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import Any

import numpy as np
import psutil
from django.conf import settings
from django.core.management import CommandError
from django.db import connection, connections

from agents.memory import vectors
from agents.models import Memory
from qcity.engine import headless, tick
from qcity.launcher.options import between
from qcity.ops import retention
from world import clock, towns
from world import scene as scenes
from world.loading import founding
from world.models import Town
from world.rules import Rules
from world.towns import reading

OWN_HOME = "instinct"
TURN_TICKS = 20
WARM_UP_TICKS = 3

FILL = f"""
INSERT INTO {Memory._meta.db_table} (mind_id, kind, text, time, recalled_at, importance, bonus, about, teller, fact,
    sources, evidence, embedding, embedder, terms, language)
SELECT mind_id, kind, text, time, recalled_at, importance, bonus, about, teller,
    CASE WHEN fact = '' THEN '' ELSE left(copy || ':' || fact, 64) END, sources, evidence, %s::halfvec, '', terms, ''
FROM generate_series(1, %s) AS copy, {Memory._meta.db_table} WHERE mind_id = %s ORDER BY copy LIMIT %s
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--residents", type=between(1, 1000), nargs="+", default=[8, 80, 250], help="(8 80 250)")
    parser.add_argument("--ticks", type=between(1, 100_000), default=600, help="ticks to time in each town (600)")
    parser.add_argument("--days", type=between(0, 1000), default=30, help="the old town's age; 0 leaves it out (30)")
    parser.add_argument(
        "--stride", type=between(1, 4), default=4, help="age it in ticks this many times as long as usual (4)"
    )


def run(options: dict[str, Any], report: Callable[[str], None]) -> dict[str, Any]:
    if settings.QCITY_PROFILE != "instinct":
        raise CommandError("This benchmark runs on the instinct profile. A tick never waits for a model.")
    gc.freeze()  # As the ticks worker does.
    sizes = sorted(set(options["residents"]))
    subjects = [Subject.found(f"size_{size}", size) for size in sizes]
    old = Subject.found("aged", sizes[0]) if options["days"] else None
    megabytes = _age(old, options["days"], options["stride"], report) if old else []
    report(f"Timing {options['ticks']} ticks in each town.")
    for done in range(-WARM_UP_TICKS, options["ticks"], TURN_TICKS):
        for subject in filter(None, [*subjects, old]):
            subject.time(min(TURN_TICKS, options["ticks"] - done))

    figures = [subject.figures() for subject in subjects]
    for each in figures:
        each["ratio"] = round(each["mean_ms"] / figures[0]["mean_ms"], 2)
        report(f"{each['residents']} residents: {each['mean_ms']} ms ({each['ratio']}x), queries {each['queries']}.")
    result: dict[str, Any] = {"ticks": options["ticks"], "sizes": figures}
    if old:
        aged = old.figures()
        with old.current() as town:
            aged |= {"days": options["days"], "stride": options["stride"], "events": town.events.count()}
            aged |= {"memories": Memory.objects.count(), "ratio": round(aged["mean_ms"] / figures[0]["mean_ms"], 2)}
        report(f"After {options['days']} days: {aged['mean_ms']} ms, {aged['ratio']} times day 1.")
        result |= {"aged": aged, "megabytes_by_day": megabytes}
    return result


@dataclass
class Subject:
    """A town alone in its database, so that a young one does not share an old one's tables."""

    database: Any
    residents: int
    town_id: int = 0
    seconds: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)
    queries: list[int] = field(default_factory=list)

    @classmethod
    def found(cls, name: str, residents: int) -> "Subject":
        with connection.cursor() as cursor:
            cursor.execute(f"CREATE DATABASE {name} TEMPLATE {connection.settings_dict['NAME']} STRATEGY FILE_COPY")
        subject = cls(connections["default"].copy(), residents)
        subject.database.settings_dict["NAME"] = name
        with subject._connected():
            subject.town_id = crowded(residents).pk
        return subject

    @contextmanager
    def _connected(self) -> Iterator[None]:
        usual, connections["default"] = connections["default"], self.database
        try:
            yield
        finally:
            connections["default"] = usual

    @contextmanager
    def current(self) -> Iterator[Town]:
        with self._connected():
            yield Town.objects.get(pk=self.town_id)

    def time(self, ticks: int) -> None:
        def count(execute: Callable[..., Any], *arguments: Any) -> Any:
            self.queries[-1] += 1
            return execute(*arguments)

        with self._connected(), self.database.execute_wrapper(count):
            for _ in range(ticks):
                self.queries.append(0)
                started, spent = time.perf_counter(), time.process_time()
                tick.run(self.town_id)
                self.seconds.append(time.perf_counter() - started)
                self.cpu.append(time.process_time() - spent)

    def figures(self) -> dict[str, Any]:
        """A town's first ticks make its minds, which happens once, so they are left out."""
        took, queries = np.array(self.seconds[WARM_UP_TICKS:]) * 1000, self.queries[WARM_UP_TICKS:]
        return {
            "residents": self.residents,
            "mean_ms": round(float(took.mean()), 2),
            "p50_ms": round(float(np.median(took)), 2),
            "p99_ms": round(float(np.percentile(took, 99)), 2),
            "max_ms": round(float(took.max()), 2),
            "python_ms": round(float(np.mean(self.cpu[WARM_UP_TICKS:])) * 1000, 2),
            "keeps_pace": bool(took.max() < tick.BEAT_MILLISECONDS),
            "queries": {"min": min(queries), "median": int(np.median(queries)), "max": max(queries)},
        }


def crowded(residents: int) -> Town:
    """The default town with its cast repeated. They share its map and homes, so a big town is also a dense one."""
    definition = reading.read(towns.shipped()[towns.DEFAULT]).definition
    cast = [
        one.model_copy(update={"slug": f"{one.slug}-{number}", "name": f"{one.name} {number}"})
        if number >= len(definition.residents)
        else one
        for number, one in enumerate(islice(cycle(definition.residents), residents))
    ]
    return founding.found(definition.model_copy(update={"residents": cast}), {})


def _age(subject: Subject, days: int, stride: int, report: Callable[[str], None]) -> list[float]:
    """Live the days, nights and all, then fill every memory. Returns this process's memory after each day."""
    usual, megabytes = Rules(), []
    longer = {"tick_seconds": usual.tick_seconds * stride, "walk_tiles": usual.walk_tiles * stride}
    with subject.current() as town:
        _set_rules(town, longer | {"night_ticks": usual.night_ticks // stride})
        for day in range(1, days + 1):
            for _event in headless.run(town, clock.OPENING + day * clock.DAY):
                pass
            retention.run()
            megabytes.append(round(psutil.Process().memory_info().rss / 1e6, 1))
            report(f"Day {day} of {days}: {megabytes[-1]} MB.")
        _set_rules(town, {})
        embedding = vectors.dense(np.random.default_rng(0).normal(size=384))
        with connection.cursor() as cursor:
            for mind in town.residents.values_list("mind", flat=True):
                held = Memory.objects.filter(mind=mind).count()
                cursor.execute(FILL, [embedding, usual.memory_limit // held, mind, usual.memory_limit - held])
            cursor.execute("ANALYZE")  # Or autovacuum would do it in the middle of the timing.
    return megabytes


def _set_rules(town: Town, rules: dict[str, int]) -> None:
    with scenes.hold(town.pk) as scene:
        scene.town.rules = rules
