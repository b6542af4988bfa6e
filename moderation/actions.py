"""The review page's buttons: each checks its request and says in a sentence what came of it."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from moderation import review
from moderation.models import AuditEntry, Utterance

TIME_OUT_MINUTES = 10
Id = Annotated[int, Field(gt=0, lt=2**63)]


class Request(BaseModel):
    action: Literal["approve", "reject", "restore", "take_down", "dismiss", "time_out", "ban", "lift", "claim"]
    ids: list[Id] = Field(default=[], max_length=200)
    authors: list[Annotated[str, Field(pattern=r"^viewer:[0-9]{1,19}$")]] = Field(default=[], max_length=200)
    """Only viewers can be barred."""
    reason: str = Field(default="", max_length=200)
    everything: bool = False
    """With a ban: also take down all that these viewers have on air."""


def perform(request: Request, *, by: str) -> str:
    ids, authors = sorted(set(request.ids)), sorted(set(request.authors))
    match request.action:
        case "claim":
            return "" if all(review.claim(number, by=by) for number in ids[:1]) else "Another moderator has this one."
        case "approve":
            return decided("Approved", review.approve(ids, by=by), ids)
        case "reject":
            return decided("Rejected", review.reject(ids, by=by), ids)
        case "dismiss":
            return decided("Left on air", review.dismiss(ids, by=by), ids, dismissing=True)
        case "restore":
            return restored(review.restore(ids, by=by), ids)
        case "take_down":
            return taken_down(review.take_down(ids, by=by, reason=request.reason), ids)
        case "lift":
            return f"{_count(sum(review.lift(author, by=by) for author in authors), 'viewer')} may write again."
        case "time_out":
            return _bar(authors, request, by, TIME_OUT_MINUTES)
        case "ban":
            return _ban(authors, request, by)


def undoable(request: Request, *, by: str, since: datetime) -> list[int]:
    """The lines that this Reject itself rejected. Undo must not take back another moderator's decision."""
    mine = Utterance.objects.filter(pk__in=request.ids, status="rejected", decided_by=by, decided_at__gte=since)
    return list(mine.values_list("pk", flat=True)) if request.action == "reject" else []


def decided(verb: str, done: list[int], asked: list[int], *, dismissing: bool = False) -> str:
    missed = set(asked) - set(done)
    others = sorted(_handlers(missed, dismissing) - {""})
    late = f"{_count(len(missed), 'line')} had already been handled{' by ' * bool(others)}{', '.join(others)}."
    return " ".join([f"{verb}: {_count(len(done), 'line')}."] * bool(done or not missed) + [late] * bool(missed))


def _handlers(ids: set[int], dismissing: bool) -> set[str]:
    """Who got there first. A report ends by being dismissed or with its line, whoever first approved that."""
    lines = Utterance.objects.filter(pk__in=ids)
    if not dismissing:
        return set(lines.values_list("decided_by", flat=True))
    endings = AuditEntry.objects.filter(utterance__in=ids, action="dismissed reports").order_by("pk")
    last = dict(endings.values_list("utterance", "by"))
    return set((last | dict(lines.filter(status="retracted").values_list("pk", "decided_by"))).values())


def restored(done: list[int], asked: list[int]) -> str:
    missed = len(asked) - len(done)
    why = "Only a person's rejected line can, and not if its author is barred or has written to that resident again."
    back, left = f"Back in Held: {_count(len(done), 'line')}.", f"{_count(missed, 'line')} could not go back. {why}"
    return " ".join([back] * bool(done or not missed) + [left] * bool(missed))


def taken_down(erased: list[int], asked: list[int]) -> str:
    if not erased:
        return "There was nothing left to take down."
    derived = len(set(erased) - set(asked))
    return f"Took down {_count(len(erased) - derived, 'line')}" + (f" and {derived} derived." if derived else ".")


def _bar(authors: list[str], request: Request, by: str, minutes: int | None) -> str:
    late = [author for author in authors if not review.ban(author, by=by, reason=request.reason, minutes=minutes)]
    barred = _count(len(authors) - len(late), "viewer")
    done = f"Timed out {barred} for {minutes} minutes." if minutes else f"Banned {barred}."
    standing = filter(None, map(review.sanction_of, late))
    how = ", ".join(sorted({f"{'timed out' if each.until else 'banned'} by {each.by}" for each in standing}))
    already = f"{_count(len(late), 'viewer')} had already been {how}."
    return " ".join([done] * (late != authors or not late) + [already] * bool(late))


def _ban(authors: list[str], request: Request, by: str) -> str:
    outcome = _bar(authors, request, by, None)
    if not request.everything:
        return outcome
    aired = list(Utterance.objects.filter(author__in=authors, status="approved").values_list("pk", flat=True))
    return f"{outcome} {taken_down(review.take_down(aired, by=by, reason=request.reason or 'banned'), aired)}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
