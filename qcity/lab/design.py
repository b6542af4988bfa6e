"""What an experiment file says. docs/lab.md describes each key."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from audience.replies import TEXT_LIMIT
from audience.viewers import NAME_LIMIT
from world import clock
from world.rules import Rules
from world.towns.plots import WantSpec
from world.towns.problems import Location, quote
from world.towns.schema import MAX_RESIDENTS, Part, ResidentSpec, TownRules, Trait
from world.towns.values import Folded, Note, OptionalSlug, Share, Slug, Tidy, as_list, as_slug, text

MAX_ARMS = 8
MAX_SEEDS = 50
MAX_DAYS = 60
MAX_PERTURBATIONS = 50
MAX_REPEATS = 100
MAX_MEASURES = 10
EVERYONE = "everyone"
TIMING = {"at", "every", "times"}
PERIOD = re.compile(r"([1-9]\d{0,3}) ?(m|min|minutes?|h|hours?|d|days?)", re.IGNORECASE)
UNITS = {"m": clock.MINUTE, "h": clock.HOUR, "d": clock.DAY}
WHEN = re.compile(r"\+ ?(\d{1,5}) ?([mh])|(?:day ([1-9]\d?),? )?([01]?\d|2[0-3]):([0-5]\d)", re.IGNORECASE)
USUAL_RULES = {"training": False, "narrator": False, "breaks": False}
"""Training stops by the wall clock, so it would differ between arms. No resident perceives the narrator. A break waits
on the whole town's silence, which would carry a treatment to residents who perceived nothing of it."""


def _checked_when(when: str) -> str:
    if when and not WHEN.fullmatch(when):
        raise ValueError(f'must be a time such as "09:30", "day 2 19:00", "+90m" or "+2h", not {quote(when)}')
    return when


def _checked_period(period: str) -> str:
    if period and not PERIOD.fullmatch(period):
        raise ValueError(f'must be a length of time such as "90m", "2h" or "1d", not {quote(period)}')
    return period


def moment(when: str, start: int) -> int:
    """The simulated time that `when` means in a run that begins at `start`, on its day 1."""
    if not (match := WHEN.fullmatch(when)):
        return start
    amount, unit, day, hours, minutes = match.groups()
    if amount:
        return start + int(amount) * (clock.HOUR if unit.lower() == "h" else clock.MINUTE)
    time = clock.midnight(start) + int(hours) * clock.HOUR + int(minutes) * clock.MINUTE
    return time + clock.DAY * (int(day) - 1 if day else time < start)


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


When = Annotated[str, Tidy, AfterValidator(_checked_when)]
Words = Annotated[str, text(TEXT_LIMIT, shortest=1), Tidy]
ModelName = Annotated[str, text(200), Tidy]
Switch = Annotated[bool, Folded]
OneOrMore = BeforeValidator(_listed)
Faculty = Annotated[Literal["memory", "reflection", "planning", "conversation", "baselines", "adapters"], Folded]
Sharing = Annotated[Literal["off", "plain", "hint", "promises", "law"], Folded]


def _recipients(value: Any) -> Any:
    listed = as_list(value)
    if not (isinstance(listed, list) and 0 < len(listed) <= MAX_RESIDENTS and all(isinstance(s, str) for s in listed)):
        raise ValueError(f"must be a resident's slug, a list of at most {MAX_RESIDENTS}, or {EVERYONE}")
    slugs = list(dict.fromkeys(map(as_slug, listed)))
    return slugs[0] if len(slugs) == 1 else slugs


class Message(Part):
    to: Annotated[str | list[str], BeforeValidator(_recipients)]
    text: Words
    sender: Annotated[str, text(NAME_LIMIT, shortest=1), Tidy] = "Robin"

    def recipients(self, cast: Collection[str] = ()) -> list[str]:
        if self.to == EVERYONE and cast and EVERYONE not in cast:
            return list(cast)
        return [self.to] if isinstance(self.to, str) else self.to


class Rumour(Part):
    to: Annotated[list[Slug], OneOrMore] = Field(min_length=1, max_length=MAX_RESIDENTS)
    text: Words


class Object(Part):
    type: Slug
    place: Slug
    note: Note = ""


class Well(Part):
    rule: Annotated[Literal["steady", "doubling"], Folded] | None = None
    capacity: int | None = Field(None, ge=1, le=1000)
    level: int | None = Field(None, ge=0, le=1000)


class Perturbation(Part):
    at: When = ""
    every: Annotated[str, Tidy, AfterValidator(_checked_period)] = ""
    times: int | None = Field(None, ge=1, le=MAX_REPEATS)
    message: Message | None = None
    rumour: Rumour | None = None
    object: Object | None = None
    weather: Annotated[Literal["clear", "cloudy", "rainy", "windy"], Folded] | None = None
    well: Well | None = None
    newcomer: ResidentSpec | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if len(self.model_fields_set - TIMING) != 1:
            raise ValueError("must have exactly one of: message, rumour, object, weather, well, newcomer")
        if self.times and not self.every:
            raise ValueError('has "times", so it needs "every", such as 2h')
        if self.newcomer and self.every:
            raise ValueError("cannot repeat: a newcomer arrives once")
        return self

    @property
    def kind(self) -> str:
        return next(iter(self.model_fields_set - TIMING))

    def moments(self, start: int, end: int) -> Sequence[int]:
        """With no `times`, it repeats until the run ends. The first is given even if it falls outside the run."""
        first = moment(self.at, start)
        if not (period := PERIOD.fullmatch(self.every)):
            return [first]
        step = int(period[1]) * UNITS[period[2][0].lower()]
        return range(first, first + self.times * step if self.times else max(end, first + 1), step)


