"""The two steps of a scene that need this machine's processor: its storyboard, and laying the takes under our words."""

import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F, QuerySet

from moderation import gate
from qcity.episodes import editing, files, material
from qcity.episodes.cut import NoEpisode
from qcity.episodes.models import AnimatedScene, Take
from qcity.episodes.programs import RenderError
from qcity.episodes.scenes import compositing, library, screening, seam
from qcity.episodes.scenes.seam import Trouble
from qcity.episodes.storyboard import board

log = logging.getLogger(__name__)

MOST_TRIES = 3

Status = AnimatedScene.Status


class Overtaken(Exception):
    """A takedown or a curator came while it was being worked on."""


def waiting() -> QuerySet[AnimatedScene]:
    """A scene that is paid for is finished even if the service has been switched off since."""
    return AnimatedScene.objects.filter(status__in=[Status.FINISHING, *[Status.ORDERED] * seam.is_on()])


def attempt(scene: AnimatedScene) -> None:
    """Call it while holding the renderer's lock."""
    AnimatedScene.objects.filter(pk=scene.pk).update(tries=F("tries") + 1)
    try:
        if scene.tries >= MOST_TRIES:
            raise Trouble("render", f"The renderer was stopped {MOST_TRIES} times.")
        with tempfile.TemporaryDirectory(prefix="qcity-scene-") as folder:
            (_board if scene.status == Status.ORDERED else _finish)(scene, Path(folder))
    except Overtaken:
        pass
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        expected = isinstance(error, Trouble | RenderError | NoEpisode | OSError)
        log.error("Scene %s failed: %s", scene.pk, error, exc_info=not expected)
        with transaction.atomic():
            if locked := library.lock(scene.pk, scene.status):
                library.fail(locked, _trouble(error))


def _trouble(error: Exception) -> Trouble:
    if isinstance(error, Trouble):
        return error
    return Trouble("story" if isinstance(error, NoEpisode) else "render", gate.storable(str(error))[:300])


def _board(scene: AnimatedScene, folder: Path) -> None:
    day = material.gather(scene.town, scene.day)
    cut = editing.excerpt(day, scene.thread, most=board.MOST_SHOTS)
    (inside := folder / "board").mkdir()
    drawn = board.write(scene.town, day, cut, inside, view=settings.QCITY_VIDEO_VIEW)
    name = files.store(library.FOLDER, Path(shutil.make_archive(str(inside), "zip", inside)))
    told: dict[str, Any] = {
        "title": cut.title,
        "subtitles": [panel.line for panel in drawn.shots],
        "utterances": cut.utterances,
        "seconds": round(drawn.shots[-1].end),
        "voiced": not drawn.mute,
    }
    with _still_wanted(scene, cut.utterances, [name]) as locked:
        library.change(locked, status=Status.FILMING, board=name, **told)
        _cast_takes(locked, drawn)
        library.finish_if_fetched(locked)


def _cast_takes(scene: AnimatedScene, drawn: board.Storyboard) -> None:
    """A take of the same event that is paid for already fills its shot again."""
    scene.takes.filter(status=Take.Status.WAITING).delete()
    scene.takes.update(shot=0)
    usable = scene.takes.exclude(status__in=(Take.Status.FAILED, Take.Status.DROPPED))
    for panel in drawn.shots:
        if not usable.filter(seq=panel.seq).update(shot=panel.number):
            scene.takes.create(shot=panel.number, seq=panel.seq, prompt=panel.prompt)


def _finish(scene: AnimatedScene, folder: Path) -> None:
    takes = {take.shot: take for take in scene.takes.filter(shot__gt=0)}
    shutil.unpack_archive(_fetch(scene.board, folder / "board.zip"), folder)
    for shot, take in takes.items():
        _fetch(take.file, folder / (compositing.TAKE % shot))
    try:
        samples = compositing.compose(board.read(folder), folder)
    except compositing.Unplayable as error:
        spoilt, detail = takes[error.shot], gate.storable(str(error))[:300]
        scene.takes.filter(pk=spoilt.pk).update(status=Take.Status.FAILED, trouble="unplayable", detail=detail)
        raise Trouble("unplayable", detail) from None
    looks = screening.look_at(scene, [sample.path.read_bytes() for sample in samples])
    video = files.store(library.FOLDER, folder / compositing.VIDEO)
    stills = [files.store(library.FOLDER, sample.path) for sample in samples]
    with _still_wanted(scene, scene.utterances, [video, *stills]) as locked:
        frames = [
            {"at": sample.at, "file": still, **screening.record(scene, look)}
            for sample, still, look in zip(samples, stills, looks, strict=True)
        ]
        descriptions = [frame["description"] for frame in frames if frame["description"]]
        files.delete_on_commit([locked.board])
        library.change(locked, status=Status.HELD, board="", video=video, frames=frames, descriptions=descriptions)


def _fetch(name: str, path: Path) -> Path:
    if not name:
        raise Trouble("missing")
    try:
        with default_storage.open(name) as stored, path.open("wb") as file:
            shutil.copyfileobj(stored, file)
    except FileNotFoundError:
        library.lost(name)
        raise Trouble("missing") from None
    return path


@contextmanager
def _still_wanted(scene: AnimatedScene, lines: list[int], made: list[str]) -> Iterator[AnimatedScene]:
    """Under the lock of its lines, so that a takedown either came first or sees what is written."""
    try:
        with transaction.atomic():
            statuses = gate.lock(lines)
            locked = library.lock(scene.pk, scene.status)
            if not locked or any(statuses.get(number) != "approved" for number in lines):
                raise Overtaken
            yield locked
    except Overtaken:
        files.delete(made)
        raise
