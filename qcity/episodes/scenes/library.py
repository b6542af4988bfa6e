"""The scenes that a site keeps: what staff do to them, withdrawing, and letting old ones go.

Whatever changes a scene together with its takes locks the scene first.
"""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone

from moderation import gate
from moderation.models import AuditEntry
from qcity.episodes import files
from qcity.episodes.models import UNDER_WAY, AnimatedScene, Episode, Take
from qcity.episodes.scenes import screening, seam
from qcity.episodes.scenes.seam import Trouble
from world.models import Town

FOLDER = "scenes"
LEDGER = timedelta(days=2)
"""A take outlives its scene by this long, so that deleting a scene makes no room under the cap."""

Status = AnimatedScene.Status
STOPPED = (Status.FAILED, Status.WITHDRAWN)


def order(town: Town, day: int, thread: int, *, by: str) -> tuple[AnimatedScene, bool]:
    """The story's scene, and whether it is new. Ordering one that exists costs nothing."""
    try:
        with transaction.atomic():
            scene = town.scenes.create(day=day, thread=thread)
            _audit(scene, "ordered scene", by)
            return scene, True
    except IntegrityError:
        return town.scenes.exclude(status=Status.REJECTED).get(day=day, thread=thread), False


def order_unasked(episode: Episode, threads: tuple[int, ...]) -> None:
    """For the town's own episode, if the host wants that. No viewer's request spends money, nor does a backlog."""
    wanted = seam.is_on() and settings.QCITY_VIDEO_UNASKED and threads and not episode.asked and not episode.follow
    if wanted and not episode.town.scenes.filter(Q(status__in=(*UNDER_WAY, Status.HELD)) | Q(day=episode.day)).exists():
        order(episode.town, episode.day, threads[0], by="schedule")


@transaction.atomic
def retry(number: int, *, by: str) -> bool:
    """Shots that are in hand or on their way are used again. Only the others are paid for."""
    if not (scene := lock(number, *STOPPED)):
        return False
    change(scene, status=Status.ORDERED, trouble="", detail="", tries=0)
    _audit(scene, "retried scene", by)
    return True


@transaction.atomic
def approve(number: int, video: str, *, by: str, overruling: bool = False) -> bool:
    """`video` is the file that the moderator saw. Where the gate objected to a frame, they must overrule it."""
    scene = lock(number, Status.HELD)
    if not scene or scene.video != video or (scene.objected and not overruling):
        return False
    change(scene, status=Status.READY, decided_by=by)
    unseen = "no model looked" * (not scene.looked)
    _audit(scene, "approved scene", by, "overruling the gate" if scene.objected else unseen)
    return True


@transaction.atomic
def reject(number: int, *, by: str, reason: str = "") -> bool:
    """A moderator's: of one that is held or on air."""
    if not (scene := lock(number, Status.HELD, Status.READY)):
        return False
    _discard(scene, "took down scene" if scene.status == Status.READY else "rejected scene", by, reason)
    return True


@transaction.atomic
def cancel(number: int, *, by: str) -> bool:
    """A curator's: of one that has not reached a moderator."""
    if not (scene := lock(number, *UNDER_WAY, *STOPPED)):
        return False
    _discard(scene, "cancelled scene", by)
    return True


def _discard(scene: AnimatedScene, action: str, by: str, reason: str = "") -> None:
    files.delete_on_commit(scene.takes.values_list("file", flat=True))
    scene.takes.update(status=Take.Status.DROPPED, file="")
    _empty(scene, status=Status.REJECTED, decided_by=by, trouble="", detail="")
    _audit(scene, action, by, reason)


@transaction.atomic
def withdraw(utterances: list[int]) -> None:
    """For a takedown. The takes stay, since the service was told no line, and a retry need not pay for them again."""
    using = AnimatedScene.objects.filter(Q(utterances__overlap=utterances) | Q(descriptions__overlap=utterances))
    for scene in using.order_by("pk").select_for_update(no_key=True):
        _empty(scene, status=Status.WITHDRAWN, trouble="", detail="")


def fail(scene: AnimatedScene, trouble: Trouble) -> None:
    """Of a locked scene. Nothing more is sent for it until a curator says so."""
    if scene.status not in (Status.REJECTED, *STOPPED):
        named = {"title": scene.title, "utterances": scene.utterances}
        _empty(scene, status=Status.FAILED, trouble=trouble.cause, detail=trouble.detail, **named)


def finish_if_fetched(scene: AnimatedScene) -> None:
    if scene.status == Status.FILMING and not scene.takes.filter(shot__gt=0).exclude(status="fetched").exists():
        change(scene, status=Status.FINISHING, tries=0)


@transaction.atomic
def stop_all() -> None:
    """After a restore. The installation that was backed up may have sent the shots that wait in the backup."""
    for scene in AnimatedScene.objects.filter(status__in=(Status.ORDERED, Status.FILMING)).select_for_update():
        fail(scene, Trouble("restored"))


def lock(number: int | None, *statuses: str) -> AnimatedScene | None:
    scene = AnimatedScene.objects.filter(pk=number or 0).select_for_update(no_key=True).first()
    return scene if scene and (not statuses or scene.status in statuses) else None


def change(scene: AnimatedScene, **fields: Any) -> None:
    for name, value in fields.items():
        setattr(scene, name, value)
    scene.save(update_fields=list(fields))


def _empty(scene: AnimatedScene, **fields: Any) -> None:
    files.delete_on_commit(scene.files)
    words: dict[str, Any] = {"title": {}, "subtitles": [], "utterances": [], "descriptions": [], "frames": []}
    change(scene, **words | {"board": "", "video": ""} | fields)


def _audit(scene: AnimatedScene, action: str, by: str, reason: str = "") -> None:
    about = f"{scene.town.slug}: scene {scene.pk}, day {scene.day}"
    AuditEntry.objects.create(by=by, action=action, reason=gate.storable(f"{about}. {reason}".strip())[:300])


def stored_files() -> set[str]:
    """For a backup, since these cannot be made again for nothing."""
    named = {name for scene in AnimatedScene.objects.only("board", "video", "frames") for name in scene.files}
    return (named | set(Take.objects.values_list("file", flat=True))) - {""}


@transaction.atomic
def lost(name: str) -> None:
    """A file that is gone from storage."""
    needing = Take.objects.filter(file=name, shot__gt=0, scene__status__in=UNDER_WAY).values("scene")
    scenes = AnimatedScene.objects.filter(Q(video=name) | Q(board=name) | Q(pk__in=needing))
    for scene in scenes.order_by("pk").select_for_update(no_key=True):
        fail(scene, Trouble("missing"))
    Take.objects.filter(file=name).update(status=Take.Status.FAILED, trouble="missing", file="")


def prune() -> int:
    """Returns how many scenes went."""
    now, count = timezone.now(), 0
    if days := settings.QCITY_KEEP_EPISODE_DAYS:
        count = AnimatedScene.objects.filter(created_at__lt=now - timedelta(days=days)).delete()[0]
    orphans = Take.objects.filter(scene=None)
    orphans.update(status=Take.Status.DROPPED, file="")
    orphans.exclude(sent_at__gt=now - LEDGER).delete()
    for name in files.sweep(FOLDER, stored_files()):
        lost(name)
    screening.forget()
    return count
