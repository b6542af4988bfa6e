from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse
from django.utils import timezone

from world.models import Town


class Episode(models.Model):
    """One that the town's site shows, or is to. Its files can always be made again, so no backup or fork holds them."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RENDERING = "rendering"
        READY = "ready"
        EMPTY = "empty", "Too little happened"
        FAILED = "failed"
        WITHDRAWN = "withdrawn"

    town = models.ForeignKey(Town, models.CASCADE, related_name="episodes")
    day = models.PositiveIntegerField()
    follow = models.SlugField(blank=True, db_index=False)
    vertical = models.BooleanField(default=False)
    asked = models.BooleanField(default=False, help_text="By a viewer. Otherwise it is the best day of its stretch.")
    status = models.CharField(max_length=12, choices=Status, default=Status.WAITING)
    percent = models.PositiveSmallIntegerField(default=0)
    tries = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    title = models.JSONField(default=dict, help_text="By language, like each question and subtitle.")
    questions = models.JSONField(default=list)
    threads = ArrayField(models.IntegerField(), default=list, help_text="The number of each question's thread.")
    subtitles = models.JSONField(default=list)
    utterances = ArrayField(models.BigIntegerField(), default=list, help_text="Every line and name that it uses.")
    seconds = models.PositiveSmallIntegerField(default=0)
    voiced = models.BooleanField(default=False)
    video = models.CharField(max_length=80, blank=True)
    poster = models.CharField(max_length=80, blank=True)
    size = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("town", "day", "follow", "vertical"),
                condition=models.Q(status__in=("waiting", "rendering", "ready", "empty")),
                name="episode_once",
            ),
        )

    def __str__(self) -> str:
        return f"{self.town_id} day {self.day} {self.follow}".strip()

    def get_absolute_url(self) -> str:
        return reverse("episode", args=(self.town.slug, self.pk))

    @property
    def length(self) -> str:
        return f"{self.seconds // 60}:{self.seconds % 60:02}"


PENDING = (Episode.Status.WAITING, Episode.Status.RENDERING)
STANDING = (*PENDING, Episode.Status.READY, Episode.Status.EMPTY)
"""Asking again for one of these gives the same episode."""


class AnimatedScene(models.Model):
    """A thread's scene on one day, as a video model shot it. It was paid for, so backups hold its files."""

    class Status(models.TextChoices):
        ORDERED = "ordered"
        FILMING = "filming"
        FINISHING = "finishing"
        HELD = "held"
        READY = "ready"
        REJECTED = "rejected"
        FAILED = "failed"
        WITHDRAWN = "withdrawn"

    town = models.ForeignKey(Town, models.CASCADE, related_name="scenes")
    day = models.PositiveIntegerField()
    thread = models.PositiveIntegerField()
    status = models.CharField(max_length=12, choices=Status, default=Status.ORDERED)
    tries = models.PositiveSmallIntegerField(default=0)
    trouble = models.CharField(max_length=12, blank=True)
    detail = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    decided_by = models.CharField(max_length=150, blank=True)

    title = models.JSONField(default=dict, help_text="By language, like each subtitle.")
    subtitles = models.JSONField(default=list)
    utterances = ArrayField(models.BigIntegerField(), default=list, help_text="Every line that it uses.")
    seconds = models.PositiveSmallIntegerField(default=0)
    voiced = models.BooleanField(default=False)
    board = models.CharField(max_length=80, blank=True, help_text="Its storyboard's folder, zipped, until it is made.")
    video = models.CharField(max_length=80, blank=True)
    frames = models.JSONField(
        default=list, help_text="Those that were checked: `at`, `file`, `description`, `passed` and `fault`."
    )
    descriptions = ArrayField(models.BigIntegerField(), default=list, help_text="The utterances of its frames.")

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("town", "day", "thread"), condition=~models.Q(status="rejected"), name="scene_once"
            ),
        )

    def __str__(self) -> str:
        return f"{self.town_id} day {self.day} thread {self.thread}"

    def get_absolute_url(self) -> str:
        return reverse("scene", args=(self.town.slug, self.pk))

    @property
    def length(self) -> str:
        return f"{self.seconds // 60}:{self.seconds % 60:02}"

    @property
    def files(self) -> list[str]:
        return [self.board, self.video, *(frame["file"] for frame in self.frames)]

    @property
    def poster(self) -> str:
        return self.frames[0]["file"] if self.frames else ""

    @property
    def looked(self) -> int:
        """At how many of its frames a model did."""
        return sum(frame["passed"] is not None for frame in self.frames)

    @property
    def objected(self) -> int:
        """To how many of their descriptions the gate did."""
        return sum(frame["passed"] is False for frame in self.frames)


UNDER_WAY = (AnimatedScene.Status.ORDERED, AnimatedScene.Status.FILMING, AnimatedScene.Status.FINISHING)


class Take(models.Model):
    """One order to the video service, and so one payment. The daily cap counts these rows."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        SENDING = "sending", "Sent, with no task id stored"
        RUNNING = "running"
        FETCHED = "fetched"
        FAILED = "failed"
        DROPPED = "dropped"

    scene = models.ForeignKey(AnimatedScene, models.SET_NULL, null=True, related_name="takes")
    shot = models.PositiveSmallIntegerField(help_text="The shot that it fills, from 1; or 0 for none any longer.")
    seq = models.BigIntegerField(help_text="The event that it shows.")
    prompt = models.TextField()
    model = models.TextField(blank=True)
    status = models.CharField(max_length=12, choices=Status, default=Status.WAITING)
    sent_at = models.DateTimeField(null=True, blank=True, help_text="Unset unless it was, or may have been, taken.")
    task = models.CharField(max_length=100, blank=True)
    due_at = models.DateTimeField(default=timezone.now)
    tries = models.PositiveSmallIntegerField(default=0)
    trouble = models.CharField(max_length=12, blank=True)
    detail = models.CharField(max_length=300, blank=True)
    file = models.CharField(max_length=80, blank=True)

    def __str__(self) -> str:
        return f"shot {self.shot} of scene {self.scene_id}"


AWAY = (Take.Status.SENDING, Take.Status.RUNNING)
