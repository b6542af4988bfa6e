"""Writing to a scratch town as a viewer, past the gate, for the benchmarks of what messages do."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from agents.llm import embedder, registry
from agents.llm.seam import ModelError
from audience import receipts
from audience.models import Broadcast, Reply, Viewer
from moderation import gate
from moderation.models import Utterance
from qcity.bench._town import scratch_tables
from world import scene, towns
from world.models import Town

PATIENCE = 60
"""The ticks after which a message that is still unheard is left so."""


@contextmanager
def town(seed: int) -> Iterator[Town]:
    try:
        embedder.prepare_english()
        registry.prepare()
        with scratch_tables():
            founded = towns.load_default()
            with scene.hold(founded.pk) as held:
                held.town.seed, held.town.rules = seed, held.town.rules | {"narrator": False, "training": False}
            founded.refresh_from_db()
            yield founded
    except ModelError as error:
        raise CommandError(str(error)) from error


def _approved(text: str, kind: str, scope: str = "") -> Utterance:
    return gate.record(text, gate.Verdict("approve"), kind=kind, author="bench", scope=scope)


def viewer(name: str) -> Viewer:
    return Viewer.objects.create(name=_approved(name, "name"))


def send(town: Town, sender: Viewer, slug: str, text: str, step: Callable[[int], object]) -> Reply:
    """Tick with `step` until the message has been heard."""
    if (resident := town.residents.filter(slug=slug).first()) is None:
        raise CommandError(f"The default town has no resident {slug!r}.")
    sent = {"utterance": _approved(text, "reply", town.slug), "status": "queued", "queued_at": timezone.now()}
    reply = Reply.objects.create(town=town, resident=resident, viewer=sender, **sent)
    for _ in range(PATIENCE):
        step(town.pk)
        reply.refresh_from_db()
        if reply.status != "queued":
            break
    town.refresh_from_db()
    return reply


def receipt(reply: Reply) -> dict[str, Any]:
    Broadcast.objects.filter(town=reply.town_id).delete()  # A fork begins off air.
    return receipts.describe(Reply.objects.filter(pk=reply.pk))[0]
