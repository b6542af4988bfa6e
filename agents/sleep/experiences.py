"""In the tick: follows what each resident is doing and what comes of it. No query and no model call."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from agents import outcomes, traits
from agents.minds import Minds
from agents.models import Decision, Experience
from agents.sleep import reward
from world import needs
from world.models import Event, Resident

ROOFED = ("home", "workshop", "cafe", "market")


@dataclass
class Episode:
    """An experience that is still going on."""

    time: int
    verb: str
    start: dict[str, float]
    """The resident's needs when it began."""
    latest: dict[str, float]
    decision: int | None = None
    gains: dict[str, float] = field(default_factory=dict)
    outcomes: float = 0.0
    social: float = 0.0
    sheltered: bool = False
    spoke: bool = False


class Follower:
    def __init__(self, minds: Minds, stored: dict[str, dict[str, Any]]) -> None:
        self.minds, self.scene = minds, minds.scene
        self.episodes = {slug: Episode(**fields) for slug, fields in stored.items()}
        self.ended: list[Experience] = []

    def stored(self) -> dict[str, dict[str, Any]]:
        return {slug: vars(episode) for slug, episode in self.episodes.items()}

    def follow(self, finished: Sequence[Decision]) -> None:
        """Decisions are applied before the world moves on; plans and instinct start actions after it has."""
        self.episodes = {slug: episode for slug, episode in self.episodes.items() if slug in self.scene.residents}
        residents = {self.minds[resident].pk: resident for resident in self.scene.residents.values()}
        decided = set()
        for decision in finished:
            resident = residents.get(decision.mind_id or 0)
            if resident and decision.input and outcomes.applied(decision) and decision.kind in ("act", "turn"):
                self._begin(resident, decision.input.payload.get("verb", "talk"), decision.pk)
                decided.add(resident.slug)
        events = [event for event in self.scene.events if event.data.get("resident") in self.scene.residents]
        actions = [event for event in events if event.type == "action"]
        early = [event for event in actions if event.tick < self.scene.town.tick]
        self._begin_each(event for event in early if event.data["resident"] not in decided)
        self._credit(events)
        self._begin_each(event for event in actions if event.tick == self.scene.town.tick)

    def end(self, resident: Resident) -> None:
        episode = self.episodes.pop(resident.slug, None)
        if episode is None:
            return
        earned = reward.environmental(episode.start, episode.gains, episode.outcomes, sheltered=episode.sheltered)
        neglected = needs.urgent(episode.start)
        if neglected and not episode.gains.get(neglected):
            earned += reward.NEED_FAILED / 2
        experience = Experience(
            mind=self.minds[resident],
            decision_id=episode.decision,
            time=episode.time,
            verb=episode.verb,
            spoke=episode.spoke,
            environmental=round(earned, 3),
            social=round(episode.social, 3),
            feeling=round(reward.feeling(self.minds.feelings(resident)), 3),
            company=resident.needs["company"],
            energy=resident.needs["energy"],
        )
        self.ended.append(experience)

    def _begin_each(self, actions: Iterable[Event]) -> None:
        for event in actions:
            self._begin(self.scene.residents[event.data["resident"]], event.data["verb"])

    def _begin(self, resident: Resident, verb: str, decision: int | None = None) -> None:
        before = self.episodes.get(resident.slug)
        start = before.latest if before else dict(resident.needs)
        self.end(resident)
        self.episodes[resident.slug] = Episode(self.scene.town.time, verb, start, start, decision)

    def _credit(self, events: Sequence[Event]) -> None:
        for event in events:
            if episode := self.episodes.get(event.data["resident"]):
                episode.outcomes += reward.OUTCOMES.get(event.type, 0)
                episode.spoke |= event.type in ("speech", "post")
        # A listener's standing moves too, but only one who did something has earned the change.
        actors = {event.data["resident"] for event in events if event.type != "action"}
        for slug, episode in self.episodes.items():
            resident = self.scene.residents[slug]
            for need, level in resident.needs.items():
                if level > episode.latest[need]:
                    episode.gains[need] = round(episode.gains.get(need, 0) + level - episode.latest[need], 3)
            episode.latest = dict(resident.needs)
            episode.sheltered |= self.scene.town.weather == "rainy" and self._under_a_roof(resident)
            for other in self.scene.residents.values() if slug in actors else ():
                if regard := self.minds.regard_change(other, resident):
                    episode.social += reward.social(self.minds.feelings(other), regard, traits.of(resident).sociability)

    def _under_a_roof(self, resident: Resident) -> bool:
        place = self.scene.places.get(resident.target)
        there = place is not None and place.kind in ROOFED and not resident.walking and resident.verb != "talk"
        return there and not resident.asleep
