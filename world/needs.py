"""The six needs. Each runs from 0 (unmet) to 100 (fully met)."""

from collections.abc import Mapping
from dataclasses import dataclass

from world.rules import Rules

START = {"thirst": 55.0, "hunger": 65.0, "energy": 90.0, "company": 55.0, "fun": 60.0, "hygiene": 70.0}
NAMES = tuple(START)

PARCHED = 15
URGENT = 25
BODILY = ("thirst", "hunger", "energy")

SLEEP_SLOWS = 0.45
"""The share of the waking drain that goes on in sleep."""

PER_HOUR = {
    "sleep": {"energy": 10.0},
    "rest": {"energy": 14.0, "fun": 12.0},
    "work": {"hygiene": -1.0},
    "go": {"fun": 14.0},
}


@dataclass(frozen=True)
class Constitution:
    """What the body needs to know of the mind."""

    energy: float = 0.6
    social_need: float = 0.5


def change(needs: Mapping[str, float], points: Mapping[str, float]) -> dict[str, float]:
    return {name: round(min(100.0, max(0.0, needs[name] + points.get(name, 0))), 3) for name in NAMES}


def drain(needs: Mapping[str, float], hours: float, verb: str, body: Constitution, rules: Rules) -> dict[str, float]:
    """The needs after `hours` spent on `verb`."""
    rates = {
        "thirst": -rules.thirst_per_hour,
        "hunger": -rules.hunger_per_hour,
        "energy": -rules.energy_per_hour * (1.5 - body.energy),
        "company": -rules.company_per_hour * 2 * body.social_need,
        "fun": -rules.fun_per_hour,
        "hygiene": -rules.hygiene_per_hour,
    }
    if verb == "sleep":
        rates = {name: rate * SLEEP_SLOWS for name, rate in rates.items()} | {"energy": 0.0}
    if verb in ("work", "build"):
        rates["energy"] -= rules.work_energy_per_hour
    for name, rate in PER_HOUR.get(verb, {}).items():
        rates[name] += rate
    return change(needs, {name: rate * hours for name, rate in rates.items()})


def urgent(needs: Mapping[str, float]) -> str | None:
    """The most pressing bodily need, if one is urgent."""
    name = min(BODILY, key=lambda name: needs[name])
    return name if needs[name] < URGENT else None
