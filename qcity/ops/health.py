"""/healthz: whether the town ticks, and how each part is doing."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.db.models import Exists, Max, OuterRef
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from agents import queue
from agents.llm import status
from audience.models import Reply
from qcity.machine import LaunchError, database
from qcity.ops import overload
from world.models import Town

STALE = timedelta(seconds=10)
LATE_REPLY = timedelta(seconds=60)
SLOW_THOUGHT = timedelta(seconds=30)


def report() -> dict[str, Any]:
    """Anyone may read this, so it holds states alone. Staff find the reasons on the dashboard."""
    found: dict[str, Any] = {"web": "ok", "redis": _redis(), "profile": settings.QCITY_PROFILE}
    try:
        beat, minds, late = ticks(), status.current(), late_replies()
    except (DatabaseError, InterfaceError) as error:
        found |= {"database": "busy" if overload.cause(error) == overload.BUSY else "down"}
        return {"ok": False, "ticks": "stalled", "minds": "failing", "progress": None, "replies": "unknown", **found}
    found |= {"database": "ok", "ticks": beat, "minds": minds.state, "progress": minds.progress}
    return {"ok": _running(found) and not late, "replies": "late" if late else "ok", **found}


def _running(found: dict[str, Any]) -> bool:
    return found["ticks"] == found["redis"] == "ok"


def late_replies() -> int:
    """Replies kept waiting by the minds, which may be `ready` and yet starved. Night and a pause do not count."""
    now = timezone.now()
    slow = queue.unanswered().filter(mind__resident=OuterRef("resident"), opened_at__lt=now - SLOW_THOUGHT)
    waiting = Reply.objects.filter(status="queued", queued_at__lt=now - LATE_REPLY)
    late = waiting.filter(Exists(slow), town__live=True, town__paused=False)
    return sum(not reply.resident.asleep for reply in late.select_related("resident"))


def ticks() -> str:
    last = Town.objects.filter(live=True).aggregate(last=Max("ticked_at"))["last"]
    return "starting" if last is None else "ok" if timezone.now() - last < STALE else "stalled"


@never_cache
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    found = report()
    response = JsonResponse(found, status=200 if _running(found) else 503)
    response._has_been_logged = True  # type: ignore[attr-defined]  # A monitor polling a 503 would flood the log.
    return response


def _redis() -> str:
    try:
        database.check_redis()
    except LaunchError:
        return "down"
    return "ok"
