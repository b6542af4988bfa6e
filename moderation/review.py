"""What moderators do. Each decision is one conditional change, so the first to decide wins and nobody repeats it."""

from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from moderation.gate import storable
from moderation.models import QUEUED_KINDS, AuditEntry, ListedWord, Report, Sanction, Utterance
from moderation.normalise import normalise
from moderation.wordlists import WordList

CLAIM = timedelta(seconds=45)
BARRED = "its author was {}"


def approve(ids: Iterable[int], *, by: str) -> list[int]:
    """Returns the ids that were still held, and so were decided by this call."""
    return _decide(Utterance.objects.filter(pk__in=list(ids), status="held"), "approved", by=by)


def reject(ids: Iterable[int], *, by: str) -> list[int]:
    return _decide(Utterance.objects.filter(pk__in=list(ids), status="held"), "rejected", by=by)


@transaction.atomic
def restore(ids: Iterable[int], *, by: str, reason: str = "") -> list[int]:
    """Undo a rejection: the line is held again. Not a model's line, nor one whose author is barred or wrote again."""
    _freeze_unheard()
    rejected = Utterance.objects.filter(pk__in=list(ids), status="rejected", kind__in=QUEUED_KINDS)
    return _hold_again(rejected.exclude(author__in=in_force().values("author")), by=by, reason=reason)


@transaction.atomic
def _decide(among: QuerySet[Utterance], status: str, *, by: str, reason: str = "") -> list[int]:
    """`among` names the status that the lines must still have."""
    lines = list(among.order_by("pk").select_for_update(no_key=True))
    decided = [utterance.pk for utterance in lines]
    Utterance.objects.filter(pk__in=decided).update(
        status=status, unchecked=False, decided_by=by, decided_at=timezone.now(), claimed_by="", claimed_until=None
    )
    AuditEntry.objects.bulk_create(
        AuditEntry(by=by, action=status, utterance=line, author=line.author, text=line.text, reason=reason)
        for line in lines
    )
    return decided


def _hold_again(lines: QuerySet[Utterance], *, by: str, reason: str) -> list[int]:
    overtaken = import_string(settings.MODERATION_HOLD_AGAIN)(lines.values_list("pk", flat=True))
    return _decide(lines.exclude(pk__in=overtaken), "held", by=by, reason=reason)


def _freeze_unheard() -> dict[int, bool]:
    """The replies still on their way, and whether each is in a resident's mind already. Call first in a transaction."""
    return import_string(settings.MODERATION_FREEZE_UNHEARD)()


def _stop(lines: QuerySet[Utterance], unheard: dict[int, bool], outcome: str, *, by: str, reason: str) -> list[int]:
    """Reject or hold replies on their way. One that is in a mind already can only be taken down."""
    waiting = lines.filter(status__in=("held", "approved") if outcome == "reject" else ("approved",))
    in_mind = [number for number in waiting.values_list("pk", flat=True) if unheard.get(number)]
    if in_mind:
        take_down(in_mind, by=by, reason=reason)
    if outcome == "reject":
        return in_mind + _decide(waiting, "rejected", by=by, reason=reason)
    return in_mind + _hold_again(waiting, by=by, reason=reason)


@transaction.atomic
def apply_word(word: ListedWord, *, by: str) -> list[int]:
    """Stop the replies that passed the gate before this word was listed, and that nobody has heard yet."""
    if word.action == ListedWord.Action.ALLOW:
        return []
    unheard, listed = _freeze_unheard(), WordList([word.phrase])
    lines = Utterance.objects.filter(Q(scope=word.scope) if word.scope else Q(), pk__in=unheard)
    caught = lines.filter(pk__in=[line.pk for line in lines if listed.count(normalise(line.text))])
    return _stop(caught, unheard, word.action, by=by, reason=f"“{word.phrase}” was listed")


def take_down(ids: Iterable[int], *, by: str, reason: str) -> list[int]:
    """Retract lines and all that was made from them. Returns every utterance this call retracted."""
    return import_string(settings.MODERATION_TAKEDOWN)(list(ids), by=by, reason=reason)


