"""How likely a resident is to do as it is asked, and what holds it back. Odds are in nats."""

import math
from collections.abc import Iterator

from agents.inner import Errand
from agents.outlook import Outlook
from agents.story import answers, voting
from world.story import goods
from world.terms import Move

ASKED, HINTED = 4.0, 3.0
"""The odds of agreeing to something harmless, for a resident of ordinary trust."""
CROWD = 0.8
"""What each doubling of those who ask adds."""
NEVER = 20.0


def odds(credence: float, *, outright: bool, count: int = 1) -> float:
    return credence * (ASKED if outright else HINTED) + CROWD * math.log2(count)


def chance(nats: float) -> float:
    return 1 / (1 + math.exp(-nats))


def objections(view: Outlook, errand: Errand) -> Iterator[tuple[str, float]]:
    """Each is one of the `excuses`, with its weight. A negative weight is no objection."""
    if errand.move:
        yield from _to_a_move(view, errand.to, errand.move)
    elif errand.action and errand.action.verb == "take" and (lot := goods.numbered(view.scene, errand.action.amount)):
        stealing = lot[1].holder and lot[1].owner != view.me.slug
        yield "scruples", (10 * view.scruples + view.regard(lot[1].holder) / 15) * bool(stealing)
    elif errand.action and errand.action.verb == "talk":
        regard = view.regard(errand.action.target)
        yield ("fond", regard / 12) if errand.shun else ("dislike", -regard / 20)
    elif errand.action and errand.action.verb == "search":
        yield "unwilling", 1.5 - 2 * view.traits.curiosity


def _to_a_move(view: Outlook, to: str, move: Move) -> Iterator[tuple[str, float]]:
    regard, character = view.regard(to), view.traits
    if move.act in ("praise", "thank", "apologise", "forgive", "give", "invite") and not (
        move.gives and move.gives.debt
    ):
        yield "dislike", -regard / 10
    if move.act in ("mock", "threaten", "accuse", "demand"):
        yield "fond", regard / 7
        yield "afraid", 3 - 5 * character.temper
    if move.act == "threaten":
        yield "scruples", 6 * view.scruples
    if move.act == "confess" and move.fact:
        yield "afraid", 7 * move.fact.gravity - 4 * view.scruples
    if move.act == "declare" and move.topic and move.topic.kind == "love":
        yield "heart", NEVER * (view.inner.want("love", to) is None and regard < 30)
        yield "afraid", 3.5 - 3 * character.sociability
    elif move.act == "declare":
        yield "dislike", -regard / 6
    if move.gives and move.gives.kind == "vote":
        yield "mind", -voting.margin(view, to) / 9
    elif move.gives and move.gives.kind in ("water", "good", "pardon") and (move.act != "give" or not move.gives.debt):
        yield "costly", answers.cost(view, move.gives, to) - answers.gain(view, move.gets, to)
