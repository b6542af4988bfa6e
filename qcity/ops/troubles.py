"""What a host who is away would want to be told. The words are ours alone: no viewer's text leaves in an alert."""

import shutil
from contextlib import suppress
from datetime import timedelta

import httpx
from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection
from django.db.models import Count, Q
from django.utils import timezone

from agents.llm import status
from agents.models import Decision
from audience.bridges import presence
from moderation.models import Report, Utterance
from qcity.episodes.scenes import checks
from qcity.ops import health

LITTLE_DISK = 1_000_000_000
LATELY = timedelta(minutes=10)
FEWEST_THOUGHTS = 10

Findings = dict[str, str]
"""For each thing that could be checked, what is wrong with it, or ""."""


def look() -> Findings:
    found, free = health.report(), shutil.disk_usage(settings.QCITY_HOME).free
    findings = {
        "database": "PostgreSQL is not answering." * (found["database"] != "ok"),
        "redis": "Redis is not answering." * (found["redis"] != "ok"),
        "disk": f"Only {free // 1_000_000} MB of disk is left for the home." * (free < LITTLE_DISK),
    }
    if settings.QCITY_ALERT_PROBE:
        findings["web"] = "The web server is not answering." * (not _answers(settings.QCITY_ALERT_PROBE))
    if settings.TWITCH_CHANNEL and found["redis"] == "ok":
        findings["twitch"] = presence.fault()
    if found["database"] == "ok":
        with suppress(DatabaseError, InterfaceError):
            findings |= {"ticks": "The town is not ticking." * (found["ticks"] != "ok"), **_minds(), **_moderation()}
            findings["scenes"] = checks.stuck()
    connection.close()  # The next look starts afresh, whatever happens to the server meanwhile.
    return findings


def _answers(url: str) -> bool:
    """Any answer of /healthz will do, since what makes it a 503 has an alert of its own."""
    try:
        return "web" in httpx.get(url, timeout=10, trust_env=False).json()
    except (httpx.HTTPError, ValueError, TypeError):
        return False


def _minds() -> Findings:
    minds, late = status.current(), health.late_replies()
    decided = Decision.objects.filter(decided_at__gt=timezone.now() - LATELY, town__live=True)
    count = decided.aggregate(all=Count("pk"), failed=Count("pk", filter=~Q(fallback="")))
    mostly = minds.state == "ready" and count["all"] >= FEWEST_THOUGHTS and 2 * count["failed"] > count["all"]
    return {
        "minds": "Minds are offline, and residents live by instinct. The dashboard says why."
        * (minds.state == "failing"),
        "replies": f"Replies that have waited over a minute for a thought: {late}. Is the minds worker short of CPU?"
        * bool(late),
        "fallbacks": f"{count['failed']} of the last {count['all']} thoughts fell back." * mostly,
    }


def _moderation() -> Findings:
    held = Utterance.objects.filter(status="held")
    overdue = held.filter(created_at__lt=timezone.now() - LATELY).count()
    reported = Report.objects.filter(open=True).values("utterance").distinct().count()
    return {
        "gate": "The gate cannot check text, so it holds all of it." * held.filter(unchecked=True).exists(),
        "review": f"Lines that have waited over ten minutes for a moderator: {overdue}." * bool(overdue),
        "reports": f"Lines on air that viewers have reported: {reported}." * bool(reported),
    }
