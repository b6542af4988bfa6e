"""Experiments, their runs, the model's recorded answers, and the researchers who may ask for them."""

import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone


def private_slug() -> str:
    return f"lab-{uuid.uuid4().hex[:12]}"


class Researcher(models.Model):
    name = models.SlugField(unique=True)
    token_hash = models.CharField(max_length=64, blank=True, help_text="SHA-256 of the token; empty once revoked.")
    resident_days = models.PositiveIntegerField(help_text="How many may be asked for in any 24 hours.")
    at_once = models.PositiveSmallIntegerField(help_text="How many experiments may be unfinished.")

    def __str__(self) -> str:
        return self.name


class Experiment(models.Model):
    name = models.CharField(max_length=80)
    source = models.TextField(help_text="The experiment file.")
    researcher = models.ForeignKey(Researcher, models.PROTECT, null=True, related_name="experiments")
    profile = models.CharField(max_length=20, help_text="Only workers of this profile take its runs.")
    resident_days = models.FloatField()
    keep_towns = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    worked_at = models.DateTimeField(null=True)
    deleted = models.BooleanField(default=False, help_text="The row stays, since it still counts towards a quota.")

    start = models.BigIntegerField(help_text="The simulated time at which every run begins.")
    end = models.BigIntegerField()
    checkpoint = models.TextField(blank=True, help_text="The saved town in storage; empty after a takedown.")
    sources = ArrayField(models.BigIntegerField(), default=list, help_text="Living utterances in the checkpoint.")

    def __str__(self) -> str:
        return self.name


class Run(models.Model):
    """One arm under one seed. Whoever holds its advisory lock works on it."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="runs")
    arm = models.SlugField()
    seed = models.BigIntegerField()
    slug = models.SlugField(unique=True, default=private_slug, help_text="Of its town, and the scope of its text.")
    status = models.CharField(max_length=8, choices=Status, default=Status.WAITING)
    reason = models.TextField(blank=True, help_text="Why it failed, or was last interrupted.")
    not_before = models.DateTimeField(default=timezone.now)
    crashes = models.IntegerField(default=0, help_text="Stretches of work begun since the last one that ended well.")
    seconds = models.FloatField(default=0)

    time = models.BigIntegerField(help_text="How far it has come, in simulated seconds.")
    bookmark = models.JSONField(null=True, help_text="Where it stands; null unless it was put down between two ticks.")
    calls = ArrayField(models.BigIntegerField(), default=list, help_text="The answers it was given, in order.")
    outcome = models.JSONField(null=True, help_text="What was observed. Text is named by utterance id.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("experiment", "arm", "seed"), name="run_once"),)

    def __str__(self) -> str:
        return f"{self.arm}, seed {self.seed}"


UNFINISHED = (Run.Status.WAITING, Run.Status.RUNNING)


class Answer(models.Model):
    """One model call. Every run of the experiment that asks the same of the same weights is given this answer."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="answers", db_index=False)
    key = models.CharField(max_length=64, help_text="A digest of the request, the model and the adapter.")
    model = models.TextField()
    adapter = models.CharField(max_length=64, blank=True)
    request = models.JSONField()
    answer = models.JSONField()
    tokens = models.IntegerField(default=0, help_text="Evaluated and generated.")
    seconds = models.FloatField(default=0)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("experiment", "key"), name="answer_once"),)

    def __str__(self) -> str:
        return self.key
