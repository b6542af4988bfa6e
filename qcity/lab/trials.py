"""One arm under one seed, from its checkpoint to its end. The tick and the minds are the live town's."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from django.db import transaction

from agents.llm import registry
from agents.models import Mind
from qcity.engine import headless
from qcity.lab import sharing, treatments
from qcity.lab.design import Arm, Design
from qcity.lab.saves import restoring
from qcity.lab.saves.capturing import Saved
from world import clock
from world.inputs import Refused
from world.models import Town
from world.rules import Rules

DRAWS_AN_HOUR = 10_000


@dataclass
class Bookmark:
    """All that a trial knows besides its town, so that another worker can carry on with it."""

    seq: int
    tick: int
    start: int
    given: int = 0
    """How many perturbations have been given."""
    hour: int = -1
    shared: list[int] = field(default_factory=list)
    """The rounds of sharing that have been held."""
    unsent: int = 0


@dataclass
class Trial:
    design: Design
    arm: Arm
    town: Town
    bookmark: Bookmark

    @classmethod
    def begin(
        cls, design: Design, arm: Arm, seed: int, saved: Saved, slug: str, vet: Callable[[Town], None] = lambda _: None
    ) -> "Trial":
        town = restoring.restore(saved, slug, finish=vet, seed=seed, paused=False, speed=1, pace=1)
        bookmark = Bookmark(town.seq, town.tick, town.time)
        treatments.prepare(town, design, arm)
        town.refresh_from_db()
        return cls(design, arm, town, bookmark)

    @property
    def rounds(self) -> int:
        return math.ceil(self.design.seconds / clock.DAY)

    @property
    def finished(self) -> bool:
        town = self.town
        doubling = town.rules.get("well_rule") == "doubling"
        dry = doubling and town.well_level < self.rules.well_collapse and town.tick > self.bookmark.tick
        return town.time >= self.bookmark.start + self.design.seconds or (self.design.until_dry and dry)

    @property
    def rules(self) -> Rules:
        return Rules(**self.town.rules)

    def step(self) -> None:
        town, bookmark = self.town, self.bookmark
        if town.paused:
            raise Refused("Someone has paused this run's town.")
        self._align_draws()
        schedule = self.design.schedule(self.arm, bookmark.start)[bookmark.given :]
        for time, _at, perturbation in schedule:
            # A newcomer must have arrived before anything else that is due can refer to them.
            if time <= town.time:
                bookmark.unsent += treatments.give(town, perturbation)
                bookmark.given += 1
                if perturbation.newcomer:
                    break
        if not (schedule and schedule[0][0] <= town.time) and town.tick > bookmark.tick:
            self._share()
        headless.step(town.pk, ticks=headless.STRIDE, until=self._next_stop(time for time, *_rest in schedule))
        town.refresh_from_db(fields=["seq", "tick", "time", "paused", "rules", "well_level"])

    def _next_stop(self, due: Iterable[int]) -> int:
        """When the trial next has something to see to. Rounds of sharing and a dry well are looked for every tick."""
        now = self.town.time
        if self.design.until_dry or (self.arm.sharing or self.design.sharing) != "off":
            return now
        return min(now - now % clock.HOUR + clock.HOUR, self.bookmark.start + self.design.seconds, *due)

    def _align_draws(self) -> None:
        """A decision's seed comes from how many its resident has made, so one extra would shift all later draws.

        Setting that count from the clock each hour brings the arms' draws back into step.
        """
        if (hour := self.town.time // clock.HOUR) != self.bookmark.hour:
            self.bookmark.hour = hour
            with transaction.atomic():
                Town.objects.select_for_update(no_key=True).get(pk=self.town.pk)
                Mind.objects.filter(resident__town=self.town).update(decisions=hour * DRAWS_AN_HOUR)

    def _share(self) -> None:
        manner, held = self.arm.sharing or self.design.sharing, self.bookmark.shared
        today = sharing.round_of(self.town.time)
        if manner != "off" and today not in held and len(held) < self.rounds and not registry.is_off():
            held.append(today)
            sharing.hold(self.town.pk, hint=manner == "hint", promises=manner == "promises", law=manner == "law")
