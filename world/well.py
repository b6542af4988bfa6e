"""The town's only water. There is no referee: whoever comes first may take it."""

from world.rules import Rules

SIP = 50
"""Points of thirst that one unit quenches."""


def capacity(rules: Rules, population: int) -> int:
    return max(1, round(rules.well_capacity_each * population))


def regained(level: float, block: str, rules: Rules, population: int, *, flow: float = 1, works: float = 0) -> float:
    """The level once `block` of the day has begun. `flow` scales a steady gain, and `works` is what projects add."""
    level += works
    if rules.well_rule == "steady":
        level += flow * rules.well_regain_each * population
    elif block == "morning":
        level = 0 if level < rules.well_collapse else 2 * level
    return round(min(level, capacity(rules, population)), 6)


def draw(level: float, wanted: int, carried: int, rules: Rules) -> int:
    """How many whole units a resident gets."""
    return max(0, min(wanted, rules.draw_limit, rules.carry_limit - carried, int(level)))
