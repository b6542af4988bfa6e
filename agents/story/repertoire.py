"""The moves open to a resident whose turn it is, each with its urge."""

from collections.abc import Iterator
from dataclasses import replace

from agents.inner import Belief
from agents.memory import importance
from agents.outlook import Outlook, attempt
from agents.story import answers, intentions, lookahead
from agents.story.answers import Urged
from agents.story.steps import of, water
from world import chance, clock, well
from world.models import Conversation, Resident
from world.story import commitments, moves, secrets
from world.story.acts import ACTS
from world.terms import Aim, Move, unpack

OFFERED = 12
ALIKE = 2
HOPELESS = 4.5
"""A move this many nats below the best is not worth a model's time."""
CHAT = 1.2
FRESH_DAYS = 3
RESPONSES = ("shocked", "interested", "comfort", "encourage", "agree")


def candidates(view: Outlook, talk: Conversation) -> list[Urged]:
    """The strongest, best first. There is always one."""
    scene, other = view.scene, view.scene.residents[talk.listener]
    last = moves.last(talk)
    if last and moves.awaited(talk):
        proof = last[0].fact is not None and secrets.has_proof(scene, other.slug, last[0].fact)
        found = [u for u in answers.to(view, last[0], other.slug, proof=proof) if u[0].act in moves.awaited(talk)]
    else:
        found = [*_business(view, other), *_reactions(view, other, last and last[0]), *_sociable(view, other, talk)]
        found = [(move, urge - _change_of_subject(talk, move)) for move, urge in found]
        found = [(move, urge) for move, urge in found if not intentions.withholds(view, other.slug, move)]
    best: dict[str, Urged] = {}
    for move, urge in sorted(found, key=lambda urged: -urged[1]):
        if moves.possible(scene, view.me, other, move):
            best.setdefault(attempt(move, other.slug), (move, urge))
    # Each further move of one act would be another throw of the dice, and gossips know a great many things.
    ranked: list[Urged] = []
    for move, urge in best.values():
        if len(ranked) < OFFERED and sum(move.act == kept.act for kept, _urge in ranked) < ALIKE:
            ranked.append((move, urge))
    return [(move, urge) for move, urge in ranked if urge >= ranked[0][1] - HOPELESS]


def _change_of_subject(talk: Conversation, move: Move) -> float:
    """A talk that is running out is no place to start something, and nobody does the same thing twice running."""
    own = [turn["move"]["act"] for turn in talk.moves if turn["speaker"] == talk.speaker]
    late = len(talk.lines) >= talk.turns - 1 and bool(ACTS[move.act].answers)
    return 1.0 * late + 1.5 * (move.act in own and move.act != "chat")


def _business(view: Outlook, other: Resident) -> Iterator[Urged]:
    for step in lookahead.steps(view):
        if step.to == other.slug and step.move:
            yield replace(step.move, why=step.why, causes=(*step.move.causes, *step.causes)), step.urge


def _reactions(view: Outlook, other: Resident, last: Move | None) -> Iterator[Urged]:
    if last is None:
        return
    character, regard, re = view.traits, view.regard(other.slug), last.act
    favour = last.act == "accept" and last.re in ("request", "canvass", "invite")
    if favour or last.act in ("give", "forgive", "praise") or (last.act == "tell" and last.re == "ask"):
        yield Move("thank", re), 2.2 + regard / 30
    if last.act == "confess":
        yield Move("forgive", re), 1.5 + 3 * character.generosity + regard / 25
        yield Move("mock", re), 1.5 + 3 * character.temper - regard / 25
    if last.act == "mock":
        yield Move("mock", re), 3.5 * character.temper
        yield Move("apologise", re), 3 * character.generosity - 1.5 + bool(view.inner.want("amends", other.slug))
    if last.act == "deny" and last.fact and (belief := view.inner.belief(last.fact.key)):
        yield Move("doubt", re), 1 + 3.5 * belief.sure
        yield Move("apologise", re), 3 - 5 * belief.sure + character.generosity
    if last.act == "tell" and last.fact and last.fact.gravity:
        yield Move("doubt", re), 1 + (view.regard(last.fact.who) - regard) / 15


