"""What is kept of an experiment, and the ways it is removed."""

import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet

from moderation.models import Utterance
from qcity.lab.models import Answer, Experiment, Run
from qcity.lab.saves import archive
from qcity.lab.saves.capturing import Saved, SaveError
from world.models import Town

WITHDRAWN = "Text that this experiment was made from has been taken down."


def standing() -> QuerySet[Experiment]:
    return Experiment.objects.filter(deleted=False)


def unaired() -> list[str]:
    """The scopes whose text no viewer can see: runs, and other copies that are off air."""
    copies = Town.objects.filter(live=False, broadcast__off_air=True)
    return list(Run.objects.values_list("slug", flat=True).union(copies.values_list("slug", flat=True)))


def store_checkpoint(saved: Saved) -> str:
    """In Django's storage, so that workers need not share a disk."""
    with tempfile.TemporaryFile() as file:
        archive.write(saved, file)
        return default_storage.save(f"lab/{uuid.uuid4().hex}{archive.SUFFIX}", File(file))


@contextmanager
def checkpoint(experiment: Experiment) -> Iterator[Saved]:
    if not (experiment.checkpoint and default_storage.exists(experiment.checkpoint)):
        raise SaveError("The experiment's checkpoint is missing from storage.")
    with default_storage.open(experiment.checkpoint) as file, archive.read(file) as saved:
        yield replace(saved, linked=bool(experiment.sources))


def withdraw(utterance_ids: Iterable[int]) -> None:
    """For a takedown. Checkpoints and recorded prompts hold text itself, so those that may hold this text go whole."""
    ids = list(utterance_ids)
    scopes = Utterance.objects.filter(pk__in=ids).values("scope")
    for experiment in standing().filter(Q(sources__overlap=ids) | Q(runs__slug__in=scopes)).distinct():
        void(experiment, WITHDRAWN)


@transaction.atomic
def void(experiment: Experiment, reason: str) -> None:
    """Stop its runs and drop what a replay needs. Finished runs keep their measures."""
    Experiment.objects.filter(pk=experiment.pk).update(checkpoint="")
    experiment.runs.exclude(status=Run.Status.DONE).update(status=Run.Status.FAILED, reason=reason)
    Answer.objects.filter(experiment=experiment).delete()
    if experiment.checkpoint:
        transaction.on_commit(partial(default_storage.delete, experiment.checkpoint), robust=True)


def delete(experiment: Experiment) -> None:
    """Its runs' towns and text go in the next `jobs.tidy`, once no worker is inside them."""
    with transaction.atomic():
        void(experiment, "The experiment was deleted.")
        Experiment.objects.filter(pk=experiment.pk).update(deleted=True, source="", sources=[], keep_towns=False)
