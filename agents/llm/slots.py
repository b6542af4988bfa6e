"""Evaluated prompts that are not in the model's context just now, kept within a budget of memory."""

from collections import OrderedDict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from agents.llm.trie import Tokens


@dataclass(frozen=True)
class SlotKey:
    """State computed under one adapter is wrong under any other, so the adapter is part of the key.

    The exception is one that changes nothing before the last layer's attention. It leaves the state as the base does.
    """

    name: str
    adapter: str = ""
    scale: float = 0.0


@dataclass(frozen=True)
class Saved:
    tokens: Tokens
    state: NDArray[np.uint8]


class Slots:
    def __init__(self, budget: int) -> None:
        self.budget = budget
        self._saved: OrderedDict[SlotKey, Saved] = OrderedDict()

    @property
    def size(self) -> int:
        return sum(saved.state.nbytes for saved in self._saved.values())

    def take(self, key: SlotKey) -> Saved | None:
        return self._saved.pop(key, None)

    def put(self, key: SlotKey, saved: Saved) -> None:
        """Keep `saved`, dropping the least recently used to make room."""
        self._saved[key] = saved
        while self.size > self.budget:
            self._saved.popitem(last=False)
