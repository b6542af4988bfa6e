"""What a resident sees, hears, feels and tastes just now, put into words by code."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from world import clock, things, well
from world.grid import distance
from world.models import Resident, Thing
from world.options import SIGHT
from world.scene import Scene
from world.story.moves import EARSHOT
from world.vernacular import gettext as _

PEOPLE = 3


@dataclass
class Senses:
    """Sentences for each sense, the most telling first."""

    sight: list[str] = field(default_factory=list)
    hearing: list[str] = field(default_factory=list)
    touch: list[str] = field(default_factory=list)
    warmth: list[str] = field(default_factory=list)
    taste: list[str] = field(default_factory=list)


def near(scene: Scene, resident: Resident, tiles: int = SIGHT) -> list[Resident]:
    """Those who are awake and out of doors within so many tiles, nearest first."""
    return scene.near(resident, tiles)


def in_sight(resident: Resident, lying: Iterable[Thing]) -> list[Thing]:
    seen = [thing for thing in lying if distance(resident.tile, thing.tile) <= SIGHT]
    return [] if resident.indoors else sorted(seen, key=lambda thing: distance(resident.tile, thing.tile))


def well_in_words(scene: Scene) -> str:
    share = scene.town.well_level / well.capacity(scene.rules, len(scene.residents))
    if scene.town.well_level < 1:
        return _("The well is dry.")
    if share < 0.15:
        return _("The well is almost empty.")
    return _("The well is low.") if share < 0.45 else _("The well has plenty of water.")


def sense(scene: Scene, resident: Resident) -> Senses:
    senses = Senses()
    if not resident.indoors:
        _people(scene, resident, senses)
        _place(scene, resident, senses)
    _objects(scene, resident, senses)
    _air(scene, resident, senses)
    if resident.parched:
        senses.taste.insert(0, _("My mouth is dry as dust."))
    elif resident.verb == "eat" and not resident.walking:
        senses.taste.append(_("The food tastes good."))
    return senses


def _people(scene: Scene, resident: Resident, senses: Senses) -> None:
    people = near(scene, resident)[:PEOPLE]
    if people:
        senses.sight.append(_("I can see %(names)s.") % {"names": ", ".join(other.name for other in people)})
    for other in people:
        talk = scene.conversation(other.slug)
        if other.parched:
            senses.sight.append(_("%(name)s looks parched.") % {"name": other.name})
        if talk and talk.listener != resident.slug and talk.speaker == other.slug:
            names = {"name": other.name, "other": scene.residents[talk.listener].name}
            if distance(resident.tile, other.tile) <= EARSHOT:
                senses.hearing.append(_("I hear %(name)s talking with %(other)s.") % names)


def _place(scene: Scene, resident: Resident, senses: Senses) -> None:
    town, source = scene.town, scene.first("well")
    here = scene.places.get(scene.grid.place_at(resident.tile) or "")
    if source and distance(resident.tile, source.door) <= SIGHT:
        senses.sight.append(well_in_words(scene))
    if here and here.kind == "fields" and town.moisture < 30:
        senses.sight.append(_("The crops are wilting.") if town.moisture == 0 else _("The soil is dry."))
    if here and here.kind == "cafe" and town.food < 1:
        senses.sight.append(_("The cafe has no food left."))


def _objects(scene: Scene, resident: Resident, senses: Senses) -> None:
    for thing in things.held_by(scene, resident) + in_sight(resident, things.loose(scene)):
        apart = 0 if thing.holder else distance(resident.tile, thing.tile)
        reach = {"sight": not thing.holder, "hearing": apart <= EARSHOT, "warmth": apart <= 2, "touch": apart == 0}
        reach["taste"] = resident.verb == "use" and resident.target == str(thing.number) and not resident.walking
        for name, words in thing.type.senses.items():
            if words and reach.get(name):
                getattr(senses, name).append(words)


def _air(scene: Scene, resident: Resident, senses: Senses) -> None:
    weather, hour = scene.town.weather, clock.hour(scene.town.time)
    if weather == "rainy" and resident.indoors:
        senses.hearing.append(_("Rain drums on the roof."))
    elif weather == "rainy":
        senses.touch.insert(0, _("Rain is falling on me."))
    elif weather == "windy":
        senses.hearing.append(_("The wind is howling."))
    if resident.indoors:
        return
    if hour < 7 or hour >= 20:
        senses.warmth.append(_("The air is cold."))
    elif weather == "clear" and 11 <= hour < 16:
        senses.warmth.append(_("The sun is hot."))