def claim(utterance_id: int, *, by: str) -> bool:
    """Show other moderators, for a short while, that this one is reading the item. False if another already is."""
    now = timezone.now()
    Utterance.objects.filter(status="held", claimed_by=by).exclude(pk=utterance_id).update(claimed_until=None)
    free = Q(claimed_until=None) | Q(claimed_until__lt=now) | Q(claimed_by=by)
    item = Utterance.objects.filter(free, pk=utterance_id, status="held")
    return bool(item.update(claimed_by=by, claimed_until=now + CLAIM))


@transaction.atomic
def ban(author: str, *, by: str, reason: str = "", minutes: float | None = None) -> bool:
    """Stop an author writing, for good or for some minutes, and stop what they have on its way.

    False, with nothing changed, if they are banned already, or if this is a second time-out.
    """
    unheard = _freeze_unheard()  # Which also makes a second moderator wait, and so see this sanction.
    if in_force().filter(Q(until=None) if minutes is None else Q(), author=author).exists():
        return False
    until = None if minutes is None else timezone.now() + timedelta(minutes=minutes)
    Sanction.objects.create(author=author, until=until, by=by)
    action = "banned" if minutes is None else "timed out"
    length = "" if minutes is None else f"{minutes:g} min"
    audit(action, by=by, author=author, reason=": ".join(filter(None, [length, reason])))
    theirs = Utterance.objects.filter(Q(status="held") | Q(pk__in=unheard), author=author)
    # A name outlasts a time-out, so it is left to be judged for itself.
    _stop(theirs.exclude(kind="name") if until else theirs, unheard, "reject", by=by, reason=BARRED.format(action))
    return True


@transaction.atomic
def lift(author: str, *, by: str) -> bool:
    """End a ban or time-out, and put a name that the ban rejected back in the queue. False if there was none."""
    _freeze_unheard()
    lifted = bool(in_force().filter(author=author).delete()[0])
    if lifted:
        audit("lifted", by=by, author=author)
        swept = Utterance.objects.filter(author=author, kind="name", audit__reason=BARRED.format("banned"))
        restore(swept.values_list("pk", flat=True), by=by, reason="the ban was lifted")
    return lifted


def sanction_of(author: str) -> Sanction | None:
    """The one in force that lasts longest."""
    return in_force().filter(author=author).order_by(F("until").desc(nulls_first=True)).first()


def in_force() -> QuerySet[Sanction]:
    return Sanction.objects.filter(Q(until=None) | Q(until__gt=timezone.now()))


@transaction.atomic
def report(utterance_id: int, *, reporter: str, reason: str = "") -> bool:
    """Put a line before the moderators; False if it is not on air. It stays on air, or a crowd could silence anyone."""
    if not 0 < utterance_id < 2**63:
        return False
    if not Utterance.objects.filter(pk=utterance_id, status="approved").select_for_update(no_key=True).exists():
        return False
    again = {"open": True} | ({"reason": storable(reason)[:200]} if reason else {})
    Report.objects.update_or_create(utterance_id=utterance_id, reporter=reporter, defaults=again)
    return True


@transaction.atomic
def dismiss(ids: Iterable[int], *, by: str) -> list[int]:
    """Close the reports on these lines and leave the lines on air."""
    reports = Report.objects.filter(utterance__in=list(ids), open=True)
    reported = sorted(set(reports.select_for_update().values_list("utterance_id", flat=True)))
    reports.update(open=False)
    AuditEntry.objects.bulk_create(
        AuditEntry(by=by, action="dismissed reports", utterance=line, author=line.author, text=line.text)
        for line in Utterance.objects.filter(pk__in=reported)
    )
    return reported


def audit(action: str, *, by: str, author: str = "", reason: str = "") -> None:
    AuditEntry.objects.create(by=by, action=action, author=author, reason=storable(reason)[:300])
