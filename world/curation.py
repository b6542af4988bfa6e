"""The inputs that curators submit. They change what residents perceive, never a mind or an action."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field, ValidationError

from world import inputs, things, weather, well
from world.inputs import Payload, Refused
from world.loading import reshaping, rows
from world.models import Thing
from world.scene import Scene
from world.towns import coherence, layout, wording
from world.towns.plots import SECTIONS, WantSpec
from world.towns.problems import quote, suggest
from world.towns.schema import BORN_WITH, Definition, ObjectTypeSpec, Part, PlaceSpec, ResidentSpec, fold_rules
from world.towns.values import Coordinate, Rows, Slug

SLOWEST, FASTEST = 0.1, 10.0
KINDS: set[str] = set()

P = TypeVar("P", bound=Part)
Entry = TypeVar("Entry", PlaceSpec, ResidentSpec, ObjectTypeSpec)
UtteranceId = Annotated[int, Field(ge=1, lt=2**63)]
PictureKey = Annotated[str, Field(pattern=r"^([0-9a-f]{32})?$")]


class Pause(Part):
    paused: bool


class Speed(Part):
    speed: float = Field(ge=SLOWEST, le=FASTEST)


class Weather(Part):
    weather: Literal["clear", "cloudy", "rainy", "windy"]


class Level(Part):
    level: int = Field(ge=0)


class Settings(Part):
    rules: dict[str, Any] = {}
    name: str | None = None
    premise: str | None = None
    words: dict[str, str] = {}


class Ground(Part):
    map: Rows


class Named(Part):
    slug: Slug


class Numbered(Part):
    object: int


class Placement(Part):
    type: Slug
    x: Coordinate
    y: Coordinate
    note: UtteranceId | None = None
    picture: PictureKey = ""


class Alteration(Numbered):
    x: Coordinate | None = None
    y: Coordinate | None = None
    note: UtteranceId | None = None
    picture: PictureKey | None = None
    """Empty to remove it."""


class Newcomer(ResidentSpec):
    wants: list[WantSpec] = Field([], max_length=10)


class Arrival(Part):
    resident: ResidentSpec
    house: PlaceSpec | None = None


class Redefinition(Part):
    town: Definition
    notes: list[UtteranceId | None]
    """The utterance on each of the town's objects. An input holds no text that a takedown would have to find."""


def parse(model: type[P], data: object) -> P:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise Refused(" ".join(problem.cause for problem in wording.problems_in(error, model)[:5])) from None


def curated(kind: str, model: type[P]) -> Callable[[Callable[[Scene, P], None]], Callable[[Scene, P], None]]:
    """Register a handler that is given its payload validated."""

    def register(function: Callable[[Scene, P], None]) -> Callable[[Scene, P], None]:
        def handle(scene: Scene, payload: Payload) -> None:
            function(scene, parse(model, payload))

        KINDS.add(kind)
        inputs.handler(kind)(handle)
        return function

    return register


def require_coherent(town: Definition) -> None:
    if problems := coherence.check(town):
        raise Refused(" ".join(problem.cause for problem in problems[:5]))


def revise(scene: Scene, **changes: object) -> None:
    """Change parts of the town's definition, if the whole would still load from a file."""
    present: dict[str, Any] = dict(rows.describe(scene, {})) | {"objects": []}
    present["residents"] = [rows.resident_spec(resident) for resident in scene.residents.values()]
    for name, change in changes.items():
        present[name] = change(present[name]) if callable(change) else change
    wanted = parse(Definition, present)
    if not changes.keys() & set(SECTIONS):  # Someone or somewhere may be going, and their plots go with them.
        wanted = wanted.among([r.slug for r in wanted.residents], [place.slug for place in wanted.places])
    require_coherent(wanted)
    require_room(scene, wanted)
    reshaping.reshape(scene, wanted)


