"""Residents leaving the town, and what a smaller town costs the well."""

from world import conversations, things, well
from world.models import Resident, Town
from world.rules import Rules
from world.scene import Scene


def spill(town: Town, rules: Rules, population: int) -> int:
    """The whole units of its water that the well could not hold under these rules, for so many residents."""
    return max(0, int(town.well_level) - well.capacity(rules, population))


def retire(scene: Scene, resident: Resident) -> None:
    conversations.leave(scene, resident, "left")
    for thing in things.held_by(scene, resident):
        if things.room_on_ground(scene):
            things.put_down(resident, thing)
        else:
            things.remove(scene, thing)
    scene.remove(resident)
    scene.town.well_level = min(scene.town.well_level, well.capacity(scene.rules, len(scene.residents)))
    scene.emit("retired", 7, resident=resident.slug, name=resident.name)
