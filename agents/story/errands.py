"""Steps toward wants as things to go and do."""

from dataclasses import replace

from agents.outlook import Outlook
from agents.story import intentions, lookahead
from agents.story.steps import Step
from world import clock, options
from world.actions import ON_BUSINESS, Action
from world.grid import distance
from world.options import Option
from world.story import moves

REST_MINUTES = 15
"""How long after a talk the urge to seek out another stays low."""
PAIR_MINUTES = 100
TILES_PER_NAT = 25
OFFERED = 5


def open_to(view: Outlook) -> dict[Action, Step]:
    """The strongest few, best first. A move becomes going to talk to its listener."""
    scene, me = view.scene, view.me
    just_talked = view.now - max(me.talked.values(), default=0) < REST_MINUTES * clock.MINUTE
    found = []
    for step in lookahead.steps(view):
        other = scene.residents.get(step.to)
        if step.action:
            found.append(step)
        elif other and step.move and other.verb != "sleep" and scene.rules.conversation:
            if view.now - me.talked.get(other.slug, 0) < PAIR_MINUTES * clock.MINUTE:
                continue
            if moves.possible(scene, me, other, step.move):
                bother = distance(me.tile, other.tile) / TILES_PER_NAT + 2 * just_talked + (other.verb == "talk")
                found.append(replace(step, urge=step.urge - bother, action=Action("talk", other.slug, ON_BUSINESS)))
    best: dict[Action, Step] = {}
    for step in sorted(found, key=lambda step: -step.urge):
        if step.action and len(best) < OFFERED and not intentions.shuns(view, step.action):
            best.setdefault(step.action, step)
    return best


def with_options(view: Outlook, legal: list[Option], errands: dict[Action, Step]) -> list[Option]:
    """The world's options and these. Going to talk on business takes the place of going for company."""
    named = {option.label: option.action for option in legal}
    named |= {options.label(view.scene, view.me, action): action for action in errands}
    return [Option(action, label) for label, action in named.items() if label and not intentions.shuns(view, action)]
