"""A reply as its sender sees it: where it stands, and what it changed."""

from typing import Any

from django.db.models import QuerySet

from audience import broadcast, consequences, waiting_line
from audience.models import PENDING, Reply
from audience.replies import AWAITING_ROOM, ENDINGS, FOLLOWS
from moderation import gate
from world import clock


def describe(replies: QuerySet[Reply], language: str = "") -> list[dict[str, Any]]:
    rows = list(replies.select_related("town", "resident", "utterance"))
    airs = {town_id: broadcast.air(town_id) for town_id in {reply.town_id for reply in rows}}
    places = waiting_line.positions(reply.resident_id for reply in rows if reply.status == "queued")
    answers = gate.visible(reply.answer for reply in rows if reply.answer)
    aftermaths = consequences.describe(rows, airs, language)
    described = []
    for reply in rows:
        air = airs[reply.town_id]
        status, reason = standing(reply, air)
        heard = status == "heard"
        # The receipt goes out as soon as it is made and aired, ahead of the spoken answer.
        taken_in = heard or (
            status == "queued" and bool(reply.cause) and (not air.delay or (reply.cause or 0) <= air.seq)
        )
        aftermath = (taken_in and aftermaths.get(reply.pk)) or consequences.Aftermath()
        described.append(
            {
                "id": reply.pk,
                "key": reply.key or None,
                "town": reply.town.slug,
                "resident": reply.resident.slug,
                "text": None if status == "retracted" else reply.utterance.text,
                "post": reply.post,
                "status": status,
                "reason": reason,
                "position": places.get(reply.pk, 1) if status == "queued" else None,
                "asleep": status in PENDING and reply.resident.asleep,
                "wakes": _wakes(reply) if status in PENDING and not taken_in else None,
                "paused": status in PENDING and reply.town.paused,
                "seq": reply.seq if heard else None,
                "answer": answers.get(reply.answer or 0) if heard and not air.off_air else None,
                "influence": reply.influence if taken_in else None,
                "cause": reply.cause if taken_in else None,
                "intention": aftermath.intention,
                "consequences": aftermath.consequences,
                "created_at": reply.created_at,
            }
        )
    return described


def _wakes(reply: Reply) -> str | None:
    """The town's time at which a resident who cannot listen now next will."""
    resident, time = reply.resident, reply.town.time
    morning = clock.next_morning(time) if clock.is_night(time) else 0
    wakes = max(morning, resident.until if resident.asleep else 0)
    return clock.face(wakes) if wakes else None


def standing(reply: Reply, air: broadcast.Air) -> tuple[str, str]:
    """Status and reason, with a moderator's decision shown before the next tick has acted on it."""
    verdict = reply.utterance.status
    if verdict == "retracted" or (reply.status in PENDING and verdict in ENDINGS):
        return FOLLOWS[verdict]
    if reply.status == "held" and verdict == "approved":
        return "held", AWAITING_ROOM
    if reply.status == "heard" and air.delay and (reply.seq or 0) > air.seq:
        return FOLLOWS["approved"]  # The sender is part of the public, and hears the answer with it.
    return reply.status, reply.reason
