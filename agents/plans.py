"""Day plans: a list of steps, and which of them holds now."""

from collections.abc import Collection, Sequence
from typing import NotRequired, TypedDict

from world import clock, options
from world.actions import Action
from world.models import Resident
from world.scene import Scene

BLOCKS = {"morning": (6.0, 12.0), "afternoon": (12.5, 17.5), "evening": (17.5, 21.5)}
"""The hours that a plan fills by choice."""
LUNCH = (12.0, 12.5)
BED = (21.5, 24.0)
SET_OFF = 25 * clock.MINUTE
"""How long before an appointment a resident starts walking."""


class Step(TypedDict):
    start: int
    end: int
    verb: str
    target: str
    label: str
    appointment: bool
    sources: NotRequired[list[int]]
    """The utterances that told of an appointment."""


def step(scene: Scene, resident: Resident, action: Action, start: int, end: int, *, appointment: bool = False) -> Step:
    label = options.label(scene, resident, action)
    return Step(start=start, end=end, verb=action.verb, target=action.target, label=label, appointment=appointment)


def action(step: Step) -> Action:
    return Action(step["verb"], step["target"])


def habit(scene: Scene, resident: Resident, block: str) -> Action:
    """What the resident does in this part of the day for want of a better idea."""
    if block != "evening" and resident.workplace in scene.places:
        return Action("work", resident.workplace)
    square = scene.first("plaza")
    return Action("go", square.slug) if square else Action("rest", resident.home)


def day(scene: Scene, resident: Resident, chosen: dict[str, Action]) -> list[Step]:
    """Today's steps: what was chosen for each block or else habit, with lunch and bed."""
    hours = [(BLOCKS[block], chosen.get(block) or habit(scene, resident, block)) for block in BLOCKS]
    if cafe := scene.first("cafe"):
        hours.append((LUNCH, Action("eat", cafe.slug)))
    hours.append((BED, Action("sleep", resident.home)))
    midnight = clock.midnight(scene.town.time)
    return [
        step(scene, resident, what, midnight + int(start * clock.HOUR), midnight + int(end * clock.HOUR))
        for (start, end), what in sorted(hours, key=lambda entry: entry[0])
    ]


def merged(old: Sequence[Step], new: Sequence[Step], time: int) -> list[Step]:
    """New steps replace those that start at the same time. Appointments still to come are kept."""
    steps = {(s["start"], s["appointment"]): s for s in (*old, *new) if s["end"] > clock.midnight(time)}
    return [steps[key] for key in sorted(steps)]


def without(plan: Sequence[Step], utterances: Collection[int]) -> list[Step]:
    """Less the appointments that these utterances told of."""
    return [step for step in plan if set(step.get("sources", ())).isdisjoint(utterances)]


def current(plan: Sequence[Step], time: int) -> Step | None:
    """The step that holds now. An appointment comes before routine."""
    now = [s for s in plan if s["start"] - SET_OFF * s["appointment"] <= time < s["end"]]
    return max(now, key=lambda s: (s["appointment"], s["start"]), default=None)


def next_appointment(plan: Sequence[Step], time: int) -> Step | None:
    return next((s for s in plan if s["appointment"] and s["end"] > time), None)
