"""Drawing one option, with one Gumbel value for each.

logit = the base model's leaning + what the adapter has learned + instinct's urge
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from agents.cognition import consent
from agents.cognition.hearing import everyday
from agents.cognition.prompts import Context
from agents.llm.caller import Caller
from agents.llm.seam import Prompt, Scores
from world import chance

Vector = NDArray[np.float64]
LEANING = 0.9
DEEPEST = 3.0
"""How far below its favourite the model may rank an option, in nats."""
ROOM = (-4.0, 2.0)
"""How far an adapter may lower and lift an option, in nats. Both together are less than the urge of an urgent need.

Lifting has less, since a resident who shuns one thing still has the rest, and one who dotes on it does nothing else.
"""


@dataclass(frozen=True)
class Heard:
    text: str
    """The viewer's own words."""
    framed: str
    """The same as the prompt tells them."""


@dataclass(frozen=True)
class Unswayed:
    """The draw as it stood before a message was put to the resident."""

    stance: str
    target: int | None
    without: int
    """The option that the same draw picks without this message."""
    distribution: tuple[float, ...]
    """The probabilities without this message."""


@dataclass(frozen=True)
class Choice:
    index: int
    distribution: tuple[float, ...]
    """The probabilities really drawn from."""
    receipts: tuple[Unswayed, ...] = ()
    learned: tuple[float, ...] = ()
    """The adapter's part of each logit."""


def question(context: Context) -> Prompt:
    return context.prompt(_("What do I do next?"), _("I will"))


def continuations(labels: Sequence[str]) -> list[str]:
    return [f" {label}" for label in labels]


def leaning(scores: Scores, deepest: float = DEEPEST) -> Vector:
    """The model's preference, with most of the handicap of a longer label taken off."""
    evened = LEANING * np.array(scores.logprobs) / np.sqrt(np.maximum(scores.lengths, 1))
    return np.asarray(np.maximum(evened - evened.max(), -deepest))


def shift(bare: Scores, adapted: Scores) -> Vector:
    """What an adapter does to each option. It is kept apart from the floor, on which an option could not move."""
    moved = np.subtract(adapted.logprobs, bare.logprobs)
    return np.asarray(np.clip(moved - np.median(moved), *ROOM))


def weigh(caller: Caller, prompt: Prompt, labels: Sequence[str]) -> tuple[Scores, Vector]:
    """The base model's scores, and what the resident's adapter has learned on top of them."""
    options = continuations(labels)
    bare = caller.score("decide", prompt, options, bare=True)
    return bare, shift(bare, caller.score("decide", prompt, options)) if caller.adapter else np.zeros(len(labels))


def softmax(logits: Vector) -> tuple[float, ...]:
    weights = np.exp(logits - logits.max())
    return tuple((weights / weights.sum()).tolist())


def noise(seed: int, labels: Sequence[str]) -> Vector:
    """One Gumbel value for each option, tied to its label, so that other options coming and going do not move it."""
    return np.array([-math.log(-math.log((chance.number(seed, label) + 0.5) / 2**31)) for label in labels])


def draw(logits: Vector, seed: int, labels: Sequence[str]) -> int:
    return int(np.argmax(logits + noise(seed, labels)))


def choose(
    caller: Caller | None,
    context: Context,
    labels: Sequence[str],
    *,
    seed: int,
    language: str,
    urges: Sequence[float] | None = None,
    heard: Sequence[Heard] = (),
    credence: float = 1.0,
) -> Choice:
    """Stores nothing. With no `caller`, urges decide alone.

    The draw is made with no message in mind. What is `heard` is then put to the resident, as the tick does, except
    that bare labels give it nothing to object to.
    """
    logits = np.zeros(len(labels)) if urges is None else np.array(urges, dtype=float)
    learned = np.zeros(len(labels))
    if caller:
        scores, learned = weigh(caller, question(context), labels)
        logits = logits + leaning(scores) + learned
    choice = Choice(draw(logits, seed, labels), softmax(logits))
    for message in heard:
        advice = everyday.advice(message.text, labels, caller=caller, language=language)
        stance = "chat" if advice.target is None else advice.stance
        receipts = (*choice.receipts, Unswayed(stance, advice.target, choice.index, choice.distribution))
        if advice.target is not None:
            asked = np.arange(len(labels)) == advice.target
            heeded = np.where(asked == (stance == "suggest"), logits, -np.inf)
            p = consent.chance(consent.odds(credence, outright=advice.outright))
            index = draw(heeded, seed, labels) if chance.dice(seed, "consent").random() < p else choice.index
            choice = Choice(index, tuple(p * np.array(softmax(heeded)) + (1 - p) * np.array(choice.distribution)))
        choice = replace(choice, receipts=receipts)
    return replace(choice, learned=tuple(learned.tolist()))


def option(label: str, verb: str, target: str, p: float, learned: float = 0, serves: float = 0) -> dict[str, Any]:
    """One of `Decision.options`. A decision that stores these, and its prompt, can be dreamt of."""
    more = {"learned": round(float(learned), 2), "serves": round(serves, 2)}
    return {"label": label, "verb": verb, "target": target, "p": round(p, 4)} | {k: v for k, v in more.items() if v}
