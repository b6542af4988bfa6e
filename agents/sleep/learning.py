"""One resident's turn to train: dream, train, sit the exam, and go live or say why not."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Max
from django.utils import translation

from agents.llm import card, cores, libraries, registry, weights
from agents.llm.hub import Progress
from agents.llm.seam import AdapterRef, Backend, ModelError
from agents.models import Adapter, Mind, Night
from agents.sleep import adapters, dreams, files, sources, training
from agents.sleep.adapters import Base, Status
from agents.sleep.dreams import Dream
from agents.sleep.exam import Examiner
from world import chance
from world.rules import Rules

log = logging.getLogger(__name__)
_on_cpu: set[str] = set()
"""Bases that this process found no usable card for. It neither tries nor borrows one for them again."""


class Skipped(Exception):
    """There is nothing to train on, or nothing to train."""


@dataclass(frozen=True)
class Lesson:
    row: Adapter
    base: Base
    taught: Sequence[Dream]
    left_out: Sequence[Dream]
    old: AdapterRef | None
    old_weights: Path | None
    seed: int
    language: str


def learn(night: Night, rules: Rules, progress: Progress) -> Adapter:
    """Whatever goes wrong, the old adapter goes on serving, and the returned row says why. Raises Skipped."""
    lesson = _prepare(night, rules)
    row, folder = lesson.row, workroom()
    mine = Adapter.objects.filter(pk=row.pk, status=Status.TRAINING)

    def watch(done: float) -> None:
        if not mine.exists():
            raise ModelError("It was withdrawn while it trained.")
        progress(f"Training {night.mind}", done)

    try:
        folder.mkdir(mode=0o700)
        weights.outline(lesson.base.spec.source, progress)  # It may refuse, and what follows is gigabytes.
        libraries.need("trainer", progress)
        base = weights.checkpoint(lesson.base.spec.source, progress)
        spec = lesson.base.spec
        on_card = spec.train_on == "auto" and lesson.base.identity not in _on_cpu
        with ExitStack() as loan:
            if on_card:
                loan.enter_context(card.borrowed())
            how: dict[str, Any] = {"seed": lesson.seed, "seconds": rules.training_seconds, "threads": spec.threads}
            report = training.rank(
                folder, base, lesson.taught, parent=lesson.old_weights, watch=watch, card=on_card, **how
            )
            if not on_card:
                loan.enter_context(card.borrowed())  # The exam's copy of the model goes where the served one does.
            elif report.get("device") == "cpu":
                _on_cpu.add(lesson.base.identity)
            trained = lesson.taught[: report["trained"]]
            report["options"] = sum(len(dream.ranked) for dream in trained)
            mine.update(training=report, examples=[e.experience for e in trained], sources=_sources(trained))
            progress(f"Examining {night.mind}", None)
            # In a thread of its own, since this one takes the town's lock and must keep its priority.
            with ThreadPoolExecutor(1, initializer=cores.give_way) as background:
                outcome = background.submit(_examine, lesson, folder / training.GGUF).result()
        if outcome["status"] == Status.PASSED:
            for field, name in ("", training.GGUF), ("peft_", training.PEFT):
                stored, checksum = files.store(folder / name)
                Adapter.objects.filter(pk=row.pk).update(**{f"{field}file": stored, f"{field}checksum": checksum})
        mine.update(**outcome)
    except (ModelError, OSError) as error:
        reason = (
            str(error) if isinstance(error, ModelError) else f"A file could not be used: {error.strerror or error}."
        )
        if mine.update(status=Status.FAILED, reason=reason):
            log.warning("Training %s failed. %s", row, reason)
    finally:
        mine.update(status=Status.FAILED, reason="Training was interrupted.")
        shutil.rmtree(folder, ignore_errors=True)
        adapters.prune(row.mind_id)
    row.refresh_from_db()
    return row


def workroom() -> Path:
    return settings.QCITY_HOME / "training"


def _sources(taught: Sequence[Dream]) -> list[int]:
    return sorted({source for dream in taught for source in dream.sources})


def _prepare(night: Night, rules: Rules) -> Lesson:
    mind = night.mind
    try:
        base = adapters.base_of(mind.resident)
        parent, old, old_weights = _parent(mind)
    except (ModelError, OSError) as error:
        raise Skipped(str(error)) from None
    # After a rollback, the days that taught the unwanted adapter would only teach it again.
    spent = mind.adapters.filter(base=base.identity, status=Status.ROLLED_BACK).aggregate(at=Max("through", default=0))
    after = max(parent.through if parent else 0, spent["at"])
    with translation.override(mind.resident.town.language):
        dreamt = dreams.dream(mind, after=after, since=spent["at"], now=night.time, with_replies=rules.train_on_replies)
    if len(dreamt) < dreams.FEWEST:
        raise Skipped(f"Fewer than {dreams.FEWEST} of its choices have mattered since it last learned.")
    seed = chance.number(mind.resident.town.seed, mind.resident.slug, "sleep", night.version)
    taught, left_out = dreams.choose(dreamt)
    with transaction.atomic():
        # The row stands before training starts, so that a takedown in the meantime finds it.
        tainted = sources.withdrawn(_sources(taught))
        if tainted or (parent and not mind.adapters.filter(pk=parent.pk, status=Status.PASSED).select_for_update()):
            raise Skipped("What it was about to learn from has just been withdrawn.")
        row = mind.adapters.create(
            version=mind.adapters.aggregate(last=Max("version", default=0))["last"] + 1,
            parent=parent,
            night=night,
            day=night.day,
            base=base.identity,
            through=mind.experiences.filter(reward__isnull=False).latest("id").pk,
            examples=[dream.experience for dream in taught],
            left_out=[dream.experience for dream in left_out],
            dream=dreams.shown(taught[0]),
            sources=_sources(taught),
        )
    return Lesson(row, base, taught, left_out, old, old_weights, seed, mind.resident.town.language)


def _parent(mind: Mind) -> tuple[Adapter | None, AdapterRef | None, Path | None]:
    while True:
        parent, served = adapters.current(mind)
        if parent is None:
            return None, None, None
        if path := files.fetch(parent.peft_file, parent.peft_checksum):
            return parent, served, path
        adapters.damaged(parent)


def _examine(lesson: Lesson, path: Path) -> dict[str, object]:
    """The fields that record the result. The very file that would be served is examined, on the served base."""
    with examining(lesson.base) as backend, translation.override(lesson.language):
        examiner, checksum = Examiner(backend, lesson.language), weights.checksum(path)
        results = examiner.sit(AdapterRef(path, checksum), lesson.old, lesson.left_out)
        record: dict[str, object] = {"exam": [asdict(marks) | {"fault": marks.fault} for marks in results]}
        best = results[-1]
        if best.fault:
            return record | {"status": Status.REJECTED, "reason": results[0].fault}
        reason = f"Served at scale {best.scale:g}. At full strength: {results[0].fault}" if results[0].fault else ""
        served = AdapterRef(path, checksum, best.scale)
        record |= {"probe": examiner.probe(served), "bare_probe": examiner.probe(None)}
        record |= {"changes": examiner.changes(served, lesson.old, lesson.left_out), "untold": True}
        return record | {"status": Status.PASSED, "scale": best.scale, "reason": reason}


@contextmanager
def examining(base: Base) -> Iterator[Backend]:
    """This process's copy of the base model if it has one; otherwise one loaded for the occasion."""
    libraries.need("minds")
    from agents.llm.local import LocalBackend

    if isinstance(held := registry.loaded(base.name, base.spec), LocalBackend):
        yield held
        return
    spec = base.spec.model_copy(update={"cache_mb": min(200, base.spec.cache_mb)})
    with closing(LocalBackend(base.name, weights.gguf_file(spec, settings.QCITY_CACHE), spec)) as backend:
        yield backend
