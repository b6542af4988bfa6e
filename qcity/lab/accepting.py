"""Turning an experiment file into waiting runs. Whatever can be found wrong without a model is found here."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction

from audience import broadcast
from qcity.engine import townfiles
from qcity.lab import checking, reading, records, researchers
from qcity.lab.design import Design
from qcity.lab.models import Experiment, Researcher, Run, private_slug
from qcity.lab.reading import ExperimentFile
from qcity.lab.saves import adopting, archive, restoring
from qcity.lab.saves.capturing import Saved, SaveError, capture
from world import towns
from world.loading import founding
from world.models import Town
from world.towns import reading as town_reading
from world.towns.problems import Problem, quote
from world.towns.reading import TownFile
from world.towns.schema import Definition


def check(file: ExperimentFile) -> float:
    """The resident-days that it would simulate. Raises TownFileError."""
    with _checked(file, None) as (_saved, cost):
        return cost


def accept(file: ExperimentFile, *, researcher: Researcher | None = None, keep_towns: bool = False) -> Experiment:
    """Raises TownFileError, or Refused for a researcher over quota, having kept nothing."""
    design = file.design
    with _checked(file, researcher) as (saved, cost):
        start = saved.town["time"]
        experiment = Experiment(name=design.name, source=file.text, researcher=researcher, keep_towns=keep_towns)
        experiment.profile, experiment.resident_days = settings.QCITY_PROFILE, cost
        experiment.start, experiment.end = start, start + design.seconds
        experiment.sources = [line["id"] for line in saved.rows["utterance"]] if saved.linked else []
        experiment.checkpoint = records.store_checkpoint(saved)
    try:
        with transaction.atomic():
            if researcher:
                researchers.require_room(researcher, cost)
            experiment.save()
            Run.objects.bulk_create(
                Run(experiment=experiment, arm=arm.name, seed=seed, time=start)
                for seed in design.seeds
                for arm in design.arms
            )
    except BaseException:
        default_storage.delete(experiment.checkpoint)
        raise
    return experiment


@contextmanager
def _checked(file: ExperimentFile, researcher: Researcher | None) -> Iterator[tuple[Saved, float]]:
    """The checkpoint and the cost. Every arm is tried on a scratch copy of the town."""
    design, slug = file.design, private_slug()
    if researcher and (problems := list(researchers.forbidden(design))):
        raise file.source.error(problems)
    try:
        saved = _forked(file, slug, public=researcher is not None) if design.fork else _loaded(file, slug)
        scratch = Town.objects.get(slug=slug)
        if problems := checking.problems(design, scratch):
            raise file.source.error(problems)
        yield saved, checking.resident_days(design, scratch)
    except SaveError as error:
        raise file.source.error([Problem(("fork" if design.fork else "town",), str(error))]) from None
    finally:
        restoring.discard(slug)


def _forked(file: ExperimentFile, slug: str, *, public: bool) -> Saved:
    known = {town.slug: town for town in (Town.objects.filter(live=True) if public else Town.objects.all())}
    if problems := list(reading.unknown(("fork",), file.design.fork, known, "town")):
        raise file.source.error(problems)
    town = known[file.design.fork]
    if public and broadcast.air(town.pk).off_air:
        raise SaveError("That town is off air for the moment.")
    saved = capture(town, history=False)
    restoring.restore(saved, slug)
    return saved


def _loaded(file: ExperimentFile, slug: str) -> Saved:
    path = _path(file)
    if archive.is_one(path):
        with archive.read(path) as saved:
            town = adopting.adopt(saved, slug).town
    else:
        town = _founded(file, town_reading.read(path), slug)
    return replace(capture(town, history=False), linked=False)


def _path(file: ExperimentFile) -> Path:
    name, shipped = file.design.town, towns.shipped()
    if name.lower() in shipped:
        return shipped[name.lower()]
    if file.folder is not None and (file.folder / name).is_file():
        return file.folder / name
    beside = " or file beside this one" * (file.folder is not None)
    raise SaveError(f"There is no shipped town{beside} called {quote(name)}. Those shipped: {', '.join(shipped)}.")


def _founded(file: ExperimentFile, town_file: TownFile, slug: str) -> Town:
    wanted = _only(file, town_file.definition).model_copy(update={"slug": slug})
    town_file = TownFile(wanted, town_file.source)
    with townfiles.moderated(town_file):
        verdicts = townfiles.check_notes(town_file, {})
        if held := townfiles.note_warnings(wanted, verdicts):
            raise town_file.source.error(held)
        # One transaction, or the live tick could find the town before it is marked as none of its business.
        with transaction.atomic():
            town = founding.found(wanted, {t: townfiles.record(wanted, t, v).pk for t, v in verdicts.items()})
            Town.objects.filter(pk=town.pk).update(live=False)
    return town


def _only(file: ExperimentFile, town: Definition) -> Definition:
    """The town as if its file had listed only the design's residents."""
    design: Design = file.design
    if not design.residents:
        return town
    if problems := list(checking.strangers(design, [resident.slug for resident in town.residents])):
        raise file.source.error(problems)
    cast = [resident for resident in town.residents if resident.slug in design.residents]
    regards = [{slug: value for slug, value in r.regards.items() if slug in design.residents} for r in cast]
    residents = [resident.model_copy(update={"regards": kept}) for resident, kept in zip(cast, regards, strict=True)]
    objects = [thing for thing in town.objects if thing.holder in ("", *design.residents)]
    return town.model_copy(update={"residents": residents, "objects": objects})
