"""How many viewers get a town's frames with a p99 delay under one second, against Channels' textbook `group_send`.

It runs a town, Daphne and client processes of its own on loopback, and wants the machine to itself.
"""

import math
import os
import resource
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import asdict
from importlib.util import find_spec
from statistics import fmean, median
from typing import TYPE_CHECKING, Any

from django.core.management import CommandError

from qcity.bench import _sound_crowd
from qcity.launcher.options import between
from world import towns
from world.loading import founding
from world.models import Town
from world.towns import reading

if TYPE_CHECKING:
    from qcity.bench._fanout_rig import Theatre, Trial

OWN_HOME = "instinct"
PRECISION = 1.1
SPARE_FILES = 200
ONLOOKERS = 20

Report = Callable[[str], None]


def add_arguments(parser: ArgumentParser) -> None:
    cores = min(8, len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1)
    parser.add_argument("--most", type=between(20, 200_000), default=40_000, help="the most viewers to try (40000)")
    parser.add_argument("--seconds", type=between(1, 600), default=6, help="frames in each trial, one a second (6)")
    parser.add_argument("--processes", type=between(1, 32), default=cores, help=f"Daphnes for the machine ({cores})")
    parser.add_argument("--stalled", type=between(0, 2000), default=50, help="clients that stop reading (50)")
    parser.add_argument("--listeners", type=between(0, 5000), default=200, help="with the sound on, in one run (200)")
    parser.add_argument("--stall-ticks", type=between(1, 20_000), default=400, help="ticks sent past them, twice (400)")


def run(options: dict[str, Any], report: Report) -> dict[str, Any]:
    if sys.platform != "linux":
        raise CommandError("This benchmark runs only on Linux, since its crowd waits with epoll.")
    if not find_spec("channels_redis"):
        raise CommandError("This benchmark's baseline needs one more library: pip install channels-redis")
    from qcity.bench._fanout_rig import opened

    town = founding.found(reading.read(towns.shipped()[towns.DEFAULT]).definition, {})
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[1] - SPARE_FILES
    most, seconds, processes = min(options["most"], files), options["seconds"], options["processes"]

    with opened(town, textbook=True) as theatre:
        baseline = _capacity(theatre, "group_send", min(most, 300), most, seconds, report)
        frame_bytes = round(fmean(theatre.frame_bytes))
    with opened(town) as theatre:
        stalled = _stall(theatre, options["stalled"], options["stall_ticks"], report) if options["stalled"] else None
    with opened(town) as theatre:
        one = machine = _capacity(theatre, "One Daphne", min(most, 5000), most, seconds, report)
    voiced = _with_voices(town, options["listeners"], one["viewers"], most, seconds, report)
    if processes > 1:
        with opened(town, processes=processes) as theatre:
            most = min(options["most"], files * processes)
            first = min(most, round(one["viewers"] * 1.3) or 100)
            machine = _capacity(theatre, f"{processes} Daphnes", first, most, seconds, report)
    return {
        "speedup": round(one["viewers"] / baseline["viewers"], 2) if baseline["viewers"] else None,
        "viewers": one["viewers"],
        "viewers_machine": machine["viewers"],
        "viewers_baseline": baseline["viewers"],
        "kb_per_viewer": one["kb_per_viewer"],
        "frame_bytes": frame_bytes,
        "stalled": stalled,
        "with_voices": voiced,
        "one_process": one,
        "machine": machine | {"processes": len(theatre.servers)},
        "baseline": baseline,
    }


def next_size(best: "Trial | None", worst: "Trial | None", most: int) -> int | None:
    """What to try after the largest crowd that was held and the smallest that was not. None when they are close."""
    low, high = best.viewers if best else 0, worst.viewers if worst else math.inf
    if low >= most or high <= max(low * PRECISION, low + 1):
        return None
    if best and worst:
        return max(low + 1, min(round(math.sqrt(low * high)), worst.viewers - 1))
    # The delay grows about as the crowd does, so aim just past where it would reach the limit.
    if best:
        return min(most, max(low + 1, int(low * min(3, max(PRECISION, 1050 / best.p99_ms)))))
    assert worst
    return max(1, int(worst.viewers * max(0.4, min(1 / PRECISION, 950 / worst.p99_ms))))


def _capacity(theatre: "Theatre", name: str, first: int, most: int, seconds: int, report: Report) -> dict[str, Any]:
    empty, size = (sum(theatre.seats), theatre.kilobytes()), first
    best = worst = None
    trials, peak = [], empty
    while size:
        theatre.seat(size)
        trials.append(trial := theatre.play(seconds))
        report(f"{name}, {size} viewers: p50 {trial.p50_ms} ms, p99 {trial.p99_ms} ms.")
        best, worst = (trial, worst) if trial.held else (best, trial)
        peak = max(peak, (size, theatre.kilobytes()))  # A process keeps its memory when the crowd shrinks again.
        size = next_size(best, worst, most) or 0
    return {
        "viewers": best.viewers if best else 0,
        "failed_at": worst.viewers if worst else None,
        "kb_per_viewer": round((peak[1] - empty[1]) / max(1, peak[0] - empty[0]), 1),
        "trials": [_plain(trial) for trial in trials],
    }


def _with_voices(
    town: Town, listeners: int, first: int, most: int, seconds: int, report: Report
) -> dict[str, Any] | None:
    from qcity.bench._fanout_rig import opened

    if not listeners:
        return None
    path = _sound_crowd.a_line(town)
    with opened(town) as theatre, _sound_crowd.listening(theatre.port, path, listeners) as rounds:
        found = _capacity(theatre, f"{listeners} listeners", first or 20, most, seconds, report)
    served = [each for each in rounds if math.isfinite(each)]
    wait = round(median(served), 2) if served else None
    return found | {"listeners": listeners, "lines": len(rounds), "lines_served": len(served), "median_seconds": wait}


def _stall(theatre: "Theatre", count: int, ticks: int, report: Report) -> dict[str, Any]:
    """Ticks go out as fast as they can be made: once with no stalled client, then twice past them."""

    def round_of_ticks() -> dict[str, float | None]:
        before = theatre.kilobytes()
        trial = theatre.play(ticks, every=0)
        return {"grew_kb": round(theatre.kilobytes() - before), "p99_ms": _plain(trial)["p99_ms"]}

    theatre.seat(ONLOOKERS)
    found: dict[str, Any] = {"ticks": ticks, "without": round_of_ticks()}
    (found["clients"],) = theatre.ask("stall", [[count, 60]])
    found |= {"filling": round_of_ticks(), "full": round_of_ticks()}
    report(f"Stalled clients: {found}")
    return found


def _plain(trial: "Trial") -> dict[str, Any]:
    """JSON has no infinity, so a frame that never came reads as null."""
    return {name: value if math.isfinite(value) else None for name, value in asdict(trial).items()}
