"""Who has what. Water is the money: it is carried, stored at home, or kept in a good such as a barrel."""

from collections.abc import Iterable

from world import well
from world.ledger import Good
from world.models import Resident
from world.scene import Scene
from world.story import chronicle

SEEPS = 6
"""A home store loses one bucket a night for each this many that it holds, so that no fortune lasts for ever."""


def held_by(scene: Scene, resident: Resident) -> dict[str, Good]:
    return {slug: good for slug, good in scene.story.goods.items() if good.holder == resident.slug}


def numbered(scene: Scene, number: int) -> tuple[str, Good] | None:
    return next(((slug, good) for slug, good in scene.story.goods.items() if good.number == number), None)


def purse(scene: Scene, resident: Resident) -> int:
    kept = sum(good.water for good in scene.story.goods.values() if good.holder == resident.slug)
    return resident.water + scene.story.stores.get(resident.slug, 0) + kept


def spend(scene: Scene, resident: Resident, amount: int) -> int:
    """Take up to `amount` from the resident: the home store first, and what it carries last. Returns how much."""
    stores, left = scene.story.stores, amount
    taken = min(left, stores.get(resident.slug, 0))
    stores[resident.slug], left = stores.get(resident.slug, 0) - taken, left - taken
    for good in held_by(scene, resident).values():
        taken = min(left, good.water)
        good.water, left = good.water - taken, left - taken
    taken = min(left, resident.water)
    resident.water -= taken
    return amount - left + taken


def receive(scene: Scene, resident: Resident, amount: int) -> None:
    """What cannot be carried goes to the home store."""
    carried = max(0, min(amount, scene.rules.carry_limit - resident.water))
    resident.water += carried
    scene.story.stores[resident.slug] = scene.story.stores.get(resident.slug, 0) + amount - carried


def pay(scene: Scene, giver: Resident, taker: Resident, amount: int, causes: Iterable[int]) -> int:
    """Returns the event's number."""
    receive(scene, taker, paid := spend(scene, giver, amount))
    return chronicle.record(scene, "handed", 4, causes, resident=giver.slug, to=taker.slug, amount=paid).seq


def hand_over(scene: Scene, slug: str, taker: Resident, causes: Iterable[int], *, lent: bool = False) -> int:
    good = scene.story.goods[slug]
    event = chronicle.record(scene, "handed", 6, causes, resident=good.holder, to=taker.slug, good=slug, lent=lent)
    good.holder, good.at, good.hidden = taker.slug, taker.home, False
    if not lent:
        good.owner = taker.slug
    return event.seq


def pour_back(scene: Scene, amount: int) -> int:
    """Into the well. Returns what did not fit."""
    room = max(0, int(well.capacity(scene.rules, len(scene.residents)) - scene.town.well_level))
    scene.town.well_level += min(amount, room)
    return max(0, amount - room)


def overnight(scene: Scene) -> None:
    stores = scene.story.stores
    if lost := {slug: amount // SEEPS for slug, amount in stores.items() if amount >= SEEPS}:
        stores.update({slug: stores[slug] - amount for slug, amount in lost.items()})
        scene.emit("seeped", amount=sum(lost.values()))


def expire(scene: Scene) -> None:
    story = scene.story
    promised = {owed.term.what for owed in story.commitments} | {secret.fact.what for secret in story.secrets.values()}
    for slug, good in list(story.goods.items()):
        if 0 < good.until <= scene.town.time and slug not in promised:
            if good.holder:
                receive(scene, scene.residents[good.holder], good.water)
            lost = 0 if good.holder else good.water
            chronicle.record(scene, "good", 3, status="unsold" if good.for_sale else "worn", good=slug, amount=lost)
            del story.goods[slug]
