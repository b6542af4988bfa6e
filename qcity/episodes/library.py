"""The episodes that a site keeps: taking requests, withdrawing, and letting old ones go."""

from datetime import timedelta

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from audience import limits
from audience.refusals import Busy
from qcity.episodes import files
from qcity.episodes.models import PENDING, STANDING, Episode
from world.models import Town

FOLDER = "episodes"
MOST_WAITING = 6
MOST_ASKED = 100
"""Kept for each town, so that viewers can neither fill the disk nor push the town's own episodes out."""
QUEUE_SECONDS = 300

Status = Episode.Status


def ask(town: Town, day: int, follow: str, vertical: bool, *, address: str) -> Episode:
    """One that exists or is on its way costs the viewer nothing. Raises Busy."""
    wanted = {"day": day, "follow": follow, "vertical": vertical}
    same = town.episodes.filter(status__in=STANDING, **wanted)
    if found := same.first():
        return found
    if Episode.objects.filter(status__in=PENDING).count() >= MOST_WAITING:
        raise Busy("episodes_full", "Too many episodes are waiting to be made.", QUEUE_SECONDS)
    limits.spend("episodes", address=address)
    try:
        with transaction.atomic():
            return town.episodes.create(asked=True, **wanted)
    except IntegrityError:  # Someone else asked in the same moment.
        return same.get()


def withdraw(utterances: list[int]) -> None:
    """For a takedown. One that is being rendered stops at its next step."""
    _empty(Episode.objects.filter(utterances__overlap=utterances), Status.WITHDRAWN)


def lost(episode: Episode) -> None:
    """Its files are gone, as after a restore. It can be asked for again."""
    _empty(Episode.objects.filter(pk=episode.pk, status=Status.READY), Status.FAILED)


@transaction.atomic
def _empty(episodes: QuerySet[Episode], status: str) -> None:
    rows = list(episodes.order_by("pk").select_for_update().values_list("pk", "video", "poster"))
    blank = {"title": {}, "questions": [], "subtitles": [], "utterances": [], "video": "", "poster": ""}
    Episode.objects.filter(pk__in=[row[0] for row in rows]).update(status=status, **blank)
    files.delete_on_commit(name for row in rows for name in row[1:])


def prune() -> int:
    """Returns how many episodes went. Files that no episode names go too, whatever left them behind."""
    old: list[int] = []
    if days := settings.QCITY_KEEP_EPISODE_DAYS:
        old += Episode.objects.filter(created_at__lt=timezone.now() - timedelta(days=days)).values_list("pk", flat=True)
    for town in Town.objects.filter(episodes__asked=True).distinct():
        old += town.episodes.filter(asked=True).order_by("-pk").values_list("pk", flat=True)[MOST_ASKED:]
    count = Episode.objects.filter(pk__in=old).delete()[0]
    named = {name for pair in Episode.objects.values_list("video", "poster") for name in pair}
    for episode in Episode.objects.filter(video__in=files.sweep(FOLDER, named), status=Status.READY):
        lost(episode)
    return count
