"""Which option a message is about, and which other options concern the same place or person."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from agents.cognition.hearing.examples import STAND_IN, Floats
from agents.memory import words
from moderation import languages
from world.models import Place

VERB_LAST = ("ja", "ko", "tr", "hi")
"""Languages in which a label begins with its place or person. In the others it ends with it."""
LIGHT_VERBS = frozenset({"go", "talk", "give", "use", "put", "pick", "get", "take"})
VERB_SHARE = 0.5
SLIP = 0.7
ADDRESSED = re.compile(r"\b(?i:to|with|tell|ask|thank|find|visit|help) [A-Z][a-z]")
ANYONE = "someone somebody anyone anybody everyone people friend neighbour neighbor company 누구 누군가 사람 친구 이웃"

SIMILAR, LIKE_EXAMPLES, NAMED, CONTRAST = 4.8, 19.5, 3.3, 0.6
"""What each sign adds to the log-odds that a message is about an option."""
MOST_CONTRAST = 5.0
SOMEONE_ELSE = 10.0


class Labels:
    """The options' labels, as words."""

    def __init__(self, options: Sequence[str], language: str) -> None:
        self.language = language
        self.stems = [words.stems(option, language) for option in options]
        end = 0 if languages.primary(language) in VERB_LAST else -1
        self.anchors = [stems[end] if stems else "" for stems in self.stems]
        self.vocabulary = {stem for stems in self.stems for stem in stems}
        self._places = set(words.stems(" ".join(Place.KINDS), language))
        last_words = [option.strip().partition(" ")[2].rpartition(" ")[2] for option in options]
        self.people = np.array([word.istitle() and len(word) > 1 for word in last_words])
        self.names = {word.casefold() for word, person in zip(last_words, self.people, strict=True) if person}

    def impersonal(self, text: str) -> str:
        """`text` with every resident's name changed to the one that the examples use."""
        return re.sub(r"\w+", lambda word: STAND_IN if word[0].casefold() in self.names else word[0], text)

    def named(self, message: str) -> Floats:
        """For each option, how fully the message names it: 1 for its place or person, less for each other word."""
        said = words.stems(message, self.language)
        heard = {stem: _heard(stem, said) for stem in self.vocabulary}
        return np.array(
            [
                sum(
                    heard[stem] * (1 if stem == anchor else 0.1 if stem in LIGHT_VERBS else VERB_SHARE)
                    for stem in stems
                )
                for stems, anchor in zip(self.stems, self.anchors, strict=True)
            ]
        )

    def elsewhere(self, message: str, target: int) -> bool:
        """Whether the message is about a person or place that is not on offer, and `target` is merely nearest."""
        said = words.stems(message, self.language)
        if _heard(self.anchors[target], said):
            return False
        if self.people[target]:
            return set(said).isdisjoint(words.stems(ANYONE, self.language))
        other = ADDRESSED.search(message) or (self._places - self.vocabulary).intersection(said)
        return bool(other) and self.named(message)[target] < VERB_SHARE

    def siblings(self, target: int) -> set[int]:
        """The target, the options at its place or with its person, and other ways of doing any of those."""
        anchor = self.anchors[target]
        alike = [
            index
            for index, stems in enumerate(self.stems)
            if anchor in stems and (anchor == self.anchors[index] or anchor in self._places)
        ]
        verbs = {stem for index in alike for stem in self.stems[index][:1]} - LIGHT_VERBS
        return {target, *alike} | {
            index
            for index, stems in enumerate(self.stems)
            if verbs.intersection(stems) and any(len({*stems} & {*self.stems[other]}) > 1 for other in alike)
        }

    def odds(self, named: Floats, similar: Floats, like_examples: Floats, contrast: Sequence[float] | None) -> Floats:
        """For each option, the log-odds against the likeliest that the message is about it."""
        strangers = self.people & (named < SLIP)
        total = NAMED * named + SIMILAR * similar + LIKE_EXAMPLES * like_examples
        if (self.people & ~strangers).any():
            total = total - SOMEONE_ELSE * strangers
        if contrast is not None:
            total = total + CONTRAST * np.nan_to_num(np.clip(contrast, -MOST_CONTRAST, MOST_CONTRAST))
        return total - total.max()


def _heard(stem: str, said: Sequence[str]) -> float:
    if stem in said:
        return 1
    return SLIP if len(stem) > 3 and any(_is_slip(word, stem) for word in said) else 0


def _is_slip(word: str, stem: str) -> bool:
    """Swapped or doubled letters, or in a long word a wrong one. Short words differ by one letter too often."""
    if word[0] != stem[0]:
        return False
    same_letters = set(word) == set(stem) and len(word) >= len(stem)
    return same_letters or (len(stem) > 4 and SequenceMatcher(None, word, stem).ratio() > 0.8)


def is_mistyped(word: str, right: str) -> bool:
    """Two neighbouring letters swapped, one doubled, or one left out of the middle of a longer word."""
    if word[:1] != right[:1] or len(right) < 4 or abs(len(word) - len(right)) > 1:
        return False
    inner = range(1, len(right) - 1)
    swapped = (right[:at] + right[at + 1] + right[at] + right[at + 2 :] for at in inner)
    doubled = (right[: at + 1] + right[at:] for at in range(len(right)))
    return word in (*swapped, *doubled, *(right[:at] + right[at + 1 :] for at in inner if len(right) > 4))
