"""One tick of the world: time passes, bodies tire, residents carry on."""

from collections.abc import Mapping

from world import actions, clock, conversations, farm, keepers, needs, walking, well
from world.models import Resident
from world.needs import Constitution
from world.scene import Scene
from world.story import calendar, projects


def advance(scene: Scene, constitutions: Mapping[str, Constitution], *, behind: int = 0) -> None:
    """Move the town on. `behind` is how many ticks the oldest thought has waited, which slows the clock."""
    town, rules = scene.town, scene.rules
    town.pace = clock.pace(behind, rules.patience_ticks)
    seconds = clock.step(town.time, seconds=rules.tick_seconds * town.speed * town.pace, night_ticks=rules.night_ticks)
    before = town.time
    town.tick += 1
    town.time += seconds
    _mark_time(scene, before)
    calendar.advance(scene, before)
    farm.weather_crops(scene, seconds)
    for resident in scene.in_turn():
        resident.trail = []
        walking.regain_footing(scene, resident)
        _live(scene, resident, seconds, constitutions.get(resident.slug, Constitution()))
        actions.carry_on(scene, resident, seconds)
    conversations.end_stalled(scene)
    conversations.meet(scene)


def _mark_time(scene: Scene, before: int) -> None:
    town, rules = scene.town, scene.rules
    block = clock.block(town.time)
    if block != clock.block(before):
        town.well_level = well.regained(town.well_level, block, rules, len(scene.residents), **_supply(scene))
        if block == "morning":
            scene.emit("day", 3, day=clock.day(town.time))
        scene.emit("block", block=block)
    if town.time // clock.HOUR != before // clock.HOUR:
        if rules.weather_keeper:
            keepers.run(scene, keepers.keep_weather)
        if rules.object_keeper:
            keepers.run(scene, keepers.keep_objects)


def _supply(scene: Scene) -> dict[str, float]:
    story = scene.story
    flow = story.flow if scene.town.time < story.flow_until else 1
    return {"flow": flow, "works": projects.water_a_day(scene) / len(clock.BLOCKS)}


def _live(scene: Scene, resident: Resident, seconds: int, body: Constitution) -> None:
    was_parched = resident.parched
    verb = "idle" if resident.walking else resident.verb
    resident.needs = needs.drain(resident.needs, seconds / clock.HOUR, verb, body, scene.rules)
    if resident.parched and not was_parched:
        scene.emit("parched", 2 if resident.asleep else 7, resident=resident.slug)
