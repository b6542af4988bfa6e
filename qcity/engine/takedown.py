"""One action that removes a line, and everything made from it, from every app."""

from collections.abc import Iterable
from functools import partial

from django.db import transaction
from django.db.models import Q
from django.utils.module_loading import import_string

from moderation import retraction
from moderation.models import Utterance
from qcity.engine import publisher
from qcity.engine.references import REFERENCES
from qcity.voices import recordings
from world import scene as scenes
from world.models import Event, Town


@transaction.atomic
def retract(utterance_ids: Iterable[int], *, by: str, reason: str) -> list[int]:
    """Returns the utterances that this call retracted. Needs no tick, so it works while a town is paused or stalled.

    A think in flight is not cancelled: when it comes to store its answer, it finds its source retracted.
    One that is answered, and waits for the tick, starts over.
    """
    chosen = list(utterance_ids)
    # Towns before utterances, as the tick does. All of them, because a viewer's name belongs to none.
    list(Town.objects.order_by("pk").select_for_update(no_key=True).values_list("pk"))
    statuses = retraction.lock_family(chosen)
    family = sorted(statuses)
    erased = retraction.erase(chosen, family, by=by, reason=reason)
    for reference in REFERENCES.values():
        if reference.withdraw:
            import_string(reference.withdraw)(family)
    transaction.on_commit(partial(recordings.erase, family))
    _announce([number for number in erased if statuses[number] == "approved"])
    return erased


def _announce(aired: list[int]) -> None:
    """Tell live pages. Replay and recaps need nothing: they look the text up each time."""
    if not aired:
        return
    scopes = set(Utterance.objects.filter(pk__in=aired).values_list("scope", flat=True))
    showing = Event.objects.exclude(utterances=[]).filter(utterances__overlap=aired).values("town")
    concerned = Q(slug__in=scopes) | Q(pk__in=showing) | (Q(live=True) if "" in scopes else Q())
    for town_id in Town.objects.filter(concerned).order_by("pk").values_list("pk", flat=True):
        with scenes.hold(town_id) as scene:
            scene.emit("retracted", utterances=aired)
        transaction.on_commit(partial(publisher.publish, town_id))
