"""Taking in a town that was saved elsewhere. Nothing that the file says of itself is trusted."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from django.db import InterfaceError, OperationalError, transaction
from pydantic import ValidationError

from agents.llm import embedder, images
from agents.llm.seam import ModelError
from moderation import layers, policy
from moderation.models import Utterance
from qcity.engine import takedown, tick
from qcity.lab.saves import restoring
from qcity.lab.saves.capturing import Saved, SaveError
from world import scene
from world.loading import rows
from world.models import Town
from world.towns import coherence, wording
from world.towns.problems import quote
from world.towns.schema import Definition

Made = TypeVar("Made")
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Adopted:
    town: Town
    taken_down: int
    """Lines that did not pass this installation's gate, with those made from them."""


def adopt(saved: Saved, slug: str, *, live: bool = False, progress: Progress = lambda done, of: None) -> Adopted:
    """Raises SaveError, having changed nothing."""
    erased: list[int] = []

    def finish(town: Town, unfit: set[str]) -> None:
        _redraw_pictures(town)
        require_sound(town)
        failing = Utterance.objects.filter(scope=slug, status="approved", text__in=unfit).values_list("pk", flat=True)
        if unfit:
            erased.extend(takedown.retract(failing, by="saved town", reason="It did not pass the gate on loading."))

    def work() -> Town:
        unfit = _unfit(saved, progress)
        return restoring.restore(saved, slug, live=live, finish=partial(finish, unfit=unfit))

    return Adopted(guarded(work), len(erased))


def guarded(work: Callable[[], Made]) -> Made:
    """Rows from outside can be wrong in any way, so whatever they break is reported as the file's fault."""
    try:
        return work()
    except (SaveError, OperationalError, InterfaceError, OSError):
        raise
    except ValidationError as error:
        raise SaveError(f"The saved town is damaged. {wording.problems_in(error, Definition)[0].cause}") from None
    except Exception as error:
        cause = "".join(filter(str.isprintable, str(error).partition("\n")[0][:200]))
        raise SaveError(f"The saved town is damaged: {type(error).__name__}: {cause}") from None


def require_sound(town: Town) -> None:
    """The town must be one that a town file could define, and must survive a tick, which is then undone."""
    definition = rows.describe(scene.look(town.pk), {})
    if problems := coherence.check(definition.model_copy(update={"objects": []})):
        raise SaveError(f"The saved town is damaged. {problems[0].cause}")
    with transaction.atomic():
        Town.objects.filter(pk=town.pk).update(paused=False)
        tick.run(town.pk)
        transaction.set_rollback(True)


def _redraw_pictures(town: Town) -> None:
    """As an upload is."""
    for picture in town.pictures.iterator(chunk_size=1):
        try:
            town.pictures.filter(pk=picture.pk).update(jpeg=images.as_jpeg(bytes(picture.jpeg)))
        except images.BadImage as error:
            raise SaveError(f"The saved town is damaged. {error}") from None


def _unfit(saved: Saved, progress: Progress) -> set[str]:
    """The texts that the file calls approved, and this installation's gate does not."""
    language = saved.town["language"]
    lines = {(line["text"], line["kind"]) for line in saved.rows["utterance"] if line["status"] == "approved"}
    if strange := {kind for _, kind in lines}.difference(Utterance.Kind.values):
        raise SaveError(f"The saved town is damaged. {quote(strange.pop())} is not a kind of line.")
    # A closed gate, or one that holds everything for review, says nothing about old text.
    choices = replace(policy.for_scope(""), mode="automatic", uncovered="rules")
    try:
        embedder.prepare_english()
    except ModelError as error:
        raise SaveError(f"The town's text cannot be checked. {error}") from None
    unfit = set()
    for done, (text, kind) in enumerate(lines, 1):
        verdict = layers.judge(text, kind, language, choices)
        if verdict.unchecked:
            raise SaveError(f"The town's text cannot be checked: {'; '.join(verdict.reasons)}.")
        if not verdict.approved:
            unfit.add(text)
        progress(done, len(lines))
    return unfit
