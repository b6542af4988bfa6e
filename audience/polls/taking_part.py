"""Who may vote or predict, and whose votes count."""

from django.db.models import CharField, Exists, OuterRef, Value
from django.db.models.expressions import Combinable
from django.db.models.functions import Concat

from audience import broadcast, limits, viewers
from audience.models import Viewer
from audience.refusals import Barred, OffAir
from moderation import gate, review
from world.models import Town


def admit(viewer: Viewer, town: Town, address: str) -> broadcast.Air:
    """Returns what the viewer can have seen. Raises Refused."""
    air = broadcast.air(town.pk)
    if air.off_air:
        raise OffAir
    if sanction := gate.standing(viewer.author):
        raise Barred("banned", sanction)
    if viewers.may_be_evading(viewer):
        raise Barred("network_barred", "New viewers on your network cannot take part just now.")
    limits.spend("votes", viewer=viewer.pk, address=address)
    return air


def in_good_standing() -> Combinable:
    """A filter for rows with a `viewer`: leaves out those who are banned or timed out now."""
    author = Concat(Value("viewer:"), OuterRef("viewer"), output_field=CharField())
    return ~Exists(review.in_force().filter(author=author))
