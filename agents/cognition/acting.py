"""The decision `act`: what to do next, and a few words for it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

from django.utils.translation import gettext as _

from agents import habits, instinct, plans, traits
from agents.cognition import choosing, kinds, lines, prompts, talking, voices, wording
from agents.cognition.kinds import Cue, Kind
from agents.cognition.prompts import Context
from agents.cognition.thinking import Effects, Thinking
from agents.cognition.voices import Counsel
from agents.llm.seam import ModelError, Prompt
from agents.minds import Minds
from agents.models import Decision, Memory
from agents.story import errands, repertoire
from agents.story.steps import Step, of
from world import actions, chance, clock, needs, options, senses
from world.actions import Action
from world.models import Resident
from world.options import Option
from world.story.moves import EARSHOT
from world.terms import Move, pack

REGARD_PER_NAT = 60
MUSING = 0.5
RETHINK_MINUTES = 10
LULL = 0.25
"""The share of `decision_minutes` for which the whole town may be quiet before someone takes a break."""
STRUCK = 1.5
"""How much a striking memory adds to the urge to post."""


class Acted(Effects, total=False):
    stir: int
    """The striking memory that was taken to the voices."""


def opens(minds: Minds, resident: Resident) -> Cue | None:
    scene, mind = minds.scene, minds[resident]
    minutes = (scene.town.time - mind.decided_at) / clock.MINUTE
    due = not actions.busy(scene, resident) and minutes >= scene.rules.decision_minutes
    # Minds are back. Otherwise the town would wait for a whole shift to end.
    rethink = resident.by == "instinct" and resident.verb in habits.PASTIMES and minutes >= RETHINK_MINUTES
    return {} if due or rethink or habits.interrupted(scene, resident, mind) else None


def call_a_break(minds: Minds) -> None:
    """Shifts begin together, so without breaks the model would idle and the town be silent until they end.

    A break falls to whoever has gone longest without a choice, and to the sociable sooner.
    """
    scene, time = minds.scene, minds.scene.town.time
    if minds.unfinished or scene.conversations:
        return
    stirred = (max([minds[r].decided_at, *r.talked.values()]) for r in scene.residents.values())
    if time - max(stirred, default=0) < LULL * scene.rules.decision_minutes * clock.MINUTE:
        return

    def can_leave_off(resident: Resident) -> bool:
        step = plans.current(minds[resident].plan, time)
        bound = needs.urgent(resident.needs) or (step and step["appointment"])
        return resident.verb in habits.PASTIMES and not resident.walking and not bound

    def restlessness(resident: Resident) -> float:
        return (time - minds[resident].decided_at) * (0.25 + traits.of(resident).sociability)

    if resident := max(filter(can_leave_off, scene.in_turn()), key=restlessness, default=None):
        minds.open(resident, "act", break_from=[resident.verb, resident.target])


def act(thinking: Thinking) -> Acted:
    decision, scene, resident = thinking.decision, thinking.scene, thinking.resident
    steps = errands.open_to(thinking.outlook)
    offered = errands.with_options(thinking.outlook, options.legal(scene, resident), steps)
    offered = [o for o in offered if [o.action.verb, o.action.target] != decision.cue.get("break_from")]
    if thinking.caller is None:
        offered = [option for option in offered if option.action.verb != "post"]
    labels = [option.label for option in offered]
    context = frame(thinking, next(iter(steps.values()), None))
    stir = _stir(thinking)
    counsel = _counsel(thinking, context, stir)
    effects: Acted = {"stir": stir} if stir else {}
    context = replace(context, voice=counsel.words)
    urges = _urges(thinking, offered, counsel, steps)
    choice = choosing.choose(
        thinking.caller, context, labels, seed=decision.seed, language=thinking.language, urges=urges
    )
    chosen, by = offered[choice.index], "model" if thinking.caller else "instinct"
    decision.prompt, decision.chosen, decision.voice = asdict(choosing.question(context)), choice.index, counsel.words
    decision.options = [
        choosing.option(o.label, o.action.verb, o.action.target, p, learned, _serves(thinking, o.action, steps))
        for o, p, learned in zip(offered, choice.distribution, choice.learned, strict=True)
    ]
    payload = {"resident": resident.slug, **asdict(chosen.action), "by": by}
    step = steps.get(chosen.action)
    payload |= {"causes": list(step.causes)} if step else {}
    thinking.request = ("intent", payload)
    if thinking.caller is None:
        return effects
    try:
        payload |= _remark(thinking, context, chosen)
    except ModelError as error:
        thinking.redrew(f"no line: {type(error).__name__}")
    return effects


def absorb(minds: Minds, resident: Resident, decision: Decision, effects: Acted) -> None:
    mind, time = minds[resident], minds.scene.town.time
    mind.decided_at = time
    if mind.stir == effects.get("stir"):
        mind.stir = None
    if decision.input and decision.input.status == "applied":
        habits.note_action(mind, Action(decision.input.payload["verb"], decision.input.payload["target"]), time)
    elif decision.input is None and not resident.asleep:
        habits.follow_instinct(minds, resident)


def frame(thinking: Thinking, step: Step | None = None) -> Context:
    """What the resident has in mind before any voice or message. `step` is the most pressing toward a want."""
    situation = f"{prompts.situation(thinking)} {prompts.wish(thinking, step.why if step else ())}".strip()
    talk = thinking.scene.conversation(thinking.resident.slug)
    said = talking.so_far(thinking, talk) if talk else []
    return prompts.train_of_thought(thinking, thinking.recall(situation), situation, said)


def _stir(thinking: Thinking) -> int | None:
    """Routine moments consult no voice."""
    return thinking.mind.stir if thinking.caller else None


def _counsel(thinking: Thinking, context: Context, stir: int | None) -> Counsel:
    memory = Memory.objects.filter(pk=stir).first() if stir else None
    return voices.consult(thinking, context, memory) if memory else Counsel()


def _urges(
    thinking: Thinking, offered: Sequence[Option], counsel: Counsel, steps: Mapping[Action, Step]
) -> list[float]:
    choices, wanted = [option.action for option in offered], {action: step.urge for action, step in steps.items()}
    urges = instinct.urges(thinking.scene, thinking.resident, thinking.mind, choices, wanted)
    for index, action in enumerate(choices):
        urges[index] += counsel.urges.get(action.verb, 0) + STRUCK * (action.verb == "post" and bool(counsel.words))
        if action.verb in ("talk", "give"):
            # People seek out those they love and those they have a bone to pick with, but share only with the first.
            regard = thinking.outlook.regard(action.target) / REGARD_PER_NAT
            urges[index] += abs(regard) if action.verb == "talk" else 3 * regard
    return urges


def _serves(thinking: Thinking, action: Action, steps: Mapping[Action, Step]) -> float:
    """One's own work is wanted too, by the diligent most."""
    if step := steps.get(action):
        return thinking.outlook.stake(step.why, step.causes)
    return thinking.traits.diligence / 2 * (action == Action("work", thinking.resident.workplace))


