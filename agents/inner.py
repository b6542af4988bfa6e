"""A resident's beliefs and wants. They are stored as one document, `Mind.story`."""

from collections.abc import Collection
from dataclasses import dataclass, field

from world.actions import Action
from world.terms import Aim, Fact, Move

FIRST_HAND = ("did", "saw")
EVIDENCE_KEPT = 6
BELIEFS_KEPT = 40


@dataclass(frozen=True)
class Evidence:
    how: str
    """did, saw, suspects, told, overheard, heard (by all), read, denied, searched, or viewer."""
    weight: float
    """How much of the way it moves the belief to certainty or, if negative, to none."""
    by: str = ""
    seq: int = 0
    source: int | None = None
    """The utterance that it rests on. A takedown of that removes it."""


@dataclass
class Belief:
    fact: Fact
    time: int
    evidence: list[Evidence] = field(default_factory=list)
    shared: list[str] = field(default_factory=list)
    """Those who are known to have heard it."""
    public: bool = False
    """The whole town has, so it is neither gossip nor an accusation."""

    @property
    def sure(self) -> float:
        sure = 0.0
        for piece in self.evidence:
            sure += piece.weight * (1 - sure if piece.weight > 0 else sure)
        return sure

    @property
    def first_hand(self) -> bool:
        return any(piece.how in FIRST_HAND for piece in self.evidence)

    @property
    def causes(self) -> tuple[int, ...]:
        return tuple(piece.seq for piece in self.evidence if piece.weight > 0 and piece.seq)

    @property
    def quote(self) -> int | None:
        """The utterance that the belief stands or falls with, if it has no other support."""
        sources = [piece.source for piece in self.evidence if piece.weight > 0]
        return sources[0] if sources and all(sources) else None


@dataclass
class Want:
    aim: Aim
    weight: float
    since: int
    until: int
    seq: int = 0
    serves: tuple[Aim, ...] = ()
    ruthless: bool = False
    setbacks: int = 0
    price: int = 0
    """The most that has been offered or asked for a good."""
    source: int | None = None
    """The utterance that it was formed from."""

    @property
    def why(self) -> tuple[Aim, ...]:
        return (self.aim, *self.serves)


@dataclass(frozen=True)
class Errand:
    """What a viewer asks for: a deed, or a move to be put to someone."""

    action: Action | None = None
    to: str = ""
    move: Move | None = None
    shun: bool = False
    """The action is one to keep away from."""


@dataclass
class Intention:
    errand: Errand
    deed: str
    until: int
    causes: list[int]
    sources: list[int]
    """The utterances that asked for it. It stands while any of them does."""


@dataclass
class Inner:
    beliefs: list[Belief] = field(default_factory=list)
    wants: list[Want] = field(default_factory=list)
    intentions: list[Intention] = field(default_factory=list)
    tried: dict[str, int] = field(default_factory=dict)
    """When each move or deed was last made, so that a blocked want tries another way."""
    friends: list[str] = field(default_factory=list)
    read: int = 0
    """The newest post that has been read."""

    def belief(self, key: str) -> Belief | None:
        return next((belief for belief in self.beliefs if belief.fact.key == key), None)

    def want(self, kind: str, target: str | None = None) -> Want | None:
        return next((w for w in self.wants if w.aim.kind == kind and target in (None, w.aim.whom, w.aim.what)), None)

    def weigh(self, fact: Fact, evidence: Evidence, time: int) -> float:
        """Take in one piece of evidence, and return how far it moved the belief. No voice counts twice."""
        belief = self.belief(fact.key)
        if belief is None and evidence.weight <= 0:
            return 0.0
        if belief is None:
            belief = Belief(fact, time)
            self.beliefs = [*self.beliefs, belief]
            if len(self.beliefs) > BELIEFS_KEPT:
                self.beliefs.remove(min(self.beliefs, key=lambda old: old.time + 300_000 * old.fact.gravity * old.sure))
        before, seen = belief.sure, evidence.how in FIRST_HAND
        if evidence.by and evidence.by not in belief.shared:
            belief.shared = [*belief.shared, evidence.by]
        voice = (evidence.by, evidence.weight > 0, evidence.source)
        repeated = evidence.by and any((old.by, old.weight > 0, old.source) == voice for old in belief.evidence)
        if seen:
            belief.fact, belief.time, belief.evidence, belief.public = fact, time, [evidence], False
        elif not (repeated or belief.first_hand):
            belief.evidence = [*belief.evidence, evidence][-EVIDENCE_KEPT:]
        return belief.sure - before

    @property
    def sources(self) -> set[int]:
        """The utterances that anything here rests on."""
        evidence = (piece for belief in self.beliefs for piece in belief.evidence)
        intended = (source for intention in self.intentions for source in intention.sources)
        return {*filter(None, (*(piece.source for piece in evidence), *(w.source for w in self.wants), *intended))}

    def withdraw(self, utterances: Collection[int]) -> None:
        """Forget what rests on these utterances alone."""
        for belief in self.beliefs:
            belief.evidence = [piece for piece in belief.evidence if piece.source not in utterances]
        self.beliefs = [belief for belief in self.beliefs if any(piece.weight > 0 for piece in belief.evidence)]
        self.wants = [want for want in self.wants if want.source not in utterances]
        for intention in self.intentions:
            intention.sources = [source for source in intention.sources if source not in utterances]
        self.intentions = [intention for intention in self.intentions if intention.sources]
