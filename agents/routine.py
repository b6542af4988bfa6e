"""Each tick: who needs to think, and what everyone else does meanwhile."""

from agents import habits, plans
from agents.cognition import acting, kinds, talking
from agents.minds import Minds
from world import actions, clock
from world.actions import Action
from world.models import Conversation, Resident

WAIT_TICKS = 8
"""How long a resident stands waiting for its own decision before it gets on with its plan."""


def direct(minds: Minds, *, thinking: bool) -> None:
    """`thinking` says whether a model is there to answer. If not, instinct acts at once."""
    scene = minds.scene
    for resident in scene.in_turn():
        mind = minds[resident]
        if talk := scene.conversation(resident.slug):
            _converse(minds, resident, talk, thinking)
        elif resident.verb == "sleep":
            continue
        elif clock.is_night(scene.town.time):
            habits.start(minds, resident, Action("sleep", resident.home), "plan")
        else:
            if not any(step["end"] > scene.town.time and not step["appointment"] for step in mind.plan):
                mind.plan = plans.merged(mind.plan, plans.day(scene, resident, {}), scene.town.time)
            (_think if thinking else _by_instinct)(minds, resident)
    if thinking and scene.rules.breaks:
        acting.call_a_break(minds)


def _by_instinct(minds: Minds, resident: Resident) -> None:
    scene, mind = minds.scene, minds[resident]
    if (
        not actions.busy(scene, resident)
        or habits.interrupted(scene, resident, mind)
        or habits.overran(scene, resident, mind)
    ):
        habits.follow_instinct(minds, resident)
    elif habits.glances_up(scene, resident):
        habits.pursue(minds, resident, "instinct")


def _think(minds: Minds, resident: Resident) -> None:
    scene, idle, pending = minds.scene, not actions.busy(minds.scene, resident), minds.pending(resident)
    if resident.water and resident.needs["thirst"] < 40 and not resident.walking and resident.verb != "drink":
        habits.start(minds, resident, Action("drink"), "plan")
    elif pending is None and kinds.open_due(minds, resident, "free"):
        return
    elif pending and pending.kind == "act":
        if idle and scene.town.tick - pending.tick > WAIT_TICKS:
            habits.follow_plan(minds, resident)
    elif idle or habits.overran(scene, resident, minds[resident]):
        habits.follow_plan(minds, resident)
    elif habits.glances_up(scene, resident):
        habits.pursue(minds, resident, "plan")


def _converse(minds: Minds, resident: Resident, talk: Conversation, thinking: bool) -> None:
    pending, due = minds.pending(resident), kinds.due(minds, resident, "talking")
    if due is None:
        return
    if not thinking:
        talking.by_instinct(minds, resident, talk)
    elif pending is None:
        minds.open(resident, due[0], **due[1])
    elif pending.status == "open" and pending.kind != due[0] and not pending.replies:
        minds.recast(pending, due[0], **due[1])
