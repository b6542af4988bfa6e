"""/metrics, for Prometheus. Everything is read from PostgreSQL and Redis, so any web process gives the same answer."""

import contextlib
import shutil
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

import redis
from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection
from django.db.models import Count, Min, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from agents import queue
from agents.models import Decision, ModelUsage
from audience import broadcast
from audience.models import PENDING
from moderation.models import Utterance
from qcity.engine import gauges
from qcity.ops import health
from world.models import Town

LATELY = timedelta(minutes=5)
STATES = ("loading", "ready", "off", "failing")
OF_A_TOWN = {
    "events_total": "Events in the log, those deleted since included.",
    "ticks_total": "Ticks that moved the town.",
    "last_tick_age_seconds": "Time since the last live tick.",
    "pace_ratio": "The share of full speed at which the clock runs.",
    "paused": "1 while the town is paused.",
    "off_air": "1 while the town is off air.",
    "well_level": "Units of water in the well.",
    "thoughts_waiting": "Decisions that wait for a model or are with one.",
    "oldest_thought_age_seconds": "How long the oldest of them has waited.",
    "recent_thoughts": "Decisions answered in the last five minutes.",
    "recent_fallbacks": "Those of them that fell back.",
    "replies_pending": "Replies that are held or in line.",
}


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    token, given = settings.QCITY_METRICS_TOKEN, request.headers.get("Authorization", "")
    scheme, _, offered = given.partition(" ")
    scraper = token and scheme.lower() == "bearer" and constant_time_compare(offered.strip(), token)
    if not (scraper or (request.user.is_staff and request.user.has_perm("moderation.view_dashboard"))):
        refusal = "Send QCITY_METRICS_TOKEN as `Authorization: Bearer ...`, or log in as staff.\n"
        return HttpResponse(refusal, status=401, content_type="text/plain", headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(Installation()), content_type=CONTENT_TYPE_LATEST)


class Installation(Collector):
    def collect(self) -> Iterator[Metric]:
        """With a server down it still answers, with what the other knows."""
        found = health.report()
        parts = (([part], found[part] == "ok") for part in ("database", "redis", "ticks", "replies"))
        yield _family("up", "1 if the part works.", parts, "part")
        yield _family("minds", "1 for the minds' state.", (([s], found["minds"] == s) for s in STATES), "state")
        yield _family("disk_free_bytes", "Room left for the home.", [([], shutil.disk_usage(settings.QCITY_HOME).free)])
        towns = []
        with contextlib.suppress(DatabaseError, InterfaceError):
            if found["database"] == "ok":
                towns = list(Town.objects.filter(live=True).order_by("pk"))
                yield from _from_postgres(towns)
        with contextlib.suppress(redis.RedisError):
            counts, seconds = gauges.tick_times()
            buckets = [(floatToGoString(bound), count) for bound, count in counts]
            yield HistogramMetricFamily("qcity_tick_seconds", "Time a live tick took.", buckets, seconds)
            yield _family("viewers", "Open sockets.", (([t.slug], gauges.viewers(t.pk)) for t in towns), "town")


def _from_postgres(towns: list[Town]) -> Iterator[Metric]:
    figures = {town.slug: _of_town(town) for town in towns}
    for name, meaning in OF_A_TOWN.items():
        yield _family(name, meaning, (([slug], own[name]) for slug, own in figures.items()), "town")
    for name, column, meaning in (
        ("model_calls_total", "calls", "Calls to each model."),
        ("model_failures_total", "failures", "Those that failed."),
        ("model_seconds_total", "seconds", "Time spent in them."),
        ("model_prompt_tokens_total", "evaluated", "Prompt tokens read, less those cached."),
        ("model_generated_tokens_total", "generated", "Tokens written."),
    ):
        totals = ModelUsage.objects.values_list("model").annotate(total=Sum(column)).order_by("model")
        yield _family(name, meaning, (([model], total) for model, total in totals), "model")
    yield _family("held_lines", "Text that waits for review.", [([], Utterance.objects.filter(status="held").count())])
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())")
        yield _family("database_bytes", "The database's size on disk.", [([], cursor.fetchone()[0])])


def _of_town(town: Town) -> dict[str, float]:
    waiting = queue.unanswered().filter(town=town).aggregate(count=Count("pk"), oldest=Min("opened_at"))
    decided = Decision.objects.filter(town=town, decided_at__gt=timezone.now() - LATELY)
    return {
        "events_total": town.seq,
        "ticks_total": town.tick,
        "last_tick_age_seconds": _age(town.ticked_at) if town.ticked_at else float("nan"),
        "pace_ratio": town.pace,
        "paused": town.paused,
        "off_air": broadcast.air(town.pk).off_air,
        "well_level": town.well_level,
        "thoughts_waiting": waiting["count"],
        "oldest_thought_age_seconds": _age(waiting["oldest"]) if waiting["oldest"] else 0,
        "replies_pending": town.replies.filter(status__in=PENDING).count(),
        **decided.aggregate(recent_thoughts=Count("pk"), recent_fallbacks=Count("pk", filter=~Q(fallback=""))),
    }


def _age(moment: datetime) -> float:
    return round((timezone.now() - moment).total_seconds(), 3)


def _family(name: str, meaning: str, samples: Iterable[tuple[list[str], float]], *labels: str) -> Metric:
    kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
    family = kind(f"qcity_{name}", meaning, labels=labels)
    for values, number in samples:
        family.add_metric(values, float(number))
    return family
