"""Bodies and things. Only `world.scene.hold` changes these rows once a town exists."""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models

from world import clock, needs


class Town(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=80)
    language = models.CharField(max_length=12, default="en")
    premise = models.TextField(blank=True, default="", help_text="What sort of place it is, for prompts and the page.")
    words = models.JSONField(default=dict, blank=True, help_text="What it calls water, a bucket and itself.")
    seed = models.BigIntegerField(default=1)
    rules = models.JSONField(default=dict, help_text="The rules that differ from the defaults.")
    map = models.JSONField(default=list)
    live = models.BooleanField(default=True, help_text="Whether the once-a-second tick runs this town.")

    seq = models.BigIntegerField(default=0)
    tick = models.BigIntegerField(default=0)
    beat = models.BigIntegerField(default=0, help_text="When the next live tick is due, in Unix milliseconds.")
    ticked_at = models.DateTimeField(null=True)
    time = models.BigIntegerField(default=clock.OPENING)
    paused = models.BooleanField(default=False)
    speed = models.FloatField(default=1.0)
    pace = models.FloatField(default=1.0)
    weather = models.CharField(max_length=12, default="clear")

    well_level = models.FloatField(default=0)
    growth = models.FloatField(default=40)
    moisture = models.FloatField(default=45)
    food = models.IntegerField(default=12)
    things_made = models.IntegerField(default=0)

    def __str__(self) -> str:
        return self.name


class Place(models.Model):
    KINDS = ("home", "plaza", "well", "fields", "grove", "workshop", "cafe", "market")

    town = models.ForeignKey(Town, models.CASCADE, related_name="places")
    slug = models.SlugField()
    name = models.CharField(max_length=60)
    kind = models.CharField(max_length=12, choices=[(kind, kind) for kind in KINDS])
    look = models.CharField(max_length=12, blank=True, default="", help_text="How it is drawn, if not as its kind.")
    x = models.IntegerField()
    y = models.IntegerField()
    w = models.IntegerField()
    h = models.IntegerField()
    door_x = models.IntegerField()
    door_y = models.IntegerField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("town", "slug"), name="place_slug"),)

    def __str__(self) -> str:
        return self.name

    @property
    def door(self) -> tuple[int, int]:
        return self.door_x, self.door_y


def fresh_needs() -> dict[str, float]:
    return dict(needs.START)


