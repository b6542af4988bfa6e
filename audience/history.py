"""Finding one's way in a town's retained log, and the figures for its charts."""

from typing import Any

from django.db.models import F

from agents.models import Relationship
from audience import broadcast
from audience.broadcast import Air
from world import clock
from world.models import Town

MARKS = 200
MARK_SALIENCE = 5
MARK_FIELDS = ("seq", "time", "type", "salience")
WELL_SNAPSHOTS = 720


def start(town: Town) -> dict[str, int]:
    """The earliest point that can be replayed."""
    first = town.snapshots.order_by("seq").values_list("seq", "time").first() or (town.seq, town.time)
    return {"seq": first[0], "time": first[1]}


def now(town: Town, air: Air) -> int:
    """The simulated time that the public has reached."""
    latest = town.events.filter(seq__lte=air.seq).order_by("-seq").values_list("time", flat=True).first()
    return start(town)["time"] if latest is None else latest


def seek(town: Town, time: int, air: Air) -> int:
    """The last event at or before `time`, kept within what can be replayed."""
    earlier = town.events.filter(time__lte=time, seq__lte=air.seq).order_by("-time", "-seq")
    return max(earlier.values_list("seq", flat=True).first() or 0, min(start(town)["seq"], air.seq))


def timeline(town: Town, air: Air) -> dict[str, Any]:
    """Its two ends, and the most salient event of each stretch between them."""
    first, last = start(town), {"seq": air.seq, "time": now(town, air)}
    stretch = max(0, last["time"] - first["time"]) // MARKS + 1
    story = town.events.exclude(type="state").filter(seq__range=(first["seq"], air.seq), salience__gte=MARK_SALIENCE)
    best = story.annotate(stretch=F("time") / stretch).order_by("stretch", "-salience", "seq").distinct("stretch")
    marks = [{key: mark[key] for key in MARK_FIELDS} for mark in best.values("stretch", *MARK_FIELDS)]
    return {"first": first, "last": last, "marks": marks}


def stats(town: Town, air: Air) -> dict[str, Any]:
    snapshot = broadcast.snapshot(town, air)
    residents = snapshot["residents"]
    present = [resident["slug"] for resident in residents]
    former = town.residents.filter(retired=True).exclude(slug__in=present).order_by("slug")
    ties = Relationship.objects.filter(
        mind__resident__town=town, mind__resident__slug__in=present, other__slug__in=present
    ).order_by("mind__resident__slug", "other__slug")
    return {
        "well": [*well_levels(town, air), {"time": snapshot["time"], "level": snapshot["well"]["level"]}],
        "capacity": snapshot["well"]["capacity"],
        "drawn": [
            *({"slug": each["slug"], "name": each["name"], "total": each["drawn"]} for each in residents),
            *({"slug": each.slug, "name": each.name, "total": each.drawn, "retired": True} for each in former),
        ],
        "relationships": [
            {"from": source, "to": target, "regard": round(regard, 1), "talks": talks}
            for source, target, regard, talks in ties.values_list(
                "mind__resident__slug", "other__slug", "regard", "talks"
            )
        ],
    }


def well_levels(town: Town, air: Air) -> list[dict[str, float]]:
    """Every change in the last day. Before that, stored snapshots, so that an old town costs no more."""
    stored = town.snapshots.filter(seq__lte=air.seq).order_by("-seq").values_list("seq", "time", "state__well__level")
    changes = town.events.filter(
        type="state", time__gte=now(town, air) - clock.DAY, seq__lte=air.seq, data__has_key="well"
    ).values_list("seq", "time", "data__well__level")
    return [{"time": time, "level": level} for _, time, level in sorted({*stored[:WELL_SNAPSHOTS], *changes})]
