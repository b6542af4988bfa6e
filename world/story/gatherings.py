"""Suppers and the like, which put neighbours within earshot of each other."""

from collections.abc import Iterable

from world import clock, needs
from world.grid import distance
from world.ledger import Gathering
from world.models import Resident
from world.scene import Scene
from world.story import chronicle, commitments

LASTS = 90 * clock.MINUTE
REACH = 4
CHEER = {"fun": 30.0, "company": 15.0}


def plan(scene: Scene, slug: str, gathering: Gathering, causes: Iterable[int] = ()) -> None:
    scene.story.gatherings[slug] = gathering
    gathering.seq = _record(scene, slug, "planned", 5, causes, at=gathering.start)


def is_at(scene: Scene, resident: Resident, place: str) -> bool:
    there = scene.grid.place_at(resident.tile) == place or distance(resident.tile, scene.places[place].door) <= REACH
    return there and not resident.indoors and not resident.walking


def present(scene: Scene, resident: Resident) -> bool:
    """Whether the resident is at a gathering now."""
    return any(resident.slug in g.came and is_at(scene, resident, g.place) for g in scene.story.gatherings.values())


def hold(scene: Scene) -> None:
    time = scene.town.time
    for slug, gathering in list(scene.story.gatherings.items()):
        if time >= gathering.start + LASTS:
            _end(scene, slug)
        elif time >= gathering.start:
            for resident in scene.residents.values():
                if resident.slug not in gathering.came and is_at(scene, resident, gathering.place):
                    gathering.came.append(resident.slug)
                    resident.needs = needs.change(resident.needs, CHEER)
                    for owed in commitments.of(scene, resident.slug, "attend", slug):
                        commitments.settle(scene, owed, kept=True)


def _end(scene: Scene, slug: str) -> None:
    gathering = scene.story.gatherings[slug]
    guests = [guest for guest in gathering.came if guest != gathering.host]
    status = "full" if 2 * len(guests) >= min(len(scene.residents), 10) else "thin" if guests else "empty"
    seq = _record(scene, slug, status, 7, [gathering.seq], guests=guests, amount=len(guests))
    for owed in [owed for owed in scene.story.commitments if (owed.term.kind, owed.term.what) == ("attend", slug)]:
        commitments.settle(scene, owed, kept=False, causes=[seq])
    del scene.story.gatherings[slug]


def cancel(scene: Scene, slug: str) -> None:
    _record(scene, slug, "cancelled", 4, [scene.story.gatherings[slug].seq])
    commitments.void(scene, "attend", slug)
    del scene.story.gatherings[slug]


def _record(scene: Scene, slug: str, status: str, salience: int, causes: Iterable[int], **more: object) -> int:
    gathering = scene.story.gatherings[slug]
    about = {"resident": gathering.host, "gathering": slug, "place": gathering.place}
    return chronicle.record(scene, "gathering", salience, causes, status=status, **about, **more).seq
