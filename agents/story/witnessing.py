"""What a move does to those who make it, hear it and overhear it. They remember the move, never its wording."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from agents.inner import Evidence
from agents.minds import Minds
from agents.outlook import attempt
from agents.story import wants
from agents.story.learning import learn, resent
from world.models import Event, Resident
from world.story import plain
from world.story.acts import ACTS
from world.terms import GRAVITY, Fact, Move, unpack

HEARSAY, TESTIMONY = 0.7, 1.0
"""The weight of a wholly trusted voice: without proof, and with it."""
DENIAL = 0.4
WORDS_REACH = 60
WORTH_OVERHEARING = 5


@dataclass
class Said:
    minds: Minds
    event: Event
    move: Move

    def _who(self, key: str) -> Resident:
        return self.minds.scene.residents[self.event.data[key]]

    @cached_property
    def speaker(self) -> Resident:
        return self._who("resident")

    @cached_property
    def listener(self) -> Resident:
        return self._who("listener")

    @cached_property
    def hearers(self) -> list[Resident]:
        here = self.minds.scene.residents
        return [self.listener, *(here[slug] for slug in self.event.data["overheard"] if slug in here)]

    def evidence(self, hearer: Resident, weight: float) -> Evidence:
        how = "denied" if weight < 0 else "told" if hearer is self.listener else "overheard"
        weight *= self.minds.outlook(hearer).trust(self.speaker.slug)
        return Evidence(how, round(weight, 3), self.speaker.slug, self.event.seq, self.move.quote)

    def seen(self, fact: Fact) -> None:
        """Something that the move itself makes so."""
        for resident in (self.speaker, *self.hearers):
            learn(
                self.minds,
                resident,
                fact,
                Evidence("did" if resident.slug == fact.who else "saw", 1, seq=self.event.seq),
            )


def witness(minds: Minds, event: Event, texts: Mapping[int, str]) -> None:
    said = Said(minds, event, unpack(Move, event.data))
    move, speaker, listener = said.move, said.speaker, said.listener
    _note_attempt(said)
    if move.quote and move.quote not in texts:
        return  # What it told of has been taken down.
    regard, stirred = ACTS[move.act].regard, ACTS[move.act].stirs
    # Words alone carry a regard only so far, or flattery and insults would each feed on themselves.
    already = minds.outlook(listener).regard(speaker.slug) * (1 if regard > 0 else -1)
    regard *= min(1.0, max(0.0, 1 - already / WORDS_REACH))
    minds.relate(listener, speaker, regard)
    minds.feel(listener, stirred)
    if move.act in ("chat", "praise", "thank", "forgive"):
        minds.relate(speaker, listener, regard / 3)
    EFFECTS.get(move.act, lambda said: None)(said)
    _remember(said, texts)


def _note_attempt(said: Said) -> None:
    move, time, to = said.move, said.event.time, said.listener.slug
    keys = [attempt(move, to), move.act, f"{move.act} {to}"]
    keys += [f"{move.act} {move.fact.key}"] if move.fact else []
    keys += [f"{move.act} {move.gets.kind}"] if move.gets else []
    keys += ["lie"] * (move.lie and move.act == "tell")
    said.minds.inner(said.speaker).tried.update(dict.fromkeys(keys, time))


def _remember(said: Said, texts: Mapping[int, str]) -> None:
    event, move, minds = said.event, said.move, said.minds
    text = plain.sentence("move", event.data, event.time, texts, audience=False)
    more = {"seq": event.seq, "sources": [move.quote] if move.quote else []}
    importance = 2 if move.act in ("chat", "thank", "shrug") else event.salience - 1
    about = move.fact.who if move.fact and move.act == "tell" and move.fact.who else said.speaker.slug
    news = bool(move.fact and move.act == "tell") or move.act == "invite"
    minds.remember(
        said.listener,
        "news" if news else "heard",
        text,
        importance + news,
        about=about,
        teller=said.speaker.slug,
        **more,
    )
    if event.salience >= WORTH_OVERHEARING:
        minds.remember(said.speaker, "said", text, importance - 1, about=said.listener.slug, **more)
        for hearer in said.hearers[1:]:
            overheard = _("I overheard this: %(move)s") % {"move": text}
            minds.remember(hearer, "heard", overheard, importance - 1, about=about, teller=said.speaker.slug, **more)


def _claim(said: Said) -> None:
    fact, minds = said.move.fact, said.minds
    assert fact is not None
    weight = TESTIMONY if said.event.data["proof"] or fact.who == said.speaker.slug else HEARSAY
    weight *= 1.3 if fact.kind == "said" or fact.is_quote else 1
    if own := minds.inner(said.speaker).belief(fact.key):
        own.shared = sorted({*own.shared, *(hearer.slug for hearer in said.hearers)})
    for hearer in said.hearers:
        if hearer.slug == fact.who and fact.gravity:
            _hears_of_self(said, hearer, fact)
        learn(minds, hearer, fact, said.evidence(hearer, min(1.0, weight)))


def _hears_of_self(said: Said, subject: Resident, fact: Fact) -> None:
    minds, inner = said.minds, said.minds.inner(subject)
    if guilt := inner.belief(fact.key):
        guilt.shared = sorted({*guilt.shared, said.speaker.slug})
        inner.tried[f"alarm {fact.key}"] = said.event.time
    else:
        minds.relate(subject, said.speaker, -8)
        resent(minds, subject, said.speaker.slug, 0.8, said.event.seq)


def _deny(said: Said) -> None:
    fact, minds = said.move.fact, said.minds
    for hearer in said.hearers if fact else ():
        assert fact is not None
        belief = minds.inner(hearer).belief(fact.key)
        if belief and belief.first_hand and hearer is said.listener and fact.gravity > GRAVITY["lied"]:
            lie = Fact("lied", said.speaker.slug, said.listener.slug)
            learn(minds, hearer, lie, Evidence("saw", 1, seq=said.event.seq))
        else:
            learn(minds, hearer, fact, said.evidence(hearer, -DENIAL))
    if said.move.lie and fact and fact.gravity > GRAVITY["lied"]:
        learn(
            minds,
            said.speaker,
            Fact("lied", said.speaker.slug, said.listener.slug),
            Evidence("did", 1, seq=said.event.seq),
        )


def _confess(said: Said) -> None:
    assert said.move.fact is not None
    said.seen(said.move.fact)
    said.minds.feel(said.speaker, {"shame": 0.7})


def _forgive(said: Said) -> None:
    """What is forgiven is no longer held against anyone."""
    minds, me, other, seq = said.minds, said.speaker.slug, said.listener.slug, said.event.seq
    inner, hidden = minds.inner(said.speaker), minds.scene.story.secrets
    inner.beliefs = [b for b in inner.beliefs if b.fact.who != other or not b.fact.gravity or b.fact.key in hidden]
    minds.relate(said.speaker, said.listener, 6)
    for one, two in ((me, other), (other, me)):
        wants.end_any(minds, one, "grudge", two, "reconciled", seq, done=False)
    wants.end_any(minds, other, "amends", me, "forgiven", seq, done=True)


def _give(said: Said) -> None:
    if said.move.gives and not said.move.gives.debt:
        said.seen(Fact("helped", said.speaker.slug, said.listener.slug))


def _accept(said: Said) -> None:
    move, minds, me, other = said.move, said.minds, said.speaker, said.listener
    if move.re == "declare" and move.topic:
        for one, two in ((me, other), (other, me)):
            minds.relate(one, two, 22 if move.topic.kind == "love" else 8)
            minds.feel(one, {"joy": 0.8})
            minds.inner(one).friends = sorted({*minds.inner(one).friends, two.slug})
            outcome = "together" if move.topic.kind == "love" else "friends"
            wants.end_any(minds, one.slug, move.topic.kind, two.slug, outcome, said.event.seq, done=True)
    elif move.re == "threaten":
        resent(minds, me, other.slug, 1, said.event.seq)
    elif move.gives and move.gets and "vote" in (move.gives.kind, move.gets.kind):
        buyer, seller = (other, me) if move.gives.kind == "vote" else (me, other)
        said.seen(Fact("bribed", buyer.slug, seller.slug))
    elif move.re == "request":
        said.seen(Fact("helped", me.slug, other.slug))


def _refuse(said: Said) -> None:
    move, minds, asker = said.move, said.minds, said.listener
    minds.inner(asker).tried[f"refused {said.speaker.slug}"] = said.event.time
    _set_back(said)
    if move.re == "declare" and move.topic:
        minds.relate(asker, said.speaker, -10)
        wants.end_any(minds, asker.slug, move.topic.kind, said.speaker.slug, "rejected", said.event.seq, done=False)
    elif move.re == "request" and asker.needs["thirst"] < 25:
        minds.relate(asker, said.speaker, -5)
        resent(minds, asker, said.speaker.slug, 0.35, said.event.seq)


def _set_back(said: Said) -> None:
    """The asker's want will try another way, or a better price."""
    move, inner = said.move, said.minds.inner(said.listener)
    asked = move.gives.what if move.gives else None
    for want in inner.wants:
        kinds = {"ask": "uncover", "apologise": "amends"}
        if (asked and want.aim.what == asked) or want.aim.kind == kinds.get(move.re):
            want.setbacks += 1
            if move.gets and move.gets.kind == "water" and not move.gets.by:
                want.price = max(want.price, move.gets.amount + (move.act == "refuse"))


def _declare(said: Said) -> None:
    if said.move.topic and said.move.topic.kind == "love":
        said.seen(Fact("loves", said.speaker.slug, said.listener.slug))


EFFECTS: dict[str, Callable[[Said], None]] = {
    "tell": _claim,
    "accuse": _claim,
    "threaten": _claim,
    "deny": _deny,
    "confess": _confess,
    "forgive": _forgive,
    "give": _give,
    "accept": _accept,
    "refuse": _refuse,
    "counter": _set_back,
    "shrug": _set_back,
    "declare": _declare,
}
