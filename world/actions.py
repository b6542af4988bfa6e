"""What residents do. An action is a walk to where it happens, an effect there, and some time spent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from world import clock, conversations, farm, needs, things, walking, well
from world.grid import Tile, distance
from world.inputs import Refused
from world.models import Place, Resident, Thing
from world.scene import Scene
from world.story import deeds, elections, projects

MEAL = {"hunger": 55.0, "fun": 5.0}
WASH = {"hygiene": 80.0}
THIRSTY = 50
"""Below this a resident drinks from the bucket it has just drawn, or been given."""
EXHAUSTED = 10
CHASE_MINUTES = 30
BEDTIME = 20.5
ON_BUSINESS = 1
"""The `amount` of a talk that has a purpose, which even someone who has had enough company will hear."""


@dataclass(frozen=True)
class Action:
    verb: str
    target: str = ""
    amount: int = 0


Effect = Callable[[Scene, Resident], None]


@dataclass(frozen=True)
class Verb:
    takes: type[Place] | type[Resident] | type[Thing] | None
    minutes: int
    effect: Effect | None = None
    """Runs on arrival. It may raise `Refused`, if the walk turns out to be for nothing."""


def target_of(scene: Scene, verb: str, target: str) -> Place | Resident | Thing | None:
    takes = VERBS[verb].takes
    if takes is Thing:
        return scene.things.get(int(target)) if target.isdecimal() else None
    return scene.places.get(target) if takes is Place else scene.residents.get(target)


def can_work(resident: Resident) -> bool:
    return not resident.parched and resident.needs["energy"] >= EXHAUSTED


def busy(scene: Scene, resident: Resident) -> bool:
    return resident.walking or resident.verb == "talk" or resident.until > scene.town.time


def begin(scene: Scene, resident: Resident, action: Action, by: str, causes: Sequence[int] = ()) -> None:
    """Set out to do something, because of those events. Choosing what one is already doing carries on with it."""
    if action.verb not in VERBS:
        raise Refused(f"Nobody knows how to {action.verb}.")
    if action == Action(resident.verb, resident.target, resident.amount) and busy(scene, resident):
        resident.by = by
        return
    target = target_of(scene, action.verb, action.target)
    if VERBS[action.verb].takes and (target is None or target is resident):
        raise Refused(f"There is no {action.target} to {action.verb}.")
    if action.verb == "work" and not can_work(resident):
        raise Refused(f"{resident.name} is too weak to work.")
    path = walking.route(scene, resident, _destination(scene, resident, target))
    if path is None:
        raise Refused(f"There is no way to {action.target}.")
    conversations.leave(scene, resident, "left")
    resident.verb, resident.target, resident.amount, resident.by = action.verb, action.target, action.amount, by
    resident.path, resident.walking = path, True
    resident.until = scene.town.time + CHASE_MINUTES * clock.MINUTE
    scene.story.errands.pop(resident.slug, None)
    if causes:
        scene.story.errands[resident.slug] = list(causes)
    because = {"causes": list(causes)} if causes else {}
    scene.emit("action", resident=resident.slug, verb=action.verb, target=action.target, by=by, **because)  # type: ignore[arg-type]


def _destination(scene: Scene, resident: Resident, target: Place | Resident | Thing | None) -> Tile:
    if isinstance(target, Place):
        return walking.spot(scene, resident, target)
    if target is None or (isinstance(target, Thing) and target.holder):
        return resident.tile
    return target.tile


def carry_on(scene: Scene, resident: Resident, seconds: int) -> None:
    """One tick of whatever the resident is doing."""
    time = scene.town.time
    target = target_of(scene, resident.verb, resident.target)
    if VERBS[resident.verb].takes and target is None:
        walking.stand(resident, time)
    elif resident.walking:
        _walk(scene, resident, target)
    elif not busy(scene, resident):
        if resident.verb == "sleep":
            scene.emit("woke", resident=resident.slug)
        walking.stand(resident, time)
    elif resident.verb == "work":
        if not can_work(resident):
            walking.stand(resident, time)
        elif isinstance(target, Place) and target.kind == "fields":
            farm.tend(scene, resident, seconds)
    elif resident.verb == "build":
        if can_work(resident) and (project := deeds.project_of(scene, resident)):
            projects.work(scene, project, resident, seconds)
        else:
            walking.stand(resident, time)


def _walk(scene: Scene, resident: Resident, target: Place | Resident | Thing | None) -> None:
    if not isinstance(target, Resident):
        walking.stride(scene, resident)
        if not resident.path:
            _arrive(scene, resident)
    elif distance(resident.tile, target.tile) <= scene.rules.talk_distance:
        if not (resident.verb == "talk" and scene.conversation(target.slug) and resident.until > scene.town.time):
            _arrive(scene, resident)  # Otherwise it waits its turn.
    elif resident.until > scene.town.time and (path := walking.route(scene, resident, target.tile)):
        resident.path = path[:-1]
        walking.stride(scene, resident)
    else:
        walking.stand(resident, scene.town.time)


def _arrive(scene: Scene, resident: Resident) -> None:
    verb = VERBS[resident.verb]
    resident.path, resident.walking = [], False
    resident.until = scene.town.time + verb.minutes * clock.MINUTE
    resident.indoors = resident.target == resident.home and resident.verb in ("sleep", "wash", "rest")
    try:
        if verb.effect:
            verb.effect(scene, resident)
    except Refused:
        walking.stand(resident, scene.town.time)


def _sip(scene: Scene, resident: Resident) -> None:
    _use_water(scene, resident)
    resident.needs = needs.change(resident.needs, {"thirst": well.SIP})
    scene.emit("drank", resident=resident.slug)


def _use_water(scene: Scene, resident: Resident) -> None:
    if resident.water < 1:
        scene.emit("no_water", 3, resident=resident.slug)
        raise Refused("no water")
    resident.water -= 1


def _draw(scene: Scene, resident: Resident) -> None:
    town = scene.town
    if town.well_level < 1:
        scene.emit("well_dry", 8, resident=resident.slug)
        raise Refused("the well is dry")
    amount = well.draw(town.well_level, resident.amount, resident.water, scene.rules)
    if amount == 0:
        raise Refused("cannot carry more")
    town.well_level -= amount
    resident.water += amount
    resident.drawn += amount
    scarce = town.well_level < well.capacity(scene.rules, len(scene.residents)) / 5
    salience = 8 if town.well_level < 1 else 1 + min(amount, 3) + 2 * scarce
    drew = scene.emit("drew", salience, resident=resident.slug, amount=amount, level=int(town.well_level))
    elections.enforce(scene, resident, amount, drew.seq)
    if resident.needs["thirst"] < THIRSTY:
        _sip(scene, resident)


def _give(scene: Scene, resident: Resident) -> None:
    other = scene.residents[resident.target]
    if other.water >= scene.rules.carry_limit:
        raise Refused("cannot carry more")
    _use_water(scene, resident)
    other.water += 1
    scene.emit("gave", 8 if other.parched else 6, resident=resident.slug, to=other.slug, amount=1)
    if other.needs["thirst"] < THIRSTY and not other.asleep:
        _sip(scene, other)


def _eat(scene: Scene, resident: Resident) -> None:
    if scene.town.food >= 1:
        scene.town.food -= 1
    elif not deeds.eat_own(scene, resident):
        scene.emit("no_food", 6, resident=resident.slug)
        raise Refused("no food")
    resident.needs = needs.change(resident.needs, MEAL)
    scene.emit("ate", resident=resident.slug)


def _wash(scene: Scene, resident: Resident) -> None:
    _use_water(scene, resident)
    resident.needs = needs.change(resident.needs, WASH)
    scene.emit("washed", 2, resident=resident.slug)


def _sleep(scene: Scene, resident: Resident) -> None:
    time = scene.town.time
    if clock.is_night(time) or clock.hour(time) >= BEDTIME:
        resident.until = clock.next_morning(time) + scene.dice(resident.slug, "lie-in").randrange(20 * clock.MINUTE)
    scene.emit("slept", resident=resident.slug)


def _talk(scene: Scene, resident: Resident) -> None:
    other = scene.residents[resident.target]
    conversations.approach(scene, resident, other, on_business=resident.amount == ON_BUSINESS)


def _handle(scene: Scene, resident: Resident, event: str, salience: int = 2) -> Thing:
    """The object the resident came for, if it is still there."""
    thing = scene.things[int(resident.target)]
    if thing.holder != resident.slug and (thing.holder or distance(thing.tile, resident.tile) > 1):
        raise Refused("it is gone")
    scene.emit(event, salience, resident=resident.slug, object=thing.number, name=thing.type.name)
    return thing


def _use(scene: Scene, resident: Resident) -> None:
    resident.needs = needs.change(resident.needs, _handle(scene, resident, "used", 3).type.effects)


def _read(scene: Scene, resident: Resident) -> None:
    _handle(scene, resident, "read", 3)


def _pick_up(scene: Scene, resident: Resident) -> None:
    if not things.can_pick_up(scene, resident, scene.things[int(resident.target)]):
        raise Refused("cannot hold it")
    _handle(scene, resident, "picked_up").holder = resident.slug


def _put_down(scene: Scene, resident: Resident) -> None:
    if scene.things[int(resident.target)].holder != resident.slug or not things.room_on_ground(scene):
        raise Refused("cannot put it down")
    things.put_down(resident, _handle(scene, resident, "put_down"))


VERBS = {
    "go": Verb(Place, 40),
    "draw": Verb(Place, 5, _draw),
    "drink": Verb(None, 2, _sip),
    "give": Verb(Resident, 3, _give),
    "eat": Verb(Place, 25, _eat),
    "wash": Verb(Place, 10, _wash),
    "work": Verb(Place, 100),
    "rest": Verb(Place, 50),
    "sleep": Verb(Place, 60, _sleep),
    "talk": Verb(Resident, 0, _talk),
    "use": Verb(Thing, 25, _use),
    "pick_up": Verb(Thing, 1, _pick_up),
    "put_down": Verb(Thing, 1, _put_down),
    "read": Verb(Thing, 3, _read),
    "build": Verb(Place, 60, deeds.build),
    "search": Verb(Place, 10, deeds.search),
    "store": Verb(Place, 4, deeds.store),
    "hide": Verb(Place, 8, deeds.hide),
    "fetch": Verb(Place, 3, deeds.fetch),
    "take": Verb(Place, 3, deeds.take),
    "post": Verb(None, 5),
    "idle": Verb(None, 15),
}
