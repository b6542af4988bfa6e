"""What labelled messages like this one turned out to mean. It needs the embedder, but no language model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from agents.cognition.hearing.kernel import Floats, Kernel
from agents.llm import embedder
from moderation.wordlists import read_entries

STANCES = ("suggest", "warn", "chat")
STAND_IN = "Noor"
SMOOTHING = 0.5


@dataclass(frozen=True)
class Example:
    message: str
    stance: str
    option: str


@dataclass(frozen=True)
class Likeness:
    stances: Floats
    """Roughly the share of like messages that had each of `STANCES`."""
    option: Floats
    """The embedding of the option that like messages concerned."""


def under_headings(name: str) -> Iterator[tuple[str, str]]:
    """Each message of a labelled file in this package, with the `[heading]` that it stands under."""
    heading = ""
    for line in read_entries(Path(__file__).with_name(name)):
        if line.startswith("["):
            heading = line[1:-1]
        else:
            yield line, heading


def load() -> list[Example]:
    return [Example(message, *heading.partition(": ")[::2]) for message, heading in under_headings("examples.txt")]


class Examples:
    """Kernel ridge regression from a message to its stance and its option, solved once when first needed."""

    def __init__(self, examples: Sequence[Example], model: embedder.Embedder) -> None:
        self.examples = examples
        self.kernel = Kernel([example.message for example in examples], model)
        self.meanings, self.phrases = self.kernel.meanings, self.kernel.phrases
        self.labels = sorted({example.option for example in examples if example.option})
        self.options = model.embed(self.labels)
        options = dict(zip(self.labels, self.options, strict=True))
        blank = np.zeros(embedder.DIMENSIONS)
        stances = [[example.stance == stance for stance in STANCES] for example in examples]
        self.answers = np.hstack([stances, [options.get(example.option, blank) for example in examples]])
        self.inverse = np.linalg.inv(self.kernel.matrix() + SMOOTHING * np.eye(len(examples)))
        self.weights = self.inverse @ self.answers

    def like(self, message: str, meaning: Floats) -> Likeness:
        return _likeness(self.kernel.row(message, meaning) @ self.weights)

    def left_out(self, index: int) -> Likeness:
        """What the other examples make of this one, for fitting the weights of the stance."""
        return _likeness(self.answers[index] - self.weights[index] / self.inverse[index, index])


@cache
def for_embedder(model: embedder.Embedder) -> Examples:
    return Examples(load(), model)


def _likeness(answer: Floats) -> Likeness:
    return Likeness(answer[: len(STANCES)], answer[len(STANCES) :])
