from django.db import models
from django.utils import timezone

SECONDS = 90
MINUTES = 20


class Poll(models.Model):
    """Open until it has a `tally`. The tick then carries it out, and sets `closed`."""

    town = models.ForeignKey("world.Town", models.CASCADE, related_name="polls", db_index=False)
    number = models.IntegerField(help_text="Its public id, counted within the town.")
    choices = models.JSONField()
    seconds = models.PositiveSmallIntegerField(help_text="How long viewers have, from when they see it.")
    delay = models.PositiveSmallIntegerField(help_text="The broadcast delay when it opened.")
    tick = models.BigIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    opened = models.BigIntegerField(help_text="The seq of the event that announced it.")
    tally = models.JSONField(null=True, help_text="The votes that counted for each choice.")
    closed = models.BigIntegerField(null=True, help_text="The seq of the event that announced its result.")
    winner = models.CharField(max_length=16, blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("town", "number"), name="poll_number"),)

    def __str__(self) -> str:
        return f"poll {self.number}"


class Vote(models.Model):
    poll = models.ForeignKey(Poll, models.CASCADE, related_name="votes", db_index=False)
    viewer = models.ForeignKey("audience.Viewer", models.CASCADE, related_name="votes")
    choice = models.CharField(max_length=16)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("poll", "viewer"), name="vote_once"),)

    def __str__(self) -> str:
        return f"vote for {self.choice}"


class PollTimer(models.Model):
    """How often polls open by themselves. A live town without a row has the defaults."""

    town = models.OneToOneField("world.Town", models.CASCADE, primary_key=True, related_name="poll_timer")
    minutes = models.PositiveSmallIntegerField(default=MINUTES, help_text="Of running time between polls; 0 for never.")

    def __str__(self) -> str:
        return f"poll timer of town {self.town_id}"


class Prediction(models.Model):
    """It holds no result: that is read from the thread, as far as the broadcast has got."""

    thread = models.ForeignKey("world.Thread", models.CASCADE, related_name="predictions", db_index=False)
    viewer = models.ForeignKey("audience.Viewer", models.CASCADE, related_name="predictions")
    choice = models.CharField(max_length=64)
    worth = models.PositiveSmallIntegerField(help_text="The points that it earns if it is right.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("thread", "viewer"), name="prediction_once"),)

    def __str__(self) -> str:
        return f"prediction of {self.choice}"
