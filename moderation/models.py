"""Utterances, the host's settings for the gate, and the records of review."""

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.core.validators import MaxValueValidator
from django.db import models
from django.utils import timezone


class Utterance(models.Model):
    """One piece of free text. Everything else refers to it by id, and shows it only while it is approved."""

    class Kind(models.TextChoices):
        REPLY = "reply"
        NAME = "name"
        SPEECH = "speech"
        THOUGHT = "thought"
        POST = "post"
        NARRATION = "narration"
        NOTE = "note"
        REFLECTION = "reflection"
        PLAN = "plan"
        BELIEF = "belief"
        PICTURE = "picture"
        DESCRIPTION = "description"

    class Status(models.TextChoices):
        APPROVED = "approved"
        HELD = "held"
        REJECTED = "rejected"
        EXPIRED = "expired"
        RETRACTED = "retracted"

    kind = models.CharField(max_length=12, choices=Kind)
    scope = models.CharField(max_length=100, blank=True, help_text="The town's slug; empty for viewers' names.")
    author = models.CharField(max_length=100)
    text = models.TextField(blank=True)
    language = models.CharField(max_length=35, default="en")
    status = models.CharField(max_length=10, choices=Status)
    score = models.FloatField(default=0.0, help_text="The gate's estimate that the text is abusive, from 0 to 1.")
    reasons = models.JSONField(default=list, blank=True)
    context = models.CharField(max_length=300, blank=True)
    sources = ArrayField(
        models.BigIntegerField(), default=list, blank=True, help_text="Utterances in the prompt that produced this one."
    )
    created_at = models.DateTimeField(default=timezone.now)
    unchecked = models.BooleanField(default=False, help_text="Held only because part of the gate was unavailable.")
    decided_by = models.CharField(max_length=150, blank=True)
    decided_at = models.DateTimeField(null=True, blank=True)
    claimed_by = models.CharField(max_length=150, blank=True)
    claimed_until = models.DateTimeField(null=True, blank=True)

    class Meta:
        permissions = (
            ("review", "Can review, take down and ban"),
            ("view_dashboard", "Can see the host's dashboard"),
        )
        indexes = (
            models.Index(fields=["created_at"], condition=models.Q(status="held"), name="utterance_held"),
            models.Index(fields=["author", "-id"], name="utterance_author"),
            models.Index(fields=["created_at"], name="utterance_created"),
            GinIndex(fields=["sources"], name="utterance_sources"),
        )

    def __str__(self) -> str:
        # The admin copies this into its own log, where takedown could not reach the text.
        return f"{self.kind} {self.pk} by {self.author}"


VIEWER_KINDS = frozenset({"reply", "name"})
QUEUED_KINDS = VIEWER_KINDS | {"note", "picture", "description"}
"""People write or choose these, so they can wait for staff. A model's line is redrawn instead."""
MAX_SLOW = 3600


class Policy(models.Model):
    """How the gate treats one scope. The empty scope covers the whole installation."""

    class Mode(models.TextChoices):
        AUTOMATIC = "automatic", "Automatic"
        REVIEW = "review", "Review everything"
        CLOSED = "closed", "Closed"

    class Uncovered(models.TextChoices):
        REVIEW = "review", "Staff review viewers' text; residents' lines pass on the rules"
        MODEL = "model", "The second-opinion model checks all text"
        RULES = "rules", "Rules and word lists alone"

    scope = models.CharField(max_length=100, blank=True, unique=True, help_text="A town's slug; empty for all towns.")
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.AUTOMATIC)
    uncovered = models.CharField(
        "other languages",
        max_length=10,
        choices=Uncovered,
        blank=True,
        help_text="How a town is checked if the classifier does not cover its language. Unset, all its text is held.",
    )
    slow = models.PositiveSmallIntegerField(
        "slow mode",
        default=0,
        blank=True,
        validators=[MaxValueValidator(MAX_SLOW)],
        help_text="Seconds that each viewer must leave between messages; 0 for none.",
    )

    class Meta:
        verbose_name_plural = "policies"

    def __str__(self) -> str:
        return self.scope or "all towns"


class ListedWord(models.Model):
    """An entry in the host's own word lists."""

    class Action(models.TextChoices):
        REJECT = "reject"
        HOLD = "hold"
        ALLOW = "allow"

    phrase = models.CharField(max_length=100, help_text="A word or phrase. End it with * to match any ending.")
    action = models.CharField(max_length=6, choices=Action, default=Action.REJECT)
    scope = models.CharField(max_length=100, blank=True, help_text="A town's slug; empty for all towns.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["phrase", "scope"], name="listed_word_once"),)

    def __str__(self) -> str:
        return self.phrase


class Sanction(models.Model):
    """A time-out, or a ban if it has no end."""

    author = models.CharField(max_length=100, db_index=True)
    until = models.DateTimeField(null=True, blank=True)
    by = models.CharField(max_length=150)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{'time-out' if self.until else 'ban'} of {self.author}"


class Report(models.Model):
    """A viewer's complaint about a line on air."""

    utterance = models.ForeignKey(Utterance, on_delete=models.CASCADE, related_name="reports")
    reporter = models.CharField(max_length=100)
    reason = models.CharField(max_length=200, blank=True)
    open = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["utterance", "reporter"], name="report_once"),)

    def __str__(self) -> str:
        return f"report of utterance {self.utterance_id}"


class AuditEntry(models.Model):
    """What staff did. The only place where retracted text survives."""

    at = models.DateTimeField(default=timezone.now)
    by = models.CharField(max_length=150)
    action = models.CharField(max_length=20)
    utterance = models.ForeignKey(Utterance, null=True, blank=True, on_delete=models.SET_NULL, related_name="audit")
    author = models.CharField(max_length=100, blank=True, db_index=True)
    text = models.TextField(blank=True)
    reason = models.CharField(max_length=300, blank=True)

    class Meta:
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return f"{self.action} by {self.by}"