def _continued(context: Context, label: str, more: str) -> Prompt:
    """The choosing prompt carried on past the choice, so that only `more` is new to the model."""
    asked = choosing.question(context)
    return replace(asked, prefill=f"{asked.prefill} {label}. {more}")


def _remark(thinking: Thinking, context: Context, chosen: Option) -> dict[str, object]:
    """A post, a word to someone near, the reason for something new, a passing thought, or nothing."""
    decision, resident, action = thinking.decision, thinking.resident, chosen.action
    dice, opening = chance.dice(decision.seed, "remark"), ""
    fresh = not any([action.verb, action.target] == done[:2] for done in thinking.mind.recent)
    unheard = resident.indoors or not thinking.scene.rules.conversation
    near = [] if unheard else senses.near(thinking.scene, resident, EARSHOT)
    free = next((other for other in near if not thinking.scene.conversation(other.slug)), None)
    if action.verb == "talk":
        return {}  # The talk itself comes next.
    if action.verb == "post":
        return _post(thinking)
    if fresh and free and dice.random() < thinking.traits.sociability**2 / 2:
        lead = _('On my way I tell %(name)s why: "') % {"name": free.name}
        manner, prompt = "speech", _continued(context, chosen.label, lead)
    elif fresh:
        asked = choosing.question(context)
        opening = _("%(choice)s, because") % {"choice": f"{asked.prefill} {chosen.label}"}
        manner, prompt = "thought", replace(asked, prefill=opening)
    elif dice.random() < MUSING:
        lead = _('I think to myself: "')
        manner, prompt = "thought", _continued(context, chosen.label, f"{resident.voice} {lead}".strip())
    else:
        return {}
    line = lines.draw(thinking, "speak", prompt, manner, opening=opening, sentences=1, tries=2)
    if line is None:
        return {}
    decision.line, decision.line_prompt = line.id, asdict(prompt)
    return {"text": line.id, "manner": manner, "repetition": line.repetition}


def _post(thinking: Thinking) -> dict[str, object]:
    """A post tells the town what its author most wants told, or is about nothing much."""
    view = thinking.outlook
    posted = {post.fact.key for post in view.story.feed if post.fact}
    fresh = (belief for belief in view.convictions() if belief.fact.key not in posted)
    belief = max(fresh, key=lambda belief: repertoire.interest(view, belief), default=None)
    worth_it = belief is not None and repertoire.interest(view, belief) > 0.5
    move = (
        Move("tell", **of(belief)) if belief and worth_it else repertoire.small_talk(view, "", thinking.decision.seed)
    )
    line = wording.post(thinking, move)
    return {"text": line.id, "manner": "post", "move": pack(move)} if line else {}


kinds.register(Kind("act", act, absorb, opens, order=3, handicap=25, awaited=True, by_instinct=True))
