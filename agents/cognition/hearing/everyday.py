"""Reading a message against a resident's everyday options, firmly enough to act on."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from agents.cognition.hearing import examples, orders, phrasing, reading, subject
from agents.llm.caller import Caller
from agents.memory import words

HINT, UNNAMED = 0.55, 0.7
"""How likely a suggestion or a warning must be where no turn of phrase marks it: if it names its place or deed, and
otherwise. Small talk must not move anyone."""
FEWEST_WORDS = 3
SETTING_OFF = re.compile(r"\b(?:go|run|head)(?: over)? and ", re.IGNORECASE)
"""In "go and draw water", going is no part of what is asked."""
INSTEAD = re.compile(r"\b(?:stop|quit) \w+ing\b[^,.;!]*? and ", re.IGNORECASE)
"""In "stop working and eat", the ban must not fall on the eating."""
GOING = re.compile(r"(?:go|head|walk|run|hurry|get)(?: \w+)? to ")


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
    if instead := INSTEAD.search(message):
        message = message[instead.end() :]
        marks = phrasing.marks(message)
    labels = subject.Labels(options, language)
    people = {*names, *labels.names, examples.STAND_IN.casefold()}
    english = words.base_language(language) == "en" and not marks["forbids"]
    asked = [clause for clause in orders.clauses(message, people) if english and not clause.banned]
    urged = bool(marks["urges"]) or any(clause.is_order for clause in asked)
    outright = urged or bool(marks["forbids"])
    if (english and orders.only_talk(message)) or (not outright and (marks["asks"] or marks["of self"])):
        return Advice("chat")
    odd = [orders.outlandish(clause, people, labels.vocabulary) for clause in asked]
    plain = [clause for clause, wild in zip(asked, odd, strict=True) if not wild and orders.opens_plainly(clause)]
    if any(odd) and not any(labels.named(clause.text).max() >= 1 for clause in plain):
        return Advice("impossible")
    if len(plain) > 1 and GOING.match(plain[0].text):
        # What is to be done there says more than the going does.
        message = f"{plain[1].text} at {GOING.sub('', plain[0].text)}"
    read = reading.read(message, options, caller=caller, language=language, contrast=None)
    if read.target is None:
        return Advice("chat", unaided=read.unaided)
    named = labels.named(message)[read.target] >= subject.VERB_SHARE
    if urged and asked and not named and orders.strange((plain or asked)[0], people, labels.vocabulary):
        return Advice("impossible", unaided=read.unaided)  # The nearest option is no reason to think that it was meant.
    clear = named and not labels.people[read.target]  # Any gossip names someone.
    hinted = read.sure >= HINT if clear else read.sure >= UNNAMED and len(message.split()) >= FEWEST_WORDS
    if not (outright or hinted or marks["danger"] or marks["wanting"] or marks["presses"]):
        return Advice("chat", unaided=read.unaided)
    stance = "suggest" if urged and named and not (marks["danger"] or marks["forbids"]) else read.stance
    return Advice(stance, read.target, outright, read.unaided)
