"""Closing the loop: a reply whose answer is settled goes on air, and one that could not be read is told so."""

from collections.abc import Sequence

from django.utils import timezone

from agents.models import Decision, Memory, Message
from audience.models import Reply
from world.scene import Scene

ACTED, HEARD, ECHOED = 9, 6, 1
"""The salience of a reply that changed a choice, of one that did not, and of one heard with an earlier one."""


def settle(scene: Scene, finished: Sequence[Decision]) -> None:
    decisions = [decision.pk for decision in finished if decision.replies]
    if not decisions:
        return
    waiting = Reply.objects.filter(status="queued", message__decision__in=decisions)
    # The first release gave a reply its slot in the resident's own thought. One left there is read anew.
    if own := [decision.pk for decision in finished if decision.replies and decision.mind_id]:
        waiting.filter(message__decision__in=own).update(message=None)
    replies = list(waiting.select_related("message", "resident").select_for_update(of=["self"]).order_by("message"))
    aired: set[int] = set()
    for reply in replies:
        assert reply.message is not None
        if reply.cause:
            _heard(scene, reply, reply.message, echo=reply.cause in aired)
            aired.add(reply.cause)
        elif not reply.message.reading:
            reply.status, reply.reason = "failed", f"{reply.resident.name} could not take your message in."
    ended = [reply for reply in replies if reply.status != "queued"]
    Reply.objects.bulk_update(ended, ["status", "reason", "heard_at", "seq", "answer"])


def _heard(scene: Scene, reply: Reply, message: Message, *, echo: bool) -> None:
    assert message.influence is not None and message.response is not None
    event = scene.emit(
        "heard",
        ECHOED if echo else ACTED if message.influence["changed"] else HEARD,
        resident=reply.resident.slug,
        reply=str(reply.pk),
        viewer=message.speaker,
        message=message.text,
        text=message.answer,
        verb=message.response["verb"],
        target=message.response["target"],
        post=reply.post,
        echo=echo,
        listened=reply.cause,
        **message.influence,
    )
    if not echo:
        Memory.objects.filter(pk=message.memory_id or 0).update(seq=event.seq)
    reply.status, reply.heard_at, reply.seq, reply.answer = "heard", timezone.now(), event.seq, message.answer
