"""A dream's abstract step: what a resident expects of a deed, from its own past, and what that is worth to it.

An outcome maps terms to amounts: the points of each need, `water`, the other's `regard`, `luck` (the reward of what
befell), `promise` (1 if kept, -1 if broken) and `failed`.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from agents.models import Experience
from world import clock, needs

Outcome = dict[str, float]

HALF_LIFE_DAYS = 4
"""Evidence fades, so that what was once shunned is tried again."""
DOUBT = 0.5
"""How many experiences of nothing happening a resident starts with."""
STRANGER = 0.15
"""The most that a deed done with others counts for, in experiences, with someone it was never done with."""

# Worth is in nats.
NEED = 5.0
WATER = 1.2
REGARD = 0.06
LUCK, MISHAP = 3.0, 7.0
KEPT, BROKEN = 0.8, 5.0
WANT = 1.5


@dataclass(frozen=True)
class Prospect:
    outcome: Outcome
    sure: float
    """From 0, for a deed never done, towards 1."""


def followed_through(lived: Sequence[Experience]) -> list[tuple[Experience, Outcome]]:
    """Each experience, oldest first, with all that came of it. One with a promise still open is not yet known.

    Going to talk to someone is credited with the whole talk.
    """
    endings = {int(number): ending for row in lived for number, ending in row.settled.items()}
    found: list[tuple[Experience, Outcome]] = []
    talk: tuple[str, Outcome] | None = None
    for row in lived:
        outcome = _sum([row.outcome, *(endings.get(number, {}) for number in row.promised)])
        if not row.move:
            talk = (row.whom, outcome) if row.verb == "talk" else None
        elif talk and talk[0] == row.whom:
            talk[1].update(_sum([talk[1], outcome | {"failed": 0}]))
        if row.deed and all(number in endings for number in row.promised):
            found.append((row, outcome))
    return found


def _sum(outcomes: Iterable[Outcome]) -> Outcome:
    total: Outcome = defaultdict(float)
    for outcome in outcomes:
        for term, amount in outcome.items():
            total[term] += amount
    return dict(total)


class Hindsight:
    """How each deed has turned out for one resident, and with whom."""

    def __init__(self, lived: Sequence[Experience], now: int) -> None:
        self._known: dict[str, list[tuple[str, float, Outcome]]] = defaultdict(list)
        for row, outcome in followed_through(lived):
            weight = 0.5 ** (max(0, now - row.time) / clock.DAY / HALF_LIFE_DAYS)
            self._known[row.deed].append((row.whom, weight, outcome))

    def expect(self, deed: str, whom: str = "") -> Prospect:
        known = self._known.get(deed, [])
        same = [entry for entry in known if entry[0] == whom]
        total = sum(weight for _, weight, _ in same or known)
        if not total:
            return Prospect({}, 0.0)
        shares = ({term: amount * weight / total for term, amount in one.items()} for _, weight, one in same or known)
        evidence = total if same else min(total, STRANGER)
        return Prospect(_sum(shares), evidence / (evidence + DOUBT))


def worth(before: Mapping[str, float], prospect: Prospect, *, serves: float, sociability: float) -> dict[str, float]:
    """What playing the prospect forward from `before` gains, in parts. `serves` is the weight of the want behind it."""
    outcome = defaultdict(float, prospect.outcome)
    after = needs.change(before, outcome)
    parts = {
        "needs": NEED * sum(_lack(before[need]) - _lack(after[need]) for need in needs.NAMES),
        "water": WATER * math.log((2 + max(0.0, before["water"] + outcome["water"])) / (2 + before["water"])),
        "regard": REGARD * (0.5 + sociability) * outcome["regard"],
        "luck": (LUCK if outcome["luck"] > 0 else MISHAP) * outcome["luck"],
        "promise": (KEPT if outcome["promise"] > 0 else BROKEN) * outcome["promise"],
        "want": WANT * serves * (1 - 2 * outcome["failed"]),
    }
    return {part: prospect.sure * value for part, value in parts.items()}


def _lack(level: float) -> float:
    """The same points matter more to someone who is short of them."""
    return (1 - level / 100) ** 2
