"""Seeing an experiment through from a command."""

import time
from pathlib import Path

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.utils.text import slugify
from tqdm import tqdm

from agents.llm import cores
from agents.llm.seam import ModelError
from qcity.engine import curating
from qcity.lab import exports, jobs, progress, report
from qcity.lab.models import UNFINISHED, Experiment
from qcity.lab.results import Results
from world.models import Town

WAIT_SECONDS = 0.5
BAR = "{percentage:3.0f}% |{bar}| {elapsed} so far, {remaining} to go. {desc}"


def require_empty(folder: Path | None) -> None:
    """Found out now, rather than after hours of work."""
    if folder is None:
        return
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise CommandError(f"{folder} is not empty. Name a new folder with --out.")
        (folder / exports.DESIGN).touch()
        (folder / exports.DESIGN).unlink()
    except OSError as error:
        raise CommandError(f"Cannot write to {folder}: {error.strerror}.") from None


def finish(command: BaseCommand, experiment: Experiment, folder: Path | None) -> None:
    """Work on its runs, beside any lab workers, until none is left. Then write its files."""
    resume = f"`qcity lab resume {experiment.pk} --profile {experiment.profile}`"
    if experiment.profile != settings.QCITY_PROFILE:
        raise CommandError(f"Experiment {experiment.pk} runs on another profile. Use {resume}.")
    if any(curating.is_ticking(town) for town in Town.objects.filter(live=True)):
        cores.give_way()
    try:
        jobs.prepare_models()
        _work(command, experiment)
    except ModelError as error:
        raise CommandError(f"{error} When that is mended, run {resume}.") from None
    except KeyboardInterrupt:
        command.stderr.write(f"Stopped. {resume} carries on, and repeats no model call.")
        raise
    experiment.refresh_from_db()
    if experiment.deleted:
        raise CommandError(f"Experiment {experiment.pk} has been deleted.")
    results = export(command, experiment, folder)
    if failed := [run for run in results.runs if not run.outcome]:
        reasons = "".join(f"\n  {run}: {run.reason}" for run in failed)
        raise CommandError(f"{len(failed)} of {len(results.runs)} runs failed. {resume} tries them again.{reasons}")


def _work(command: BaseCommand, experiment: Experiment) -> None:
    with tqdm(total=1.0, bar_format=BAR, smoothing=0, disable=None) as bar:
        told: set[str] = set()

        def show() -> None:
            now = progress.describe(experiment)
            done = [run for run in now["runs"] if run["status"] == "done"]
            bar.set_description_str(f"{len(done)} of {len(now['runs'])} runs done", refresh=False)
            bar.update(now["progress"] - bar.n)
            for run in now["runs"]:
                news = f"{run['arm']}, seed {run['seed']}: {'done' if run in done else run['reason']}"
                if (run in done or run["reason"]) and news not in told:
                    told.add(news)
                    with bar.external_write_mode():
                        command.stderr.write(news, str)

        while experiment.runs.filter(status__in=UNFINISHED).exists():
            if not jobs.work(experiment, report=show):
                time.sleep(WAIT_SECONDS)
            show()


def export(command: BaseCommand, experiment: Experiment, folder: Path | None) -> Results:
    results = Results(experiment)
    folder = folder or _unused(f"{slugify(experiment.name) or 'experiment'}-{experiment.pk}")
    try:
        exports.write(results, folder)
    except OSError as error:
        again = f"Nothing is lost: `qcity lab export {experiment.pk} --out FOLDER` writes the files."
        raise CommandError(f"Cannot write to {folder}: {error.strerror}. {again}") from None
    for line in report.summary(results):
        command.stdout.write(line)
    for run, outcome in results.done:
        for warning in outcome["warnings"]:
            command.stderr.write(f"Warning: {run}: {warning}", command.style.WARNING)
    command.stdout.write(f"The report is {folder / 'report.html'}")
    return results


def _unused(name: str) -> Path:
    folder, copies = Path(name), 1
    while folder.exists():
        copies += 1
        folder = Path(f"{name}-{copies}")
    return folder
