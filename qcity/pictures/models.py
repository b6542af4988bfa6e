import secrets

from django.db import models
from django.utils import timezone

from world.models import Thing, Town


def new_key() -> str:
    return secrets.token_hex(16)


class Pictures(models.QuerySet["Picture"]):
    def hung(self, **thing: object) -> "Pictures":
        """Those that are on an object now."""
        things = Thing.objects.filter(town=models.OuterRef("town"), picture=models.OuterRef("key"), **thing)
        return self.filter(models.Exists(things))


class Picture(models.Model):
    """The file is in the row, so that saves, forks and backups carry it, and a takedown removes it as it commits."""

    town = models.ForeignKey(Town, models.CASCADE, related_name="pictures", db_index=False)
    key = models.SlugField(max_length=32, default=new_key, help_text="In its address. A copy of the town keeps it.")
    jpeg = models.BinaryField()
    utterance = models.BigIntegerField(help_text="What stands for it in reports and takedowns.")
    description = models.BigIntegerField(null=True, help_text="The latest utterance that says what it shows.")
    created_at = models.DateTimeField(default=timezone.now)

    due_at = models.DateTimeField(null=True, help_text="When a model should next try to describe it.")
    tries = models.PositiveSmallIntegerField(default=0)
    problem = models.TextField(blank=True, help_text="Why the last try failed.")

    objects = Pictures.as_manager()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("town", "key"), name="picture_key"),)

    def __str__(self) -> str:
        return f"picture {self.key}"
