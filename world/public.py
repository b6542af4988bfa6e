"""What viewers can see of a town, and the patch between two such views."""

from functools import lru_cache
from operator import attrgetter
from typing import Any, Protocol

from world import wardrobe, well
from world.grid import Grid
from world.ledger import Commitment, Good, Project, Story
from world.models import Conversation, Place, Resident, Thing, Town
from world.rules import Rules
from world.terms import pack

State = dict[str, Any]

KEYED = {"residents": "slug", "places": "slug", "objects": "id"}
"""The lists that a patch addresses by key, and their keys."""


class Loaded(Protocol):
    """A town in memory, such as a `Scene`."""

    town: Town
    grid: Grid
    story: Story
    places: dict[str, Place]
    residents: dict[str, Resident]
    things: dict[int, Thing]
    conversations: list[Conversation]

    @property
    def rules(self) -> Rules: ...


_packed = lru_cache(256)(pack)
"""A term is frozen, and the town is described twice a tick."""


def describe(scene: Loaded) -> State:
    town = scene.town
    partners = {a: b for t in scene.conversations for a, b in ((t.speaker, t.listener), (t.listener, t.speaker))}
    return {
        "seq": town.seq,
        "slug": town.slug,
        "name": town.name,
        "premise": town.premise,
        "language": town.language,
        "tick": town.tick,
        "time": town.time,
        "paused": town.paused,
        "speed": town.speed,
        "pace": town.pace,
        "weather": town.weather,
        "well": {"level": int(town.well_level), "capacity": well.capacity(scene.rules, len(scene.residents))},
        "farm": {"growth": int(town.growth), "moisture": int(town.moisture), "food": town.food},
        "office": _office(scene),
        "projects": [_project(slug, project) for slug, project in scene.story.projects.items()],
        "goods": [_good(slug, good) for slug, good in scene.story.goods.items()],
        "commitments": [_commitment(owed) for owed in scene.story.commitments],
        "map": list(town.map),
        "places": [_place(place) for _, place in sorted(scene.places.items())],
        "objects": [_thing(thing) for _, thing in sorted(scene.things.items())],
        "residents": [
            _resident(resident, scene.grid.place_at(resident.tile), partners.get(slug))
            for slug, resident in sorted(scene.residents.items())
        ],
    }


def _office(scene: Loaded) -> State | None:
    office, law = scene.story.office, scene.story.law
    if office is None:
        return None
    laws = scene.story.laws
    pledges = {slug: laws[pledge].name for slug, pledge in office.candidates.items() if pledge in laws}
    campaign = {"count": office.count, "candidates": list(office.candidates), "pledges": pledges}
    held = {"holder": office.holder or None, "law": law and law.name, "election": campaign if office.called else None}
    return {"name": office.name, "place": office.place, **held}


def _project(slug: str, project: Project) -> State:
    shape = {
        name: getattr(project, name) for name in ("name", "place", "status", "repair", "gives_water", "gives_meals")
    }
    return {"slug": slug, **shape, "lead": project.lead or None, "percent": int(100 * project.worked / project.effort)}


def _good(slug: str, good: Good) -> State:
    shape = {name: getattr(good, name) for name in ("name", "at", "hidden", "for_sale")}
    return {"slug": slug, **shape, "holder": good.holder or None}


def _commitment(owed: Commitment) -> State:
    """Under the names that its events use."""
    who = {"resident": owed.debtor, "to": owed.creditor}
    return {"commitment": owed.number, **who, "term": _packed(owed.term), "name": owed.name}


def _place(place: Place) -> State:
    shape = {name: getattr(place, name) for name in ("slug", "name", "kind", "look", "x", "y", "w", "h")}
    return shape | {"door": list(place.door)}


def _thing(thing: Thing) -> State:
    return {
        "id": thing.number,
        "type": thing.type.slug,
        "name": thing.type.name,
        "x": thing.x,
        "y": thing.y,
        "holder": thing.holder or None,
        "readable": thing.note is not None,
        "picture": f"/api/v1/pictures/{thing.picture}.jpg" if thing.description else None,
    }


_SHOWN = (
    *("slug", "name", "role", "home", "x", "y", "indoors", "verb", "target", "walking", "water", "drawn"),
    *("parched", "feeling", "by", "pronouns", "species"),
)
_read_shown = attrgetter(*_SHOWN)


def _resident(resident: Resident, place: str | None, partner: str | None) -> State:
    return dict(zip(_SHOWN, _read_shown(resident), strict=True)) | {
        "look": wardrobe.as_drawn(resident.look, resident.species),
        "nicknames": list(resident.nicknames),
        "trail": [list(tile) for tile in resident.trail],
        "place": place,
        "partner": partner,
        "needs": {name: round(level) for name, level in resident.needs.items()},
    }


def difference(before: State, after: State) -> State:
    """The patch that turns `before` into `after`, sequence number aside."""
    patch = {name: value for name, value in after.items() if name != "seq" and value != before[name]}
    for name in KEYED.keys() & patch.keys():
        old, new = _by_key(before, name), _by_key(after, name)
        patch[name] = dict.fromkeys(old.keys() - new.keys()) | {
            key: {field: value for field, value in item.items() if key not in old or old[key][field] != value}
            for key, item in new.items()
            if item != old.get(key)
        }
    return patch


def patched(state: State, patch: State) -> State:
    result = state | patch
    for name in KEYED.keys() & patch.keys():
        items = _by_key(state, name)
        for key, change in patch[name].items():
            if change is None:
                del items[key]
            else:
                items[key] = items.get(key, {}) | change
        result[name] = sorted(items.values(), key=lambda item: item[KEYED[name]])
    return result


def _by_key(state: State, name: str) -> dict[str, State]:
    return {str(item[KEYED[name]]): item for item in state[name]}
