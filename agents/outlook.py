"""How things stand for one resident: all that its choices may rest on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from agents import traits
from agents.inner import Belief, Inner
from agents.traits import Traits
from world import chance, clock
from world.grid import distance
from world.ledger import Story
from world.models import Resident
from world.scene import Scene
from world.story import goods
from world.terms import Aim, Move

CIRCLE = 10
"""How many neighbours a resident considers going to, nearest first."""
LIKELY = 0.35
"""A belief this sure is acted on."""


def attempt(move: Move, listener: str) -> str:
    """What makes a move the same as one already tried."""
    about = move.fact.key if move.fact else move.topic.what if move.topic else move.subject
    terms = (f"{term.kind}{term.what}{'+' * bool(term.by)}" for term in (move.gives, move.gets) if term)
    return " ".join((move.act, listener, about, *terms))


@dataclass
class Outlook:
    scene: Scene
    me: Resident
    inner: Inner
    regards: Mapping[str, float]
    feelings: Mapping[str, float]

    @property
    def story(self) -> Story:
        return self.scene.story

    @property
    def now(self) -> int:
        return self.scene.town.time

    @cached_property
    def traits(self) -> Traits:
        return traits.of(self.me)

    @property
    def scruples(self) -> float:
        return self.traits.scruples

    @cached_property
    def purse(self) -> int:
        return goods.purse(self.scene, self.me)

    @cached_property
    def circle(self) -> list[Resident]:
        others = (other for other in self.scene.residents.values() if other is not self.me)
        return sorted(others, key=lambda other: distance(self.me.tile, other.tile))[:CIRCLE]

    def regard(self, slug: str) -> float:
        return self.regards.get(slug, 0.0)

    def trust(self, slug: str) -> float:
        """From 0 to 1, what this neighbour's word is worth."""
        liar = any(belief.fact.kind == "lied" for belief in self.against(slug))
        return min(0.95, max(0.2, 0.65 + self.regard(slug) / 120 - 0.3 * liar))

    def convictions(self) -> Iterator[Belief]:
        """The beliefs that are sure enough to act on, about people who are still here."""
        here = self.scene.residents
        for belief in self.inner.beliefs:
            if belief.sure >= LIKELY and all(slug in here for slug in (belief.fact.who, belief.fact.whom) if slug):
                yield belief

    def against(self, slug: str) -> list[Belief]:
        """What this resident is believed to have done wrong, worst first."""
        wrongs = (belief for belief in self.convictions() if belief.fact.who == slug and belief.fact.gravity)
        wrongs = (belief for belief in wrongs if (belief.fact.kind, belief.fact.whom) != ("bribed", self.me.slug))
        return sorted(wrongs, key=lambda belief: -belief.fact.gravity * belief.sure)

    def stake(self, why: Sequence[Aim], causes: Sequence[int]) -> float:
        """The weight of the want that a step serves, or 0 if either may rest on an outsider's unproven word."""
        hearsay = [b for b in self.inner.beliefs if not b.first_hand and any(piece.source for piece in b.evidence)]
        if any(seq in causes for belief in hearsay for seq in belief.causes):
            return 0.0
        rumoured = {belief.fact.who for belief in hearsay} - {""}
        own = (want for want in self.inner.wants if not want.source and want.aim.whom not in rumoured)
        return max((want.weight for want in own if want.aim in why), default=0.0)

    def since(self, key: str) -> float:
        """Hours since that was last tried."""
        return (self.now - self.inner.tried.get(key, -(10**9))) / clock.HOUR

    def whim(self, *names: object) -> float:
        """From -1 to 1, and the same whenever it is asked: the part of a leaning that no rule explains."""
        return chance.number(self.scene.town.seed, self.me.slug, *names) / 2**30 - 1
