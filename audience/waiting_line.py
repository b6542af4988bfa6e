"""Each resident's waiting line: who has room, and where a reply stands."""

from collections import Counter
from collections.abc import Iterable
from uuid import UUID

from django.db import connection
from django.db.models import Count, Q

from audience.models import PENDING, Reply, Viewer
from audience.refusals import Busy
from world.models import Resident, Town
from world.rules import Rules

LOCK_SPACE = 0x4C494E45
RETRY_SECONDS = 15
MOST_HELD = 20
"""A resident hears a crowd at once, but a moderator reads it line by line."""


def length(town: Town) -> int:
    return Rules(**town.rules).reply_line


def lock(town_id: int) -> None:
    """Until the transaction ends, nothing else joins this town's lines.

    This is not the town's row lock, so a flood of submissions does not queue up in front of the tick.
    """
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s, %s)", [LOCK_SPACE, town_id % 2**31])


def require_room(viewer: Viewer, resident: Resident, *, held: bool = False) -> None:
    """Refuse unless the viewer may join this line. The answer holds only under `lock`.

    Replies waiting for a moderator are counted apart, so doubtful text cannot crowd out clean text.
    """
    counts = Reply.objects.filter(town=resident.town_id, resident=resident, status__in=PENDING).aggregate(
        mine=Count("pk", filter=Q(viewer=viewer)),
        approved=Count("pk", filter=Q(utterance__status="approved")),
        held=Count("pk", filter=Q(utterance__status="held")),
    )
    limit = length(resident.town)
    if counts["mine"]:
        detail = f"You already have a message waiting for {resident.name}. Wait until it is heard."
        raise Busy("already_waiting", detail, RETRY_SECONDS)
    if counts["approved"] >= limit:
        detail = f"The line for {resident.name} is full ({limit} waiting). Try again soon, or write to someone else."
        raise Busy("line_full", detail, RETRY_SECONDS)
    if held and counts["held"] >= (limit := min(limit, MOST_HELD)):
        detail = f"This message needs a moderator, and {limit} for {resident.name} are already waiting for one."
        raise Busy("review_full", detail, RETRY_SECONDS)


def admitted(town: Town, waiting: Iterable[tuple[UUID, int]]) -> list[UUID]:
    """Those of the (reply, resident) pairs, oldest first, for which there is room. Call under `lock`."""
    queued = Counter(Reply.objects.filter(town=town, status="queued").values_list("resident_id", flat=True))
    limit = length(town)
    entering = []
    for reply_id, resident_id in waiting:
        if queued[resident_id] < limit:
            queued[resident_id] += 1
            entering.append(reply_id)
    return entering


def positions(resident_ids: Iterable[int]) -> dict[UUID, int]:
    """The place of every reply in these residents' lines, counted from 1."""
    queued = Reply.objects.filter(resident__in=set(resident_ids), status="queued").order_by("queued_at", "created_at")
    ahead: Counter[int] = Counter()
    places = {}
    for reply_id, resident_id in queued.values_list("pk", "resident_id"):
        ahead[resident_id] += 1
        places[reply_id] = ahead[resident_id]
    return places