def require_room(scene: Scene, wanted: Definition) -> None:
    if (lying := len(things.loose(scene))) > wanted.rules.loose_limit:
        raise Refused(f"{lying} objects are lying about, more than loose_limit would allow. Remove some first.")
    fixed = {kind.slug for kind in wanted.object_types if not kind.portable}
    for resident in scene.residents.values():
        held = things.held_by(scene, resident)
        if len(held) > wanted.rules.held_limit or any(thing.type.slug in fixed for thing in held):
            names = " and the ".join(thing.type.name for thing in held)
            raise Refused(f"{resident.name} is holding the {names}. Move or remove what could no longer be held.")


def adding(entry: Entry) -> Callable[[Sequence[Entry]], list[Entry]]:
    return lambda entries: [*entries, entry]


def replacing(slug: str, *replacement: Entry) -> Callable[[Sequence[Entry]], list[Entry]]:
    """Swap the entry of that slug for another, or for none."""

    def change(entries: Sequence[Entry]) -> list[Entry]:
        if slug not in (slugs := [entry.slug for entry in entries]):
            raise Refused(f"The town has no {quote(slug)}. {suggest(slug, slugs)}")
        return [kept for entry in entries for kept in (replacement if entry.slug == slug else [entry])]

    return change


@curated("pause", Pause)
def pause(scene: Scene, asked: Pause) -> None:
    scene.town.paused = asked.paused


@curated("speed", Speed)
def set_speed(scene: Scene, asked: Speed) -> None:
    scene.town.speed = asked.speed


@curated("weather", Weather)
def set_weather(scene: Scene, asked: Weather) -> None:
    weather.set_to(scene, asked.weather)


@curated("well_level", Level)
def set_well(scene: Scene, asked: Level) -> None:
    if asked.level > (most := well.capacity(scene.rules, len(scene.residents))):
        raise Refused(f"The well holds at most {most}. The rule well_capacity_each makes it larger.")
    scene.town.well_level = asked.level


@curated("rules", Settings)
def set_rules(scene: Scene, asked: Settings) -> None:
    """Change the rules named, and perhaps the town's name, premise and words."""
    town = scene.town
    told = {"premise": town.premise if asked.premise is None else asked.premise, "words": town.words | asked.words}
    revise(scene, rules=town.rules | fold_rules(asked.rules), name=asked.name or town.name, **told)


@curated("map", Ground)
def set_map(scene: Scene, asked: Ground) -> None:
    revise(scene, map=asked.map)


@curated("add_place", PlaceSpec)
def add_place(scene: Scene, place: PlaceSpec) -> None:
    revise(scene, places=adding(place))


@curated("edit_place", PlaceSpec)
def edit_place(scene: Scene, place: PlaceSpec) -> None:
    revise(scene, places=replacing(place.slug, place))


@curated("remove_place", Named)
def remove_place(scene: Scene, asked: Named) -> None:
    if users := [r.name for r in scene.residents.values() if asked.slug in (r.home, r.workplace)]:
        raise Refused(f"It is the home or workplace of {', '.join(users)}. Give them another first.")
    revise(scene, places=replacing(asked.slug))


@curated("add_resident", Newcomer)
def add_resident(scene: Scene, resident: ResidentSpec) -> None:
    wants = resident.wants if isinstance(resident, Newcomer) else []
    if any(want.who != resident.slug for want in wants):
        raise Refused("Only the newcomer can be given wants: the others' minds are their own.")
    require_new(scene, resident)
    revise(scene, residents=adding(resident), wants=lambda known: [*known, *wants])


@curated("move_in", Arrival)
def move_in(scene: Scene, asked: Arrival) -> None:
    """A newcomer, and a house built for them."""
    require_new(scene, asked.resident)
    revise(scene, residents=adding(asked.resident), **({"places": adding(asked.house)} if asked.house else {}))


def require_new(scene: Scene, resident: ResidentSpec) -> None:
    if resident.slug not in scene.residents and scene.town.residents.filter(slug=resident.slug).exists():
        raise Refused(f"A retired resident has the slug {quote(resident.slug)}. Bring them back, or choose another.")


