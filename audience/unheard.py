"""Replies that no resident has heard yet, for a moderator who changes their fate. Settings name these functions."""

from collections.abc import Iterable

from audience import waiting_line
from audience.models import PENDING, Reply
from audience.replies import FOLLOWS
from world.models import Town


def freeze() -> dict[int, bool]:
    """Each pending reply's utterance, and whether it has a slot. No tick changes that until the transaction ends."""
    # All towns, in order, as a takedown locks them.
    list(Town.objects.order_by("pk").select_for_update(no_key=True).values_list("pk"))
    pending = Reply.objects.filter(status__in=PENDING, town__live=True)
    return {utterance: slot is not None for utterance, slot in pending.values_list("utterance", "message")}


def hold_again(utterance_ids: Iterable[int]) -> list[int]:
    """Put these replies back to wait for review. Returns those that cannot, as their senders have written again."""
    status, reason = FOLLOWS["held"]
    overtaken = []
    for reply in Reply.objects.filter(utterance__in=list(utterance_ids)).order_by("town", "-created_at"):
        waiting_line.lock(reply.town_id)
        pair = Reply.objects.filter(viewer=reply.viewer_id, resident=reply.resident_id)
        if pair.filter(status__in=PENDING).exclude(pk=reply.pk).exists():
            overtaken.append(reply.utterance_id)
        else:
            pair.filter(pk=reply.pk).update(status=status, reason=reason, queued_at=None)
    return overtaken
