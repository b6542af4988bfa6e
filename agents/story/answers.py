"""How a resident is inclined to answer a move that calls for an answer. Urges are in nats."""

from collections.abc import Iterator
from dataclasses import replace

from agents.memory import words
from agents.outlook import Outlook
from agents.story import duties, voting
from agents.story.steps import in_days, of, water
from world import clock
from world.story import commitments
from world.terms import Fact, Move, Term

Urged = tuple[Move, float]
LET_DOWN = 2.5
"""What a broken promise takes off the urge to agree to anything."""


def to(view: Outlook, asked: Move, other: str, *, proof: bool) -> Iterator[Urged]:
    """`proof` says whether the other has shown that it knows."""
    match asked.act:
        case "ask":
            answers = _question(view, asked, other)
        case "accuse":
            answers = _accusation(view, asked, proof)
        case "demand":
            answers = _demand(view, asked)
        case "apologise":
            mercy = 2 * view.traits.generosity - 1.5 * view.traits.temper + view.regard(other) / 30 + 0.4
            answers = iter([(Move("forgive"), mercy), (Move("refuse"), 0.0)])
        case "declare":
            bar = 38 if asked.topic and asked.topic.kind == "love" else 8
            yes = (view.regard(other) - bar) / 8 + 2.5 * view.whim("heart", other)
            answers = iter([(Move("accept", topic=asked.topic), yes), (Move("refuse", topic=asked.topic), 0.0)])
        case _:
            answers = _proposal(view, asked, other, proof)
    return ((replace(move, re=asked.act), urge) for move, urge in answers)


def _bucket(view: Outlook) -> float:
    return 0.3 + 0.3 * (1 - view.traits.generosity) + 0.25 * (view.purse < 2)


def _needed(view: Outlook, slug: str) -> float:
    mine = (p for p in view.story.projects.values() if p.lead == view.me.slug and p.status in ("planned", "begun"))
    want = view.inner.want("own", slug)
    return 4.0 if any(slug in (*p.needs, *p.tools) for p in mine) else 1.5 + 3 * want.weight if want else 0.0


def cost(view: Outlook, term: Term | None, other: str, *, lent: bool = False) -> float:
    if term is None:
        return 0.0
    character, story = view.traits, view.story
    match term.kind:
        case "water":
            bare = not term.by and view.purse - term.amount < 1
            return term.amount * _bucket(view) * (0.7 if term.by else 1) + 0.8 * bare
        case "good" if (good := story.goods.get(term.what)) and not term.by:
            attached = 2.5 * max(0.0, view.whim("attached", good.number))
            return (
                _needed(view, term.what)
                + attached
                + (0.8 if lent else 1.15 * (good.worth + good.water) * _bucket(view))
            )
        case "work":
            project = story.projects[term.what]
            return 1.2 - character.diligence + 1.2 * (project.odds < 1) * (1.2 - character.curiosity)
        case "vote":
            taken = any(owed.creditor != other for owed in commitments.of(view.scene, view.me.slug, "vote"))
            return 0.6 - max(-3.5, min(2.5, voting.margin(view, other) / 12)) + 3 * taken * view.scruples
        case "silence":
            return 2.2 * view.scruples + 1.2 * bool(view.inner.want("uncover", term.what))
        case "attend":
            busy = any(owed.term.by == term.by for owed in commitments.of(view.scene, view.me.slug, "attend"))
            return 0.3 - 2.2 * character.sociability + 3 * busy
        case "pardon" if owed := story.commitment(term.debt):
            return 0.6 * owed.term.amount * _bucket(view)
    return 0.0


def gain(view: Outlook, term: Term | None, other: str) -> float:
    if term is None:
        return 0.0
    match term.kind:
        case "water":
            return term.amount * _bucket(view) * (0.25 + view.trust(other) if term.by else 1)
        case "good" if (good := view.story.goods.get(term.what)) and not term.by:
            return _needed(view, term.what) + 0.5 * (good.worth + good.water) * _bucket(view)
        case "vote":
            return 3.2 * view.trust(other) - 9 * max(0.0, view.scruples - 0.45)
        case "work":
            return 2.2
        case "silence" if belief := view.inner.belief(term.what):
            return 3.2 * belief.fact.gravity if belief.fact.who == view.me.slug else 0.0
        case "pardon" if owed := view.story.commitment(term.debt):
            return owed.term.amount * _bucket(view)
    return 0.0