class OwnWant(WantSpec):
    who: OptionalSlug = ""


class Change(Part):
    """What is different about one resident in an arm."""

    biography: Annotated[str, text(1500), Tidy] = ""
    voice: Annotated[str, text(200), Tidy] = ""
    traits: dict[Trait, Share] = {}
    model: ModelName = ""
    wants: list[OwnWant] | None = Field(None, max_length=10)
    """In place of all that they have. An empty list leaves them none."""


class Arm(Part):
    name: Slug
    model: ModelName = ""
    residents: dict[Slug, Change] = Field({}, max_length=MAX_RESIDENTS)
    ablate: Annotated[list[Faculty], OneOrMore] = []
    rules: TownRules = Rules()
    sharing: Sharing | None = None
    perturbations: list[Perturbation] = Field([], max_length=MAX_PERTURBATIONS)


class News(Part):
    name: Slug
    question: Words
    words: Annotated[list[Annotated[str, text(40, shortest=1), Tidy]], OneOrMore] = Field(min_length=1, max_length=20)


class Gathering(Part):
    news: Slug
    place: Slug
    start: When
    end: When
    host: OptionalSlug = ""


class Ending(Part):
    name: Slug
    kind: Slug
    about: Slug
    outcomes: Annotated[list[Slug], OneOrMore] = Field(min_length=1, max_length=MAX_MEASURES)


class Regard(Part):
    """Either may be left out, for the mean over everyone."""

    who: OptionalSlug = ""
    whom: OptionalSlug = ""


def _regards(value: Any) -> Any:
    if isinstance(value, str | bool) and (word := str(value).lower()) in ("true", "yes", "on", "false", "no", "off"):
        return [{}] if word in ("true", "yes", "on") else []
    return [value] if isinstance(value, dict) else value


class Measures(Part):
    divergence: Switch = False
    activity: Switch = False
    commons: Switch = False
    threads: Switch = False
    promises: Switch = False
    regard: Annotated[list[Regard], BeforeValidator(_regards)] = Field([], max_length=MAX_MEASURES)
    news: list[News] = Field([], max_length=MAX_MEASURES)
    gatherings: list[Gathering] = Field([], max_length=MAX_MEASURES)
    endings: list[Ending] = Field([], max_length=MAX_MEASURES)
    questions: list[Words] = Field([], max_length=MAX_MEASURES)


class Design(Part):
    name: Annotated[str, text(80, shortest=1), Tidy]
    about: Annotated[str, text(1000), Tidy] = ""
    town: Annotated[str, text(300), Tidy] = ""
    fork: OptionalSlug = ""
    residents: list[Slug] = Field([], max_length=MAX_RESIDENTS)
    rules: TownRules = Rules()
    days: float = Field(0, ge=0, le=MAX_DAYS)
    hours: float = Field(0, ge=0, le=24 * MAX_DAYS)
    until_dry: Switch = False
    sharing: Sharing = "off"
    seeds: Annotated[list[Annotated[int, Field(ge=0, lt=2**53)]], OneOrMore] = Field(
        [1, 2, 3], min_length=1, max_length=MAX_SEEDS
    )
    perturbations: list[Perturbation] = Field([], max_length=MAX_PERTURBATIONS)
    arms: list[Arm] = Field(min_length=1, max_length=MAX_ARMS)
    measures: Measures = Measures(divergence=True, activity=True)

    @property
    def seconds(self) -> int:
        return round(self.days * clock.DAY + self.hours * clock.HOUR)

    def arm(self, name: str) -> Arm:
        return next(arm for arm in self.arms if arm.name == name)

    def rules_of(self, arm: Arm) -> dict[str, Any]:
        """What this arm lays over the town's own rules."""
        given = self.rules.model_dump(exclude_unset=True) | arm.rules.model_dump(exclude_unset=True)
        return USUAL_RULES | given | dict.fromkeys(arm.ablate, False)

    def schedule(self, arm: Arm, start: int) -> list[tuple[int, Location, Perturbation]]:
        """Everything that befalls this arm, in order: when, and where the file says so."""
        end = start + self.seconds
        # One repeat more than is allowed is enough for the check that refuses it.
        timed = [(t, at, one) for at, one in self._located(arm) for t in one.moments(start, end)[: MAX_REPEATS + 1]]
        return sorted(timed, key=lambda entry: entry[0])

    def _located(self, arm: Arm) -> Iterator[tuple[Location, Perturbation]]:
        for index, perturbation in enumerate(self.perturbations):
            yield ("perturbations", index), perturbation
        for index, perturbation in enumerate(arm.perturbations):
            yield ("arms", self.arms.index(arm), "perturbations", index), perturbation
