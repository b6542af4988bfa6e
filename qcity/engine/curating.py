"""Submitting a curator's input and waiting for its outcome."""

import time
from datetime import timedelta

from django.utils import timezone

from world import curation, inputs, scene
from world.models import Input, Town

TICKING_WITHIN = timedelta(seconds=5)
PATIENCE_SECONDS = 3.0
POLL_SECONDS = 0.05


def is_ticking(town: Town) -> bool:
    return Town.objects.filter(pk=town.pk, live=True, ticked_at__gt=timezone.now() - TICKING_WITHIN).exists()


def ask(town: Town, kind: str, payload: inputs.Payload, *, source: str) -> Input:
    """The input, applied or refused. Call it outside a transaction, or the tick cannot see the input."""
    asked = inputs.submit(town.pk, kind, payload, source=source)
    deadline = time.monotonic() + (PATIENCE_SECONDS if is_ticking(town) else 0)
    while asked.status == "pending":
        if time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
        else:
            settle(town, kind)
        asked.refresh_from_db(fields=("status", "reason", "tick"))
    return asked


def settle(town: Town, *also: str) -> None:
    """With no tick to do it, take the lock and apply curators' inputs, and those of the kinds in `also`.

    Time stands still, and other inputs wait.
    """
    try:
        with scene.hold(town.pk) as held:
            inputs.apply_pending(held, kind__in={*curation.KINDS, *also})
    except inputs.Broken as broken:
        broken.refuse()
