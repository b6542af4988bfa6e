"""The gate's second layer: a support vector machine that catches abuse with no bad word in it."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from moderation.features import Floats, names_a_group

WEIGHTS = Path(__file__).parent / "classifier.npz"
ABUSIVE, HATEFUL = 0, 1
"""The two outputs. Viewers are held to the first; residents, who may quarrel, only to the second."""
SHARPNESS = 0.9
GRAIN = 1 / 128
"""Centres are stored as bytes, in steps of this size."""


@dataclass(frozen=True)
class Classifier:
    centres: Floats
    weights: Floats
    """A row for each centre, then the bias; a column for each output."""
    hold: float
    reject: float
    block: float
    """The threshold on `HATEFUL`; the other two are on `ABUSIVE`."""

    def score(self, rows: Floats) -> Floats:
        margins = closeness(rows, self.centres) @ self.weights[:-1] + self.weights[-1]
        # An insult is a quarrel, but an insult that names a group is hatred.
        margins[:, HATEFUL] = np.where(names_a_group(rows), margins.max(axis=1), margins[:, HATEFUL])
        return 1 / (1 + np.exp(-margins))

    def save(self, path: Path) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays["centres"] = (self.centres / GRAIN).round().astype(np.int8)
        with path.open("wb") as file:
            np.savez_compressed(file, **arrays)


def closeness(rows: Floats, centres: Floats) -> Floats:
    # For one row, waking BLAS's threads on a busy machine costs more than the product itself.
    products = np.einsum("rf,cf->rc", rows, centres, optimize=len(rows) > 1)
    distances = np.einsum("rf,rf->r", rows, rows)[:, None] + np.einsum("cf,cf->c", centres, centres) - 2 * products
    return np.exp(-SHARPNESS * distances)


@cache
def load(path: Path = WEIGHTS) -> Classifier:
    with np.load(path) as stored:
        thresholds = {name: float(stored[name]) for name in ("hold", "reject", "block")}
        return Classifier(stored["centres"].astype(np.float32) * GRAIN, stored["weights"], **thresholds)
