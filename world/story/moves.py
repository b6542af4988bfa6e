"""Moves: when a move is possible, and what it does to the world.

What a move does to those who hear it is perception, in `agents.story.witnessing`.
"""

from dataclasses import replace

from world.inputs import Refused
from world.models import Conversation, Event, Resident
from world.scene import Scene
from world.story import chronicle, commitments, gatherings, goods, projects, secrets
from world.story.acts import ACTS, YES_OR_NO
from world.terms import Move, Term, pack, unpack

EARSHOT = 3
CROWD_EARSHOT = 5


def last(talk: Conversation) -> tuple[Move, int] | None:
    """The talk's latest move, with the number of its event."""
    return (unpack(Move, talk.moves[-1]["move"]), talk.moves[-1]["seq"]) if talk.moves else None


def awaited(talk: Conversation) -> tuple[str, ...]:
    """The acts that may come next, or none if any may."""
    return ACTS[talk.moves[-1]["move"]["act"]].answers if talk.moves else ()


def can_give(scene: Scene, giver: Resident, taker: Resident, term: Term | None) -> bool:
    if term is None:
        return True
    story, time = scene.story, scene.town.time
    if term.debt and story.commitment(term.debt) is None:
        return False
    match term.kind:
        case "water":
            return term.amount > 0 and (term.by > time or goods.purse(scene, giver) >= term.amount)
        case "good":
            return term.what in story.goods and (term.by > time or story.goods[term.what].holder == giver.slug)
        case "work":
            return term.what in story.projects and projects.under_way(story.projects[term.what])
        case "vote":
            standing = story.office.candidates if story.office else {}
            return taker.slug in standing and giver.slug not in standing
        case "attend":
            return term.what in story.gatherings and story.gatherings[term.what].start > time
    return True


def possible(scene: Scene, speaker: Resident, listener: Resident, move: Move) -> bool:
    """Anyone may ask for anything, but nobody can offer what they lack, and a deal needs both halves."""
    act = ACTS[move.act]
    if not (act.binds or act.answers):
        return True
    gets = move.gets if act.binds else None
    return can_give(scene, speaker, listener, move.gives) and can_give(scene, listener, speaker, gets)


def hearers(scene: Scene, speaker: Resident, listener: Resident) -> list[str]:
    """Those who overhear."""
    tiles = CROWD_EARSHOT if gatherings.present(scene, speaker) else EARSHOT
    return [other.slug for other in scene.near(speaker, tiles) if other is not listener]


def play(scene: Scene, talk: Conversation, move: Move, text: int | None, by: str) -> Event:
    """Make the move, in `text` or as a caption. The effects are the same either way."""
    speaker, listener = scene.residents[talk.speaker], scene.residents[talk.listener]
    allowed, before = awaited(talk), talk.moves[-1:]
    if move.act not in (allowed or ACTS) or (move.act in (*YES_OR_NO, "counter") and not allowed):
        raise Refused(f"{speaker.name} cannot {move.act} just now.")
    if not possible(scene, speaker, listener, move):
        raise Refused("What was to change hands is no longer there.")
    act, overheard = ACTS[move.act], hearers(scene, speaker, listener)
    proof = act.claims and move.fact is not None and secrets.has_proof(scene, speaker.slug, move.fact)
    arguments = {key: value for key, value in pack(move).items() if key != "causes"}
    who = {"resident": speaker.slug, "listener": listener.slug, "to": listener.slug, "overheard": overheard}
    causes = [*(turn["seq"] for turn in before if move.re), *move.causes]
    salience = max(act.salience, ACTS[move.re].salience if move.re and allowed else 0)
    event = chronicle.record(scene, "move", salience, causes, **who, **arguments, text=text, proof=proof, by=by)
    talk.moves = [*talk.moves, {"seq": event.seq, "speaker": speaker.slug, "move": pack(move)}]
    if act.binds:
        _carry_out(scene, speaker, listener, move.gives, move.gets, event.seq)
        _carry_out(scene, listener, speaker, move.gets, move.gives, event.seq)
    if move.fact and (act.claims or move.act == "deny"):
        _speak_of(scene, move, speaker, [listener.slug, *overheard], event)
    return event


def _carry_out(scene: Scene, giver: Resident, taker: Resident, term: Term | None, back: Term | None, seq: int) -> None:
    if term is None:
        return
    owed = scene.story.commitment(term.debt)
    if owed and term.kind == "pardon":
        commitments.pardon(scene, owed, [seq])
    elif owed and term.by:
        owed.term, owed.put_off = replace(owed.term, by=term.by), True
    elif term.by:
        commitments.make(scene, giver.slug, taker.slug, term, [seq])
    elif term.kind in ("water", "good"):
        if term.kind == "water":
            handed = goods.pay(scene, giver, taker, term.amount, [seq])
        else:
            handed = goods.hand_over(scene, term.what, taker, [seq], lent=back is not None and back.what == term.what)
        if owed:
            commitments.pay(scene, owed, term.amount, handed)


def _speak_of(scene: Scene, move: Move, speaker: Resident, heard_by: list[str], event: Event) -> None:
    assert move.fact is not None
    # An accuser's proof counts once the accused has had the chance to confess.
    fact, witness = move.fact, heard_by[0] if move.act == "deny" else speaker.slug
    if move.act == "tell":
        for owed in commitments.of(scene, speaker.slug, "silence", fact.key):
            commitments.settle(scene, owed, kept=False, causes=[event.seq])
    if fact.key in scene.story.secrets and move.act == "confess":
        secrets.close(scene, fact.key, "confessed", [event.seq])
    elif secrets.has_proof(scene, witness, fact) and move.act in ("tell", "deny"):
        secrets.show(scene, fact, heard_by, event.seq)
