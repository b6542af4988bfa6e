"""A new town from its definition."""

from collections.abc import Mapping

from django.db import transaction

from world import snapshots, well
from world.loading import rows
from world.models import Ledger, Place, Resident, Thing, ThingType, Town
from world.towns.schema import Definition

OPENING_WELL = 1 / 3
"""A new well is a third full, so that scarcity shows on the first day."""


@transaction.atomic
def found(definition: Definition, notes: Mapping[str, int]) -> Town:
    """Create the town. `notes` gives the utterance for the text of each note."""
    town = Town.objects.create(
        slug=definition.slug,
        name=definition.name,
        premise=definition.premise,
        words=definition.words.model_dump(exclude_defaults=True),
        language=definition.language,
        seed=definition.seed,
        rules=definition.rules.model_dump(exclude_defaults=True),
        map=definition.map,
        well_level=well.capacity(definition.rules, len(definition.residents)) * OPENING_WELL,
        things_made=len(definition.objects),
    )
    Place.objects.bulk_create(Place(town=town, **rows.place_fields(place)) for place in definition.places)
    doors = {place.slug: place.door for place in definition.places}
    Resident.objects.bulk_create(
        Resident(town=town, x=doors[resident.home][0], y=doors[resident.home][1], **rows.resident_fields(resident))
        for resident in definition.residents
    )
    types = {kind.slug: ThingType(town=town, **rows.type_fields(kind)) for kind in definition.object_types}
    ThingType.objects.bulk_create(types.values())
    Thing.objects.bulk_create(
        Thing(town=town, number=number, type=types[thing.type], note=notes.get(thing.note), **rows.whereabouts(thing))
        for number, thing in enumerate(definition.objects, 1)
    )
    Ledger.objects.create(town=town, plots=definition.stored())
    snapshots.store(town)
    return town
