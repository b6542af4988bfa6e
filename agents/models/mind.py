from django.contrib.postgres.fields import ArrayField
from django.db import models

from world.models import Resident


class Mind(models.Model):
    """A resident's private state. Sleep alone writes the baselines, and the tick alone writes the rest."""

    BASELINES = ("mood", "anxiety", "trust", "social_need", "energy")

    resident = models.OneToOneField(Resident, models.CASCADE, related_name="mind")

    mood = models.FloatField(default=0.62)
    anxiety = models.FloatField(default=0.35)
    trust = models.FloatField(default=0.62)
    social_need = models.FloatField(default=0.5)
    energy = models.FloatField(default=0.6)

    emotions = models.JSONField(default=dict, help_text="The intensity of each emotion as of `felt_at`.")
    felt_at = models.BigIntegerField(default=0)
    plan = models.JSONField(default=list, help_text="Today's steps and any later appointments.")
    planned_day = models.IntegerField(default=0)
    intention = models.BigIntegerField(null=True, help_text="The utterance that says what today is for.")
    news = models.JSONField(default=list, help_text="Ids of memories that may change the plan.")
    stir = models.BigIntegerField(null=True, help_text="The id of a striking memory not yet thought about.")
    noticed = models.JSONField(default=list, help_text="The objects it has seen, as `world.sightings` keeps them.")
    recent = models.JSONField(default=list, help_text="The last few actions, as [verb, target, time].")
    story = models.JSONField(default=dict, help_text="Beliefs and wants. `agents.inner` has the shape.")
    intends = models.BooleanField(default=False, help_text="Whether `story` may hold an intention.")
    unreflected = models.IntegerField(default=0, help_text="Importance summed since the last reflection.")
    decisions = models.BigIntegerField(default=0)
    decided_at = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.resident.name

    @property
    def baselines(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in self.BASELINES}


class Relationship(models.Model):
    """What one mind makes of another resident. Sleep writes the belief, and the tick the rest."""

    TOLD_KEPT = 40

    mind = models.ForeignKey(Mind, models.CASCADE, related_name="relationships")
    other = models.ForeignKey(Resident, models.CASCADE, related_name="+")
    regard = models.FloatField(default=0, help_text="From -100 to 100.")
    talks = models.IntegerField(default=0)
    told = models.JSONField(default=list, help_text="The facts lately passed between the two.")
    belief = models.TextField(blank=True)
    sources = ArrayField(models.BigIntegerField(), default=list, help_text="Utterances the belief came from.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("mind", "other"), name="relationship_pair"),)

    def __str__(self) -> str:
        return f"{self.mind} on {self.other}"


class Remark(models.Model):
    """Something that a viewer has said to a mind. One viewer's remarks are the mind's bond with that viewer."""

    mind = models.ForeignKey(Mind, models.CASCADE, related_name="remarks", db_index=False)
    author = models.CharField(max_length=40, help_text="Who said it, as moderation knows them.")
    text = models.BigIntegerField(db_index=True, help_text="The utterance.")
    kind = models.CharField(max_length=10)
    seq = models.BigIntegerField(help_text="The event in which it was taken in.")
    fact = models.TextField(blank=True, help_text="The key of what it claimed.")
    earned = models.FloatField(default=0, help_text="The trust that it won or lost, once the claim was tested.")

    class Meta:
        indexes = (models.Index(fields=("mind", "author"), name="remark_bond"),)

    def __str__(self) -> str:
        return f"{self.author} to {self.mind}"
