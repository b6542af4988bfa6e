"""Deleting what has grown old, so that a town's disk use levels off. Sleep caps memories, nights and adapters."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from agents.models import Decision, Experience, Remark
from audience import broadcast
from audience.models import PENDING
from audience.polls import standings
from audience.polls.models import Prediction, Vote
from moderation.models import QUEUED_KINDS, Utterance
from qcity.engine.references import REFERENCES, Reference
from qcity.episodes import library
from qcity.episodes.scenes import library as scenes
from qcity.pictures import hanging
from world import clock
from world.models import Event, Thread, Town

BATCH = 1000
"""Rows changed in one transaction, so that no tick waits long for the town."""
THREADS = 3000
"""The closed threads that outlive the log, in plain sentences: about ten real days' worth."""


def run() -> Counter[str]:
    """Returns how much of each kind went. A town that is not live, such as an experiment's, keeps everything."""
    gone: Counter[str] = Counter()
    for town in Town.objects.filter(live=True).order_by("pk"):
        if days := settings.QCITY_KEEP["prompts"]:
            worded = Q(prompt__isnull=False) | Q(line_prompt__isnull=False) | ~Q(voice="")
            gone["prompts"] += _in_batches(town, _spent(town, town.time - days * clock.DAY).filter(worded), _blank)
        if days := settings.QCITY_KEEP["replies"]:
            old = town.replies.filter(created_at__lt=timezone.now() - timedelta(days=days))
            gone["replies"] += _in_batches(town, old.exclude(status__in=PENDING))
            _in_batches(town, town.consequences.filter(~Exists(town.replies.filter(cause=OuterRef("root")))))
            sent = town.replies.filter(utterance=OuterRef("text"))
            _in_batches(town, Remark.objects.filter(~Exists(sent), mind__resident__town=town))
            gone.update(_forget_polls(town, timezone.now() - timedelta(days=days)))
        if days := settings.QCITY_KEEP["history"]:
            gone.update(_shorten_history(town, town.time - days * clock.DAY))
            _in_batches(town, _old_threads(town))
    gone["episodes"] = library.prune()
    gone["pictures"] = hanging.prune()
    gone["scenes"] = scenes.prune()
    gone["sessions"] = Session.objects.filter(expire_date__lt=timezone.now()).delete()[0]
    return gone


def _forget_polls(town: Town, before: datetime) -> dict[str, int]:
    """The latest poll stays, since the next takes its number from it. So do predictions that the table still counts."""
    old = town.polls.filter(created_at__lt=before, tally__isnull=False)
    later = town.polls.filter(number__gt=OuterRef("number"))
    decided = Prediction.objects.filter(thread__town=town).exclude(thread__closed=None)
    spent = decided.filter(created_at__lt=min(before, timezone.now() - standings.SEASON))
    return {
        "votes": _in_batches(town, Vote.objects.filter(poll__in=old)),
        "polls": _in_batches(town, old.filter(Exists(later))),
        "predictions": _in_batches(town, spent),
    }


def _old_threads(town: Town) -> QuerySet[Thread]:
    latest = town.threads.exclude(closed=None).order_by("-closed").values("pk")[:THREADS]
    predicted = Prediction.objects.filter(thread=OuterRef("pk"))
    return town.threads.filter(~Exists(predicted)).exclude(closed=None).exclude(pk__in=latest)


def _spent(town: Town, before: int) -> QuerySet[Decision]:
    """Old decisions that sleep cannot train on. It reaches them through experiences, which it drops after a month."""
    lived = Experience.objects.filter(decision=OuterRef("pk"))
    return town.decisions.filter(~Exists(lived), status="done", time__lt=before)


def _shorten_history(town: Town, before: int) -> dict[str, int]:
    """The log is cut at a snapshot, so that all the rest can be replayed, and never past what the public has seen."""
    starts = town.snapshots.filter(time__lte=before, seq__lte=broadcast.air(town.pk).seq)
    start = starts.defer("state").order_by("seq").last()
    if start is None:
        return {}
    # Snapshots first: one whose later events were gone would replay to a wrong state.
    gone = {"snapshots": _in_batches(town, town.snapshots.filter(seq__lt=start.seq).order_by("seq"))}
    gone["events"] = _in_batches(town, town.events.filter(seq__lt=start.seq).order_by("seq"))
    gone["decisions"] = _in_batches(town, _spent(town, start.time))
    if first := town.events.order_by("seq").first():
        # Curators' inputs stay: they are few, and the only record of who changed the town.
        routine = town.inputs.filter(Q(source__startswith="mind:") | Q(kind="pulse"), tick__lt=first.tick)
        gone["inputs"] = _in_batches(town, routine.filter(~Exists(Decision.objects.filter(input=OuterRef("pk")))))
        gone["lines"] = _in_batches(town, Utterance.objects.filter(pk__in=_unnamed_lines(town, first)))
    return gone


def _unnamed_lines(town: Town, first: Event) -> list[int]:
    """Text from before the log's start that nothing names any longer."""
    expiring = ~Q(kind__in=QUEUED_KINDS)
    if days := settings.QCITY_KEEP["replies"]:
        expiring |= Q(kind="reply", created_at__lt=timezone.now() - timedelta(days=days))
    old = Utterance.objects.filter(expiring, scope=town.slug, created_at__lt=first.created_at).exclude(status="held")
    candidates, parameters = old.values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(" EXCEPT ".join([candidates, *_citations()]), parameters)
        return [number for (number,) in cursor.fetchall()]


def _citations() -> Iterator[str]:
    """A query for each place that keeps the lines it names."""
    for model in apps.get_models():
        table = model._meta.db_table
        keys = [field.attname for field in model._meta.concrete_fields if field.related_model is Utterance]
        for path in (*keys, *REFERENCES.get(model._meta.label, Reference()).keeps.split()):
            column, *within = path.split(".")
            if not within:
                yield f"SELECT {column} FROM {table}"
            elif isinstance(model._meta.get_field(column), ArrayField):
                yield f"SELECT unnest({column}) FROM {table}"
            else:
                steps = "".join("[*]" if step == "*" else f".{step}" for step in within)
                yield f"SELECT jsonb_path_query({column}, '${steps} ? (@ > 0)')::bigint FROM {table}"


def _blank(decisions: QuerySet[Decision]) -> None:
    decisions.update(prompt=None, line_prompt=None, voice="")


def _delete(rows: QuerySet[Any]) -> None:
    rows.only("pk").delete()


def _in_batches(town: Town, rows: QuerySet[Any], change: Callable[[QuerySet[Any]], None] = _delete) -> int:
    numbers = list(rows.values_list("pk", flat=True))
    for start in range(0, len(numbers), BATCH):
        with transaction.atomic():
            # A takedown changes the same rows under the same lock. Without it the two could deadlock.
            list(Town.objects.filter(pk=town.pk).select_for_update(no_key=True).values("pk"))
            change(rows.model._default_manager.filter(pk__in=numbers[start : start + BATCH]))
    return len(numbers)
