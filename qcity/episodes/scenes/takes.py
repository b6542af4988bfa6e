"""Sending shots to the video service and fetching them back. All that costs money is here."""

import logging
import tempfile
import zipfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from agents.llm import locks
from qcity.episodes import files
from qcity.episodes.models import AWAY, AnimatedScene, Take
from qcity.episodes.scenes import library, seam
from qcity.episodes.scenes.seam import Failed, Later, Order, Service, Trouble, Unanswered
from qcity.episodes.storyboard import board, prompts

log = logging.getLogger(__name__)

AT_ONCE = 2
"""The fewest tasks that the service lets an account run together."""
POLL, LONGEST_PAUSE = timedelta(seconds=15), timedelta(minutes=10)
SEARCHES = 8
"""For an order that was never answered. With the pauses between them they take about half an hour."""
NEW = timedelta(minutes=5)
"""A task as young as this may be unknown to the service only because it has yet to be recorded."""
KEPT = timedelta(hours=26)
"""By then the service has deleted the task."""
DAY = timedelta(hours=24)

Status = Take.Status


def spent() -> int:
    """Seconds that the service took, or may have taken, in the last 24 hours. Failed takes count too."""
    return seam.SECONDS * Take.objects.filter(sent_at__gt=timezone.now() - DAY).count()


def fits(scene: AnimatedScene) -> bool:
    """Whether the cap has room for all of its shots, so that no scene is left half paid for."""
    wanted = seam.SECONDS * scene.takes.filter(status=Status.WAITING).count()
    return spent() + wanted <= settings.QCITY_VIDEO_SECONDS_A_DAY


def step() -> None:
    """Do what is due, and never wait for the service. One process at a time does, in the whole installation."""
    if not seam.is_on() or not (Take.objects.filter(status__in=AWAY).exists() or _sendable().exists()):
        return
    with locks.alone(locks.VIDEO_SERVICE) as alone:
        if not alone:
            return
        with closing(seam.connect()) as service:
            for take in Take.objects.filter(status__in=AWAY, due_at__lte=timezone.now()).order_by("pk"):
                _follow(service, take)
            while (waiting := _next()) and _send(service, waiting):
                pass


def _next() -> Take | None:
    """In the order of their scenes. While one order is unanswered no other is sent, lest it go the same way."""
    away = list(Take.objects.filter(status__in=AWAY).values_list("status", flat=True))
    if len(away) >= AT_ONCE or Status.SENDING in away:
        return None
    take = _sendable().select_related("scene").order_by("scene", "shot").first()
    return take if take and take.scene and take.due_at <= timezone.now() and fits(take.scene) else None


def _sendable() -> QuerySet[Take]:
    filming = AnimatedScene.objects.filter(pk=OuterRef("scene"), status=AnimatedScene.Status.FILMING)
    return Take.objects.filter(Exists(filming), status=Status.WAITING)


def _send(service: Service, take: Take) -> bool:
    try:
        order = Order(settings.QCITY_VIDEO_MODEL, take.prompt, prompts.AVOID, _first_frame(take))
        # Committed before a byte is sent. Whatever happens next, this take is not sent again unless it was refused.
        with transaction.atomic(durable=True):
            take.status, take.sent_at = Status.SENDING, timezone.now()
            noted = {"status": take.status, "sent_at": take.sent_at, "model": order.model}
            if not _sendable().filter(pk=take.pk).update(tries=0, **noted):
                return False
        task = service.send(order)
    except Unanswered as trouble:
        take.tries = 0
        _put_off(take, Later("unanswered", trouble.detail))
    except Later as trouble:
        _put_off(take, trouble, status=Status.WAITING, sent_at=None)
    except Failed as trouble:
        _fail(take, trouble, sent_at=None)
    else:
        _go_on(take, status=Status.RUNNING, task=task)
        return True
    return False


def _first_frame(take: Take) -> bytes:
    assert take.scene
    try:
        with default_storage.open(take.scene.board) as file, zipfile.ZipFile(file) as folder:
            return folder.read(board.FIRST_FRAME % take.shot)
    except (FileNotFoundError, zipfile.BadZipFile):
        raise Failed("missing") from None
    except OSError:
        raise Later("storage") from None


def _follow(service: Service, take: Take) -> None:
    assert take.sent_at
    age = timezone.now() - take.sent_at
    try:
        if take.status == Status.SENDING:
            _search(service, take)
        if take.status == Status.RUNNING:
            _collect(service, take)
    except Trouble as trouble:
        lasting = isinstance(trouble, Failed) and not (trouble.cause == "expired" and age < NEW)
        if lasting or (take.status == Status.SENDING and take.tries + 1 >= SEARCHES):
            _fail(take, trouble if lasting else Failed("lost", trouble.detail))
        else:
            _put_off(take, trouble)
    if age > KEPT and take.status in AWAY:
        _fail(take, Failed("expired" if take.task else "lost", take.detail))


def _search(service: Service, take: Take) -> None:
    """For a take whose sender crashed or got no answer."""
    assert take.sent_at
    known = set(Take.objects.exclude(task="").values_list("task", flat=True))
    task = service.find(take.model, take.prompt, take.sent_at, known)
    if task == "":
        raise Later("unanswered", take.detail)
    if task:
        _go_on(take, status=Status.RUNNING, task=task)
    else:
        _change(take, trouble="unanswered", due_at=timezone.now() + POLL)


def _collect(service: Service, take: Take) -> None:
    try:
        with tempfile.NamedTemporaryFile(prefix="qcity-take-", suffix=".mp4") as file:
            if not service.collect(take.task, file):
                return _go_on(take)
            file.flush()
            name = files.store(library.FOLDER, Path(file.name))
    except OSError:
        raise Later("storage") from None
    with transaction.atomic():
        scene = library.lock(take.scene_id)
        if not _change(take, status=Status.FETCHED, file=name, trouble="", detail=""):
            files.delete_on_commit([name])
        elif scene:
            library.finish_if_fetched(scene)


def _go_on(take: Take, **fields: Any) -> None:
    _change(take, trouble="", detail="", tries=0, due_at=timezone.now() + POLL, **fields)


def _put_off(take: Take, trouble: Trouble, **fields: Any) -> None:
    if trouble.cause != take.trouble:
        log.warning("Shot %s of scene %s waits. %s", take.shot, take.scene_id, trouble)
    tries = min(take.tries + 1, 99)
    due_at = timezone.now() + min(POLL * 2 ** min(tries, 8), LONGEST_PAUSE)
    _change(take, trouble=trouble.cause, detail=trouble.detail, tries=tries, due_at=due_at, **fields)


@transaction.atomic
def _fail(take: Take, trouble: Trouble, **fields: Any) -> None:
    log.error("Shot %s of scene %s failed. %s", take.shot, take.scene_id, trouble)
    scene = library.lock(take.scene_id)
    failed = _change(take, status=Status.FAILED, trouble=trouble.cause, detail=trouble.detail, **fields)
    if failed and scene and take.shot:
        library.fail(scene, trouble)


def _change(take: Take, **fields: Any) -> bool:
    """False if staff dropped the take meanwhile."""
    changed = Take.objects.filter(pk=take.pk, status=take.status).update(**fields)
    for name, value in fields.items():
        setattr(take, name, value)
    return bool(changed)
