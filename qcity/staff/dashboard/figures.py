"""The dashboard's figures. Each reads a bounded window, so the page costs the same however old the town is."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Avg, Count, Min, Q
from django.utils import timezone

from agents import queue
from agents.llm import registry, status, usage
from agents.llm.seam import ModelError
from agents.models import Decision
from agents.sleep import report as sleep_report
from audience import broadcast
from moderation import lists, policy
from moderation.models import QUEUED_KINDS, Policy, Utterance
from qcity.install import arrival
from qcity.ops import health
from world import clock
from world.models import Town

WINDOW = timedelta(hours=1)
SLOW_REVIEW = timedelta(minutes=5)


@dataclass(frozen=True)
class Part:
    name: str
    state: str
    tone: str
    """good, waiting or bad."""
    detail: str = ""


def overview() -> dict[str, Any]:
    return {"parts": parts(), "towns": [town_figures(town) for town in live_towns()], "tokens": tokens()}


def live_towns() -> list[Town]:
    return list(Town.objects.filter(live=True).order_by("id"))


def town_names() -> dict[str, str]:
    """By slug, the live ones first."""
    return {slug: f"{name} ({slug})" for slug, name in Town.objects.order_by("-live", "id").values_list("slug", "name")}


def parts() -> list[Part]:
    found, minds = health.report(), status.current()
    tones = {"ok": "good", "ready": "good", "off": "waiting", "loading": "waiting", "starting": "waiting"}
    loaded = f"({minds.progress:.0%})" if minds.state == "loading" and minds.progress is not None else ""
    states = [
        ("Ticks", found["ticks"], ""),
        ("Minds", minds.state, " ".join(filter(None, [minds.model, minds.detail, loaded]))),
        ("Replies", found["replies"], "waiting over a minute for the minds" * (found["replies"] == "late")),
        ("PostgreSQL", found["database"], ""),
        ("Redis", found["redis"], ""),
    ]
    for stage, record in arrival.news().items():
        states.append((f"Install: {stage}", "failed" if record.failure else "loading", record.failure or record.doing))
    return [*(Part(name, state, tones.get(state, "bad"), detail) for name, state, detail in states), _gate(), _review()]


def _gate() -> Part:
    stuck = Utterance.objects.filter(status="held", unchecked=True)
    if latest := stuck.order_by("-created_at").first():
        return Part("Gate", "holding", "bad", f"{stuck.count()} to check again: {'; '.join(latest.reasons)}")
    return Part("Gate", "ok", "good")


def _review() -> Part:
    counts = lists.counts()
    oldest = Utterance.objects.filter(status="held").aggregate(oldest=Min("created_at"))["oldest"]
    details = [_oldest(oldest)] if oldest else []
    if counts["reported"]:
        details.append(f"{counts['reported']} reported")
    overdue = oldest and timezone.now() - oldest > SLOW_REVIEW
    tone = "bad" if overdue else "waiting" if details else "good"
    return Part("Review", f"{counts['held']} held", tone, ", ".join(details))


def town_figures(town: Town) -> dict[str, Any]:
    since = timezone.now() - WINDOW
    decided = Decision.objects.filter(town=town, decided_at__gt=since)
    thoughts = decided.aggregate(all=Count("pk"), failed=Count("pk", filter=~Q(fallback="")), seconds=Avg("seconds"))
    written = Utterance.objects.filter(scope=town.slug, created_at__gt=since).exclude(kind__in=QUEUED_KINDS)
    lines = written.aggregate(all=Count("pk"), blocked=Count("pk", filter=Q(status="rejected")))
    backlog = queue.unanswered().filter(town=town).aggregate(count=Count("pk"), oldest=Min("opened_at"))
    line = town.replies.filter(status="queued").aggregate(count=Count("pk"), oldest=Min("queued_at"))
    causes = decided.exclude(fallback="").values("fallback").annotate(count=Count("pk")).order_by("-count")
    return {
        "town": town,
        "clock": f"day {clock.day(town.time)}, {clock.face(town.time)}",
        "air": broadcast.air(town.pk),
        "mode": policy.mode(town.slug),
        "figures": [
            ("Thoughts waiting", backlog["count"], _oldest(backlog["oldest"])),
            ("Replies in line", line["count"], _oldest(line["oldest"])),
            ("Fallbacks", _share(thoughts["failed"], thoughts["all"]), f"of {thoughts['all']} thoughts this hour"),
            ("Lines blocked", _share(lines["blocked"], lines["all"]), f"of {lines['all']} lines this hour"),
            ("Time to think", f"{thoughts['seconds']:.1f} s" if thoughts["all"] else "–", "on average this hour"),
            ("Pace", "paused" if town.paused else f"{town.pace:.0%}", f"at speed {town.speed:g}"),
        ],
        "causes": list(causes[:3]),
        "notices": sleep_report.notices(town.pk),
    }


def switches() -> dict[str, Any]:
    own = defaultdict(Policy, {each.scope: each for each in Policy.objects.all()})
    towns = [
        {"town": town, "air": broadcast.air(town.pk), "mode": own[town.slug].mode, "slow": own[town.slug].slow}
        for town in live_towns()
    ]
    return {"desks": towns, "everywhere": own[""].mode, "slow": own[""].slow, "modes": Policy.Mode.choices}


def tokens() -> dict[str, Any]:
    try:
        cap = registry.configuration().daily_tokens
    except ModelError:
        cap = 0  # The minds' tile already says what is wrong with the configuration.
    groupings = [
        ("By day", ("date",), 7),
        ("By job, today", ("job",), 1),
        ("By resident, today", ("town__slug", "resident__name"), 1),
    ]
    tables = [{"title": title, "rows": _bars(usage.table(*by, days=days), by[-1])} for title, by, days in groupings]
    return {"cap": cap, "today": sum(row["tokens"] for row in usage.table("date")), "tables": tables}


def _bars(rows: list[dict[str, Any]], label: str) -> list[dict[str, Any]]:
    most = max((row["tokens"] for row in rows), default=0) or 1
    rows.sort(key=lambda row: row["date" if label == "date" else "tokens"], reverse=True)
    return [row | {"label": str(row[label] or "(no resident)"), "most": most} for row in rows]


def age(moment: datetime) -> str:
    seconds = max(0, int((timezone.now() - moment).total_seconds()))
    return f"{seconds} s" if seconds < 120 else f"{seconds // 60} min" if seconds < 7200 else f"{seconds // 3600} h"


def _oldest(moment: datetime | None) -> str:
    return f"oldest {age(moment)}" if moment else "none"


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "–"