def _proposal(view: Outlook, asked: Move, other: str, proof: bool) -> Iterator[Urged]:
    gives, gets = asked.gets, asked.gives
    lent = gives is not None and gets is not None and gives.kind == gets.kind == "good" and gives.what == gets.what
    favour = asked.act in ("request", "invite")
    goodwill = view.regard(other) / (22 if favour else 50) + 2.5 * (view.traits.generosity - 0.4) * (
        asked.act == "request"
    )
    goodwill += 1.2 * (favour and view.scene.residents[other].parched) + (1.5 * proof - 2 * view.traits.temper + 1) * (
        asked.act == "threaten"
    )
    worth = gain(view, gets, other) - cost(view, gives, other, lent=lent) + goodwill
    lately = (belief for belief in view.against(other) if belief.first_hand or view.now - belief.time < clock.DAY)
    let_down = next((belief for belief in lately if belief.fact.kind == "broke_word"), None)
    yield Move("accept", gives=gives, gets=gets), 1.5 * worth - LET_DOWN * bool(let_down)
    yield Move("refuse", gives=gives, gets=gets, **(of(let_down) if let_down else {})), 0.0
    if gives and not let_down and (price := _price(view, asked, other, worth)):
        yield Move("counter", gives=gives, gets=price), 1.6 - 2 * view.traits.generosity - abs(worth + 0.5) / 2


def _price(view: Outlook, asked: Move, other: str, worth: float) -> Term | None:
    """What would make the proposal worth taking, if more water would."""
    offered = asked.gives
    if asked.act not in ("offer", "request", "canvass") or (offered and offered.kind != "water") or worth < -3.5:
        return None
    if asked.gets and asked.gets.kind == "water" and not offered:
        return water(asked.gets.amount + 1, in_days(view, 2))
    debts = (owed for owed in commitments.of(view.scene, view.me.slug, "water") if owed.creditor == other)
    if asked.act == "canvass" and (owed := next(debts, None)):
        return Term("pardon", debt=owed.number)
    if asked.act == "canvass" and view.scruples > 0.6:
        return None
    more = max(1, min(3, round(-worth / _bucket(view))))
    if offered:
        return replace(offered, amount=offered.amount + more)
    return water(more) if view.scene.residents[other].water > more else water(more + 1, in_days(view, 2))


def _question(view: Outlook, asked: Move, other: str) -> Iterator[Urged]:
    topic, me, openness = asked.topic, view.me.slug, 2 * view.traits.sociability + view.regard(other) / 20
    assert topic is not None
    if topic.kind == "office":
        choice = voting.favourite(view)
        yield (Move("tell", fact=Fact("backs", me, choice)), openness + 0.5) if choice else (Move("shrug"), 9.0)
        yield Move("refuse"), 0.0
        return
    if topic.kind == "build":
        language, lore = view.scene.town.language, (b for b in view.convictions() if b.fact.kind == "said")
        subject = set(words.stems(topic.words, language))
        known = next(
            (belief for belief in lore if subject.intersection(words.stems(belief.fact.words, language))), None
        )
        yield Move("tell", **of(known)) if known else Move("shrug"), 0.0
        return
    belief = next((belief for belief in view.convictions() if belief.fact.key == topic.what), None)
    if belief is None:
        yield Move("shrug"), 0.0
    elif belief.fact.who == me:
        yield Move("confess", **of(belief)), 3 * view.scruples - 4
        yield Move("shrug", lie=True), 0.0
        yield Move("refuse"), -1.0
    else:
        sworn = 4 * view.scruples * any(commitments.of(view.scene, me, "silence", topic.what))
        yield Move("tell", **of(belief)), openness - view.regard(belief.fact.who) / 20 - sworn
        yield Move("refuse"), 0.0


def _accusation(view: Outlook, asked: Move, proof: bool) -> Iterator[Urged]:
    assert asked.fact is not None
    guilt = view.inner.belief(asked.fact.key)
    yield Move("deny", fact=asked.fact, quote=asked.quote, lie=guilt is not None), 0.0
    if guilt:
        public = asked.fact.key not in view.story.secrets
        yield (
            Move("confess", **of(guilt)),
            4 * view.scruples - 3.6 * asked.fact.gravity + 2.8 * proof + 2 * public - 1.8,
        )


def _demand(view: Outlook, asked: Move) -> Iterator[Urged]:
    due = asked.gets
    owed = view.story.commitment(due.debt) if due else None
    yield Move("refuse", gives=due), 1.5 * view.traits.temper - 0.5
    if due and owed:
        will = duties.conscience(view, owed) - 2
        yield Move("give", gives=replace(due, amount=owed.term.amount), causes=(owed.seq,)), will + 1
        if due.kind == "water" and 2 <= view.purse - 1 < owed.term.amount:
            yield Move("give", gives=replace(due, amount=view.purse - 1), causes=(owed.seq,)), will - 0.5
        if not owed.put_off:
            later = max(in_days(view, 1), owed.term.by + (in_days(view, 1) - in_days(view, 0)))
            yield Move("promise", gives=replace(owed.term, by=later, debt=owed.number)), will - 0.5
