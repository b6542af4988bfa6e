"""The decision `turn`: choosing a move in a conversation, and finding words for it.

    logit = the base model's leaning + what the adapter has learned + the move's urge

With no model the same dice draw from the urges alone, and the move airs as a caption.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from agents.cognition import choosing, gists, kinds, prompts, wording
from agents.cognition.choosing import Vector
from agents.cognition.kinds import Cue, Kind
from agents.cognition.thinking import Effects, Thinking
from agents.llm.seam import ModelError, Prompt, Scores
from agents.minds import Minds
from agents.models import Decision
from agents.outlook import Outlook, attempt
from agents.story import repertoire
from agents.story.answers import Urged
from world import chance, conversations, needs
from world.models import Conversation, Resident
from world.story.acts import ACTS
from world.terms import Move, pack, unpack
from world.vernacular import gettext as _

TURN_TICKS = 3
"""The least time between two turns, so that viewers can read them."""
SAY = 1.0
"""The nats that a move gains for each nat by which this moment makes the model likelier to name it."""
FURTHEST = 2.5
"""How far the model may lift or lower one move. It cannot make a resident act against all reason."""
RECALLED_TURNS = 2
ANYONE = "anyone"


class Turned(Effects, total=False):
    unaided: int
    """The option that the same dice would have drawn from the urges alone."""


def opens(minds: Minds, resident: Resident) -> Cue | None:
    talk = minds.scene.conversation(resident.slug)
    if (
        talk is None
        or talk.speaker != resident.slug
        or (talk.lines and minds.scene.town.tick - talk.spoken < TURN_TICKS)
    ):
        return None
    return {"turn": len(talk.lines), "started": talk.started}


def _draw(view: Outlook, talk: Conversation, offered: Sequence[Urged], leaning: Vector | float = 0.0) -> int:
    seed = chance.number(view.scene.town.seed, talk.started, talk.speaker, len(talk.lines))
    keys = [attempt(move, talk.listener) for move, _urge in offered]
    return choosing.draw(np.array([urge for _move, urge in offered]) + leaning, seed, keys)


def by_instinct(minds: Minds, resident: Resident, talk: Conversation) -> None:
    view = minds.outlook(resident)
    offered = repertoire.candidates(view, talk)
    move = offered[_draw(view, talk, offered)][0]
    resident.by, last = "instinct", _had_enough(view, talk, move)
    conversations.take_turn(minds.scene, resident, move, None, turn=len(talk.lines), last=last, by="instinct")


def turn(thinking: Thinking) -> Turned:
    decision, resident, view = thinking.decision, thinking.resident, thinking.outlook
    talk = thinking.scene.conversation(resident.slug)
    if not talk or talk.speaker != resident.slug or decision.cue != {"turn": len(talk.lines), "started": talk.started}:
        return {}
    offered = repertoire.candidates(view, talk)
    labels = [gists.label(move, wording.phrases(thinking, move), talk.listener) for move, _urge in offered]
    leaning = learned = np.zeros(len(labels))
    if len({*labels}) > 1:
        decision.prompt = asdict(asked := _question(thinking, talk))
        if thinking.caller:
            here, learned = choosing.weigh(thinking.caller, asked, labels)
            leaning = _leaning(thinking, asked, labels, here) + learned
    decision.chosen = _draw(view, talk, offered, leaning)
    move, shares = offered[decision.chosen][0], choosing.softmax(np.array([urge for _move, urge in offered]) + leaning)
    decision.options = [
        choosing.option(label, "talk", talk.listener, p, shift, view.stake(one.why, one.causes))
        for label, p, shift, (one, _urge) in zip(labels, shares, learned, offered, strict=True)
    ]
    payload = {"resident": resident.slug, "turn": len(talk.lines), "move": pack(move), "text": None}
    payload |= {"last": _had_enough(view, talk, move), "by": "model" if thinking.caller else "instinct"}
    thinking.request = ("say", payload)
    thinking.read([move.quote])
    try:
        if thinking.caller and (line := wording.speak(thinking, move, talk)):
            payload |= {"text": line.id, "repetition": line.repetition}
    except ModelError as error:
        thinking.redrew(f"no line: {type(error).__name__}")
    return {"unaided": _draw(view, talk, offered)}


def _question(thinking: Thinking, talk: Conversation) -> Prompt:
    other = thinking.scene.residents[talk.listener]
    setting = (prompts.acquaintance(thinking, thinking.relationship(other), other), prompts.body(thinking))
    # Nothing is recalled: the resident's last prompt then stays cached, and what matters is in the moves.
    context = prompts.train_of_thought(thinking, [], " ".join(filter(None, setting)), so_far(thinking, talk))
    return context.prompt(_("What do I say next?"), _("I will"))


def _leaning(thinking: Thinking, asked: Prompt, labels: Sequence[str], here: Scores) -> Vector:
    """Each move's score here, less its score for anyone at any time, so that no move wins by being short or common."""
    if not here.exact:
        return np.where(np.array(here.logprobs) == max(here.logprobs), FURTHEST, 0.0)
    bare = replace(asked, system=_("You are a villager."), user=_("What do I say next?"))
    lift = SAY * np.subtract(here.logprobs, _anywhere(thinking, bare, choosing.continuations(labels)))
    return np.asarray(np.clip(lift - np.median(lift), -FURTHEST, FURTHEST))


def _anywhere(thinking: Thinking, prompt: Prompt, options: Sequence[str]) -> Sequence[float]:
    return thinking.model.score("decide", prompt, options, cache=ANYONE, bare=True).logprobs


def so_far(thinking: Thinking, talk: Conversation) -> list[str]:
    """The last turns, as their plain sentences."""
    turns = [(turn["speaker"], unpack(Move, turn["move"])) for turn in talk.moves[-RECALLED_TURNS:]]
    return [wording.plain(thinking, move, speaker, talk.other(speaker)) for speaker, move in turns]


def _had_enough(view: Outlook, talk: Conversation, move: Move) -> bool:
    """Either may end a talk once it has had its fewest turns. The reserved, thirsty and furious do so soonest."""
    if move.subject == "parting":
        return True
    if len(talk.lines) + 1 < view.scene.rules.talk_turns_min:
        return False
    itch = 0.6 * (1 - view.traits.sociability) ** 2 + 0.5 * (ACTS[move.act].tone == "sharp" or move.act == "thank")
    dice = chance.dice(view.scene.town.seed, talk.started, talk.speaker, len(talk.lines), "leave")
    return bool(needs.urgent(view.me.needs)) or dice.random() < itch


def absorb(minds: Minds, resident: Resident, decision: Decision, effects: Turned) -> None:
    """The move's own effects come through perception. A turn that nobody answered is taken by instinct."""
    talk = minds.scene.conversation(resident.slug)
    if decision.input is None and decision.fallback and talk and talk.speaker == resident.slug:
        by_instinct(minds, resident, talk)


kinds.register(Kind("turn", turn, absorb, opens, during="talking", handicap=0, awaited=True, by_instinct=True))
