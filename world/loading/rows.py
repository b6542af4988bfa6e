"""A definition's parts as the fields of database rows, and a living town as a definition."""

from collections.abc import Collection, Mapping
from typing import Any

from world.models import Place, Resident, Thing, ThingType
from world.scene import Scene
from world.story import dealing
from world.towns.schema import Definition, ObjectSpec, ObjectTypeSpec, PlaceSpec, ResidentSpec, Words

NATURE = {"traits", "model", "sound", "baselines", "regards", "memories"}
PROFILE = ("slug", "name", "nicknames", "pronouns", "species", "role", "home", "workplace", "biography", "voice")


def place_fields(place: PlaceSpec) -> dict[str, Any]:
    return place.model_dump(exclude={"door"}) | {"door_x": place.door[0], "door_y": place.door[1]}


def place_spec(place: Place) -> PlaceSpec:
    return PlaceSpec.model_validate({name: getattr(place, name) for name in PlaceSpec.model_fields})


def resident_fields(resident: ResidentSpec) -> dict[str, Any]:
    return {name: getattr(resident, name) for name in PROFILE} | {
        "look": resident.look.model_dump(exclude_defaults=True),
        "nature": resident.model_dump(include=NATURE, exclude_defaults=True),
    }


def resident_spec(resident: Resident, cast: Collection[str] = ()) -> ResidentSpec:
    """The resident as written, with first regards for those still in `cast`."""
    nature = {name: value for name, value in resident.nature.items() if name in NATURE}
    nature["regards"] = {slug: regard for slug, regard in nature.get("regards", {}).items() if slug in cast}
    return ResidentSpec.model_validate({name: getattr(resident, name) for name in (*PROFILE, "look")} | nature)


def type_fields(kind: ObjectTypeSpec) -> dict[str, Any]:
    return kind.model_dump()


def type_spec(kind: ThingType) -> ObjectTypeSpec:
    return ObjectTypeSpec.model_validate({name: getattr(kind, name) for name in ObjectTypeSpec.model_fields})


def whereabouts(thing: ObjectSpec) -> dict[str, Any]:
    return {"x": thing.x or 0, "y": thing.y or 0, "holder": thing.holder}


def object_spec(thing: Thing, note: str = "") -> ObjectSpec:
    where = {"holder": thing.holder} if thing.holder else {"x": thing.x, "y": thing.y}
    return ObjectSpec.model_validate({"type": thing.type.slug, "note": note, **where})


def describe(scene: Scene, notes: Mapping[int, str]) -> Definition:
    """The town as it now stands. `notes` gives the text of utterances. What the object keeper left is omitted."""
    town = scene.town
    return Definition(
        slug=town.slug,
        name=town.name,
        premise=town.premise,
        words=Words.model_validate(town.words),
        language=town.language,
        seed=town.seed,
        rules=scene.rules,
        map=town.map,
        places=[place_spec(place) for place in scene.places.values()],
        residents=[resident_spec(resident, scene.residents) for resident in scene.residents.values()],
        object_types=[type_spec(kind) for kind in scene.types.values()],
        objects=[object_spec(t, notes.get(t.note or 0, "")) for t in scene.things.values() if not t.stray],
        **dealing.written(scene).sections(),
    )
