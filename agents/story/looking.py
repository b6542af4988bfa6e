"""Seeing the picture on an object. What a resident sees is its description."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from agents.inner import Evidence
from agents.minds import Minds
from moderation import gate
from world import sightings
from world.models import Resident, Thing
from world.scene import Scene
from world.terms import Fact

IMPORTANCE = 4
"""Any more, and it would also be passed on as a rumour."""


def fact_of(thing: Thing) -> Fact:
    return Fact("shows", what=thing.picture)


def in_view(scene: Scene, resident: Resident) -> Iterator[Thing]:
    """The objects whose pictures the resident can see."""
    return (thing for thing in scene.things.values() if thing.description and sightings.sees(scene, resident, thing))


def look(minds: Minds, resident: Resident) -> None:
    """Take in each picture once, and again when its description has changed."""
    for thing in in_view(minds.scene, resident):
        inner, fact, source = minds.inner(resident), fact_of(thing), thing.description or 0
        belief = inner.belief(fact.key)
        if (belief and belief.first_hand and belief.quote == source) or not (
            line := gate.visible([source]).get(source)
        ):
            continue
        text = _("I looked at the picture on the %(thing)s. It shows this: %(line)s")
        text %= {"thing": thing.type.name, "line": line}
        minds.remember(resident, "saw", text, IMPORTANCE, fact=f"note:{source}", sources=[source])
        inner.weigh(fact, Evidence("saw", 1, source=source), minds.scene.town.time)
        if inner.belief(fact.key):  # A mind that is full of grave things has no room for it.
            minds.feel(resident, {"curiosity": 0.3})
