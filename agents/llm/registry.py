"""The back ends that this process holds."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.conf import settings

from agents.llm import config, libraries, weights
from agents.llm.config import Config, Spec
from agents.llm.health import Health
from agents.llm.hub import Progress, silent
from agents.llm.seam import Backend, ModelError, Unavailable


@dataclass
class Held:
    backends: dict[str, tuple[Spec, Backend]] = field(default_factory=dict)
    health: Health = field(default_factory=Health)
    override: Backend | None = None
    tap: Callable[[Backend, Spec], Backend] | None = None
    prepared: bool = False
    """Whether this process thinks for itself, as a headless run does."""
    kept: bool = False
    """Whether a keeper loads and probes models in the background, so that no request waits for that."""
    wanted: set[str] = field(default_factory=set)
    """Models that have been asked for."""
    lent: bool = False
    """Whether the models are unloaded because training has the graphics card."""
    loading: tuple[str, float | None] = ("Starting", None)
    notices: dict[str, str] = field(default_factory=dict)
    """For models that work, but not as the host asked."""


log = logging.getLogger(__name__)
held = Held()
_opening = threading.RLock()


def is_off() -> bool:
    return settings.QCITY_PROFILE == "instinct" and held.override is None


def configuration() -> Config:
    """Raises ModelError, naming the fault, if the host's models.toml has one."""
    if held.override is not None and settings.QCITY_PROFILE == "instinct":
        return config.load(settings.QCITY_HOME, "tiny")
    return config.load(settings.QCITY_HOME, settings.QCITY_PROFILE)


def overruled() -> str:
    """What the instinct profile passes over in models.toml; empty if nothing."""
    try:
        chosen = config.load(settings.QCITY_HOME, "instinct")
    except ModelError:
        return ""
    names = ", ".join(dict.fromkeys(name for name in (chosen.default, *chosen.jobs.values()) if name in chosen.models))
    return f"{config.FILE_NAME} chooses {names}, which the instinct profile does not use." if names else ""


def names() -> list[str]:
    """The names that a resident's own model may have."""
    return configuration().writers


def prepare(progress: Progress | None = None) -> None:
    """Download, convert and load the default model, waiting as long as that takes. Raises ModelError."""
    if is_off() and (notice := overruled()):
        log.warning("%s", notice)
    if not is_off() and held.override is None:
        chosen = configuration()
        load(chosen.default, chosen.models[chosen.default], progress or silent)
        held.prepared = True


def loaded(name: str, spec: Spec) -> Backend | None:
    if held.override is not None:
        return held.override
    was, backend = held.backends.get(name, (None, None))
    return backend if was == spec else None


def backend(name: str, spec: Spec) -> Backend:
    found = _backend(name, spec)
    return held.tap(found, spec) if held.tap else found


def _backend(name: str, spec: Spec) -> Backend:
    if reason := held.health.resting(name):
        raise Unavailable(reason)
    if found := loaded(name, spec):
        return found
    held.wanted.add(name)
    if held.kept:
        raise Unavailable(f"{name} is still loading.")
    return load(name, spec)


def load(name: str, spec: Spec, progress: Progress = silent) -> Backend:
    def report(detail: str, done: float | None) -> None:
        held.loading = detail, done
        progress(detail, done)

    with _opening:
        if found := loaded(name, spec):
            return found
        unload(name)
        try:
            opened = _open(name, spec, report)
        except Exception as error:  # A full disk, a missing library or a damaged file must all end as a status.
            failure = error if isinstance(error, ModelError) else ModelError(f"Could not load {name}: {error!r}")
            held.health.failed(name, failure)
            raise failure from None
        held.backends[name] = spec, opened
        held.health.recovered(name)
        return opened


def unload(*which: str) -> None:
    """Give back the memory of these models."""
    with _opening:
        for name in which:
            held.notices.pop(name, None)
            _, backend = held.backends.pop(name, (None, None))
            if close := getattr(backend, "close", None):
                close()


@contextmanager
def override(backend: Backend) -> Iterator[Backend]:
    """Send every job to `backend`, whatever the profile."""
    before = held.override, held.health
    held.override, held.health = backend, Health()
    try:
        yield backend
    finally:
        held.override, held.health = before


@contextmanager
def tapped(tap: Callable[[Backend, Spec], Backend]) -> Iterator[None]:
    """Pass every call through `tap`'s wrapper. Unlike `override`, each job keeps its model and its adapter."""
    before, held.tap = held.tap, tap
    try:
        yield
    finally:
        held.tap = before


def _open(name: str, spec: Spec, progress: Progress) -> Backend:
    # Imported here, so that only the process that uses a back end pays for its libraries.
    if spec.backend == "openai":
        from agents.llm.openai import OpenAIBackend

        return OpenAIBackend(name, spec)
    if spec.only_sees:
        from agents.llm import vision

        folder = vision.fetch(spec.source, progress)
        libraries.need("trainer", progress)
        return vision.VisionBackend(name, folder, spec)
    path = None if spec.url else weights.gguf_file(spec, settings.QCITY_CACHE, progress)
    if spec.backend == "local":
        libraries.need("minds", progress)  # After the download, which goes on while llama.cpp compiles.
        if spec.gpu_layers > 0:
            _note_missing_card(name)
    progress("Loading the model", None)
    if spec.backend == "local" and path:
        from agents.llm.local import LocalBackend

        return LocalBackend(name, path, spec)
    from agents.llm.server import ServerBackend

    return ServerBackend(name, spec, path)


def _note_missing_card(name: str) -> None:
    from agents.llm import native

    if not native.reaches_a_card():
        held.notices[name] = (
            f"{name} runs on the CPU, and slowly: this build of llama.cpp finds no graphics card. "
            "To build it for an NVIDIA card: CMAKE_ARGS=-DGGML_CUDA=on make run"
        )
        log.warning("%s", held.notices[name])
