"""The morning exam: a new adapter is served only if it has learned something and lost nothing.

Learning is judged against the adapter it would replace. Variety, speech and the ear for the audience are judged
against the bare base, so that they cannot wear away a little each night.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from agents.cognition import choosing, faults, prompts
from agents.cognition.prompts import Context
from agents.llm.seam import AdapterRef, Backend, Call, Prompt, Sampling, Scores
from agents.sleep.dreams import Dream
from agents.sleep.examples import Example

SCALES = (1.0, 0.5, 0.25)
VARIETY_KEPT = 0.7
EAR_KEPT = 0.8
LINES = 3
NOTICEABLE = 0.05
"""The least change in a chance that viewers are told of."""
TIMEOUT = 1800.0
"""The exam gives way to the town, so it may be slow."""

Distribution = tuple[float, ...]


@dataclass(frozen=True)
class Manner:
    """How a persona behaves under one adapter, or none."""

    variety: float
    """The entropy of its choices."""
    ear: float
    """The mean probability it gives to what a viewer suggests."""
    speech: int
    """How many of its lines are fit to be said."""


@dataclass(frozen=True)
class Marks:
    scale: float
    gain: float
    """In the worth of what it would choose, at moments that were left out of training."""
    manner: Manner | None = None
    bare: Manner | None = None

    @property
    def fault(self) -> str:
        if self.gain <= 0 or self.manner is None or self.bare is None:
            return "It did not make the better choices likelier."
        if self.manner.variety < VARIETY_KEPT * self.bare.variety:
            return "It narrowed the choice of actions."
        if self.manner.ear < EAR_KEPT * self.bare.ear:
            return "It stopped listening to viewers."
        if self.manner.speech < max(min(1, self.bare.speech), self.bare.speech - 1):
            return "It spoilt the resident's speech."
        return ""


def log_likelihood(scores: Scores, chosen: int, deepest: float = np.inf) -> float:
    """Of one option among the others, by default without the floor that the town puts under unlikely options.

    An option on that floor gains whenever the rest become less likely, so with it an adapter that wants one thing
    only would seem to have learned every other.
    """
    leaning = choosing.leaning(scores, deepest)
    return float(leaning[chosen] - np.logaddexp.reduce(leaning))


def everyday_options() -> list[str]:
    return [
        *(_("draw water from the well"), _("eat at the cafe"), _("work in the fields"), _("rest in the grove")),
        *(_("talk to a neighbour"), _("go to the market"), _("post to the town feed"), _("stay where I am")),
    ]


def everyday_situations() -> list[str]:
    return [_("It is morning. I am at the plaza."), _("It is a rainy evening. I am on the road.")]


class Examiner:
    def __init__(self, backend: Backend, language: str, cache: str = "exam") -> None:
        self.backend, self.language, self.cache = backend, language, cache
        self._known: dict[object, Scores] = {}

    def distribution(self, prompt: Prompt, labels: Sequence[str], adapter: AdapterRef | None) -> Distribution:
        """The model's part of a decision, as the town computes it."""
        bare, adapted = self.scores(prompt, labels, None), self.scores(prompt, labels, adapter)
        return choosing.softmax(choosing.leaning(bare) + choosing.shift(bare, adapted))

    def scores(self, prompt: Prompt, labels: Sequence[str], adapter: AdapterRef | None) -> Scores:
        if (key := (prompt, tuple(labels), adapter)) not in self._known:
            call = Call(self.cache, adapter, timeout=TIMEOUT)
            self._known[key] = self.backend.score(prompt, choosing.continuations(labels), call)
        return self._known[key]

    def chances(self, dream: Dream, adapter: AdapterRef | None) -> Distribution:
        """Of each option at that waking moment, urges and all, had the resident had this adapter."""
        labels = [branch.label for branch in dream.branches]
        logits = np.array([np.log(branch.p + 1e-5) - branch.learned for branch in dream.branches])
        if adapter:
            logits += choosing.shift(*(self.scores(dream.waking, labels, one) for one in (None, adapter)))
        return choosing.softmax(logits)

    def likelihood(self, examples: Sequence[Dream | Example], adapter: AdapterRef | None) -> float:
        """How well it chooses: for a dream the worth to expect, and for an example the choice's log-probability."""
        return fmean(
            float(np.dot(self.chances(one, adapter), [branch.worth for branch in one.branches]))
            if isinstance(one, Dream)
            else log_likelihood(self.scores(one.prompt, one.options, adapter), one.chosen)
            for one in examples
        )

    def changes(self, new: AdapterRef, old: AdapterRef | None, left_out: Sequence[Dream]) -> list[dict[str, Any]]:
        """At each moment, the move in a chance that is worth most, whichever way it went. The largest first."""
        found: dict[str, dict[str, Any]] = {}
        for dream in left_out:
            was, now = (self.chances(dream, adapter) for adapter in (old, new))
            moves = []
            for branch in dream.ranked:
                alike = [other.label == branch.label for other in dream.branches]
                chance = {"was": round(float(np.dot(was, alike)), 2), "now": round(float(np.dot(now, alike)), 2)}
                if branch.because and abs(chance["now"] - chance["was"]) >= NOTICEABLE:
                    moves.append((abs((chance["now"] - chance["was"]) * branch.worth), branch, chance))
            if moves:
                _weight, branch, chance = max(moves, key=lambda move: move[0])
                found.setdefault(branch.label, {"deed": branch.label, "to": branch.whom} | chance)
        return sorted(found.values(), key=lambda change: -abs(change["now"] - change["was"]))

    def probe(self, adapter: AdapterRef | None) -> list[Distribution]:
        """Choices on prompts that are the same for everyone, so that only the weights can tell residents apart."""
        anyone = _("You live in a village with one well and too little water.")
        asked = [choosing.question(Context(anyone, situation=situation)) for situation in everyday_situations()]
        return [self.distribution(prompt, everyday_options(), adapter) for prompt in asked]

    def manner(self, persona: str, adapter: AdapterRef | None) -> Manner:
        labels, entropies, followed = everyday_options(), [], []
        for number, situation in enumerate(everyday_situations()):
            context = Context(persona, situation=situation)
            unprompted = np.array(self.distribution(choosing.question(context), labels, adapter))
            entropies.append(float(-(unprompted * np.log(unprompted)).sum()))
            for target in (2 + number, 5 + number):
                message = prompts.message(None, _("Please %(action)s.") % {"action": labels[target]}, None)
                prompt = choosing.question(replace(context, messages=[message]))
                followed.append(self.distribution(prompt, labels, adapter)[target])
        return Manner(fmean(entropies), fmean(followed), self._fit_lines(context, labels, adapter))

    def _fit_lines(self, context: Context, labels: Sequence[str], adapter: AdapterRef | None) -> int:
        asked, fit = choosing.question(context), set()
        for seed, label in enumerate(labels[:LINES]):
            lead = _('I think to myself: "')
            prompt = replace(asked, prefill=f"{asked.prefill} {label}. {lead}")
            call = Call(self.cache, adapter, seed, timeout=TIMEOUT)
            answer = self.backend.generate(prompt, Sampling(32, 0.7, ("\n", '"', "”"), 1), call)
            line = faults.tidy(answer.text, finished=answer.finished)
            words = line.lower().split()
            if not faults.find(line, f"{asked.system} {asked.user}", self.language) and 2 * len({*words}) > len(words):
                fit.add(line)
        return len(fit)

    def sit(self, new: AdapterRef, old: AdapterRef | None, left_out: Sequence[Dream | Example]) -> list[Marks]:
        """The marks at each scale tried, from full strength down to the first that passes."""
        for one in left_out:  # Both adapters in turn, while the model has the prompt at hand.
            self.likelihood([one], old), self.likelihood([one], new)
        persona, before = left_out[0].prompt.system, self.likelihood(left_out, old)
        results: list[Marks] = []
        bare = None
        for scale in SCALES:
            candidate = replace(new, scale=scale)
            marks = Marks(scale, self.likelihood(left_out, candidate) - before)
            if marks.gain > 0:
                manner, bare = self.manner(persona, candidate), bare or self.manner(persona, None)
                marks = replace(marks, manner=manner, bare=bare)
            results.append(marks)
            if not marks.fault:
                break
        return results