class Resident(models.Model):
    town = models.ForeignKey(Town, models.CASCADE, related_name="residents")
    slug = models.SlugField()
    name = models.CharField(max_length=40)
    nicknames = models.JSONField(default=list, blank=True, help_text="Other names that they answer to.")
    pronouns = models.CharField(max_length=24, blank=True, default="")
    species = models.CharField(max_length=24, blank=True, default="")
    role = models.CharField(max_length=60, blank=True)
    biography = models.TextField()
    voice = models.CharField(max_length=200, blank=True, help_text="How this resident talks, as a sentence.")
    look = models.JSONField(default=dict, blank=True)
    home = models.SlugField()
    workplace = models.SlugField(blank=True)
    nature = models.JSONField(
        default=dict,
        blank=True,
        help_text="For the mind, opaque to the world: `baselines` and `regards` (read once), `traits`, `model`.",
    )
    retired = models.BooleanField(default=False)

    x = models.IntegerField()
    y = models.IntegerField()
    path = models.JSONField(default=list)
    trail = models.JSONField(default=list)
    indoors = models.BooleanField(default=False)
    needs = models.JSONField(default=fresh_needs)
    water = models.IntegerField(default=0)
    drawn = models.IntegerField(default=0)

    verb = models.CharField(max_length=12, default="idle")
    target = models.CharField(max_length=50, blank=True)
    amount = models.IntegerField(default=0)
    walking = models.BooleanField(default=False)
    until = models.BigIntegerField(default=0, help_text="When the action ends, in simulated seconds.")
    by = models.CharField(max_length=12, default="instinct")
    feeling = models.CharField(max_length=16, blank=True)
    talked = models.JSONField(default=dict, help_text="When the last talk with each resident ended.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("town", "slug"), name="resident_slug"),)

    def __str__(self) -> str:
        return self.name

    @property
    def tile(self) -> tuple[int, int]:
        return self.x, self.y

    @property
    def asleep(self) -> bool:
        return self.verb == "sleep" and not self.walking

    @property
    def parched(self) -> bool:
        return bool(self.needs["thirst"] < needs.PARCHED)


class ThingType(models.Model):
    """A kind of object: what it gives to each sense, and what it is good for."""

    SENSES = ("sight", "hearing", "touch", "warmth", "taste")

    town = models.ForeignKey(Town, models.CASCADE, related_name="thing_types")
    slug = models.SlugField()
    name = models.CharField(max_length=60)
    senses = models.JSONField(default=dict, blank=True)
    use = models.CharField(max_length=80, blank=True, help_text='What one does with it: "play the fiddle".')
    effects = models.JSONField(default=dict, blank=True, help_text="Points that one use adds to each need.")
    portable = models.BooleanField(default=True)

    class Meta:
        verbose_name = "object type"
        constraints = (models.UniqueConstraint(fields=("town", "slug"), name="thing_type_slug"),)

    def __str__(self) -> str:
        return self.name


class Thing(models.Model):
    town = models.ForeignKey(Town, models.CASCADE, related_name="things")
    number = models.IntegerField(help_text="Its public id, counted within the town.")
    type = models.ForeignKey(ThingType, models.CASCADE)
    x = models.IntegerField()
    y = models.IntegerField()
    holder = models.SlugField(blank=True)
    note = models.BigIntegerField(null=True, blank=True, help_text="The utterance written on it.")
    picture = models.CharField(max_length=32, blank=True, default="", help_text="The key of the picture on it.")
    description = models.BigIntegerField(null=True, blank=True, help_text="The approved utterance of what that shows.")
    stray = models.BooleanField(default=False, help_text="Left by the object keeper, which may take it back.")

    class Meta:
        verbose_name = "object"
        constraints = (models.UniqueConstraint(fields=("town", "number"), name="thing_number"),)

    def __str__(self) -> str:
        return f"{self.type.name} #{self.number}"

    @property
    def tile(self) -> tuple[int, int]:
        return self.x, self.y


class Conversation(models.Model):
    """A talk in progress between two residents, named by slug."""

    town = models.ForeignKey(Town, models.CASCADE, related_name="conversations")
    speaker = models.SlugField(help_text="Whose turn it is.")
    listener = models.SlugField()
    lines = models.JSONField(default=list, help_text="[speaker, utterance id, tone] for each turn so far.")
    moves = models.JSONField(default=list, help_text="The speaker, the move and its event's seq for each turn so far.")
    turns = models.IntegerField(help_text="The most turns it may take.")
    started = models.BigIntegerField(help_text="The tick at which it began.")
    spoken = models.BigIntegerField(help_text="The tick of the last turn.")

    def __str__(self) -> str:
        return f"{self.speaker} and {self.listener}"

    def other(self, slug: str) -> str:
        return self.listener if slug == self.speaker else self.speaker


class Ledger(models.Model):
    """A town's plots as its host wrote them, and its story as it stands. `world.ledger` has the shape."""

    town = models.OneToOneField(Town, models.CASCADE, primary_key=True, related_name="+")
    plots = models.JSONField(default=dict)
    state = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"ledger of town {self.town_id}"


class Thread(models.Model):
    """A question that the observer has found in the log. It keeps its own beats, and so outlives the log's pruning."""

    town = models.ForeignKey(Town, models.CASCADE, related_name="threads", db_index=False)
    number = models.IntegerField(help_text="Its public id, counted within the town.")
    kind = models.CharField(max_length=16)
    subject = models.TextField(help_text="What an event must be about to be one of its beats.")
    cast = models.JSONField(default=list)
    beats = models.JSONField(default=list, help_text="Events in their public shape. The first poses the question.")
    opened = models.BigIntegerField(help_text="The seq of the event that announced it.")
    closed = models.BigIntegerField(null=True, help_text="The seq of the event that announced its outcome.")
    outcome = models.CharField(max_length=64, blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("town", "number"), name="thread_number"),)
        indexes = (models.Index(fields=("town",), condition=models.Q(closed=None), name="thread_open"),)

    def __str__(self) -> str:
        return f"{self.kind} {self.number}"


class Input(models.Model):
    """A request to change the world. The tick gives it exactly one outcome."""

    town = models.ForeignKey(Town, models.CASCADE, related_name="inputs")
    kind = models.CharField(max_length=24)
    payload = models.JSONField(default=dict)
    source = models.CharField(max_length=80)
    created_at = models.DateTimeField(auto_now_add=True)
    status = models.CharField(max_length=8, default="pending", help_text="pending, applied or refused")
    reason = models.TextField(blank=True)
    tick = models.BigIntegerField(null=True)

    class Meta:
        indexes = (models.Index(fields=("town",), condition=models.Q(status="pending"), name="input_pending"),)

    def __str__(self) -> str:
        return f"{self.kind} from {self.source}"


class Event(models.Model):
    """One immutable line of a town's log. Text is held elsewhere and named by utterance id."""

    TEXT_KEYS = ("text", "message", "viewer", "quote")

    town = models.ForeignKey(Town, models.CASCADE, related_name="events", db_index=False)
    seq = models.BigIntegerField()
    tick = models.BigIntegerField()
    time = models.BigIntegerField()
    type = models.CharField(max_length=24)
    salience = models.SmallIntegerField(default=1)
    data = models.JSONField(default=dict)
    utterances = ArrayField(models.BigIntegerField(), default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("town", "seq"), name="event_seq"),)
        indexes = (
            models.Index(fields=("town", "time"), name="event_time"),
            models.Index(fields=("town", "seq"), condition=~models.Q(type="state"), name="event_story"),
            GinIndex(fields=("utterances",), condition=~models.Q(utterances=[]), name="event_utterances"),
        )

    def __str__(self) -> str:
        return f"{self.seq} {self.type}"

    def public(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("seq", "tick", "time", "type", "salience", "data")}


class Snapshot(models.Model):
    town = models.ForeignKey(Town, models.CASCADE, related_name="snapshots", db_index=False)
    seq = models.BigIntegerField()
    time = models.BigIntegerField()
    state = models.JSONField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("town", "seq"), name="snapshot_seq"),)

    def __str__(self) -> str:
        return f"{self.town_id} at {self.seq}"
