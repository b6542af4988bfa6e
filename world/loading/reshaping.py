"""Making a living town match a definition, and keeping all that the definition does not speak of."""

from collections.abc import Mapping, Sequence
from typing import Any

from world import population, things, walking, well
from world.grid import Tile, distance
from world.loading import rows
from world.models import Place, Resident, Thing, ThingType
from world.scene import Scene
from world.story import dealing
from world.towns import layout
from world.towns.schema import BORN_WITH, Definition, ObjectSpec, ResidentSpec


def reshape(scene: Scene, wanted: Definition) -> None:
    """Take up everything in a coherent definition but its objects."""
    town = scene.town
    town.name, town.language, town.seed = wanted.name, wanted.language, wanted.seed
    town.premise, town.words = wanted.premise, wanted.words.model_dump(exclude_defaults=True)
    town.rules = wanted.rules.model_dump(exclude_defaults=True)
    _ground(scene, wanted)
    _cast(scene, wanted.residents)
    _types(scene, wanted)
    dealing.write(scene, wanted)
    town.well_level = min(town.well_level, well.capacity(scene.rules, len(scene.residents)))


def _assign(row: object, fields: Mapping[str, Any]) -> None:
    for name, value in fields.items():
        setattr(row, name, value)


def _ground(scene: Scene, wanted: Definition) -> None:
    before = set(scene.grid.plots)
    for slug in sorted(scene.places.keys() - {place.slug for place in wanted.places}):
        scene.remove(scene.places[slug])
    for place in wanted.places:
        if place.slug in scene.places:
            _assign(scene.places[place.slug], rows.place_fields(place))
        else:
            scene.add(Place(**rows.place_fields(place)))
    scene.town.map = list(wanted.map)
    scene.relayout()
    moved = {plot.slug for plot in before - set(scene.grid.plots)}
    reachable = layout.open_ground(wanted.map, wanted.places)
    for resident in scene.residents.values():
        stranded = resident.tile not in reachable
        if stranded:
            resident.x, resident.y = _nearest(resident.tile, reachable)
        if resident.target in moved or (stranded and resident.verb != "talk"):
            _interrupt(scene, resident)
    for thing in things.loose(scene):
        thing.x, thing.y = _nearest(thing.tile, reachable)


def _nearest(tile: Tile, reachable: set[Tile]) -> Tile:
    return tile if tile in reachable else min(reachable, key=lambda near: (distance(near, tile), near))


def _interrupt(scene: Scene, resident: Resident) -> None:
    walking.stand(resident, scene.town.time)
    resident.indoors, resident.trail = False, []


def _cast(scene: Scene, cast: Sequence[ResidentSpec]) -> None:
    leaving = scene.residents.keys() - {resident.slug for resident in cast}
    for spec in cast:
        if resident := scene.residents.get(spec.slug):
            _edit(scene, resident, spec)
        else:
            _join(scene, spec)
    # After the newcomers, or the well would spill water for a moment's smaller population.
    for slug in sorted(leaving):
        population.retire(scene, scene.residents[slug])


def _edit(scene: Scene, resident: Resident, spec: ResidentSpec) -> None:
    if spec.home != resident.home and resident.target == resident.home:
        _interrupt(scene, resident)
    fields = rows.resident_fields(spec)
    born_with = {name: value for name, value in resident.nature.items() if name in BORN_WITH}
    fields["nature"] = {name: value for name, value in fields["nature"].items() if name not in BORN_WITH} | born_with
    _assign(resident, fields)


def _join(scene: Scene, spec: ResidentSpec) -> None:
    """A newcomer, or someone who had retired and comes back with the mind they left with."""
    if resident := scene.town.residents.filter(slug=spec.slug).first():
        _edit(scene, resident, spec)
        _interrupt(scene, resident)
        resident.retired = False
    else:
        resident = Resident(**rows.resident_fields(spec))
    resident.x, resident.y = scene.places[spec.home].door
    scene.add(resident)
    scene.emit("joined", 7, resident=resident.slug, name=resident.name)


def _types(scene: Scene, wanted: Definition) -> None:
    for slug in sorted(scene.types.keys() - {kind.slug for kind in wanted.object_types}):
        for thing in [thing for thing in scene.things.values() if thing.type.slug == slug]:
            things.remove(scene, thing)
        scene.remove(scene.types[slug])
    for kind in wanted.object_types:
        if kind.slug in scene.types:
            _assign(scene.types[kind.slug], rows.type_fields(kind))
        else:
            scene.add(ThingType(**rows.type_fields(kind)))


def refurnish(scene: Scene, wanted: Sequence[tuple[ObjectSpec, int | None]]) -> None:
    """Make the objects these, each with its note's utterance. Those already there keep their numbers."""
    spare = [thing for thing in scene.things.values() if not thing.stray]
    new, unmatched = [], []
    for spec, note in wanted:
        # A file cannot hold a picture, so an object that has one and is still in its place is never replaced.
        if kept := next((thing for thing in spare if thing.picture and rows.object_spec(thing) == spec), None):
            kept.note = note
            spare.remove(kept)
        else:
            unmatched.append((spec, note))
    for spec, note in unmatched:
        alike = [thing for thing in spare if (thing.type.slug, thing.note) == (spec.type, note)]
        if not alike:
            new.append((spec, note))
            continue
        unmoved = [thing for thing in alike if rows.object_spec(thing) == spec]
        spare.remove((unmoved or alike)[0])
        if not unmoved:
            _assign(alike[0], rows.whereabouts(spec))
    for thing in spare:
        things.remove(scene, thing)
    for spec, note in new:
        scene.town.things_made += 1
        thing = Thing(number=scene.town.things_made, type=scene.types[spec.type], note=note, **rows.whereabouts(spec))
        scene.add(thing)
        if not thing.holder:
            scene.emit("object_placed", 4, object=thing.number, name=thing.type.name)
    for thing in [thing for thing in scene.things.values() if thing.stray]:
        if crowded(scene, thing):
            things.remove(scene, thing)


def crowded(scene: Scene, thing: Thing) -> bool:
    """Whether the object breaks a limit where it is."""
    if not thing.holder:
        return len(things.loose(scene)) > scene.rules.loose_limit
    held = things.held_by(scene, scene.residents[thing.holder])
    twice = sum(other.type_id == thing.type_id for other in held) > 1
    return twice or len(held) > scene.rules.held_limit or not thing.type.portable
