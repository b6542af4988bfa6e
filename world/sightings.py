"""What a resident finds changed among the objects: it compares what it can see with where it last saw each one."""

from typing import Any, Literal, NamedTuple

from world.grid import Tile, distance
from world.models import Resident, Thing
from world.options import SIGHT
from world.scene import Scene

Where = Tile | str
"""The tile that an object lies on, or the slug of whoever holds it."""
Known = dict[int, tuple[str, Where]]


class Sighting(NamedTuple):
    change: Literal["new", "moved", "gone", "lost"]
    """`gone` from where it lay, or `lost` from the resident's own hands."""
    name: str
    tile: Tile
    looks: str = ""


def look_around(scene: Scene, resident: Resident, noticed: list[Any]) -> tuple[list[Any], list[Sighting]]:
    """`noticed` brought up to date, and what has changed. An entry is [number, name, where], or at first a number."""
    known, found = _read(scene, noticed), []
    seen = {number: thing for number, thing in scene.things.items() if sees(scene, resident, thing)}
    for number, (name, where) in list(known.items()):
        if where == resident.slug and _just_put_down(scene, number):
            known[number] = name, resident.tile
        elif isinstance(where, str) and where != resident.slug:
            if number not in scene.things:
                del known[number]
        elif number not in seen and _in_view(scene, resident, where):
            del known[number]
            missed = Sighting("lost", name, resident.tile) if isinstance(where, str) else Sighting("gone", name, where)
            found.append(missed)
    for number, thing in seen.items():
        name, before = thing.type.name, known[number][1] if number in known else None
        if not thing.holder and before is None:
            found.append(Sighting("new", name, thing.tile, thing.type.senses.get("sight", "")))
        elif not thing.holder and before != thing.tile and (isinstance(before, tuple) or before == resident.slug):
            found.append(Sighting("moved", name, thing.tile))
        known[number] = name, _where(thing)
    return [[n, name, where if isinstance(where, str) else list(where)] for n, (name, where) in known.items()], found


def sees(scene: Scene, resident: Resident, thing: Thing) -> bool:
    return _in_view(scene, resident, _where(thing))


def _read(scene: Scene, noticed: list[Any]) -> Known:
    known: Known = {}
    for entry in noticed:
        if not isinstance(entry, int):
            number, name, where = entry
            known[number] = name, where if isinstance(where, str) else (where[0], where[1])
        elif thing := scene.things.get(entry):
            known[entry] = thing.type.name, _where(thing)
    return known


def _where(thing: Thing) -> Where:
    return thing.holder or thing.tile


def _in_view(scene: Scene, resident: Resident, where: Where) -> bool:
    if not isinstance(where, str):
        return not resident.indoors and distance(resident.tile, where) <= SIGHT
    holder = scene.residents[where]
    return holder is resident or (not holder.indoors and _in_view(scene, resident, holder.tile))


def _just_put_down(scene: Scene, number: int) -> bool:
    return any(event.type == "put_down" and event.data["object"] == number for event in scene.events)
