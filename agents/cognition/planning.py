"""The decisions `plan` and `revise`: the day's plan each morning, and a change to it when news calls for one."""

from dataclasses import asdict

import numpy as np

from agents import appointments, plans
from agents.appointments import Appointment
from agents.cognition import choosing, kinds, lines, prompts
from agents.cognition.kinds import Cue, Kind
from agents.cognition.prompts import Context
from agents.cognition.thinking import Effects, Thinking
from agents.llm.seam import ModelError
from agents.minds import Minds
from agents.models import Decision, Memory
from agents.plans import Step
from world import clock, options
from world.actions import Action
from world.models import Resident
from world.vernacular import gettext as _

MEMORIES = 5
HABIT = 3.0
STAYING_IN = 2.0
"""A small model favours "go home" for being short, whoever it plays."""


class Planned(Effects, total=False):
    steps: list[Step]


def _plan_opens(minds: Minds, resident: Resident) -> Cue | None:
    return {} if minds.scene.rules.planning and minds[resident].planned_day < clock.day(minds.scene.town.time) else None


def _revise_opens(minds: Minds, resident: Resident) -> Cue | None:
    return {"memory": minds[resident].news[0]} if minds.scene.rules.planning and minds[resident].news else None


def plan(thinking: Thinking) -> Planned:
    memories = thinking.recall(_("What matters most to me today? Plans, promises, water, work."), MEMORIES)
    dearest = max(thinking.outlook.inner.wants, key=lambda want: want.weight, default=None)
    setting = (prompts.moment(thinking), prompts.body(thinking), prompts.wish(thinking, dearest.why if dearest else ()))
    context = prompts.train_of_thought(thinking, memories, " ".join(filter(None, setting)))
    steps, opening = _steps(thinking, context), _("Today I")
    prompt = context.prompt(_("What do I want from today?"), f'"{opening}')
    try:
        if line := lines.draw(thinking, "plan", prompt, "plan", opening=opening, sentences=1, tries=2):
            thinking.decision.line, thinking.decision.line_prompt = line.id, asdict(prompt)
    except ModelError as error:
        thinking.redrew(f"no line: {type(error).__name__}")
    return {"steps": steps}


def revise(thinking: Thinking) -> Planned:
    """Weigh an invitation, or rethink the rest of the day after bad news."""
    news = Memory.objects.filter(pk=thinking.decision.cue["memory"]).first()
    if news is None:
        return {}
    context = prompts.context(thinking, [news], prompts.moment(thinking))
    found = appointments.find(news.text, news.time, thinking.scene)
    return {"steps": _attend(thinking, context, news, found) if found else _steps(thinking, context)}


def absorb(minds: Minds, resident: Resident, decision: Decision, effects: Planned) -> None:
    scene, mind, revised = minds.scene, minds[resident], decision.kind == "revise"
    if revised:
        mind.news = [number for number in mind.news if number != decision.cue.get("memory")]
    else:
        mind.planned_day, mind.intention = clock.day(decision.time), decision.line
    if steps := effects.get("steps"):
        mind.plan = plans.merged(mind.plan, steps, scene.town.time)
        scene.emit("plan", 4 if revised else 2, resident=resident.slug, text=decision.line, revised=revised)


def _pastimes(thinking: Thinking, block: str) -> list[Action]:
    scene, resident = thinking.scene, thinking.resident
    verbs = {"fields": "work", "grove": "rest", "cafe": "go", "market": "go", "plaza": "go"}
    elsewhere = [place for place in scene.places.values() if block == "evening" or place.slug != resident.workplace]
    outings = [Action(verbs[place.kind], place.slug) for place in elsewhere if place.kind in verbs]
    return list(dict.fromkeys([plans.habit(scene, resident, block), *outings, Action("rest", resident.home)]))


def _steps(thinking: Thinking, context: Context) -> list[Step]:
    """Choose a pastime for each part of the day that is still to come."""
    scene, resident, character = thinking.scene, thinking.resident, thinking.traits
    leads = {"morning": _("This morning I will"), "afternoon": _("This afternoon I will")}
    leads["evening"] = _("This evening I will")
    chosen: dict[str, Action] = {}
    for block, (_start, end) in plans.BLOCKS.items():
        if clock.hour(scene.town.time) >= end:
            continue
        choices = _pastimes(thinking, block)
        labels = [options.label(scene, resident, action) for action in choices]
        prompt = context.prompt(_("What do I want from today?"), leads[block])
        scores = thinking.model.score("plan", prompt, choosing.continuations(labels))
        urges = np.array([2 * (character.sociability - 0.5) * (action.verb == "go") for action in choices])
        if block == "evening":
            urges -= [2 * (action.verb == "work") for action in choices]
        else:
            urges[0] += HABIT + 2 * character.diligence
        urges[-1] -= STAYING_IN
        seed = thinking.decision.seed + len(chosen)
        chosen[block] = choices[choosing.draw(choosing.leaning(scores) + urges, seed, labels)]
        thinking.decision.prompt = asdict(prompt)
    return [step for step in plans.day(scene, resident, chosen) if step["end"] > scene.town.time]


def _attend(thinking: Thinking, context: Context, news: Memory, appointment: Appointment) -> list[Step]:
    scene, action = thinking.scene, Action("go", appointment.place)
    step = plans.step(
        scene, thinking.resident, action, appointment.start, appointment.start + appointments.LASTS, appointment=True
    )
    step["sources"] = news.sources
    if any(other["appointment"] and other["start"] == step["start"] for other in thinking.mind.plan):
        return []
    if news.kind == "thought":
        return [step]  # One's own undertaking needs no weighing.
    labels = [_("Yes"), _("No")]
    question = _("Will I %(action)s at %(time)s?") % {"action": step["label"], "time": clock.face(step["start"])}
    prompt = context.prompt(question, _("My answer:"))
    scores = thinking.model.score("plan", prompt, choosing.continuations(labels))
    host = scene.residents.get(news.about) or scene.residents.get(news.teller)
    keenness = 3 * (thinking.traits.sociability - 0.3) + (thinking.relationship(host).regard / 20 if host else 0)
    thinking.decision.prompt = asdict(prompt)
    going = choosing.draw(choosing.leaning(scores) + np.array([keenness, 0]), thinking.decision.seed, labels) == 0
    return [step] if going else []


kinds.register(Kind("plan", plan, absorb, _plan_opens, order=1, handicap=90))
kinds.register(Kind("revise", revise, absorb, _revise_opens, order=2, handicap=30))