def interest(view: Outlook, belief: Belief) -> float:
    """How much a belief wants telling."""
    fact, age = belief.fact, (view.now - belief.time) / clock.DAY
    own = fact.who == view.me.slug or (fact.kind == "loves" and fact.whom == view.me.slug)
    if belief.public or (own and fact.kind != "said"):
        return -9.0
    juice = {"loves": 2.0, "word": 2.0, "shows": 3.5, "backs": -0.6, "helped": -0.3, "lied": 0.4}.get(
        fact.kind, 3.6 * fact.gravity - 0.8
    )
    if fact.kind == "said":
        juice = min(3.6, 1.5 * (importance.rate("thought", fact.words) - 3.4)) + 1.5 * (fact.who == view.me.slug)
    juice -= 5 * len(belief.shared) / len(view.scene.residents)
    loyalty = view.regard(fact.who) / 25 * bool(fact.gravity)
    sworn = (0.5 + 4 * view.scruples) * any(commitments.of(view.scene, view.me.slug, "silence", fact.key))
    return (
        juice * belief.sure
        + 1.6 * view.traits.sociability
        - 1.8 * age / FRESH_DAYS
        - loyalty
        - sworn
        + view.whim("tell", belief.time)
        - 0.5
    )


def _sociable(view: Outlook, other: Resident, talk: Conversation) -> Iterator[Urged]:
    """What anyone might say, with no end in view."""
    character, regard, story = view.traits, view.regard(other.slug), view.story
    tense = any(ACTS[turn["move"]["act"]].tone in ("hostile", "sharp") for turn in talk.moves)
    yield _chat(view, talk, tense), CHAT
    found: list[Urged] = [(Move("praise"), min(regard, 40) / 18 - 1.4 - 3 * tense)] if regard > 12 else []
    if regard < -12:
        found.append((Move("mock"), -regard / 25 + 2 * character.temper + 2 * view.feelings.get("anger", 0) - 2))
    audience = min(3, len(moves.hearers(view.scene, view.me, other)))
    for belief in view.convictions():
        fact = belief.fact
        if belief.public or (fact.kind, fact.whom) == ("bribed", view.me.slug):
            continue
        worth_a_scene = fact.gravity > 0.8 or (fact.gravity and belief.first_hand)
        if fact.who == other.slug and worth_a_scene and view.now - belief.time < FRESH_DAYS * clock.DAY:
            urge = 2.5 * fact.gravity * belief.sure + 2 * character.temper + 0.4 * audience - regard / 30 - 1.3
            found.append(
                (Move("accuse", **of(belief)), urge - 1.5 * (fact.gravity < 0.8 and fact.whom != view.me.slug))
            )
        elif fact.who == view.me.slug and fact.key in story.secrets and view.whim("guilt", belief.time) > 0.4:
            found.append((Move("confess", **of(belief)), 5 * view.scruples - 3 * fact.gravity + regard / 25 - 3.8))
        elif fact.who != other.slug and other.slug not in belief.shared and other.slug != fact.whom:
            found.append((Move("tell", **of(belief)), interest(view, belief) - 1.5 * tense))
    if view.me.water > 1 and not other.water and other.needs["thirst"] < 40:
        found.append((Move("give", gives=water(1)), 4 * character.generosity + regard / 25 - 0.5))
    standing = story.office.candidates if story.office else {}
    if story.office and standing and other.slug not in standing and view.me.slug not in standing:
        found.append((Move("ask", topic=Aim("office", words=story.office.name)), 1.6 * character.curiosity - 0.3))
    again = {"accuse": 96, "ask": 72}
    yield from ((m, urge) for m, urge in found if view.since(attempt(m, other.slug)) > again.get(m.act, 20))


def _chat(view: Outlook, talk: Conversation, tense: bool) -> Move:
    before = talk.moves[-1]["move"] if talk.moves else {}
    if before.get("act") == "tell":
        grave = unpack(Move, before).fact
        return Move("chat", subject="shocked" if grave and grave.gravity else "interested")
    if before.get("act") == "chat" and before.get("subject") not in RESPONSES:
        if before.get("subject") in ("well", "hunger", "tired"):
            return Move("chat", subject="comfort")
        return Move("chat", subject="encourage" if "topic" in before else "agree")
    if before and (tense or len(talk.lines) + 1 >= talk.turns):
        return Move("chat", subject="parting")
    return small_talk(view, talk.listener, talk.started + len(talk.lines))


def small_talk(view: Outlook, listener: str, seed: int) -> Move:
    """A subject that suits the moment, and has not lately come up with this listener."""
    scene, needs = view.scene, view.me.needs
    low = scene.town.well_level < well.capacity(scene.rules, len(scene.residents)) / 5
    apt = {"rain": scene.town.weather == "rainy", "well": low, "hunger": needs["hunger"] < 35}
    apt |= {"tired": needs["energy"] < 35, "weather": scene.town.weather != "rainy", "work": bool(view.me.workplace)}
    topics = [Move("chat", subject=subject) for subject in ("past", "village", *filter(apt.get, apt))]
    topics += 2 * [Move("chat", topic=w.aim) for w in view.inner.wants if w.aim.kind in ("build", "office")]
    fresh = [move for move in topics if view.since(attempt(move, listener)) > 30]
    return chance.dice(scene.town.seed, seed, view.me.slug).choice(fresh or topics)
