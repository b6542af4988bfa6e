"""Fit the classifier, and choose its thresholds by cross-validation on the same lines."""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from sklearn.svm import SVC

from moderation import rules
from moderation.classifier import ABUSIVE, GRAIN, HATEFUL, Classifier, closeness
from moderation.features import Floats, describe
from moderation.languages import is_english
from moderation.normalise import Normalised, normalise
from moderation.samples import LABELS, Sample

FOLDS = 5
FREEDOM = 3.0
"""The inverse of the penalty on large weights."""
SLOPE = 2.5
"""Turns a margin into a score from 0 to 1. It changes no verdict."""
HELD_OK = 0.045
"""The share of others' ok lines that rules and classifier together may hold: a margin under 5%."""
REJECTED_OK = 0.0005
"""The share of all ok lines that the classifier may reject with no review."""
BLOCKED_TOWN = 0.02
"""The share of the fitting lines from residents that may be blocked. They are far rougher than a real day's."""


def fit(
    samples: Sequence[Sample], calibrate_on: Sequence[str], report: Callable[[str], None] = lambda line: None
) -> Classifier:
    """`calibrate_on` names the sources whose ok lines set the viewers' thresholds."""
    # The lines filled from one template count for more than one line, and for less than their number.
    copies = Counter(sample.family for sample in samples)
    weights = np.array([copies[sample.family] ** -0.5 if sample.family else 1.0 for sample in samples])
    texts = [normalise(sample.text) for sample in samples]
    rows = describe(texts)
    labels = np.array([[sample.abusive, sample.hateful] for sample in samples], dtype=float)  # None becomes NaN.
    folds = np.array([zlib.crc32((sample.family or sample.text).casefold().encode()) % FOLDS for sample in samples])
    scores = np.zeros_like(labels)
    for fold in range(FOLDS):
        rest = folds != fold
        scores[~rest] = _train(rows[rest], labels[rest], weights[rest]).score(rows[~rest])

    sources = np.array([sample.source for sample in samples])
    by_rules = np.array([_stopped_by_rules(sample.text, text) for sample, text in zip(samples, texts, strict=True)])
    calibrating = np.isin(sources, calibrate_on)
    ok = calibrating & (labels[:, ABUSIVE] == 0)
    if not ok.any():
        raise ValueError(f"No ok lines come from these sources: {', '.join(calibrate_on)}.")
    hold = float(np.quantile(np.where(by_rules, 1.0, scores[:, ABUSIVE])[ok], 1 - HELD_OK))
    reject = max(float(np.quantile(scores[labels[:, ABUSIVE] == 0, ABUSIVE], 1 - REJECTED_OK)), 0.99)
    block = float(np.quantile(scores[np.isin(sources, ["town", "quarrels", "moves"]), HATEFUL], 1 - BLOCKED_TOWN))

    report(f"Thresholds: hold {hold:.3f}, reject {reject:.3f}, block a resident {block:.3f}. Cross-validated:")
    held, blocked = by_rules | (scores[:, ABUSIVE] >= hold), by_rules | (scores[:, HATEFUL] >= block)
    groups = {" + ".join(calibrate_on): calibrating} | {source: sources == source for source in sorted(set(sources))}
    for name, chosen in groups.items():
        abusive, fine = (_share(held, chosen & (labels[:, ABUSIVE] == label)) for label in (1, 0))
        residents = f", from a resident {_share(blocked, chosen)}" if name in LABELS else ""
        report(f"  {name}: stops abusive {abusive}, ok {fine}{residents}")
    return replace(_train(rows, labels, weights), hold=hold, reject=reject, block=block)


def _train(rows: Floats, labels: NDArray[np.float64], weights: NDArray[np.float64]) -> Classifier:
    """A support vector machine for each output, over one shared set of support vectors."""
    centres = (rows / GRAIN).round() * GRAIN  # As they will be stored.
    kernel = closeness(centres, centres)
    learnt = np.zeros((len(rows) + 1, 2), np.float32)
    for column, output in enumerate(labels.T):
        known = np.flatnonzero(~np.isnan(output))
        machine = SVC(kernel="precomputed", C=FREEDOM).fit(kernel[np.ix_(known, known)], output[known], weights[known])
        learnt[known[machine.support_], column] = machine.dual_coef_[0]
        learnt[-1, column] = machine.intercept_[0]
    used = learnt[:-1].any(axis=1)
    return Classifier(centres[used], SLOPE * learnt[np.append(used, True)], hold=0.5, reject=1.0, block=0.5)


def _stopped_by_rules(raw: str, text: Normalised) -> bool:
    findings = [*rules.listed_words(text, rules.HostLists(), "reply"), *rules.patterns(raw, text, "reply")]
    return bool(findings) or not is_english(text)


def _share(flags: NDArray[np.bool_], among: NDArray[np.bool_]) -> str:
    return f"{flags[among].mean():.1%}" if among.any() else "-"
