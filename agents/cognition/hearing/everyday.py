"""Reading a message against a resident's everyday options, firmly enough to act on."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from agents.cognition.hearing import examples, orders, phrasing, reading, subject
from agents.llm.caller import Caller
from agents.memory import words

HINT, UNNAMED = 0.65, 0.85
"""How likely a suggestion or a warning must be where no turn of phrase marks it: if it names its option, and if it does
not. Small talk must not move anyone."""
FEWEST_WORDS = 3
SETTING_OFF = re.compile(r"\b(?:go|run|head)(?: over)? and ", re.IGNORECASE)
"""In "go and draw water", going is no part of what is asked."""


@dataclass(frozen=True)
class Advice:
    stance: Literal["suggest", "warn", "chat", "impossible"]
    target: int | None = None
    outright: bool = False
    """An order or a ban, and no mere hint."""
    unaided: bool = False
    """The language model was asked, and failed."""


def advice(
    message: str, options: Sequence[str], *, caller: Caller | None, language: str, names: Collection[str] = ()
) -> Advice:
    """`names` are the town's people, in lower case, beside those in the options."""
    message, marks = SETTING_OFF.sub("", message), phrasing.marks(message)
    labels, outright = subject.Labels(options, language), bool(marks["urges"] or marks["forbids"])
    pointed = outright or marks["danger"] or marks["wanting"]
    if words.base_language(language) == "en" and not marks["forbids"]:
        people = {*names, *labels.names, examples.STAND_IN.casefold()}
        asked = [clause for clause in orders.clauses(message, people) if not clause.banned]
        if orders.only_talk(message):
            return Advice("chat")
        if asked and orders.outlandish(asked[0], people, labels.vocabulary):
            return Advice("impossible")
    if marks["asks"] or (marks["of self"] and not outright):
        return Advice("chat")
    read = reading.read(message, options, caller=caller, language=language, contrast=None)
    if read.target is None:
        return Advice("chat", unaided=read.unaided)
    named = labels.named(message)[read.target] >= subject.VERB_SHARE
    hinted = read.sure >= HINT if named else read.sure >= UNNAMED and len(message.split()) >= FEWEST_WORDS
    firm = pointed or (named and marks["presses"]) or hinted
    return Advice(read.stance, read.target, outright, read.unaided) if firm else Advice("chat", unaided=read.unaided)
