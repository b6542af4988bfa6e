"""A reply's way from a viewer, through the gate and any review, into a resident's line."""

from collections.abc import Iterable
from dataclasses import replace

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from audience import broadcast, limits, viewers, waiting_line
from audience.models import PENDING, Reply, Viewer
from audience.refusals import Barred, OffAir, Refused
from audience.text import tidy
from moderation import gate
from world.models import Event, Resident, Town
from world.rows import Query

TEXT_LIMIT = 280

FOLLOWS = {
    "approved": ("queued", ""),
    "held": ("held", "A moderator will read this before it is passed on."),
    "rejected": ("rejected", "Moderation did not let this message through."),
    "expired": ("failed", "No moderator got to this message in time."),
    "retracted": ("retracted", "This message was taken down."),
}
"""What its utterance's status makes of a pending reply: the status, and the reason the sender is given."""

ENDINGS = ("rejected", "expired", "retracted")
AWAITING_ROOM = "Approved. It joins the line as soon as there is room."
GONE = "This resident has left the town."
ONE_PENDING = Query(lambda town: Reply.objects.filter(town=town, status__in=PENDING).only("pk")[:1])


def submit(
    viewer: Viewer,
    resident: Resident,
    raw: str,
    *,
    post: int | None = None,
    address: str = "",
    external_id: str = "",
    key: str = "",
    room: str = "",
) -> Reply:
    """Take a reply, or raise Refused. Every refusal that needs no model comes before the gate."""
    town = resident.town
    text = tidy(raw, what="message", limit=TEXT_LIMIT)
    require_open(viewer, resident, post)
    close_ended(Reply.objects.filter(viewer=viewer, resident=resident))
    waiting_line.require_room(viewer, resident)
    limits.keep_pace(viewer, town)
    limits.spend("replies", viewer=viewer.pk, address=address)

    verdict = gate.check(text, kind="reply", scope=town.slug, language=town.language)
    if verdict.verdict != "reject" and viewers.may_be_evading(viewer):
        reasons = [*verdict.reasons, "new viewer on a banned viewer's network"]
        verdict = replace(verdict, verdict="hold", reasons=reasons, unchecked=False)

    with transaction.atomic():
        waiting_line.lock(town.pk)
        limits.keep_pace(viewer, town)
        if verdict.verdict != "reject":
            waiting_line.require_room(viewer, resident, held=not verdict.approved)
        utterance = gate.record(
            text,
            verdict,
            kind="reply",
            author=viewer.author,
            scope=town.slug,
            language=town.language,
            # Not the viewer's name: a copy here would be out of a takedown's reach.
            context=f"To {resident.name}" + ", answering a post" * (post is not None),
        )
        status, reason = FOLLOWS[utterance.status]
        return Reply.objects.create(
            town=town,
            resident=resident,
            viewer=viewer,
            utterance=utterance,
            post=post,
            status=status,
            reason=reason,
            external_id=external_id,
            key=key,
            room=room,
            queued_at=timezone.now() if status == "queued" else None,
        )


def require_open(viewer: Viewer, resident: Resident, post: int | None) -> None:
    air = broadcast.air(resident.town_id)
    if air.off_air:
        raise OffAir
    if resident.retired:
        raise Refused("retired", GONE)
    if gate.mode(resident.town.slug) == "closed":
        raise Barred("closed", "The town is not taking messages at the moment.")
    if sanction := gate.standing(viewer.author):
        raise Barred("banned", sanction)
    if post is not None:
        posts = Event.objects.filter(town=resident.town_id, type="post", data__resident=resident.slug)
        event = posts.filter(seq=post).first() if post <= air.seq else None
        if event is None or not gate.visible(event.utterances):
            raise Refused("unknown_post", f"There is no post by {resident.name} with the sequence number {post}.")


def any_pending(town: Town) -> bool:
    return bool(ONE_PENDING(town.pk))


@transaction.atomic(savepoint=False)
def follow_review(town: Town) -> None:
    """Move on the replies that review has decided. One query when there are none, and never more than ten.

    An approved reply that finds the line full stays held, ahead of any new submission, until there is room.
    """
    pending = Reply.objects.filter(town=town, status__in=PENDING)
    approved = Q(status="held", utterance__status="approved")
    stranded = Q(resident__retired=True, cause=None)
    if not pending.filter(approved | stranded | Q(utterance__status__in=ENDINGS)).exists():
        return
    waiting_line.lock(town.pk)
    close_ended(pending)
    pending.filter(stranded).update(status="failed", reason=GONE)
    waiting = pending.filter(approved)
    entering = waiting_line.admitted(town, waiting.order_by("created_at").values_list("pk", "resident_id"))
    pending.filter(pk__in=entering).update(status="queued", reason="", queued_at=timezone.now())


def close_ended(replies: QuerySet[Reply]) -> None:
    """Give a final status to those pending replies whose text can no longer be heard."""
    ended = replies.filter(status__in=PENDING, utterance__status__in=ENDINGS)
    for ending in set(ended.values_list("utterance__status", flat=True)):
        status, reason = FOLLOWS[ending]
        ended.filter(utterance__status=ending).update(status=status, reason=reason)


def retract(utterance_ids: Iterable[int]) -> int:
    """For a takedown: end the replies with this text, heard or not. Returns how many there were."""
    status, reason = FOLLOWS["retracted"]
    replies = Reply.objects.filter(utterance__in=list(utterance_ids)).exclude(status=status)
    return replies.update(status=status, reason=reason)
