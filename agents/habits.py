"""What residents do with no model: by instinct, by the day's plan, or after what they want."""

from collections.abc import Sequence
from contextlib import suppress

from agents import instinct, plans
from agents.minds import Minds
from agents.models import Mind
from agents.outlook import Outlook
from agents.story import errands, intentions
from agents.story.steps import Step
from world import actions, clock, needs, options
from world.actions import Action
from world.inputs import Refused
from world.models import Resident
from world.scene import Scene

URGENT_MINUTES = 30
RECENT_KEPT = 8
PASTIMES = ("work", "rest", "go")
SERVES = {"thirst": ("draw", "drink", "fetch"), "hunger": ("eat",), "energy": ("rest", "sleep")}
GLANCE_TICKS = 40
"""How often a resident at a pastime looks up, to see whether something that it wants has become pressing."""


def start(minds: Minds, resident: Resident, action: Action, by: str, causes: Sequence[int] = ()) -> None:
    with suppress(Refused):
        actions.begin(minds.scene, resident, action, by, causes)
        note_action(minds[resident], action, minds.scene.town.time)


def note_action(mind: Mind, action: Action, time: int) -> None:
    mind.recent = [*mind.recent, [action.verb, action.target, time]][-RECENT_KEPT:]


def _strongest(minds: Minds, view: Outlook, steps: dict[Action, Step]) -> tuple[Action, Sequence[int]]:
    """The strongest urge of all, with its causes."""
    scene, resident = view.scene, view.me
    choices = [option.action for option in errands.with_options(view, options.legal(scene, resident), steps)]
    action = instinct.pick(scene, resident, minds[resident], choices, {key: step.urge for key, step in steps.items()})
    return action, steps[action].causes if action in steps else ()


def follow_instinct(minds: Minds, resident: Resident, by: str = "instinct", because: Sequence[int] = ()) -> None:
    view = minds.outlook(resident)
    action, causes = _strongest(minds, view, errands.open_to(view))
    minds[resident].decided_at = minds.scene.town.time
    start(minds, resident, action, by, causes or because)


def pursue(minds: Minds, resident: Resident, by: str) -> bool:
    """Take a step toward a want, if that is the strongest urge. A step is routine: the want is what was chosen."""
    view = minds.outlook(resident)
    steps = errands.open_to(view)
    if not any(step.urge > instinct.PLANNED for step in steps.values()):
        return False
    action, causes = _strongest(minds, view, steps)
    if action in steps:
        start(minds, resident, action, by, causes)
    return action in steps


def glances_up(scene: Scene, resident: Resident) -> bool:
    return resident.verb in PASTIMES and not resident.walking and (scene.town.tick + resident.x) % GLANCE_TICKS == 0


def interrupted(scene: Scene, resident: Resident, mind: Mind) -> bool:
    """Whether something cannot wait for the present action to end."""
    time = scene.town.time
    if resident.walking or time - mind.decided_at < URGENT_MINUTES * clock.MINUTE:
        return False
    need, step = needs.urgent(resident.needs), plans.current(mind.plan, time)
    hopeless = {"thirst": scene.town.well_level < 1 and not resident.water, "hunger": scene.town.food < 1}
    if need and not hopeless.get(need) and resident.verb not in SERVES[need]:
        return True
    fresh = step is not None and step["appointment"] and mind.decided_at < step["start"] - plans.SET_OFF
    return fresh and step is not None and resident.target != step["target"]


def overran(scene: Scene, resident: Resident, mind: Mind) -> bool:
    """Whether the plan has moved on, to lunch or the evening, since the resident took up its present pastime."""
    if resident.walking or resident.verb not in PASTIMES or not mind.recent:
        return False
    step = plans.current(mind.plan, scene.town.time)
    return step is not None and not step["appointment"] and mind.recent[-1][2] < step["start"]


def follow_plan(minds: Minds, resident: Resident) -> None:
    """Take the plan's present step, refined by how things stand. This is the resident's own routine, no fallback."""
    if pursue(minds, resident, "plan"):
        return
    scene = minds.scene
    step = plans.current(minds[resident].plan, scene.town.time)
    action = plans.action(step) if step and step["target"] in scene.places else Action("idle")
    source = scene.first("well")
    if action.verb == "work" and source and scene.town.well_level >= 1 and instinct.crops_want_water(scene, resident):
        action = Action("draw", source.slug, scene.rules.draw_limit)
    elif action.verb == "work" and not actions.can_work(resident):
        action = Action("rest", resident.home)
    elif action.verb == "eat" and (resident.needs["hunger"] >= options.SATED or scene.town.food < 1):
        action = Action("go", action.target)
    if minds[resident].intends and intentions.shuns(minds.outlook(resident), action):
        follow_instinct(minds, resident, "plan")
    else:
        start(minds, resident, action, "plan")
