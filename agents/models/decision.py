from functools import cached_property

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models

from agents.models.mind import Mind
from world.models import Input, Town


class Decision(models.Model):
    """One piece of thinking: waiting (open), leased (thinking), answered (decided), taken in by the tick (done)."""

    town = models.ForeignKey(Town, models.CASCADE, related_name="decisions")
    mind = models.ForeignKey(Mind, models.CASCADE, null=True, related_name="+", help_text="Null for the narrator.")
    kind = models.CharField(max_length=12, help_text="act, turn, plan, reflect, narrate...")
    status = models.CharField(max_length=10, default="open")
    cue = models.JSONField(default=dict, help_text="What prompted it. Holds ids, never text.")
    replies = models.BooleanField(default=False, help_text="Whether a viewer's reply has a slot in it.")
    tick = models.BigIntegerField()
    time = models.BigIntegerField()
    seed = models.BigIntegerField()
    opened_at = models.DateTimeField(auto_now_add=True)
    decided_at = models.DateTimeField(null=True)
    attempt = models.IntegerField(default=0, help_text="The attempt token: only its holder may answer.")
    lease_until = models.DateTimeField(null=True)

    prompt = models.JSONField(null=True, help_text="The frozen prompt: system, user, prefill.")
    options = models.JSONField(default=list, help_text="label, verb, target and the probability p of each.")
    chosen = models.IntegerField(null=True)
    line = models.BigIntegerField(null=True, help_text="The utterance it spoke or thought.")
    line_prompt = models.JSONField(null=True, help_text="The prompt that the line continued.")
    voice = models.TextField(blank=True, help_text="What the inner voice said.")
    recalled = ArrayField(models.BigIntegerField(), default=list, help_text="Memories in the prompt.")
    sources = ArrayField(models.BigIntegerField(), default=list, help_text="Utterances behind any text stored here.")
    effects = models.JSONField(default=dict, help_text="What the tick is to change in the mind. Ids, never text.")
    input = models.OneToOneField(Input, models.SET_NULL, null=True, related_name="+")

    model = models.CharField(max_length=200, blank=True)
    adapter = models.CharField(max_length=64, blank=True, help_text="The adapter's checksum.")
    prompt_version = models.IntegerField(default=0)
    evaluated = models.IntegerField(default=0)
    cached = models.IntegerField(default=0)
    generated = models.IntegerField(default=0)
    seconds = models.FloatField(default=0)
    fallback = models.TextField(blank=True, help_text="Why the model's answer was not used; empty if it was.")

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("mind",), condition=~models.Q(status="done"), name="one_open_decision"),
        )
        indexes = (
            models.Index(fields=("town",), condition=~models.Q(status="done"), name="decision_unfinished"),
            models.Index(fields=("mind", "time"), name="decision_mind_time"),
            models.Index(fields=("decided_at",), name="decision_decided_at"),
            GinIndex(fields=("sources",), name="decision_sources"),
        )

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @cached_property
    def slotted(self) -> list["Message"]:
        return list(self.messages.order_by("id")) if self.replies else []


class Message(models.Model):
    """Words from outside the town, with a slot in their reading and then in their answer. Text is named by id."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="messages")
    memory = models.ForeignKey("agents.Memory", models.SET_NULL, null=True, related_name="+")
    text = models.BigIntegerField()
    speaker = models.BigIntegerField(null=True, help_text="The sender's name.")
    post = models.BigIntegerField(null=True, help_text="The resident's post that it answers.")
    author = models.CharField(max_length=40, blank=True, help_text="Who sent it, as moderation knows them.")
    reading = models.JSONField(null=True, help_text="What it means.")
    response = models.JSONField(null=True, help_text="What the resident made of it.")
    answer = models.BigIntegerField(null=True)
    influence = models.JSONField(null=True, help_text="The receipt, once the decision is made.")

    def __str__(self) -> str:
        return f"message {self.pk}"
