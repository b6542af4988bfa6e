"""Working through the waiting runs, a stretch at a time, in any number of processes.

A run is put down only between two ticks. One found in any other state starts again from its checkpoint, and gets
back to where it was on recorded answers, so a crash costs no model time and changes nothing.
"""

import logging
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict
from datetime import timedelta

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone

from agents import queue
from agents.llm import embedder, locks, registry
from agents.llm.seam import ModelError
from qcity.engine.curating import TICKING_WITHIN
from qcity.lab import reading, records
from qcity.lab.measures import observing
from qcity.lab.models import UNFINISHED, Answer, Experiment, Run
from qcity.lab.saves import restoring
from qcity.lab.saves.capturing import SaveError
from qcity.lab.tape import Interrupted, Recorder
from qcity.lab.trials import Bookmark, Trial
from world.inputs import Refused
from world.models import Town

log = logging.getLogger(__name__)

LOCK_SPACE = 0x1AB << 40
STRETCH_SECONDS = 60.0
REPORT_SECONDS = 1.0
MOST_TRIES = 5
FIRST_PAUSE = timedelta(seconds=15)
LIVE_SHARE = 9
"""While the live town has thoughts waiting, it gets this many seconds for each one that the lab's last call took."""
POLL_SECONDS = 0.1

Status = Run.Status


def work(
    experiment: Experiment | None = None, *, seconds: float = STRETCH_SECONDS, report: Callable[[], None] = lambda: None
) -> bool:
    """Work on one run, of this experiment or of the one that has waited longest. False if none could be had."""
    tidy()
    runs = Run.objects.filter(experiment=experiment) if experiment else Run.objects.all()
    ready = runs.filter(
        status__in=UNFINISHED, not_before__lte=timezone.now(), experiment__profile=settings.QCITY_PROFILE
    )
    in_turn = ready.order_by(F("experiment__worked_at").asc(nulls_first=True), "id")
    for number in in_turn.values_list("pk", flat=True):
        with _alone(number) as alone:
            run = ready.filter(pk=number).select_related("experiment").first() if alone else None
            if run is None:
                continue
            _stretch(run, seconds, report)
        tidy()
        return True
    return False


def _alone(run_id: int) -> AbstractContextManager[bool]:
    return locks.alone(LOCK_SPACE + run_id)


def _unfinished(run: Run) -> QuerySet[Run]:
    """The run's row, unless a takedown or a deletion has ended it meanwhile."""
    return Run.objects.filter(pk=run.pk, status__in=UNFINISHED)


def _stretch(run: Run, seconds: float, report: Callable[[], None]) -> None:
    mine, started = _unfinished(run), time.monotonic()
    if run.crashes >= MOST_TRIES:
        mine.update(status=Status.FAILED, reason=f"It got no further in {MOST_TRIES} tries. {run.reason}".strip())
        return
    Experiment.objects.filter(pk=run.experiment_id).update(worked_at=timezone.now())
    mine.update(status=Status.RUNNING, bookmark=None, crashes=F("crashes") + 1)
    try:
        mine.update(**_advance(run, seconds, report))
    except (Interrupted, ModelError) as error:
        mine.update(reason=str(error), not_before=timezone.now() + FIRST_PAUSE * 2**run.crashes)
    except restoring.Withdrawn:
        records.void(run.experiment, records.WITHDRAWN)
    except (Refused, SaveError) as error:
        mine.update(status=Status.FAILED, reason=str(error))
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        log.exception("Run %s of experiment %s failed", run, run.experiment_id)
        mine.update(status=Status.FAILED, reason=f"An internal error: {type(error).__name__}.")
    Run.objects.filter(pk=run.pk).update(seconds=F("seconds") + time.monotonic() - started)
    # If a takedown or a deletion came meanwhile, this worker has recorded more since.
    Answer.objects.filter(experiment=run.experiment_id, experiment__checkpoint="").delete()


def _advance(run: Run, seconds: float, report: Callable[[], None]) -> dict[str, object]:
    """Returns the fields that record where the run now stands."""
    trial, calls = _trial(run)
    prepare_models(trial.town.language)
    recorder = Recorder(run.experiment_id, give_way)
    deadline, reported = time.monotonic() + seconds, time.monotonic()
    with recorder.recording():
        while not trial.finished:
            trial.step()
            recorder.check()
            if (now := time.monotonic()) >= deadline:
                break
            if now - reported > REPORT_SECONDS:
                reported = now
                if not _unfinished(run).update(time=Greatest("time", trial.town.time)):
                    break
                report()
        outcome = observing.observe(trial) if trial.finished else None
        recorder.check()
    further = trial.town.time > run.time
    fields = {"calls": calls + recorder.calls, "crashes": 0 if further else run.crashes, "reason": ""}
    if outcome:
        return fields | {"status": Status.DONE, "outcome": outcome, "time": run.experiment.end}
    return fields | {"bookmark": asdict(trial.bookmark), "time": max(run.time, trial.town.time)}


def _trial(run: Run) -> tuple[Trial, list[int]]:
    design = reading.design_of(run.experiment.source)
    arm, town = design.arm(run.arm), Town.objects.filter(slug=run.slug).first()
    if town and run.bookmark:
        return Trial(design, arm, town, Bookmark(**run.bookmark)), run.calls
    restoring.discard(run.slug)
    with records.checkpoint(run.experiment) as saved:
        return Trial.begin(design, arm, run.seed, saved, run.slug), []


def prepare_models(language: str = "en") -> None:
    """Raises ModelError. Without its embedder a run would go on, recalling by words alone, and measure that."""
    registry.held.health.troubles.clear()
    registry.prepare()
    embedder.prepare_english()
    embedder.for_language(language).prepare()


def give_way(last_call_seconds: float) -> None:
    ticking = Q(town__live=True, town__paused=False, town__ticked_at__gt=timezone.now() - TICKING_WITHIN)
    thoughts = queue.unanswered().filter(ticking)
    deadline = time.monotonic() + LIVE_SHARE * last_call_seconds
    while time.monotonic() < deadline and thoughts.exists():
        time.sleep(POLL_SECONDS)


def tidy() -> None:
    """Remove the towns of runs that have ended, and what is left of deleted experiments. Safe to repeat."""
    ended = Run.objects.exclude(status__in=UNFINISHED)
    with_town = Q(slug__in=Town.objects.values("slug"), experiment__keep_towns=False)
    for run in ended.filter(with_town | Q(experiment__deleted=True)).select_related("experiment").defer("outcome"):
        with _alone(run.pk) as alone:
            if alone and ended.filter(pk=run.pk).exists():
                gone = run.experiment.deleted
                restoring.discard(run.slug, keep_text=run.status == Status.DONE and not gone)
                if gone:
                    run.delete()


def retry(experiment: Experiment) -> int:
    """Give failed and put-off runs a fresh set of tries. Returns how many runs are not done."""
    undone = experiment.runs.exclude(status=Status.DONE)
    undone.filter(status=Status.FAILED).update(status=Status.WAITING, bookmark=None, reason="")
    return undone.update(crashes=0, not_before=timezone.now())


def rest() -> None:
    """Give back the memory of a model that this process loaded only for the lab."""
    if registry.held.prepared and not registry.held.kept:
        registry.unload(*registry.held.backends)
        registry.held.prepared = False
