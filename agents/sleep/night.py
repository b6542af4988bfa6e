"""The night: the tick marks it as due, and the sleep worker sees it through."""

import math
import shutil
from collections.abc import Sequence
from time import monotonic, sleep

from django.db.models import F, Max, QuerySet

from agents.cognition import kinds
from agents.llm import locks
from agents.llm.hub import Progress, silent
from agents.minds import Minds
from agents.models import Adapter, Decision, Experience, Mind, Night, Tally
from agents.sleep import consolidation, learning, waking
from agents.sleep.experiences import Follower
from world import clock, rows
from world.models import Town
from world.rules import Rules

TALLY = rows.Query(lambda town: Tally.objects.filter(town=town))
EVERY = 3
"""Each resident has a turn to train at least once in this many nights."""
SHARE = 0.25
"""More residents have one, until this share of the town's day has gone by the clock."""


class Watch:
    """Keeps the day's experiences, and at nightfall makes everyone's night due. Calls no model."""

    def __init__(self, minds: Minds) -> None:
        self.minds, town = minds, minds.scene.town
        (self.tally,) = TALLY(town.pk) or [Tally.objects.create(town=town)]
        self.follower = Follower(minds, self.tally.episodes)

    def tick(self, finished: Sequence[Decision], *, thinking: bool) -> bool:
        """True if night has just fallen."""
        minds, scene, tally = self.minds, self.minds.scene, self.tally
        time, day = scene.town.time, _day_of(scene.town.time)
        if scene.town.paused and not finished:
            return False
        self.follower.follow(finished)
        if thinking:
            waking.tell(scene)
        if clock.is_night(time) and tally.slept < day:
            tally.slept = day
            for resident in scene.residents.values():
                self.follower.end(resident)
            Night.objects.bulk_create(Night(mind=minds[r], day=day, time=time) for r in scene.residents.values())
            return True
        if clock.is_night(time) and clock.day(time) > day > tally.dreamt:
            tally.dreamt = day
            for resident in scene.residents.values() if thinking else ():
                if minds.pending(resident) is None:
                    kinds.open_due(minds, resident, "asleep")
        return False

    def save(self) -> None:
        tally = self.tally
        Experience.objects.bulk_create(self.follower.ended)
        rows.write(
            Tally, {tally.pk: {"episodes": self.follower.stored(), "slept": tally.slept, "dreamt": tally.dreamt}}
        )


def _day_of(time: int) -> int:
    """The small hours belong to the day before."""
    return clock.day(time - clock.MORNING)


def unfinished() -> QuerySet[Night]:
    return Night.objects.exclude(status="done")


def now(minds: Sequence[Mind], progress: Progress = silent) -> list[Night]:
    """Give these minds of one town a night at once, whatever the hour. Waits for any training already under way."""
    town = minds[0].resident.town
    while True:
        with locks.alone(locks.TRAINER) as alone:
            if alone:
                town.refresh_from_db()
                due = Night.objects.bulk_create(Night(mind=m, day=_day_of(town.time), time=town.time) for m in minds)
                run(town.pk, progress, everyone=True)
                return list(Night.objects.filter(pk__in=[night.pk for night in due]).order_by("id"))
        progress("Waiting for the training that is under way", None)
        sleep(1)


def run(town_id: int, progress: Progress | None = None, *, everyone: bool = False) -> None:
    """See through the town's due nights, waiting while residents train. Safe to run twice, or twice at once.

    Residents take turns to train, as many as the machine has time for; with `everyone`, or on a GPU, all get theirs.
    """
    nights = unfinished().filter(mind__resident__town=town_id)
    waiting = list(nights.order_by("id").values_list("pk", "status"))
    if not waiting:
        return
    progress = progress or silent
    for done, (number, state) in enumerate(waiting):
        if state == "due":
            progress("Consolidating the day", done / len(waiting))
            consolidation.consolidate(number)
    with locks.alone(locks.TRAINER) as alone:
        if alone:
            _clear_up()
            _take_turns(Town.objects.get(pk=town_id), nights.filter(status="rested"), progress, everyone)


def _clear_up() -> None:
    """Nobody else is training, so whatever says that it is belongs to a worker that died."""
    abandoned = Adapter.objects.filter(status=Adapter.Status.TRAINING)
    abandoned.update(status=Adapter.Status.FAILED, reason="The sleep worker stopped while it trained.")
    shutil.rmtree(learning.workroom(), ignore_errors=True)


def _take_turns(town: Town, rested: QuerySet[Night], progress: Progress, everyone: bool) -> None:
    rules, started = Rules(**town.rules), monotonic()
    tried: set[int] = set()
    least, on_card = math.ceil(town.residents.filter(retired=False).count() / EVERY), False
    day_seconds = (clock.NIGHT - clock.MORNING) / rules.tick_seconds + rules.night_ticks
    longest_waiting = F("last_turn").asc(nulls_first=True)
    turns = rested.annotate(last_turn=Max("mind__adapters__id")).order_by(longest_waiting, "mind", "-id")
    for night in list(turns.select_related("mind__resident__town")):
        # Claimed before the work: a night whose training kills the worker must not be tried for ever.
        if not Night.objects.filter(pk=night.pk, status="rested").update(status="done"):
            continue
        try:
            if not rules.training:
                raise learning.Skipped("Training is turned off.")
            if night.mind_id in tried:
                raise learning.Skipped("A later night took its turn.")
            allowed = day_seconds * (1 if len(tried) < least else SHARE)
            if tried and monotonic() - started > allowed and not (everyone or on_card):
                raise learning.Skipped("It was another resident's turn.")
            on_card = (learning.learn(night, rules, progress).training or {}).get("device") == "cuda"
            tried.add(night.mind_id)
        except learning.Skipped as why:
            Night.objects.filter(pk=night.pk).update(untrained=str(why))
