"""A step toward an aim, and the ways of getting water and goods that many aims share."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from agents.inner import Belief, Want
from agents.outlook import Outlook, attempt
from world import clock
from world.actions import Action
from world.ledger import Good
from world.story import dealing
from world.terms import Aim, Move, Term

AGAIN = 14
"""The hours before the same move is put to the same person again."""


@dataclass(frozen=True)
class Step:
    """A deed, or a move to be put to someone."""

    urge: float
    action: Action | None = None
    to: str = ""
    move: Move | None = None
    why: tuple[Aim, ...] = ()
    causes: tuple[int, ...] = ()

    def serving(self, why: tuple[Aim, ...], urge: float = 0, *causes: int) -> "Step":
        return replace(self, urge=self.urge + urge, why=(*self.why, *why), causes=(*self.causes, *causes))


def do(urge: float, verb: str, target: str, amount: int = 0, causes: tuple[int, ...] = ()) -> Step:
    return Step(urge, Action(verb, target, amount), causes=causes)


def put(view: Outlook, urge: float, to: str, act: str, *, again: float = AGAIN, **parts: Any) -> Iterator[Step]:
    """The move as a step, unless it was lately tried."""
    move = Move(act, **parts)
    if to in view.scene.residents and to != view.me.slug and view.since(attempt(move, to)) >= again:
        yield Step(urge, to=to, move=move)


def of(belief: Belief) -> dict[str, Any]:
    """The parts of a move that speaks of this belief."""
    return {"fact": belief.fact, "quote": belief.quote, "causes": belief.causes}


def water(amount: int, by: int = 0, debt: int = 0) -> Term:
    return Term("water", amount=amount, by=by, debt=debt)


def in_days(view: Outlook, days: int) -> int:
    return dealing.deadline(view.scene, days)


def find_water(view: Outlook, amount: int, *, put_by_at: str = "", borrow: bool = True) -> Iterator[Step]:
    """Until the purse holds `amount`: draw, put by what is carried to make room, or borrow."""
    scene, me, short = view.scene, view.me, amount - view.purse
    if short <= 0:
        return
    why, source, rules = (Aim("water", amount=short),), scene.first("well"), scene.rules
    if me.water > max(1, rules.carry_limit - rules.draw_limit):
        yield do(0.3, "store", put_by_at or me.home).serving(why)
    elif source and scene.town.well_level >= 1:
        yield do(-0.3, "draw", source.slug, rules.draw_limit).serving(why)
    if borrow and not any(
        o.debtor == me.slug and o.term.kind == "water" and not o.name for o in view.story.commitments
    ):
        loan = min(short, 3)
        for other in view.circle:
            if other.water > loan and view.regard(other.slug) > -10:
                terms: dict[str, Any] = {"gets": water(loan), "gives": water(loan + 1, in_days(view, 2))}
                urge = -1.2 + view.regard(other.slug) / 50 + (scene.town.well_level < 1)
                yield from (step.serving(why) for step in put(view, urge, other.slug, "request", **terms))


def get_good(view: Outlook, want: Want) -> Iterator[Step]:
    slug, good = want.aim.what, view.story.goods.get(want.aim.what)
    if good is None or good.holder == view.me.slug:
        return
    if good.hidden:
        yield from _track_down(view, slug, good)
    elif good.for_sale:
        yield from find_water(view, good.worth + 1)
        if view.purse >= good.worth:
            yield do(1, "take", good.at, good.number)
    elif not good.holder:
        yield do(1, "take", good.at, good.number)
    else:
        yield from _bargain(view, want, slug, good)


def public_places(view: Outlook) -> list[str]:
    return [slug for slug, place in view.scene.places.items() if place.kind not in ("home", "well", "plaza")]


def look_about(view: Outlook, urge: float) -> Iterator[Step]:
    """With no idea where to look: somewhere new, a few times a day."""
    unsearched = [place for place in public_places(view) if view.since(f"search {place}") > 40]
    if unsearched and view.since("search") > 9:
        yield do(urge, "search", max(unsearched, key=lambda place: view.whim("hunch", place)))


def _track_down(view: Outlook, slug: str, good: Good) -> Iterator[Step]:
    lead = next((belief for belief in view.convictions() if belief.fact.what == slug and belief.fact.place), None)
    if lead is None or (not lead.first_hand and view.since(f"search {lead.fact.place}") < 6):
        yield from look_about(view, -0.5)
    elif lead.first_hand and lead.fact.place == good.at:
        yield do(-2 * view.scruples, "take", good.at, good.number, lead.causes)
    elif view.since(f"search {lead.fact.place}") >= 6:
        yield do(0.5, "search", lead.fact.place, causes=lead.causes)


def _bargain(view: Outlook, want: Want, slug: str, good: Good) -> Iterator[Step]:
    """Fair means first. Each refusal makes foul ones likelier."""
    holder, wanted, story = good.holder, Term("good", slug), view.story
    price = max(want.price, good.worth - 1, 1)
    if any(slug in project.tools for project in story.projects.values()):
        yield from put(
            view, 0.6, holder, "request", gets=wanted, gives=Term("good", slug, by=in_days(view, 3)), again=30
        )
    if view.purse > price:
        yield from put(view, 0.4, holder, "offer", gives=water(price), gets=wanted, again=9)
    else:
        yield from find_water(view, price + 1)
        yield from put(
            view,
            want.setbacks / 2 - 2.2,
            holder,
            "offer",
            gives=water(price + 2, in_days(view, 2)),
            gets=wanted,
            again=40,
        )
    standing = story.office.candidates if story.office else {}
    if story.office and holder in standing and view.me.slug not in standing and want.setbacks:
        yield from put(view, -0.2, holder, "offer", gives=Term("vote", by=story.office.count), gets=wanted, again=48)
    foul = (
        0.7 * min(want.setbacks, 4) + 3 * (want.ruthless and view.now - want.since > clock.DAY) - 4 * view.scruples - 1
    )
    for belief in view.against(holder)[:1]:
        if belief.fact.key in story.secrets and foul > -1.5:
            silence = Term("silence", belief.fact.key, by=in_days(view, 2))
            yield from put(view, foul + 1, holder, "threaten", gets=wanted, gives=silence, again=48, **of(belief))
    watched = view.scene.grid.place_at(view.scene.residents[holder].tile) == good.at
    if foul > -1 and not watched and view.since(f"took {slug}") > 48:
        yield do(foul, "take", good.at, good.number)
