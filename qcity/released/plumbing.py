"""Released functions and classes whose work a library now does."""

from dataclasses import dataclass
from pathlib import Path

import ml_dtypes
import numpy as np

from agents.llm.tensors import Floats
from moderation import languages
from world import plaintext

STORED_AS = {"F32": np.float32, "F16": np.float16, "BF16": ml_dtypes.bfloat16}


@dataclass(frozen=True)
class Tensor:
    """A tensor that begins `offset` bytes into a file."""

    path: Path
    offset: int
    dtype: str
    shape: tuple[int, ...]

    def rows(self, start: int, stop: int) -> Floats:
        mapped = np.memmap(self.path, STORED_AS[self.dtype], "r", self.offset, self.shape)
        return np.array(mapped[start:stop], np.float32)

    def read(self) -> Floats:
        return self.rows(0, self.shape[0])


def encoding_of(raw: bytes) -> str:
    from world.towns import decoding  # It needs Django, and the rest of this file does not.

    found = plaintext.encoding_of(raw, decoding.language_of(raw))
    return "utf-8" if found in ("ascii", "utf-8-sig") else found


def base_language(language: str) -> str:
    return languages.primary(language) or "en"
