"""What happens when a resident arrives to build, search, store, hide, fetch or take.

Each action's target is a place. Its `amount` is the number of the project or good, where it has one.
"""

from dataclasses import replace

from world import chance, clock
from world.inputs import Refused
from world.ledger import Good
from world.models import Resident
from world.scene import Scene
from world.story import chronicle, elections, goods, projects, secrets
from world.terms import Fact
from world.vernacular import gettext as _

FINDS = 0.8
"""The chance that a search finds the worst-hidden good. Each hiding place is better than that by a seeded amount."""
HOARD_DAYS = 5
WARE_DAYS = 4


def _causes(scene: Scene, resident: Resident) -> list[int]:
    return scene.story.errands.get(resident.slug, [])


def _good(scene: Scene, resident: Resident) -> tuple[str, Good]:
    if (found := goods.numbered(scene, resident.amount)) is None:
        raise Refused("it is gone")
    return found


def project_of(scene: Scene, resident: Resident) -> str:
    """The slug of what the resident is building, or "" if that is no longer under way."""
    found = projects.numbered(scene, resident.amount)
    return found[0] if found and projects.under_way(found[1]) and found[1].place == resident.target else ""


def build(scene: Scene, resident: Resident) -> None:
    if not (slug := project_of(scene, resident)):
        raise Refused("nothing is being built")
    projects.join(scene, slug, resident, _causes(scene, resident))


def _exposure(scene: Scene, good: Good) -> float:
    return chance.dice(scene.town.seed, "hidden", good.number, list(scene.places).index(good.at)).random() ** 2


def search(scene: Scene, resident: Resident) -> None:
    story, place = scene.story, resident.target
    hidden = [s for s, g in story.goods.items() if g.hidden and g.at == place and g.holder != resident.slug]
    who = {"resident": resident.slug, "place": place}
    if not hidden or scene.dice(resident.slug, "search").random() > FINDS * _exposure(scene, story.goods[hidden[0]]):
        seen_by = elections.watchers(scene, resident)
        chronicle.record(scene, "searched", 5, _causes(scene, resident), witnesses=seen_by, **who)
        return
    slug, good = hidden[0], story.goods[hidden[0]]
    secret = next((secret for secret in story.secrets.values() if secret.fact.what == slug), None)
    if secret:
        secret.witnesses = sorted({*secret.witnesses, resident.slug})
    else:
        good.hidden = False
    proof = {"fact": secret.fact} if secret else {}
    chronicle.record(scene, "found", 9, _causes(scene, resident), good=slug, **who, **proof)


def store(scene: Scene, resident: Resident) -> None:
    """All but one bucket: openly at home, and in a hidden hoard anywhere else."""
    story, amount = scene.story, resident.water - 1
    if amount < 1:
        raise Refused("nothing to spare")
    resident.water -= amount
    if resident.target == resident.home:
        story.stores[resident.slug] = story.stores.get(resident.slug, 0) + amount
        return
    hoards = (good for good in goods.held_by(scene, resident).values() if good.hidden and good.at == resident.target)
    if hoard := next(hoards, None):
        hoard.water += amount
        return
    number, until = story.number(), scene.town.time + HOARD_DAYS * clock.DAY
    slug, owner = f"hoard_{number}", resident.slug
    story.goods[slug] = Good(
        number, _("a cask of water"), resident.target, owner, owner, hidden=True, water=amount, until=until
    )
    fact = Fact("hides", resident.slug, what=slug, place=resident.target)
    secrets.make(scene, fact, _causes(scene, resident), suspecting=elections.watchers(scene, resident))


def hide(scene: Scene, resident: Resident) -> None:
    """Move a good to this place, out of sight."""
    slug, good = _good(scene, resident)
    if good.holder != resident.slug:
        raise Refused("it is someone else's")
    good.at, good.hidden = resident.target, True
    secret = next((secret for secret in scene.story.secrets.values() if secret.fact.what == slug), None)
    if secret:
        secret.fact = replace(secret.fact, place=good.at)
    about = {"resident": resident.slug, "good": slug, "place": good.at} | ({"fact": secret.fact} if secret else {})
    chronicle.record(scene, "hid", 7, _causes(scene, resident), witnesses=elections.watchers(scene, resident), **about)


def fetch(scene: Scene, resident: Resident) -> None:
    """A few buckets from what the resident has put by."""
    wanted = min(scene.rules.draw_limit, scene.rules.carry_limit - resident.water)
    wanted = min(wanted, goods.purse(scene, resident) - resident.water)
    if wanted < 1:
        raise Refused("nothing is put by")
    goods.receive(scene, resident, goods.spend(scene, resident, wanted))


def take(scene: Scene, resident: Resident) -> None:
    """Buy a good from the pedlar, claim one that is nobody's, or steal one."""
    slug, good = _good(scene, resident)
    if good.at != resident.target or good.holder == resident.slug:
        raise Refused("it is not here")
    if good.for_sale and goods.purse(scene, resident) < good.worth:
        raise Refused("it costs too much")
    victim = good.holder if good.owner != resident.slug else ""
    about = {"resident": resident.slug, "good": slug, "place": good.at, "to": victim}
    paid = goods.spend(scene, resident, good.worth) if good.for_sale else 0
    status = "bought" if good.for_sale else "stolen" if victim else "claimed"
    event = chronicle.record(scene, "good", 8, _causes(scene, resident), status=status, amount=paid, **about)
    if good.for_sale and good.until:
        good.until = scene.town.time + WARE_DAYS * clock.DAY
    good.holder, good.at, good.hidden, good.for_sale = resident.slug, resident.home, bool(victim), False
    if victim:
        fact = Fact("took", resident.slug, victim, slug, resident.home)
        secrets.make(scene, fact, [event.seq], witnesses=elections.watchers(scene, resident))
    else:
        good.owner = resident.slug


def eat_own(scene: Scene, resident: Resident) -> bool:
    """A meal from the resident's own goods, if it has one."""
    larder = next((good for good in goods.held_by(scene, resident).values() if good.meals), None)
    if larder:
        larder.meals -= 1
    return larder is not None
