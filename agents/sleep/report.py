"""What sleep has done, for the card, the town page and the dashboard."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from django.db.models import Max
from django.utils import translation

from agents.llm.seam import ModelError
from agents.models import Adapter, Mind, Night
from agents.sleep import adapters
from agents.sleep.adapters import Status
from world.models import Resident, Town
from world.rules import Rules
from world.story import dreaming

NIGHTS_SHOWN = 60
Probe = Sequence[Sequence[float]]


def distance(first: Probe, second: Probe) -> float:
    """Total variation: the share of choices that would differ, averaged over the probe's situations."""
    return fmean(sum(abs(p - q) for p, q in zip(a, b, strict=True)) / 2 for a, b in zip(first, second, strict=True))


def divergence(probes: Sequence[Probe]) -> float:
    """The mean distance between two residents."""
    return fmean(distance(*pair) for pair in combinations(probes, 2)) if len(probes) > 1 else 0.0


def growth(resident: Resident, *, staff: bool, language: str = "") -> dict[str, Any]:
    """A resident's recent nights, oldest first. Baselines, and the reasons for failures, are for staff alone."""
    mind = Mind.objects.filter(resident=resident).first()
    if mind is None:
        return {"adapter": None, "nights": []}
    nights = list(mind.nights.exclude(status="due").order_by("-version")[:NIGHTS_SHOWN])[::-1]
    attempts = {row.night_id: row for row in mind.adapters.filter(night__in=nights).defer("sources", "exam")}
    names = dict(resident.town.residents.values_list("slug", "name"))
    live = adapters.usable(mind).first() if Rules(**resident.town.rules).adapters else None
    with translation.override(language or resident.town.language):
        lesson = _lesson(live, resident.slug, names) if live and live.dream else None
    return {
        "adapter": live and {"version": live.version, "drift": round(distance(live.probe, live.bare_probe), 4)},
        "lesson": lesson,
        "nights": [_night(night, attempts.get(night.pk), names, staff) for night in nights],
    }


def _lesson(adapter: Adapter, slug: str, names: dict[str, str]) -> dict[str, Any]:
    """What the adapter was last taught, and what that changed."""
    who = {"resident": slug, "names": names}
    return {
        "day": adapter.day,
        "changes": [change | {"plain": dreaming.learned(who | change)} for change in adapter.changes],
        "dream": [way | {"plain": dreaming.way(who | way)} for way in adapter.dream["ways"]],
    }


def _night(night: Night, attempt: Adapter | None, names: dict[str, str], staff: bool) -> dict[str, Any]:
    outcomes = {Status.PASSED.value: "learned", Status.TRAINING.value: "training"}
    public = {
        key: getattr(night, key) for key in ("version", "day", "experiences", "reward", "speech_rate", "compressed")
    }
    public |= {
        "rethought": [names[slug] for slug in night.rethought if slug in names],
        "training": outcomes.get(attempt.status, "unchanged") if attempt else "none",
        "examples": len(attempt.examples) if attempt else 0,
    }
    if not staff:
        return public
    return public | {"baselines": night.baselines, "reason": attempt.reason if attempt else night.untrained}


def describe(night: Night) -> str:
    """One night, for the terminal."""
    reward = "" if night.reward is None else f", mean reward {night.reward:+.2f}"
    shifts = ", ".join(f"{name} {shift:+.3f}" for name, shift in night.shifts.items() if round(shift, 3))
    trained = f"no training. {night.untrained}"
    if row := Adapter.objects.filter(night=night).first():
        cost = f" ({len(row.examples)} dreams, {row.training['seconds']:.0f} s)" if row.training else ""
        trained = f"v{row.version} {'is live' if row.status == Status.PASSED else row.status}{cost}. {row.reason}"
        names = dict(night.mind.resident.town.residents.values_list("slug", "name"))
        for change in row.changes:
            trained += f"\n  {dreaming.learned({'resident': night.mind.resident.slug, 'names': names} | change)}"
    return (
        f"{night.mind}, night {night.version}: {night.experiences} experiences{reward}\n"
        f"  baselines: {shifts or 'unchanged'}\n"
        f"  beliefs rewritten: {len(night.rethought)}; memories compressed: {night.compressed}\n"
        f"  adapter: {trained.strip()}"
    )


def drift(town: Town) -> dict[str, Any]:
    """How far the residents' adapters have taken them from the base, and day by day from each other.

    One who has retired still counts on the days up to their last night.
    """
    residents = list(town.residents.annotate(last_night=Max("mind__nights__day", default=0)).order_by("id"))
    left = {resident.pk: resident.last_night for resident in residents if resident.retired}
    bases = {}
    for resident in residents if Rules(**town.rules).adapters else ():
        try:
            bases[resident.pk] = adapters.base_of(resident).identity
        except ModelError:
            continue
    passed = Adapter.objects.filter(mind__resident__in=bases, status=Status.PASSED).order_by("day", "version")
    by_day = defaultdict(list)
    for row in passed.values("day", "version", "base", "probe", "bare_probe", "mind__resident"):
        if row["base"] == bases[row["mind__resident"]]:
            by_day[row["day"]].append(row)
    bare = {row["base"]: row["bare_probe"] for rows in by_day.values() for row in rows}
    latest: dict[int, Any] = {}
    days = []
    shown = set(list(by_day)[-NIGHTS_SHOWN:])
    for day, rows in by_day.items():
        latest |= {row["mind__resident"]: row for row in rows}
        if day in shown:
            present = ((pk, base) for pk, base in bases.items() if base in bare and day <= left.get(pk, day))
            probes = [latest[pk]["probe"] if pk in latest else bare[base] for pk, base in present]
            days.append({"day": day, "divergence": round(divergence(probes), 4)})
    return {"days": days, "residents": [_drifted(one, latest.get(one.pk)) for one in residents if not one.retired]}


def _drifted(resident: Resident, row: dict[str, Any] | None) -> dict[str, Any]:
    away = round(distance(row["probe"], row["bare_probe"]), 4) if row else 0.0
    return {"slug": resident.slug, "name": resident.name, "version": row and row["version"], "drift": away}


def notices(town_id: int) -> list[str]:
    """What staff should know about training in this town."""
    town = Town.objects.get(pk=town_id)
    if not Rules(**town.rules).training:
        return ["Training is turned off. The rest of sleep runs."]
    newest = Adapter.objects.filter(mind__resident__town=town).exclude(status=Status.TRAINING)
    last = {
        row.mind.resident_id: row for row in newest.select_related("mind").order_by("mind", "-version").distinct("mind")
    }
    found = []
    for resident in town.residents.filter(retired=False).order_by("id"):
        try:
            base = adapters.base_of(resident).identity
        except ModelError as error:
            found.append(f"{error} The rest of sleep runs.")
            continue
        row = last.get(resident.pk)
        if row and row.base != base:
            found.append(f"{resident.name}'s adapters are set aside: they were trained on {row.base}.")
        elif row and row.status in (Status.FAILED, Status.DAMAGED, Status.REVOKED):
            found.append(f"{resident.name}'s adapter v{row.version} is not served ({row.status}). {row.reason}")
    return list(dict.fromkeys(found))
