"""Viewers: signing up, being recognised, and being known by name."""

import hashlib
import math
import secrets
from dataclasses import replace
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import CharField, F, Value
from django.db.models.functions import Concat
from django.utils import timezone

from audience import addresses, limits, names
from audience.models import Viewer
from audience.refusals import Barred, Refused
from audience.text import tidy
from moderation import gate, review
from moderation.models import Utterance

NAME_LIMIT = 40


def digest(token: str) -> str:
    # Tokens are 256 random bits, so a fast hash is enough.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def sign_up(raw_name: str, *, address: str = "") -> tuple[Viewer, str]:
    """A new viewer and its token, which is not kept. A held name shows as anonymous until it is approved."""
    name = tidy(raw_name, what="name", limit=NAME_LIMIT)
    require_available(name)
    limits.spend("viewers", address=address)
    verdict = judge(name)
    token = secrets.token_urlsafe(32)
    # With no proxy in front, loopback is everybody: a ban there must not taint them all.
    network = "" if address in ("", addresses.LOOPBACK, addresses.UNKNOWN) else addresses.fingerprint(address)
    return create(name, verdict, token_hash=digest(token), address=network), token


def rename(viewer: Viewer, raw_name: str) -> None:
    """Raises Refused, and the old name stands. It stays on what has aired, where a takedown can still reach it."""
    name = tidy(raw_name, what="name", limit=NAME_LIMIT)
    require_available(name)
    if name == viewer.name.text and viewer.name.status in ("approved", "held"):
        return
    if sanction := gate.standing(viewer.author):
        raise Barred("banned", sanction)
    limits.spend("names", viewer=viewer.pk)
    verdict = judge(name)
    earlier = Utterance.objects.filter(kind="name", author=viewer.author)
    if earlier.filter(status__in=("rejected", "retracted")).exists():
        # The gate passed that name too, and would pass it again.
        reasons = [*verdict.reasons, "a moderator removed an earlier name"]
        verdict = replace(verdict, verdict="hold", reasons=reasons, unchecked=False)
    with transaction.atomic():
        earlier.filter(status="held").update(status="expired", decided_at=timezone.now())
        viewer.name = gate.record(name, verdict, kind="name", author=viewer.author, context="A viewer's new name")
        viewer.save(update_fields=["name"])


def require_available(name: str) -> None:
    if gate.mode() == "closed":
        raise Barred("closed", "The town is not taking messages at the moment.")
    if resident := names.taken_by(name):
        raise Refused("name_taken", f"That name could pass for {resident}, who lives here. Choose another.")


def judge(name: str) -> gate.Verdict:
    verdict = gate.check(name, kind="name")
    if verdict.verdict == "reject":
        raise Refused("name_refused", "That name cannot be shown here. Choose another.")
    return verdict


def profile(viewer: Viewer) -> dict[str, Any]:
    """A viewer as they see themselves."""
    name = viewer.name
    status = "taken" if name.status == "approved" and names.taken_by(name.text) else name.status
    sanction = review.in_force().filter(author=viewer.author).order_by(F("until").desc(nulls_first=True)).first()
    minutes = math.ceil((sanction.until - timezone.now()).total_seconds() / 60) if sanction and sanction.until else None
    return {"name": name.text or None, "name_status": status, "barred": sanction and {"minutes": minutes}}


def from_chat(external_id: str, raw_name: str) -> Viewer:
    """The viewer behind a chat account. One whose name is refused can still write, anonymously."""
    accounts = Viewer.objects.select_related("name").filter(external_id=external_id)
    if viewer := accounts.first():
        return viewer
    name = tidy(raw_name[:NAME_LIMIT], what="name", limit=NAME_LIMIT)
    try:
        return create(name, gate.check(name, kind="name"), external_id=external_id)
    except IntegrityError:
        return accounts.get()


@transaction.atomic
def create(name: str, verdict: gate.Verdict, **fields: str) -> Viewer:
    utterance = gate.record(name, verdict, kind="name", author="viewer", context="A viewer's name")
    viewer = Viewer.objects.create(name=utterance, **fields)
    utterance.author = viewer.author
    utterance.save(update_fields=["author"])
    return viewer


def by_token(token: str) -> Viewer | None:
    return Viewer.objects.select_related("name").filter(token_hash=digest(token)).first()


def may_be_evading(viewer: Viewer) -> bool:
    """Whether this viewer signed up from a network after another viewer there was banned or timed out."""
    if not viewer.address:
        return False
    neighbours = Viewer.objects.filter(address=viewer.address).exclude(pk=viewer.pk)
    authors = neighbours.values(label=Concat(Value("viewer:"), "pk", output_field=CharField()))
    return review.in_force().filter(author__in=authors, created_at__lt=viewer.created_at).exists()