def require_mind_untouched(resident: ResidentSpec) -> None:
    if given := sorted(name for name in BORN_WITH if getattr(resident, name)):
        raise Refused(f"{resident.name}'s {' and '.join(given)} were set at creation and are now their own.")


@curated("edit_resident", ResidentSpec)
def edit_resident(scene: Scene, resident: ResidentSpec) -> None:
    require_mind_untouched(resident)
    revise(scene, residents=replacing(resident.slug, resident))


@curated("retire_resident", Named)
def retire_resident(scene: Scene, asked: Named) -> None:
    if asked.slug not in scene.residents and (gone := scene.town.residents.filter(slug=asked.slug).first()):
        raise Refused(f"{gone.name} has already retired.")
    revise(scene, residents=replacing(asked.slug))


@curated("return_resident", ResidentSpec)
def return_resident(scene: Scene, resident: ResidentSpec) -> None:
    require_mind_untouched(resident)
    if not scene.town.residents.filter(slug=resident.slug, retired=True).exists():
        raise Refused(f"No retired resident has the slug {quote(resident.slug)}.")
    revise(scene, residents=adding(resident))


@curated("add_object_type", ObjectTypeSpec)
def add_object_type(scene: Scene, kind: ObjectTypeSpec) -> None:
    revise(scene, object_types=adding(kind))


@curated("edit_object_type", ObjectTypeSpec)
def edit_object_type(scene: Scene, kind: ObjectTypeSpec) -> None:
    revise(scene, object_types=replacing(kind.slug, kind))


@curated("remove_object_type", Named)
def remove_object_type(scene: Scene, asked: Named) -> None:
    revise(scene, object_types=replacing(asked.slug))


def require_open_ground(scene: Scene, x: int | None, y: int | None) -> tuple[int, int]:
    places = [rows.place_spec(place) for place in scene.places.values()]
    if x is None or y is None or (x, y) not in layout.open_ground(scene.town.map, places):
        raise Refused(f"Nobody can walk to ({x}, {y}). Choose open ground.")
    return x, y


def numbered(scene: Scene, asked: Numbered) -> Thing:
    if asked.object not in scene.things:
        raise Refused("That object is no longer in the town.")
    return scene.things[asked.object]


@curated("place_object", Placement)
def place_object(scene: Scene, asked: Placement) -> None:
    if asked.type not in scene.types:
        raise Refused(f"There is no object type {quote(asked.type)}. {suggest(asked.type, scene.types)}")
    tile = require_open_ground(scene, asked.x, asked.y)
    things.place(scene, scene.types[asked.type], tile, note=asked.note).picture = asked.picture


@curated("edit_object", Alteration)
def edit_object(scene: Scene, asked: Alteration) -> None:
    """Set an object's note, and its tile and picture if they are given."""
    thing = numbered(scene, asked)
    if (asked.x, asked.y) != (None, None):
        tile = require_open_ground(scene, asked.x, asked.y)
        if thing.holder and not things.room_on_ground(scene):
            raise Refused(f"At most {scene.rules.loose_limit} objects may lie about; remove one first.")
        (thing.x, thing.y), thing.holder = tile, ""
    thing.note, thing.stray = asked.note, False
    if asked.picture is not None:
        thing.picture, thing.description = asked.picture, None


@curated("remove_object", Numbered)
def remove_object(scene: Scene, asked: Numbered) -> None:
    things.remove(scene, numbered(scene, asked))


@curated("redefine", Redefinition)
def redefine(scene: Scene, asked: Redefinition) -> None:
    """Match a whole town file in one step, so that it applies entirely or not at all."""
    if len(asked.notes) != len(asked.town.objects):
        raise Refused("Each object needs an entry in notes.")
    require_coherent(asked.town)
    reshaping.reshape(scene, asked.town)
    reshaping.refurnish(scene, list(zip(asked.town.objects, asked.notes, strict=True)))
