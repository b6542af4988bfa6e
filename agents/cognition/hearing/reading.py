"""Reads a message against a resident's options, and turns the reading into a shift of each option's logit."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from agents.cognition.hearing import examples, phrasing, questions, stance, subject
from agents.cognition.hearing.examples import Floats
from agents.llm import embedder
from agents.llm.caller import Caller
from agents.llm.seam import ModelError

logger = logging.getLogger(__name__)

MAX_CHARACTERS = 500
RAISE = 8.5
"""Enough to lift an unlikely option over the planned one, and less than an urgent need adds to its own."""
DECISIVE = 3.0
"""A resident settles on the likeliest meaning of a suggestion, and splits it only between near ties."""
LOWER = 4.0
SUGGESTS = (0.25, 0.45)
WARNS = (0.15, 0.5)
"""Between these probabilities of the stance, a message goes from having no weight to having all of it."""
RIVAL = 2.0
"""A warning also lowers options within these log-odds of its target: in doubt, a resident keeps clear of both."""

Source = Literal["model", "examples", "words"]


@dataclass(frozen=True)
class Reading:
    stance: Literal["suggest", "warn", "chat"]
    target: int | None
    shift: tuple[float, ...]
    """What to add to each option's logit, before the resident's trust scales it."""
    by: Source = "words"
    """The best reader that answered: the language model, the embedder, or neither."""
    sure: float = 1.0
    """The probability of the stance."""
    unaided: bool = False
    """The language model was asked, and failed."""


def read(
    message: str, options: Sequence[str], *, caller: Caller | None, language: str, contrast: Sequence[float] | None
) -> Reading:
    """What `message` asks of a resident who has these options. A model that fails is done without.

    `contrast` is the persona's log P(option | message) - log P(option | no message).
    """
    message = message[:MAX_CHARACTERS]
    if not options or not message.strip():
        return Reading("chat", None, (0.0,) * len(options))
    labels = subject.Labels(options, language)

    # "Skip the market, go home instead" is two messages, and either half alone would be misread as the whole.
    bans = [clause for clause in phrasing.clauses(message) if phrasing.forbids(clause)]
    orders = [clause for clause in phrasing.clauses(message) if phrasing.marks(clause)["urges"]]
    ban, order = ", ".join(bans), ", ".join(orders)
    banned, ordered = labels.named(ban), labels.named(order)
    both_named = min(banned.max(), ordered.max()) >= subject.VERB_SHARE
    if both_named and ordered.argmax() not in labels.siblings(int(banned.argmax())):
        against, towards = (_read(part, options, labels, caller, None) for part in (ban, order))
        shift = np.maximum(towards.shift, 0) + np.minimum(against.shift, 0)
        return replace(towards if towards.stance == "suggest" else against, shift=tuple(shift.tolist()))
    return _read(message, options, labels, caller, contrast)


def _read(
    message: str,
    options: Sequence[str],
    labels: subject.Labels,
    caller: Caller | None,
    contrast: Sequence[float] | None,
) -> Reading:
    named, model = labels.named(message), embedder.for_language(labels.language)
    by: Source = "examples"
    try:
        impersonal = labels.impersonal(message)
        meaning = model.embed([impersonal])[0]
        offered = np.array([_meaning(model, labels.impersonal(option)) for option in options])
        likeness, similar = examples.for_embedder(model).like(impersonal, meaning), offered @ meaning
        about = labels.odds(named, similar, offered @ likeness.option, contrast)
        stances = stance.from_signs(stance.signs(message, likeness, labels, similar), model)
    except ModelError as error:
        logger.warning("Reading a message without the embedder: %s", error)
        by, about = "words", labels.odds(named, 0 * named, 0 * named, contrast)
        stances = stance.from_words(phrasing.marks(message), named.max())

    target = int(about.argmax())
    if labels.elsewhere(message, target):
        return Reading("chat", None, (0.0,) * len(options), by)
    # A small model takes any question that names a person for a reason to visit them, so it is not asked about those.
    only_asks = phrasing.marks(message)["asks"] and weigh(np.exp(stances), about, set()).stance == "chat"
    if caller is not None and not only_asks:
        try:
            answers = questions.kind(caller, message), questions.bearing(caller, message, options[target])
            by, stances = "model", stance.with_model(stances, *answers)
        except ModelError as error:
            logger.warning("Reading a message without the language model: %s", error)
            return replace(weigh(np.exp(stances), about, labels.siblings(target)), by=by, unaided=True)
    return replace(weigh(np.exp(stances), about, labels.siblings(target)), by=by)


@lru_cache(maxsize=1024)
def _meaning(model: embedder.Embedder, label: str) -> Floats:
    return np.asarray(model.embed([label])[0])


def weigh(stances: Floats, about: Floats, siblings: set[int]) -> Reading:
    """The shifts for a message with these probabilities of each stance and these log-odds of each subject."""
    suggests, warns, _ = stances
    target = int(about.argmax())
    if suggests > max(warns, SUGGESTS[0]):
        shift = np.interp(suggests, SUGGESTS, (0, 1)) * np.maximum(RAISE + DECISIVE * about, 0)
        return Reading("suggest", target, tuple(shift.tolist()), sure=float(suggests))
    if warns > WARNS[0]:
        share = np.interp(about, (-RIVAL, 0), (0, 1))
        share[list(siblings)] = 1
        shift = 0 - np.interp(warns, WARNS, (0, LOWER)) * share
        return Reading("warn", target, tuple(shift.tolist()), sure=float(warns))
    return Reading("chat", None, (0.0,) * len(about))
