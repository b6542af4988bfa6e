"""Small optional jobs that keep the town lively. One failing leaves the others."""

import logging
from collections.abc import Callable

from world import clock, things, weather
from world.scene import Scene

log = logging.getLogger(__name__)

STRAYS = 3
STRAY_CHANCE = 0.2
HIGHLIGHT = 6
"""The least salience of a highlight."""
HIGHLIGHT_TICKS = 60


def keep_weather(scene: Scene) -> None:
    if scene.town.time >= scene.story.rain_until:
        weather.set_to(scene, weather.following(scene.town.weather, scene.hourly_dice("weather")))


def keep_objects(scene: Scene) -> None:
    dice = scene.hourly_dice("objects")
    if clock.is_night(scene.town.time) or dice.random() > STRAY_CHANCE:
        return
    present = {thing.type_id for thing in scene.things.values()}
    missing = [kind for kind in scene.types.values() if kind.portable and kind.pk not in present]
    strays = [thing for thing in things.loose(scene) if thing.stray]
    grounds = [place for place in scene.places.values() if place.kind in ("plaza", "grove", "market")]
    if missing and grounds and len(strays) < STRAYS and things.room_on_ground(scene):
        things.place(scene, dice.choice(missing), dice.choice(scene.grid.spots[dice.choice(grounds).slug]), stray=True)
    elif strays:
        things.remove(scene, strays[0])


def observe(scene: Scene) -> None:
    """Point at this tick's most salient event. The observer changes nothing that residents can perceive."""
    best = max(scene.events, key=lambda event: event.salience, default=None)
    if best is None or best.salience < HIGHLIGHT:
        return
    last = scene.story.highlighted
    if last is not None and scene.town.tick - last < HIGHLIGHT_TICKS:
        return
    scene.story.highlighted = scene.town.tick
    cast = [best.data[key] for key in ("resident", "to") if best.data.get(key)]
    scene.emit("highlight", residents=cast, about=best.seq)


def run(scene: Scene, job: Callable[[Scene], None]) -> None:
    try:
        job(scene)
    except Exception:
        log.exception("%s failed in %s", job.__name__, scene.town.slug)
