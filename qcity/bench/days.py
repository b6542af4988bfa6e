"""What whole days cost and how lively they are: tokens, fallbacks, repeated and blocked lines, loops, who talks."""

from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from django.core.management import CommandError
from django.db.models import Count, Sum

from agents.llm import embedder, registry
from agents.llm.seam import ModelError
from moderation import gate
from moderation.models import Utterance
from qcity.bench._town import scratch_town
from qcity.engine import headless
from qcity.engine.transcript import Transcript
from world import clock
from world.models import Event, Town

SPOKEN = ("speech", "post", "heard")
LINES = (*SPOKEN, "thought", "plan", "reflection")
OWN_REPEAT = 0.7
"""A line is a near-repeat if it is more like this to one of its speaker's that day..."""
ANY_REPEAT = 0.9
"""...or more like this to anyone's on any day."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--days", type=int, default=2, choices=range(1, 31), metavar="N", help="how many to run")
    parser.add_argument("--town", metavar="SLUG", help="run nothing, and measure the days that this town has lived")


def run(options: dict[str, Any], report: Callable[[str], None]) -> dict[str, Any]:
    try:
        embedder.prepare_english()
        if options["town"]:
            return figures(Town.objects.get(slug=options["town"]))
        registry.prepare()
        with scratch_town(residents=8, training=False, narrator=True) as town:
            transcript = Transcript(town)
            for event in headless.run(town, town.time + options["days"] * clock.DAY):
                if line := transcript.line(event):
                    report(line)
            return figures(town)
    except Town.DoesNotExist:
        raise CommandError(f"There is no town called {options['town']!r}.") from None
    except ModelError as error:
        raise CommandError(str(error)) from error


def figures(town: Town) -> dict[str, Any]:
    decisions = town.decisions.filter(status="done")
    since = decisions.order_by("time").values_list("time", flat=True).first()
    if since is None or since == town.time:
        raise CommandError(f"No model has thought for {town.name} yet.")
    slugs = list(town.residents.filter(retired=False).values_list("slug", flat=True))
    days = (town.time - since) / clock.DAY
    totals = {name: Sum(name) for name in ("evaluated", "cached", "generated", "seconds")}
    each = {name: total / days / len(slugs) for name, total in decisions.aggregate(**totals).items()}
    dearest = decisions.exclude(mind=None).values("mind").annotate(n=Sum("evaluated") + Sum("generated")).order_by("-n")
    story = list(town.events.filter(time__gte=since, type__in=(*LINES, "action")).order_by("seq"))
    spoken = Counter(dict.fromkeys(slugs, 0))
    spoken.update(event.data["resident"] for event in story if event.type in SPOKEN)
    written = Utterance.objects.filter(scope=town.slug, author__startswith="resident:")
    redraws = Counter(
        why for effects in decisions.values_list("effects", flat=True) for why in effects.get("redraws", ())
    )
    return {
        "days": round(days, 2),
        "evaluated_per_resident_day": round(each["evaluated"] + each["generated"]),
        "evaluated_dearest_resident_day": round(dearest[0]["n"] / days) if dearest else 0,
        "total_per_resident_day": round(each["evaluated"] + each["generated"] + each["cached"]),
        "seconds_per_resident_day": round(each["seconds"], 1),
        "decisions": dict(decisions.values_list("kind").annotate(Count("pk")).order_by("kind")),
        "fallback": round(decisions.exclude(fallback="").count() / decisions.count(), 4),
        "lines": written.filter(status="approved").count(),
        "near_repeats": near_repeats([event for event in story if event.type in LINES], town.language),
        "blocked": round(written.filter(status="rejected").count() / max(1, written.count()), 4),
        "redraws": dict(redraws.most_common()),
        "longest_loop": longest_loop([event for event in story if event.type == "action"]),
        "spoken": dict(spoken.most_common()),
        "talk_ratio": round(max(spoken.values()) / max(1, min(spoken.values())), 2),
    }


def near_repeats(events: Sequence[Event], language: str) -> float:
    """The share of lines that went on air although one much like them already had."""
    texts = gate.visible(event.data["text"] for event in events if event.data.get("text"))
    events = [event for event in events if event.data.get("text") in texts]
    if not events:
        return 0.0
    vectors = embedder.for_language(language).embed([texts[event.data["text"]] for event in events])
    turns = np.array([f"{event.data['resident']} {clock.day(event.time)}" for event in events])
    repeats = sum(
        bool((vectors[:at] @ vectors[at] > np.where(turns[:at] == turns[at], OWN_REPEAT, ANY_REPEAT)).any())
        for at in range(len(events))
    )
    return round(repeats / len(events), 4)


def longest_loop(events: Sequence[Event]) -> int:
    """The most times running that anyone began the same action, or the same two in turn, within a block of the day."""
    begun = defaultdict(list)
    for event in events:
        when = clock.day(event.time), clock.block(event.time)
        begun[event.data["resident"], when].append((event.data["verb"], event.data["target"]))
    loops = [
        (len(list(run)) + period) // period
        for actions in begun.values()
        for period in (1, 2)
        for same, run in groupby(a == b for a, b in zip(actions, actions[period:], strict=False))
        if same
    ]
    return max(loops, default=1)
