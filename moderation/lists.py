"""What the review page lists, as plain data. All of it is for moderators alone."""

from collections.abc import Callable, Iterable
from typing import Any

from django.conf import settings
from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from moderation import review
from moderation.models import AuditEntry, Report, Utterance

Row = dict[str, Any]

PAGE = 100
SANCTIONS = ("banned", "timed out")
HISTORY = 12
SEARCHED = 20_000
"""A search reads only this many of the newest lines, so that it costs the same on day 30 as on day 1."""


def counts() -> dict[str, int]:
    return {
        "held": Utterance.objects.filter(status="held").count(),
        "reported": Report.objects.filter(open=True).values("utterance").distinct().count(),
        "barred": review.in_force().values("author").distinct().count(),
    }


def held(search: str) -> list[Row]:
    return _lines(Utterance.objects.filter(status="held", text__icontains=search).order_by("created_at", "pk"))


def reported(search: str) -> list[Row]:
    lines = Utterance.objects.filter(reports__open=True, text__icontains=search).annotate(complaints=Count("reports"))
    rows = _lines(lines.order_by("-complaints", "pk"))
    by_id = {row["id"]: row for row in rows}
    for line, reason in Report.objects.filter(utterance__in=by_id, open=True).values_list("utterance", "reason"):
        by_id[line]["reports"].append(reason)
    return rows


def aired(search: str) -> list[Row]:
    return _lines(_newest("approved", search))


def blocked(search: str) -> list[Row]:
    return _lines(_newest("rejected", search))


def barred(search: str) -> list[Row]:
    longest = review.in_force().order_by("author", F("until").desc(nulls_first=True)).distinct("author")
    sanctions = sorted(longest, key=lambda sanction: -sanction.pk)
    names = _names(sanction.author for sanction in sanctions)
    entries = AuditEntry.objects.filter(author__in=[s.author for s in sanctions], action__in=SANCTIONS).order_by("pk")
    why = {(entry.author, entry.action == "banned"): entry.reason for entry in entries}
    rows = [
        {"id": s.pk, "author": s.author, "name": names.get(s.author, ""), "at": s.created_at}
        | {"text": f"{'Timed out' if s.until else 'Banned'} by {s.by}", "until": s.until}
        | {"reasons": list(filter(None, [why.get((s.author, s.until is None))]))}
        for s in sanctions
    ]
    searched = ("name", "author", "text", "reasons")
    return [row for row in rows if any(search.casefold() in str(row[key]).casefold() for key in searched)][:PAGE]


def audit_matching(search: str) -> Q:
    """By moderator, action, reason, the line's words, or the viewer's name, though that was taken down."""
    named = Q(kind="name", text__icontains=search)
    erased = Q(utterance__kind="name", text__icontains=search)
    matching = Q(author=search) | Q(author__in=Utterance.objects.filter(named).values("author"))
    matching |= Q(author__in=AuditEntry.objects.filter(erased).values("author"))
    for field in "text", "by", "action", "reason":
        matching |= Q(**{f"{field}__icontains": search})
    return matching


def audit(search: str) -> list[Row]:
    matching = audit_matching(search) if search else Q()
    entries = list(AuditEntry.objects.filter(matching).order_by("-pk")[:PAGE])
    names = _names(entry.author for entry in entries)
    return [
        {"id": e.pk, "author": e.author, "name": names.get(e.author, ""), "at": e.at, "text": e.text}
        | {"context": f"{e.by}: {e.action}", "reasons": [e.reason] if e.reason else []}
        for e in entries
    ]


LISTS: dict[str, Callable[[str], list[Row]]] = {
    listing.__name__: listing for listing in (held, reported, aired, blocked, barred, audit)
}


def history(author: str) -> Row:
    """What an author has written, and what moderators have done about them."""
    lines = Utterance.objects.filter(author=author)
    sanction = review.sanction_of(author)
    return {
        "author": author,
        "name": _names([author]).get(author, ""),
        "totals": dict(lines.exclude(kind="name").values_list("status").annotate(Count("pk"))),
        "sanctions": AuditEntry.objects.filter(author=author, action__in=SANCTIONS).count(),
        "barred": sanction and {"until": sanction.until},
        "lines": _lines(lines.order_by("-pk"), HISTORY),
    }


def _newest(status: str, search: str) -> QuerySet[Utterance]:
    # A copied town's lines would bury the live ones, and could be taken down in their place.
    lines = Utterance.objects.exclude(scope__in=import_string(settings.MODERATION_UNAIRED)()).order_by("-pk")
    oldest = next(iter(lines.values_list("pk", flat=True)[SEARCHED : SEARCHED + 1]), 0)
    return lines.filter(pk__gt=oldest, status=status, text__icontains=search)


def _lines(lines: QuerySet[Utterance], limit: int = PAGE) -> list[Row]:
    page, now = list(lines[:limit]), timezone.now()
    names = _names(line.author for line in page)
    return [
        {field: getattr(line, field) for field in ("kind", "scope", "author", "text", "status", "score", "reasons")}
        | {"id": line.pk, "name": names.get(line.author, ""), "context": line.context, "at": line.created_at}
        | {"claimed_by": line.claimed_by if line.claimed_until and line.claimed_until > now else "", "reports": []}
        for line in page
    ]


def _names(authors: Iterable[str]) -> dict[str, str]:
    viewers = {author for author in authors if author.startswith("viewer:")}
    kept = AuditEntry.objects.filter(author__in=viewers, utterance__kind="name", action="took down").order_by("pk")
    names = Utterance.objects.filter(kind="name", author__in=viewers).exclude(status="retracted").order_by("pk")
    return dict(kept.values_list("author", "text")) | dict(names.values_list("author", "text"))
