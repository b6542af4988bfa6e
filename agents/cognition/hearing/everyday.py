"""Reading a hint or a warning against a resident's everyday options, firmly enough to act on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from agents.cognition.hearing import phrasing, purposes, reading, subject
from agents.llm.caller import Caller
from moderation import languages

HINT, UNNAMED = 0.55, 0.7
"""Outside English, how likely a suggestion or a warning must be where no turn of phrase marks it: if it names its place
or deed, and otherwise. Small talk must not move anyone."""
FEWEST_WORDS = 3
DOUBT, TOGETHER = 0.12, 0.8
"""In English a message's purpose has a say too, as the margin by which it looks more like advice than not. Below the
first it is no advice. A hint needs the second from that margin and the stance's probability together."""


@dataclass(frozen=True)
class Advice:
    stance: Literal["suggest", "warn", "chat", "impossible"]
    target: int | None = None
    outright: bool = False
    """An order or a ban, and no mere hint."""
    unaided: bool = False
    """The language model was asked, and failed."""


def advice(
    message: str,
    options: Sequence[str],
    *,
    caller: Caller | None,
    language: str,
    guesses: Sequence[purposes.Guess] | None = None,
) -> Advice:
    """`guesses` are those at its purpose, if they have been made already."""
    marks, labels = phrasing.marks(message), subject.Labels(options, language)
    outright = bool(marks["urges"] or marks["forbids"])
    if guesses is None and languages.primary(language) == "en":
        generic = purposes.Generic({re.escape(name): "noor" for name in labels.names})
        guesses = purposes.guesses(purposes.respelt(phrasing.tidy(message), ()), generic)
    share = _shares(guesses or ())
    margin = share["suggest"] - max(share["chat"], share["impossible"]) if share else 0.0
    if margin < -DOUBT and not marks["forbids"]:
        return Advice("impossible" if share["impossible"] > share["chat"] else "chat")
    if not (share or outright) and (marks["asks"] or marks["of self"]):
        return Advice("chat")
    read = reading.read(message, options, caller=caller, language=language, contrast=None)
    if read.target is None:
        return Advice("chat", unaided=read.unaided)
    named = labels.named(message)[read.target] >= subject.VERB_SHARE
    clear = named and not labels.people[read.target]  # Any gossip names someone.
    hinted = read.sure >= HINT if clear else read.sure >= UNNAMED and len(message.split()) >= FEWEST_WORDS
    if share:
        hinted = read.sure + margin >= TOGETHER and (named or read.stance == "suggest")
    marked = outright or marks["danger"] or marks["wanting"] or marks["presses"]
    if not (hinted or (marked and (margin >= 0 or marks["forbids"] or named))):
        return Advice("chat", unaided=read.unaided)
    stance = "suggest" if marks["urges"] and named and not (marks["danger"] or marks["forbids"]) else read.stance
    return Advice(stance, read.target, outright, read.unaided)


def _shares(guesses: Sequence[purposes.Guess]) -> dict[Literal["chat", "impossible", "suggest"], float]:
    """How much the message looks like each. Empty outside English, and while the embedder is away."""
    scores = {guess.purpose: guess.score for guess in guesses}
    if "chat" not in scores:
        return {}
    idle, impossible = sum(scores.pop(purpose) for purpose in purposes.IDLE), scores.pop("impossible")
    second, first = sorted(scores.values())[-2:]
    return {"chat": idle, "impossible": impossible, "suggest": first + second / 2}
