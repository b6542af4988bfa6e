"""A sender who never got the answer sends again under the same key, and the reply is taken once."""

from django.db import IntegrityError

from audience import replies
from audience.models import Reply, Viewer
from audience.refusals import KeyReused, Refused
from audience.text import tidy
from world.models import Resident


def submit(viewer: Viewer, resident: Resident, raw: str, *, key: str, post: int | None, address: str) -> Reply:
    """As `replies.submit`. A repeat gets the first reply back, whatever would refuse a new one by now."""
    text = tidy(raw, what="message", limit=replies.TEXT_LIMIT)
    if first := earlier(viewer, key, resident, text, post):
        return first
    try:
        return replies.submit(viewer, resident, text, post=post, address=address, key=key)
    except (Refused, IntegrityError):
        # The first request may have been stored while this one was at the gate.
        if first := earlier(viewer, key, resident, text, post):
            return first
        raise


def earlier(viewer: Viewer, key: str, resident: Resident, text: str, post: int | None) -> Reply | None:
    if not key or (first := viewer.replies.select_related("utterance").filter(key=key).first()) is None:
        return None
    same_words = first.utterance.text == text or first.utterance.status == "retracted"  # A takedown erases them.
    if (first.resident_id, first.post) != (resident.pk, post) or not same_words:
        raise KeyReused
    return first
