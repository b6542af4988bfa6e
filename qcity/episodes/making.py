"""Rendering the episodes and scenes that wait, one at a time in the whole installation."""

import logging
from collections.abc import Callable
from typing import Any

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F, QuerySet

from agents.llm import locks
from moderation import gate
from qcity.episodes import editing, files, library, material, programs, rendering, schedule, subtitles
from qcity.episodes.cut import Cut, NoEpisode
from qcity.episodes.models import PENDING, Episode
from qcity.episodes.scenes import library as scenes
from qcity.episodes.scenes import making as scene_making

log = logging.getLogger(__name__)

MOST_TRIES = 3

Status = Episode.Status


class Withdrawn(Exception):
    """A takedown or a deletion came while it was being made."""


def work() -> None:
    """Until none waits. An episode that is found half done lost its worker, and starts again."""
    with locks.alone(locks.RENDERER) as alone:
        if not alone:
            return
        if not programs.lacking():
            schedule.plan()
        while True:
            # A scene is short, and someone has paid for it or is about to.
            if scene := scene_making.waiting().select_related("town").order_by("pk").first():
                scene_making.attempt(scene)
            elif episode := Episode.objects.filter(status__in=PENDING).select_related("town").order_by("pk").first():
                _attempt(episode)
            else:
                return


def _attempt(episode: Episode) -> None:
    mine = Episode.objects.filter(pk=episode.pk, status__in=PENDING)
    if episode.tries >= MOST_TRIES:
        mine.update(status=Status.FAILED)
        return
    mine.update(status=Status.RENDERING, percent=0, tries=F("tries") + 1)
    try:
        _make(episode, mine)
    except Withdrawn:
        mine.update(status=Status.WITHDRAWN, utterances=[])
    except NoEpisode:
        mine.update(status=Status.EMPTY)
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        log.error("The episode of %s failed: %s", episode, error, exc_info=not isinstance(error, programs.RenderError))
        mine.update(status=Status.FAILED, utterances=[])


def _make(episode: Episode, mine: QuerySet[Episode]) -> None:
    cut = editing.cut(material.gather(episode.town, episode.day), episode.follow)
    _update(mine, cut, utterances=cut.utterances)
    with rendering.render(episode.town, cut, vertical=episode.vertical, progress=_reporter(mine)) as film:
        told = {
            "title": cut.title,
            "questions": cut.questions,
            "threads": list(cut.threads),
            "subtitles": [subtitles.of(timed) for shot in film.shots for timed in shot.lines],
            "seconds": round(film.seconds),
            "voiced": not film.mute,
            "size": film.video.stat().st_size,
        }
        stored = {"video": files.store(library.FOLDER, film.video), "poster": files.store(library.FOLDER, film.poster)}
    try:
        _update(mine, cut, status=Status.READY, percent=100, **told, **stored)
    except Withdrawn:
        files.delete(stored.values())
        raise
    scenes.order_unasked(episode, cut.threads)


@transaction.atomic
def _update(mine: QuerySet[Episode], cut: Cut, **fields: Any) -> None:
    """Under the lock of its lines, so that a takedown either came first or sees what is written."""
    statuses = gate.lock(cut.utterances)
    if any(statuses.get(number) != "approved" for number in cut.utterances) or not mine.update(**fields):
        raise Withdrawn


def _reporter(mine: QuerySet[Episode]) -> Callable[[float], None]:
    told = -1

    def report(share: float) -> None:
        nonlocal told
        if (percent := min(99, int(100 * share))) > told and not mine.update(percent=(told := percent)):
            raise Withdrawn

    return report
