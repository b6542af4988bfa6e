"""How alike a message is to each of some labelled ones: in meaning, and in its words and pairs of words."""

import hashlib
import os
import re
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from django.conf import settings
from filelock import FileLock
from numpy.typing import NDArray

from agents.llm import bert, embedder

Floats = NDArray[np.floating]

PHRASING = 1.0
"""How much shared words and word pairs count beside likeness of meaning. Embeddings barely notice a "not"."""
CODE = (Path(__file__), Path(embedder.__file__), Path(bert.__file__))
"""All that a kept array depends on, besides its inputs."""
MOST_KEPT = 12
"""The arrays used last, of up to 5 MB each. A version needs four, and homes of several versions may share a cache."""


class Kernel:
    def __init__(self, texts: Sequence[str], model: embedder.Embedder) -> None:
        self._inputs = [model.name, *texts]
        self.meanings = kept(self._inputs, lambda: model.embed(texts))
        self.phrases = [phrases(text) for text in texts]
        self._sizes, self._rows = np.array([len(found) for found in self.phrases]), defaultdict[str, list[int]](list)
        for row, found in enumerate(self.phrases):
            for phrase in found:
                self._rows[phrase].append(row)

    def row(self, text: str, meaning: Floats) -> Floats:
        return self.meanings @ meaning + self._shared(phrases(text))

    def matrix(self) -> Floats:
        return self.meanings @ self.meanings.T + np.array([self._shared(found) for found in self.phrases])

    def fit(self, answers: NDArray[np.bool_], smoothing: float) -> Floats:
        """The weights by which a `row` gives these answers, as ridge regression finds them."""
        inputs = [*self._inputs, repr(smoothing), answers.tobytes().hex()]
        return kept(inputs, lambda: np.linalg.solve(self.matrix() + smoothing * np.eye(len(answers)), answers))

    def _shared(self, found: frozenset[str]) -> Floats:
        rows = np.array([row for phrase in found for row in self._rows.get(phrase, ())], dtype=int)
        return PHRASING * np.bincount(rows, minlength=len(self._sizes)) / np.sqrt(len(found) * self._sizes)


def phrases(message: str) -> frozenset[str]:
    found = re.findall(r"\w+", re.sub("['\u2019]", "", message.casefold()))
    return frozenset([*found, *map(" ".join, pairwise(["^", *found, "$"]))])


def kept(inputs: Sequence[str], compute: Callable[[], Floats]) -> Floats:
    """From the cache, if this code has worked it out from these inputs before. The first viewer would wait seconds."""
    key = b"\0".join([*(source.read_bytes() for source in CODE), *(text.encode() for text in inputs)])
    folder = settings.QCITY_CACHE / "hearing"
    path = folder / f"{hashlib.sha256(key).hexdigest()[:24]}.npy"
    with FileLock(folder / "lock"):
        if not path.exists():
            np.save(part := path.with_suffix(".part.npy"), compute())
            part.replace(path)
        found = np.load(path)
        os.utime(path, ns=(time.time_ns(),) * 2)
        for unused in sorted(folder.glob("*.npy"), key=lambda file: file.stat().st_mtime_ns)[:-MOST_KEPT]:
            unused.unlink()
    return np.asarray(found)
