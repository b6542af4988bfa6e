"""When a web process searches its whole heap for cycles. With 10,000 viewers that stops every frame for a second.

Python searches once enough objects have grown old, even if all of them have been freed since, and each viewer's wait
for its next message is such an object. Here the heap must also have grown, as it does when there is garbage to find.
"""

import gc
import sys
from dataclasses import dataclass

GROWTH = 1.25
OLDEST = 2
NEVER = 2**31 - 1


@dataclass
class _Watch:
    usual: tuple[int, int, int]
    blocks: int
    """The size of the heap after the last whole search."""

    def __call__(self, phase: str, info: dict[str, int]) -> None:
        if phase != "stop" or not info["generation"]:
            return
        blocks = sys.getallocatedblocks()
        if info["generation"] == OLDEST:
            self.blocks = blocks
        young, middle, old = self.usual
        gc.set_threshold(young, middle, old if blocks >= GROWTH * self.blocks else NEVER)


def collect_sparingly() -> None:
    """Call once, when the imports are done. What they made is never searched."""
    gc.freeze()
    gc.callbacks.append(_Watch(gc.get_threshold(), sys.getallocatedblocks()))
