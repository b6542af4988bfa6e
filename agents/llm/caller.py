"""One resident's way to the models: it picks the back end, retries, enforces the cap and keeps the accounts."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from agents.llm import registry, usage, weights
from agents.llm.config import Config
from agents.llm.seam import (
    AdapterRef,
    Backend,
    Call,
    ModelError,
    Prompt,
    Sampling,
    Scores,
    Sighted,
    Text,
    TimedOut,
    Unavailable,
    Usage,
)

Answer = TypeVar("Answer", Scores, Text)

DELIBERATION = ("decide", "plan", "reflect")
RETRY_WAIT = 0.25
LONGEST_PAUSE = 2.0
"""A server that asks for a longer wait is rested instead, so that the worker is free for other models."""

log = logging.getLogger(__name__)


class Caller:
    def __init__(
        self,
        town_id: int | None,
        resident_id: int | None,
        *,
        model: str = "",
        adapter: AdapterRef | None = None,
        seed: int = 0,
    ) -> None:
        self.town_id, self.resident_id = town_id, resident_id
        self.own_model, self.adapter, self.seed = model, adapter, seed
        self.usage = Usage()
        self.model = ""
        """The name of the last back end used."""
        self.give_way: Callable[[], object] = lambda: None
        """Called before each request, so that more pressing work can go between two of them."""

    def score(
        self, job: str, prompt: Prompt, options: Sequence[str], *, cache: str | None = None, bare: bool = False
    ) -> Scores:
        try:
            scores = self._ask(job, cache, bare, lambda backend, call: backend.score(prompt, options, call))
        except ModelError as error:
            self._unusable(job, "choices", error)
            raise
        registry.held.health.served(self._choose(job)[1], "choices")
        return scores

    def generate(
        self, job: str, prompt: Prompt, sampling: Sampling, *, cache: str | None = None, bare: bool = False
    ) -> Text:
        try:
            return self._ask(job, cache, bare, lambda backend, call: backend.generate(prompt, sampling, call))
        except ModelError as error:
            self._unusable(job, "lines", error)
            raise
        finally:
            self.seed += 1

    def see(self, prompt: Prompt, jpeg: bytes, sampling: Sampling) -> Text:
        def ask(backend: Backend, call: Call) -> Text:
            if not isinstance(backend, Sighted):
                raise ModelError(f"{backend.name} cannot see pictures.")
            return backend.see(prompt, jpeg, sampling, call)

        return self._ask("see", "", True, ask)

    def aired(self, job: str) -> None:
        """Report that this job's model has written a line that was fit to use."""
        registry.held.health.served(self._choose(job)[1], "lines")

    def discarded(self, job: str, fault: str, sample: str = "") -> None:
        """Report that no try at a line was. The `sample` is shown to staff, and stored."""
        self._wasted(job, "lines", fault, sample)

    def _unusable(self, job: str, kind: str, error: ModelError) -> None:
        if not isinstance(error, Unavailable):
            self._wasted(job, kind, str(error))

    def _wasted(self, job: str, kind: str, reason: str, sample: str = "") -> None:
        name, held = self._choose(job)[1], registry.held
        if failure := held.health.wasted(name, kind, reason, sample):
            log.warning("%s", failure)
            # A rest is timed by the clock, which would make a headless run differ from its replay.
            if held.kept:
                held.health.failed(name, failure)

    def count(self, text: str) -> int:
        """Tokens in `text`, for the model that makes this resident's decisions."""
        config, name = self._choose("decide")
        return registry.backend(name, config.models[name]).count(text)

    def _choose(self, job: str) -> tuple[Config, str]:
        if registry.is_off():
            raise ModelError("The instinct profile has no language model.")
        config = registry.configuration()
        return config, config.choose(job, self.own_model)

    def _ask(self, job: str, cache: str | None, bare: bool, ask: Callable[[Backend, Call], Answer]) -> Answer:
        self.give_way()
        config, name = self._choose(job)
        spec, health = config.models[name], registry.held.health
        if reason := usage.over_cap(config, name):
            health.failed(name, ModelError(reason))
            raise Unavailable(reason)
        backend = registry.backend(name, spec)
        self.model = backend.name
        # Inner voices are everyone's, so they never get a resident's adapter.
        adapter = None if bare or job == "voice" else self.adapter
        if adapter and adapter.base and (spec.no_adapters or adapter.base != weights.identity(spec.source)):
            adapter = None
        slot = f"resident {self.town_id} {self.resident_id}" if cache is None else cache
        started = time.monotonic()
        call = Call(slot, adapter, self.seed, spec.thinking and job in DELIBERATION, spec.timeout)
        try:
            answer = _retried(ask, backend, call, spec.retries)
        except ModelError as error:
            self._account(name, job, error.usage + Usage(seconds=time.monotonic() - started), failed=True)
            if isinstance(error, Unavailable):
                health.failed(name, error)
            raise
        health.recovered(name)
        self._account(name, job, answer.usage, failed=False)
        return answer

    def _account(self, name: str, job: str, spent: Usage, *, failed: bool) -> None:
        self.usage += spent
        usage.record(name, job, self.town_id, self.resident_id, spent, failed=failed)


def _retried(ask: Callable[[Backend, Call], Answer], backend: Backend, call: Call, retries: int) -> Answer:
    """Try again, after growing pauses, while the back end is unavailable. All tries share one time-out."""
    deadline, wait = time.monotonic() + call.timeout, RETRY_WAIT
    for _ in range(retries):
        try:
            return ask(backend, call)
        except Unavailable as error:
            wait = max(wait, error.retry_after)
            if isinstance(error, TimedOut) or error.retry_after > LONGEST_PAUSE or time.monotonic() + wait >= deadline:
                raise
        time.sleep(wait)
        call, wait = replace(call, timeout=max(0.001, deadline - time.monotonic())), wait * 2
    return ask(backend, call)
