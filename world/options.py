"""The legal things a resident may do next, and their names."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from world import actions, clock, conversations, things
from world.actions import Action
from world.grid import distance
from world.models import Place, Resident, Thing
from world.scene import Scene
from world.story import goods, projects
from world.vernacular import gettext as _

SIGHT = 7
NEAREST_PEOPLE = 3
NEAREST_THINGS = 2
SATED = 80
DEEDS = ("build", "search", "store", "hide", "fetch", "take")


@dataclass(frozen=True)
class Option:
    action: Action
    label: str


def legal(scene: Scene, resident: Resident, mentioned: Collection[str] = ()) -> list[Option]:
    """Every place, and the nearest people and objects. `mentioned` adds others, by slug or id."""
    found = [
        *_bodily(scene, resident),
        *_outings(scene, resident),
        *_social(scene, resident, mentioned),
        *_handling(scene, resident, mentioned),
        Action("post"),
    ]
    if resident.verb != "idle" and actions.busy(scene, resident):
        found.append(Action(resident.verb, resident.target, resident.amount))
    named = {label(scene, resident, action): action for action in found}
    return [Option(action, name) for name, action in named.items() if name]


def _bodily(scene: Scene, resident: Resident) -> Iterator[Action]:
    rules, needs = scene.rules, resident.needs
    if resident.water and needs["thirst"] < 65:
        yield Action("drink")
    if (well := scene.first("well")) and scene.town.well_level >= 1 and resident.water < rules.carry_limit:
        yield Action("draw", well.slug, 1)
        if min(rules.draw_limit, rules.carry_limit - resident.water) > 1:
            yield Action("draw", well.slug, rules.draw_limit)
    if (cafe := scene.first("cafe")) and needs["hunger"] < SATED:
        yield Action("eat", cafe.slug)
    if resident.water and needs["hygiene"] < SATED:
        yield Action("wash", resident.home)
    late = clock.is_night(scene.town.time) or clock.hour(scene.town.time) >= actions.BEDTIME
    yield Action("sleep" if late or needs["energy"] < actions.EXHAUSTED else "rest", resident.home)


def _outings(scene: Scene, resident: Resident) -> Iterator[Action]:
    for place in scene.places.values():
        works = place.slug == resident.workplace or place.kind in ("fields", "workshop")
        if works and actions.can_work(resident):
            yield Action("work", place.slug)
        if place.kind == "grove":
            yield Action("rest", place.slug)
        elif place.kind in ("well", "market", "plaza", "cafe"):
            yield Action("go", place.slug)


def _social(scene: Scene, resident: Resident, mentioned: Collection[str]) -> Iterator[Action]:
    others = sorted(scene.residents.values(), key=lambda other: distance(resident.tile, other.tile))
    others = [other for other in others if other is not resident and other.verb != "sleep"]
    free = (o for o in others if not conversations.cooling(scene, resident, o) and conversations.approachable(scene, o))
    nearest = {other.slug for other, _count in zip(free, range(NEAREST_PEOPLE), strict=False)}
    for other in others:
        if other.slug in nearest or (other.slug in mentioned and scene.rules.conversation):
            yield Action("talk", other.slug)
        in_want = other.needs["thirst"] < 30 and not other.water and distance(resident.tile, other.tile) <= 2 * SIGHT
        if resident.water and (in_want or other.slug in mentioned):
            yield Action("give", other.slug)


def _handling(scene: Scene, resident: Resident, mentioned: Collection[str]) -> Iterator[Action]:
    loose = sorted(things.loose(scene), key=lambda thing: distance(resident.tile, thing.tile))
    near = [thing for thing in loose[:NEAREST_THINGS] if distance(resident.tile, thing.tile) <= SIGHT]
    for thing in things.held_by(scene, resident) + [t for t in loose if t in near or str(t.number) in mentioned]:
        target = str(thing.number)
        if thing.note is not None:
            yield Action("read", target)
        if thing.type.use:
            yield Action("use", target)
        if things.can_pick_up(scene, resident, thing):
            yield Action("pick_up", target)
        if thing.holder and things.room_on_ground(scene):
            yield Action("put_down", target)


def label(scene: Scene, resident: Resident, action: Action) -> str:
    """The action in words that follow "I will"; empty if its target is gone."""
    target = actions.target_of(scene, action.verb, action.target)
    if isinstance(target, Place) and action.verb in DEEDS:
        return _deed(scene, resident, action, target)
    if isinstance(target, Place):
        return _at_place(resident, action, target)
    if isinstance(target, Resident):
        if action.verb == "give":
            return _("give water to %(name)s") % {"name": target.name}
        talking = resident.verb == "talk" and resident.target == target.slug and not resident.walking
        return (_("keep talking to %(name)s") if talking else _("talk to %(name)s")) % {"name": target.name}
    if isinstance(target, Thing):
        phrases = {"read": _("read the %(name)s"), "pick_up": _("pick up the %(name)s")}
        phrases["put_down"] = _("put down the %(name)s")
        return target.type.use if action.verb == "use" else phrases[action.verb] % {"name": target.type.name}
    alone = {"drink": _("drink some water"), "post": _("post to the town feed"), "idle": _("wait here")}
    return alone.get(action.verb, "")


def _deed(scene: Scene, resident: Resident, action: Action, place: Place) -> str:
    if action.verb == "build":
        found = projects.numbered(scene, action.amount)
        return _("work on %(name)s") % {"name": found[1].name} if found else ""
    if action.verb in ("hide", "take"):
        if (lot := goods.numbered(scene, action.amount)) is None:
            return ""
        good = lot[1]
        stealing = good.holder and good.owner != resident.slug
        taking = _("buy %(name)s") if good.for_sale else _("steal %(name)s") if stealing else _("take %(name)s")
        return (taking if action.verb == "take" else _("hide %(name)s somewhere safer")) % {"name": good.name}
    if action.verb == "store" and place.slug == resident.home:
        return _("put water by at home")
    phrases = {"search": _("search %(place)s"), "store": _("hide water at %(place)s")}
    return phrases.get(action.verb, _("fetch water from the store")) % {"place": place.name}


def _at_place(resident: Resident, action: Action, place: Place) -> str:
    if place.slug == resident.home:
        at_home = {"sleep": _("go home to sleep"), "wash": _("wash at home")}
        return at_home.get(action.verb, _("go home"))
    phrases = {
        ("draw", "well"): _("draw lots of water at %(place)s") if action.amount > 1 else _("draw water at %(place)s"),
        ("eat", "cafe"): _("eat at %(place)s"),
        ("work", "fields"): _("work in %(place)s"),
        ("work", "workshop"): _("tinker in %(place)s"),
        ("work", "grove"): _("tend %(place)s"),
        ("work", "well"): _("keep watch at %(place)s"),
        ("rest", "grove"): _("rest in %(place)s"),
        ("go", "plaza"): _("wait in %(place)s"),
    }
    plain = _("work at %(place)s") if action.verb == "work" else _("go to %(place)s")
    return phrases.get((action.verb, place.kind), plain) % {"place": place.name}
