"""The decision `remark`: a few words on a picture that the resident has just seen."""

from dataclasses import asdict

from django.utils.translation import gettext as _

from agents.cognition import fidelity, kinds, lines, prompts, wording
from agents.cognition.kinds import Cue, Kind
from agents.cognition.thinking import Effects, Thinking
from agents.llm.seam import Prompt
from agents.minds import Minds
from agents.models import Decision
from agents.story import looking
from world.models import Resident

SALIENCE = 4


def _attempt(picture: str) -> str:
    return f"remark {picture}"


def opens(minds: Minds, resident: Resident) -> Cue | None:
    """One at a time, or a new picture in a crowd would hold up every other thought."""
    for thing in looking.in_view(minds.scene, resident):
        if any(decision.kind == "remark" for decision in minds.unfinished):
            break
        inner = minds.inner(resident)
        belief = inner.belief(looking.fact_of(thing).key)
        if belief and belief.first_hand and belief.time > inner.tried.get(_attempt(thing.picture), -1):
            return {"picture": thing.picture}
    return None


def remark(thinking: Thinking) -> Effects:
    decision, me = thinking.decision, thinking.resident
    descriptions = (t.description for t in thinking.scene.things.values() if t.picture == decision.cue["picture"])
    shown = next(iter(thinking.read(descriptions).values()), "")
    if not shown:
        return {}
    words = {"name": me.name, "line": prompts.quoted(shown)}
    parts = (
        me.voice,
        _("%(name)s stops to look at a picture. It shows this: %(line)s") % words,
        _("Write what %(name)s says about what is in the picture, in at most 20 words.") % words,
    )
    prompt = Prompt(wording.writer(thinking.language), "\n".join(filter(None, parts)), f'{me.name}: "')

    def fault(line: str) -> str:
        return fidelity.about_a_picture(line, shown, thinking.language)

    line = lines.draw(thinking, "speak", prompt, "speech", allowed=[shown], check=fault, cache=wording.SLOT)
    decision.line, decision.line_prompt = line.id if line else None, asdict(prompt)
    return {}


def absorb(minds: Minds, resident: Resident, decision: Decision, effects: Effects) -> None:
    """Said or not, the moment has passed."""
    scene = minds.scene
    minds.inner(resident).tried[_attempt(decision.cue["picture"])] = scene.town.time
    if decision.line and not resident.asleep:
        if scene.rules.conversation:
            scene.emit("speech", SALIENCE, resident=resident.slug, text=decision.line, to=None, tone="neutral")
        else:
            scene.emit("thought", SALIENCE, resident=resident.slug, text=decision.line)


kinds.register(Kind("remark", remark, absorb, opens, order=0, handicap=5))
