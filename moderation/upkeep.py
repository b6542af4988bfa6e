"""What happens to held text when no moderator acts."""

from datetime import timedelta

from django.core.cache import cache
from django.db.models.functions import Coalesce
from django.utils import timezone

from moderation import gate
from moderation.models import QUEUED_KINDS, Utterance

PATIENCE = {"reply": timedelta(minutes=30), "name": timedelta(days=1)}
"""How long each kind waits for review. A curator's note waits for as long as it takes."""
RECHECKS = 25
BLOCKED_KEPT = timedelta(days=7)


def run() -> None:
    recheck()
    expire_stale()
    if cache.add("moderation:pruned", True, timeout=3600):
        prune()


def recheck() -> int:
    """Put text that was held during an outage through the gate again. Returns how many now have a verdict."""
    waiting = Utterance.objects.filter(status="held", unchecked=True)
    settled = 0
    for scope in set(waiting.values_list("scope", flat=True)):
        for line in waiting.filter(scope=scope).order_by("created_at")[:RECHECKS]:
            verdict = gate.check(line.text, kind=line.kind, scope=scope, language=line.language)
            if verdict.unchecked:
                break
            settled += waiting.filter(pk=line.pk).update(
                status=gate.STATUS[verdict.verdict], score=verdict.score, reasons=verdict.reasons, unchecked=False
            )
    return settled


def expire_stale() -> int:
    now = timezone.now()
    held = Utterance.objects.filter(status="held").alias(since=Coalesce("decided_at", "created_at"))
    unattended = held.exclude(claimed_until__gt=now)  # A line that was put back in the queue waits afresh.
    return sum(
        unattended.filter(kind=kind, since__lt=now - patience).update(status="expired", decided_at=now)
        for kind, patience in PATIENCE.items()
    )


def prune() -> None:
    """Nothing refers to a model's blocked line, and after a while nobody needs to see it."""
    blocked = Utterance.objects.filter(status="rejected").exclude(kind__in=QUEUED_KINDS)
    blocked.filter(created_at__lt=timezone.now() - BLOCKED_KEPT).delete()
