"""The keeper that changes the world when life has been easy, hard or quiet for long. It never touches a mind."""

from collections.abc import Iterable

from world import clock, well
from world.ledger import Good
from world.models import Place
from world.scene import Scene
from world.story import chronicle
from world.vernacular import gettext as _

REST = 2 * clock.DAY
"""The least time between two turns of fortune."""
EASY, HARD = 0.55, 0.06
"""How full the well is when life counts as easy, and as hard."""
FLOWS = {"drought": 0.3, "thaw": 2.4}
HARD_FOR = 6 * clock.DAY
"""Relief is slow to come, since want is what the stories live on."""
LEAKS = 0.5
CALM = 225 * clock.MINUTE
"""How long a town of eight or more may go without a turning point. A smaller one is left longer."""
PEDLAR_STAYS = 30 * clock.HOUR


def keep_fortune(scene: Scene) -> None:
    """Each morning."""
    town, story, dice = scene.town, scene.story, scene.hourly_dice("fortune")
    if town.time - max(story.stirred, clock.OPENING) < REST - clock.HOUR:
        return
    share = town.well_level / well.capacity(scene.rules, len(scene.residents))
    steady = scene.rules.well_rule == "steady" and town.time >= story.flow_until
    if steady and share > EASY:
        turn(scene, dice.choice(("drought", "leak")))
    elif steady and share < HARD and town.time - story.stirred > HARD_FOR and dice.random() < 0.6:
        turn(scene, "thaw")


def _calm(scene: Scene) -> int:
    return int(CALM * max(1, 8 / len(scene.residents)))


def becalmed(scene: Scene) -> bool:
    time = scene.town.time
    return (
        time - max(scene.story.turned, clock.OPENING) >= _calm(scene)
        and clock.MORNING <= time % clock.DAY < clock.NIGHT - clock.HOUR
    )


def break_the_calm(scene: Scene) -> None:
    """Something turns up that more than one resident will want."""
    scene.story.turned = scene.town.time - _calm(scene) + 40 * clock.MINUTE
    selling = any(good.for_sale or (good.until and not good.holder) for good in scene.story.goods.values())
    turn(scene, "windfall" if selling or scene.hourly_dice("calm").random() < 0.5 else "pedlar")


def turn(scene: Scene, kind: str, causes: Iterable[int] = ()) -> None:
    """A drought, a thaw, a leak, a pedlar or a windfall."""
    town, story = scene.town, scene.story
    if kind in ("pedlar", "windfall"):
        return (_pedlar if kind == "pedlar" else _windfall)(scene, causes)
    story.stirred, lost = town.time, 0
    if kind == "leak":
        town.well_level -= (lost := int(town.well_level * LEAKS))
    else:
        story.flow, story.flow_until = FLOWS[kind], town.time + 3 * clock.DAY
    chronicle.record(scene, "fortune", 8, causes, kind=kind, amount=lost)


def wares(scene: Scene) -> list[str]:
    """What the pedlar has that the town has not."""
    names = (_("a silver ring"), _("a brass telescope"), _("a jar of honey"), _("a music box"), _("a silk shawl"))
    return [name for name in names if all(good.name != name for good in scene.story.goods.values())]


def stall(scene: Scene) -> Place | None:
    return scene.first("market") or scene.first("plaza")


def _pedlar(scene: Scene, causes: Iterable[int]) -> None:
    """One of a kind, so that two may want it."""
    story, dice = scene.story, scene.hourly_dice("pedlar")
    if (fresh := wares(scene)) and (place := stall(scene)):
        number, until = story.number(), scene.town.time + PEDLAR_STAYS
        ware = Good(number, dice.choice(fresh), place.slug, for_sale=True, worth=dice.randint(2, 4), until=until)
        bring(scene, f"ware_{number}", ware, causes)


def _windfall(scene: Scene, causes: Iterable[int]) -> None:
    """Fallen from a passing cart, and nobody's."""
    story, dice = scene.story, scene.dice("windfall")
    if grounds := [place.slug for place in scene.places.values() if place.kind in ("plaza", "grove", "market")]:
        name, holds = dice.choice(((_("a keg of water"), {"water": 2}), (_("a hamper"), {"meals": 3})))
        found = Good(story.number(), name, dice.choice(grounds), until=scene.town.time + PEDLAR_STAYS, **holds)  # type: ignore[arg-type]
        bring(scene, f"find_{found.number}", found, causes)


def bring(scene: Scene, slug: str, good: Good, causes: Iterable[int] = ()) -> None:
    """A good comes into the town."""
    scene.story.goods[slug] = good
    status = "for_sale" if good.for_sale else "hidden" if good.hidden else "placed"
    about = {"good": slug, "place": good.at, "to": good.holder, "amount": good.water, "worth": good.worth}
    chronicle.record(
        scene, "good", 7 if good.for_sale or (good.until and not good.holder) else 2, causes, status=status, **about
    )
