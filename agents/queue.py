"""The line of decisions waiting for a model, kept in PostgreSQL: claiming, leasing and answering."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import F, Q, QuerySet, Sum
from django.utils import timezone

from agents import plans
from agents.cognition import kinds
from agents.models import Decision, Memory, Message
from moderation.models import Utterance
from world import inputs
from world.models import Input

LEASE = timedelta(seconds=10)
RENEW_SECONDS = 2
LONGEST_THINK = timedelta(minutes=4)
"""A lease is not renewed past this, so a worker that hangs loses its decision too."""
ATTEMPTS = 3
WINDOW = timedelta(seconds=90)
"""Replies go first of all, until they have had half of this much model time."""

ANSWER = (
    *("prompt", "options", "chosen", "line", "line_prompt", "voice", "recalled", "sources", "effects", "input"),
    *("model", "adapter", "prompt_version", "evaluated", "cached", "generated", "seconds", "fallback"),
)


def waiting() -> QuerySet[Decision]:
    return Decision.objects.exclude(status="done").filter(status="open", town__paused=False)


def unanswered() -> QuerySet[Decision]:
    """Waiting for a model, or with one. The first condition is the partial index's."""
    return Decision.objects.exclude(status="done").filter(status__in=("open", "thinking"))


def claim(town_id: int | None = None, *, only_replies: bool = False) -> Decision | None:
    """Lease the most pressing decision: of one town, or of any live one."""
    line = waiting().filter(town_id=town_id) if town_id else waiting().filter(town__live=True)
    now = timezone.now()
    found = list((line.filter(replies=True) if only_replies else line).only("kind", "replies", "opened_at"))
    replies_first = not any(decision.replies for decision in found) or _replies_have_time(now)
    if only_replies and not replies_first:
        return None
    for decision in _in_order(found, replies_first):
        lease = {"status": "thinking", "attempt": F("attempt") + 1, "lease_until": now + LEASE}
        with transaction.atomic():
            if Decision.objects.filter(pk=decision.pk, status="open").update(**lease):
                return Decision.objects.get(pk=decision.pk)
    return None


def _replies_have_time(now: datetime) -> bool:
    lately = Decision.objects.filter(replies=True, decided_at__gt=now - WINDOW).aggregate(total=Sum("seconds"))
    return (lately["total"] or 0) < WINDOW.total_seconds() / 2


def _in_order(line: list[Decision], replies_first: bool) -> list[Decision]:
    def rank(decision: Decision) -> tuple[bool, float, int]:
        kind = kinds.KINDS.get(decision.kind)
        handicap = kind.handicap if kind and not decision.replies else 0
        return decision.replies != replies_first, decision.opened_at.timestamp() + handicap, decision.pk

    return sorted(line, key=rank)


def _held(decision: Decision) -> QuerySet[Decision]:
    return Decision.objects.filter(pk=decision.pk, status="thinking", attempt=decision.attempt)


@contextmanager
def leased(decision: Decision) -> Iterator[None]:
    """Keep renewing the lease while this process lives and thinks."""
    finished, deadline = threading.Event(), timezone.now() + LONGEST_THINK

    def renew() -> None:
        while not finished.wait(RENEW_SECONDS) and timezone.now() < deadline:
            with suppress(DatabaseError):
                _held(decision).update(lease_until=timezone.now() + LEASE)
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def answer(decision: Decision, request: tuple[str, inputs.Payload] | None) -> bool:
    """Store the result and submit its input, together. False if this attempt no longer holds the decision."""
    # The belief behind a move was read before the model was asked, and its source may have gone since.
    if quote := request and request[1].get("move", {}).get("quote"):
        decision.sources = sorted({*decision.sources, quote})
    with transaction.atomic():
        # Locked first, as a takedown does: it then sees this row, or this sees the takedown.
        used = Utterance.objects.filter(pk__in=decision.sources).order_by("pk").select_for_update(no_key=True)
        tainted = [number for number, status in used.values_list("pk", "status") if status == "retracted"]
        if not _held(decision).select_for_update().exists():
            return False
        if tainted:
            Memory.objects.filter(mind=decision.mind_id, sources__overlap=tainted).delete()
            _start_over(decision)
            return False
        if request:
            kind, payload = request
            decision.input = inputs.submit(decision.town_id, kind, payload, source=f"mind:{payload['resident']}")
        fields = {name: getattr(decision, name) for name in ANSWER}
        _held(decision).update(status="decided", decided_at=timezone.now(), **fields)
        Message.objects.bulk_update(decision.slotted, ["reading", "answer"])
    return True


def withdraw(utterances: list[int]) -> None:
    """For a takedown, which holds the town's lock: answers that rest on this text, and that no tick has taken in.

    One that has yet to act or to answer a viewer is thought through again. Of any other, the mind gets nothing of it.
    """
    resting = Q(sources__overlap=utterances) | Q(messages__answer__in=utterances)
    answered = Decision.objects.exclude(status="done").filter(resting, status="decided").distinct()
    for decision in answered.order_by("pk"):
        request = Input.objects.filter(pk=decision.input_id or 0, status="pending")
        if request.update(status="refused", reason="It rested on text that was taken down.") or decision.replies:
            Message.objects.filter(decision=decision, answer__in=utterances).update(answer=None)
            _start_over(decision)
            continue
        decision.effects.pop("feelings", None)
        if "steps" in decision.effects:
            decision.effects["steps"] = plans.without(decision.effects["steps"], utterances)
        decision.line = None if decision.line in utterances else decision.line
        decision.save(update_fields=["effects", "line"])


def _start_over(decision: Decision) -> None:
    """Think again without the text that was taken down, but not for ever."""
    blank = {name: Decision._meta.get_field(name).get_default() for name in ANSWER}  # type: ignore[union-attr]
    if decision.attempt < ATTEMPTS:
        blank |= {"status": "open", "decided_at": None}
    else:
        reason = f"It rested on text that was taken down, in {ATTEMPTS} attempts."
        blank |= {"status": "decided", "decided_at": timezone.now(), "fallback": reason}
    Decision.objects.filter(pk=decision.pk).update(**blank)


def expire(unfinished: list[Decision], *, thinking: bool) -> None:
    """Reopen decisions whose worker went quiet, and give up on those that no model will answer."""
    now = timezone.now()
    for decision in unfinished:
        same = Decision.objects.filter(pk=decision.pk, status=decision.status, attempt=decision.attempt)
        if decision.status == "thinking" and decision.lease_until and decision.lease_until < now:
            if decision.attempt < ATTEMPTS:
                same.filter(lease_until__lt=now).update(status="open")
                continue
            reason = f"No worker finished it in {ATTEMPTS} attempts."
        elif decision.status == "open" and not thinking and not decision.replies:
            reason = "Minds went offline while it waited."
        elif decision.status == "open" and not thinking and now - decision.opened_at > 2 * LONGEST_THINK:
            reason = "No minds worker took it up."
        else:
            continue
        if same.update(status="decided", decided_at=now, fallback=reason):
            decision.status, decision.fallback = "decided", reason


def behind(unfinished: list[Decision], tick: int) -> int:
    """How many ticks the oldest thought that a resident is waiting on has taken."""
    awaited = {name for name, kind in kinds.KINDS.items() if kind.awaited}
    return max((tick - decision.tick for decision in unfinished if decision.kind in awaited), default=0)
