"""Released functions and classes that have no like in the living code."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from agents.cognition.choosing import Heard
from agents.cognition.thinking import Thinking
from agents.llm import status
from agents.minds import Minds
from agents.models import Decision, Message
from agents.sleep import beliefs, night
from agents.sleep.examples import Example
from world import conversations
from world.models import Conversation, Resident
from world.scene import Scene
from world.terms import Move

OPINIONS = 2
MOST_LEFT_OUT = 3


@dataclass(frozen=True)
class Letter:
    """A slotted message, with its words looked up."""

    row: Message
    sender: str | None
    heard: Heard


class Gain(NamedTuple):
    """In log-probability, without the town's floor under unlikely options and with it."""

    free: float
    floored: float


def transcript(thinking: Thinking, talk: Conversation) -> list[str]:
    """The words that were spoken."""
    texts, people = thinking.read(text for _speaker, text, _tone in talk.lines), thinking.scene.residents
    return [f'{people[speaker].name}: "{texts[text]}"' for speaker, text, _tone in talk.lines if text in texts]


def take_in(finished: Sequence[Decision]) -> None:
    """Absorb these decisions outside a tick."""
    for decision in finished:
        if decision.kind == "believe":
            beliefs.keep(decision, decision.effects)


def on_tick(minds: Minds, finished: Sequence[Decision]) -> None:
    """A watch of one tick."""
    watch = night.Watch(minds)
    watch.tick(finished, thinking=status.current().state == "ready")
    watch.save()


def say(scene: Scene, speaker: Resident, text: int | None, tone: str, *, turn: int, last: bool) -> None:
    """A turn of free talk."""
    conversations.take_turn(scene, speaker, Move("chat"), text, turn=turn, last=last, by=speaker.by, tone=tone)


def split(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Those to train on, and a few left out for the exam."""
    left_out = random.Random(seed).sample(examples, max(1, min(MOST_LEFT_OUT, len(examples) // 3)))
    left_out.sort(key=lambda example: example.experience)  # Neighbours in time share more of their prompts.
    return [example for example in examples if example not in left_out], left_out
