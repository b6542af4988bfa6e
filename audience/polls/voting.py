"""Polls as the public sees them, and voting in one."""

import math
from typing import Any

from django.db import transaction
from django.utils import timezone

from audience.broadcast import Air
from audience.models import Viewer
from audience.polls import hosting, taking_part
from audience.polls.models import Poll, Vote
from audience.refusals import Refused
from world.models import Town
from world.story import boons


def cast(viewer: Viewer, town: Town, number: int, choice: str, *, address: str = "") -> dict[str, Any]:
    """One vote each. The same vote sent again is taken as that one. Raises Refused."""
    air = taking_part.admit(viewer, town, address)
    with transaction.atomic():
        # Locked, so that a vote is either in the count or refused.
        poll = town.polls.select_for_update(no_key=True).filter(number=number, opened__lte=air.seq).first()
        if poll is None:
            raise Refused("unknown_poll", f"There is no poll {number}.")
        if choice not in poll.choices:
            raise Refused("unknown_choice", f"The choices are: {', '.join(poll.choices)}.")
        earlier = poll.votes.filter(viewer=viewer).first()
        if earlier and earlier.choice != choice:
            raise Refused("already_chosen", "You have already voted in this poll.")
        if not earlier and not _seconds_left(poll, air):
            raise Refused("too_late", "This poll has closed.")
        if not earlier:
            Vote.objects.create(poll=poll, viewer=viewer, choice=choice)
    return describe(poll, air, viewer)


def _seconds_left(poll: Poll, air: Air) -> int:
    left = (hosting.ends(poll, air) - timezone.now()).total_seconds()
    return max(0, math.ceil(left)) if poll.tally is None else 0


def recent(town: Town, air: Air, viewer: Viewer | None, limit: int) -> list[dict[str, Any]]:
    """Newest first."""
    return [describe(poll, air, viewer) for poll in town.polls.filter(opened__lte=air.seq).order_by("-number")[:limit]]


def describe(poll: Poll, air: Air, viewer: Viewer | None) -> dict[str, Any]:
    left, told = _seconds_left(poll, air), poll.closed is not None and poll.closed <= air.seq
    tally = poll.tally or hosting.count(poll)
    return {
        "poll": poll.number,
        "status": "closed" if told else "open" if left else "counting",
        "seconds_left": left,
        "choices": [{"choice": kind, "label": boons.label(kind), "votes": tally[kind]} for kind in poll.choices],
        "winner": (told and poll.winner) or None,
        "seq": poll.closed if told else None,
        "mine": viewer and poll.votes.filter(viewer=viewer).values_list("choice", flat=True).first(),
    }
