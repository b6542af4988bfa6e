"""In the tick: follows what each resident is doing and what comes of it. No query and no model call."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from agents import outcomes, traits
from agents.minds import Minds
from agents.models import Decision, Experience
from agents.sleep import reward
from agents.sleep.foresight import Outcome
from world import clock, needs, options
from world.actions import VERBS, Action
from world.models import Event, Resident
from world.story import goods, moves

ROOFED = ("home", "workshop", "cafe", "market")
FRUITLESS = ("no_water", "no_food", "well_dry", "rebuffed", "searched")
PROMISES = {"kept": 1.0, "broken": -1.0}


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

    deed: str = ""
    move: bool = False
    whom: str = ""
    water: int = 0
    """The resident's purse when it began."""
    latest_water: int = 0
    outcome: Outcome = field(default_factory=dict)
    promised: list[int] = field(default_factory=list)
    settled: dict[str, Outcome] = field(default_factory=dict)

    def add(self, term: str, amount: float) -> None:
        self.outcome[term] = self.outcome.get(term, 0) + amount


def counterpart(verb: str, target: str) -> str:
    """The resident that an option is done with, if any."""
    return target if verb in VERBS and VERBS[verb].takes is Resident else ""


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
            if resident and decision.chosen is not None and decision.options and outcomes.applied(decision):
                chosen = decision.options[decision.chosen]
                self._begin(resident, chosen["verb"], chosen["target"], chosen["label"], decision.pk)
                self.episodes[resident.slug].move = decision.input is not None and decision.input.kind == "say"
                decided.add(resident.slug)
        events = [event for event in self.scene.events if event.data.get("resident") in self.scene.residents]
        actions = [event for event in events if event.type == "action"]
        early = [event for event in actions if event.tick < self.scene.town.tick]
        self._begin_each(event for event in early if event.data["resident"] not in decided)
        self._credit(events)
        self._note(events)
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
            deed=episode.deed,
            move=episode.move,
            whom=episode.whom,
            before=episode.start | {"water": episode.water},
            outcome=self._outcome(resident, episode),
            promised=episode.promised,
            settled=episode.settled,
        )
        self.ended.append(experience)

    def _outcome(self, resident: Resident, episode: Episode) -> Outcome:
        """Needs count by how far they ended from where doing nothing would have left them."""
        mind, hours = self.minds[resident], (self.scene.town.time - episode.time) / clock.HOUR
        body = needs.Constitution(mind.energy, mind.social_need)
        idle = needs.drain(episode.start, hours, "idle", body, self.scene.rules)
        changes = {need: change for need in idle if abs(change := episode.latest[need] - idle[need]) >= 1}
        episode.add("water", episode.latest_water - episode.water)
        return {term: round(amount, 2) for term, amount in (changes | episode.outcome).items() if amount}

    def _begin_each(self, actions: Iterable[Event]) -> None:
        for event in actions:
            resident, verb, target = (
                self.scene.residents[event.data["resident"]],
                event.data["verb"],
                event.data["target"],
            )
            deed = options.label(self.scene, resident, Action(verb, target, resident.amount))
            self._begin(resident, verb, target, deed)

    def _begin(self, resident: Resident, verb: str, target: str, deed: str, decision: int | None = None) -> None:
        before = self.episodes.get(resident.slug)
        start = before.latest if before else dict(resident.needs)
        water = before.latest_water if before else goods.purse(self.scene, resident)
        self.end(resident)
        about: dict[str, Any] = {"deed": deed, "whom": counterpart(verb, target)}
        self.episodes[resident.slug] = Episode(
            self.scene.town.time, verb, start, start, decision, water=water, latest_water=water, **about
        )

    def _note(self, events: Sequence[Event]) -> None:
        """What dreams will go by. Only what the resident itself met with: no onlooker's opinion, and nobody's word."""
        for event in events:
            data = event.data
            if event.type in ("commitment", "pardon"):
                self._promise(event)
            elif event.type == "move" and (asker := self.episodes.get(data["listener"])):
                act, answers = moves.ACTS[data["act"]], moves.ACTS[data["re"]].answers if data.get("re") else ()
                if data["act"] in answers and not (act.binds or act.claims):
                    asker.outcome["failed"] = 1
            elif episode := self.episodes.get(data["resident"]):
                if event.type in FRUITLESS:
                    episode.outcome["failed"] = 1
                if event.type in reward.OUTCOMES and event.type != "parched":  # Thirst is no fault of the deed in hand.
                    episode.add("luck", reward.OUTCOMES[event.type])

    def _promise(self, event: Event) -> None:
        """Its end belongs to the experience in which it was made, and so does any water that is paid back."""
        data = event.data
        repaid = data["term"].get("amount", 0) * ((data["term"]["kind"], data["status"]) == ("water", "kept"))
        for slug, water in (data["resident"], -repaid), (data["to"], repaid):
            if (episode := self.episodes.get(slug)) and data["status"] == "made":
                episode.promised.append(data["commitment"])
            elif episode:
                episode.settled[str(data["commitment"])] = {"promise": PROMISES.get(data["status"], 0), "water": water}
                episode.add("water", -water)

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
            episode.latest, episode.latest_water = dict(resident.needs), goods.purse(self.scene, resident)
            episode.sheltered |= self.scene.town.weather == "rainy" and self._under_a_roof(resident)
            for other in self.scene.residents.values() if slug in actors else ():
                if regard := self.minds.regard_change(other, resident):
                    episode.social += reward.social(self.minds.feelings(other), regard, traits.of(resident).sociability)
                    if other.slug == episode.whom:
                        episode.add("regard", regard)

    def _under_a_roof(self, resident: Resident) -> bool:
        place = self.scene.places.get(resident.target)
        there = place is not None and place.kind in ROOFED and not resident.walking and resident.verb != "talk"
        return there and not resident.asleep
