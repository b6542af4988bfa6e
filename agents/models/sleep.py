from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models

from agents.models.decision import Decision
from agents.models.mind import Mind
from world.models import Town


class Tally(models.Model):
    """What a town's residents are in the middle of, and what it has earned them so far. Only the tick writes it."""

    town = models.OneToOneField(Town, models.CASCADE, primary_key=True, related_name="+")
    episodes = models.JSONField(default=dict, help_text="By resident's slug.")
    slept = models.IntegerField(default=0, help_text="The last day whose night has begun.")
    dreamt = models.IntegerField(default=0, help_text="The last day whose night has asked for beliefs.")

    def __str__(self) -> str:
        return f"tally of town {self.town_id}"


class Experience(models.Model):
    """One action or conversation turn, and how it went. It holds nobody's words: the decision does."""

    mind = models.ForeignKey(Mind, models.CASCADE, related_name="experiences", db_index=False)
    decision = models.ForeignKey(Decision, models.SET_NULL, null=True, related_name="+")
    time = models.BigIntegerField()
    verb = models.CharField(max_length=12)
    spoke = models.BooleanField(default=False)
    environmental = models.FloatField(default=0)
    social = models.FloatField(default=0)
    feeling = models.FloatField(default=0, help_text="Valence times intensity when it ended.")
    company = models.FloatField(default=50, help_text="That need when it ended.")
    energy = models.FloatField(default=50, help_text="That need when it ended.")
    reward = models.FloatField(null=True, help_text="With what followed from it. Set in the next sleep.")

    deed = models.TextField(blank=True, help_text="The label of the option that it was.")
    move = models.BooleanField(default=False, help_text="Whether it was a turn of talk.")
    whom = models.TextField(blank=True, help_text="The slug of the resident that it was done with.")
    before = models.JSONField(default=dict, help_text="The resident's needs and water when it began.")
    outcome = models.JSONField(default=dict, help_text="What it changed. `agents.sleep.foresight` has the terms.")
    promised = models.JSONField(default=list, help_text="The numbers of the promises that were given or got in it.")
    settled = models.JSONField(default=dict, help_text="By number, the outcomes of promises that ended meanwhile.")

    class Meta:
        indexes = (models.Index(fields=("mind", "time"), name="experience_mind_time"),)

    def __str__(self) -> str:
        return f"{self.verb} at {self.time}"


class Night(models.Model):
    """One resident's sleep: due, then consolidated (rested), then past its turn to train (done)."""

    mind = models.ForeignKey(Mind, models.CASCADE, related_name="nights", db_index=False)
    version = models.IntegerField(null=True, help_text="How many nights the mind has now slept.")
    day = models.IntegerField()
    time = models.BigIntegerField()
    status = models.CharField(max_length=8, default="due")

    experiences = models.IntegerField(default=0)
    reward = models.FloatField(null=True, help_text="The day's mean.")
    speech_rate = models.FloatField(null=True, help_text="The share of experiences in which it spoke or posted.")
    baselines = models.JSONField(default=dict, help_text="As the night left them.")
    shifts = models.JSONField(default=dict, help_text="How far the night moved each baseline.")
    usual = models.JSONField(default=dict, help_text="The running mean of the evidence for each baseline.")
    rethought = models.JSONField(default=list, help_text="Residents about whom the belief was rewritten.")
    compressed = models.IntegerField(default=0, help_text="Memories folded into summaries.")
    untrained = models.TextField(blank=True, help_text="Why no training was tried.")

    class Meta:
        indexes = (
            models.Index(fields=("mind", "time"), name="night_mind_time"),
            models.Index(fields=("status",), condition=~models.Q(status="done"), name="night_unfinished"),
        )

    def __str__(self) -> str:
        return f"{self.mind}, night {self.day}"


class Adapter(models.Model):
    """One attempt at a resident's own weights. The newest that has passed, for the base in use, is the one served."""

    class Status(models.TextChoices):
        TRAINING = "training"
        PASSED = "passed"
        REJECTED = "rejected"
        FAILED = "failed"
        DAMAGED = "damaged"
        ROLLED_BACK = "rolled_back"
        REVOKED = "revoked"

    mind = models.ForeignKey(Mind, models.CASCADE, related_name="adapters", db_index=False)
    version = models.IntegerField()
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    night = models.OneToOneField(Night, models.SET_NULL, null=True, related_name="adapter")
    day = models.IntegerField()
    base = models.TextField(help_text="The weights it was trained on.")
    status = models.CharField(max_length=12, choices=Status, default=Status.TRAINING)
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    through = models.BigIntegerField(help_text="The newest experience that it could draw on.")
    examples = ArrayField(models.BigIntegerField(), default=list, help_text="The experiences it was trained on.")
    left_out = ArrayField(models.BigIntegerField(), default=list, help_text="Those it was examined on.")
    sources = ArrayField(models.BigIntegerField(), default=list, help_text="Utterances behind its examples.")

    file = models.TextField(blank=True, help_text="The GGUF's name in storage; empty once pruned.")
    checksum = models.CharField(max_length=64, blank=True)
    peft_file = models.TextField(blank=True, help_text="The same weights, for the next night to continue from.")
    peft_checksum = models.CharField(max_length=64, blank=True)
    scale = models.FloatField(default=1)

    training = models.JSONField(default=dict, help_text="The trainer's report: engine, steps, loss, time, memory.")
    exam = models.JSONField(default=list, help_text="The marks at each scale tried.")
    probe = models.JSONField(default=list, help_text="How it chooses in the situations that everyone is asked about.")
    bare_probe = models.JSONField(default=list, help_text="The same, for the base alone.")

    dream = models.JSONField(default=dict, help_text="The dream that mattered most, as viewers are shown it.")
    changes = models.JSONField(default=list, help_text="Choices that the exam found likelier or less likely.")
    untold = models.BooleanField(default=False, help_text="Whether the town has yet to be told of those.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("mind", "version"), name="adapter_version"),)
        indexes = (
            GinIndex(fields=("sources",), name="adapter_sources"),
            models.Index(fields=("mind",), condition=models.Q(untold=True, status="passed"), name="adapter_untold"),
        )

    def __str__(self) -> str:
        return f"{self.mind} v{self.version}"
