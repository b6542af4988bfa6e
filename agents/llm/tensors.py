"""The tensors of safetensors files, as 32-bit floats and a few rows at a time."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from agents.llm.seam import ModelError

Floats = NDArray[np.float32]

FLOATS = ("F32", "F16", "BF16")


@dataclass(frozen=True, eq=False)
class Stored:
    """A tensor on disk. Nothing is read until it is asked for."""

    path: Path
    name: str
    dtype: str
    shape: tuple[int, ...]

    def rows(self, start: int, stop: int) -> Floats:
        return np.asarray(_mapped(self)[start : min(stop, self.shape[0])], np.float32)

    def read(self) -> Floats:
        return self.rows(0, self.shape[0])


@lru_cache(maxsize=1)
def _mapped(tensor: Stored) -> Any:
    """One tensor at a time, since what has been read of a mapped file counts as this process's memory."""
    if tensor.dtype == "BF16":
        import ml_dtypes  # noqa: F401 - gives numpy that type, which takes a second
    return _open(tensor.path).get_slice(tensor.name)


def _open(path: Path) -> Any:
    try:
        return safe_open(path, "numpy")
    except (OSError, SafetensorError) as error:
        raise ModelError(f"{path} is not a readable safetensors file: {error}") from error


def index(paths: Iterable[Path]) -> dict[str, Stored]:
    """The floating-point tensors in these files, by name."""
    tensors = {}
    for path in paths:
        file = _open(path)
        for name in file.offset_keys():
            if (found := file.get_slice(name)).get_dtype() in FLOATS:
                tensors[name] = Stored(path, name, found.get_dtype(), tuple(found.get_shape()))
    return tensors
