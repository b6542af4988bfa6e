"""The decision `reflect`: a few questions about recent days, then an insight for each that cites its evidence."""

from dataclasses import asdict
from typing import TypedDict

from django.utils.translation import gettext as _

from agents import habits
from agents.cognition import faults, kinds, lines, prompts
from agents.cognition.kinds import Cue, Kind
from agents.cognition.thinking import Effects, Thinking
from agents.llm.seam import Sampling
from agents.minds import Minds
from agents.models import Decision
from moderation import gate
from world import actions
from world.models import Resident

SLOT = "reflection"
"""Not the resident's own, which would then have to be read again for its next decision."""
LATELY = 40
THEMES = 6
QUESTIONS = 2
EVIDENCE = 4
SUPPORTS = 0.3
"""How like an insight a memory must be to count as its evidence."""


class Insight(TypedDict):
    text: int
    evidence: list[int]


class Reflected(Effects, total=False):
    insights: list[Insight]


def opens(minds: Minds, resident: Resident) -> Cue | None:
    scene, mind = minds.scene, minds[resident]
    ripe = scene.rules.reflection and mind.unreflected > scene.rules.reflect_importance
    at_ease = ripe and resident.verb in habits.PASTIMES and actions.busy(scene, resident)
    return {} if at_ease and not habits.overran(scene, resident, mind) else None


def reflect(thinking: Thinking) -> Reflected:
    if not thinking.scene.rules.memory:
        return {}
    insights: list[Insight] = []
    for question in _questions(thinking):
        memories = thinking.recall(question, EVIDENCE)
        opening = _("I have come to think that")
        prompt = prompts.context(thinking, memories, "").prompt(question, f'"{opening}')
        line = lines.draw(thinking, "reflect", prompt, "reflection", opening=opening, sentences=1, tries=2, cache=SLOT)
        if line is None:
            continue
        likeness = lines.similarities(line.text, [memory.text for memory in memories], thinking.language)
        if evidence := [memory.pk for memory, like in zip(memories, likeness, strict=True) if like >= SUPPORTS]:
            insights.append({"text": line.id, "evidence": evidence})
            thinking.decision.line, thinking.decision.line_prompt = line.id, asdict(prompt)
    return {"insights": insights}


def absorb(minds: Minds, resident: Resident, decision: Decision, effects: Reflected) -> None:
    minds[resident].unreflected = 0
    insights = effects.get("insights", [])
    texts = gate.visible(insight["text"] for insight in insights)
    for insight in insights:
        if text := texts.get(insight["text"]):
            event = minds.scene.emit("reflection", 5, resident=resident.slug, text=insight["text"])
            more = {"seq": event.seq, "sources": [insight["text"]], "evidence": insight["evidence"]}
            minds.remember(resident, "reflection", text, 7, **more)


def _questions(thinking: Thinking) -> list[str]:
    """Questions serve only as cues for recall, and are never shown. One that is not a question is dropped."""
    lately = thinking.mind.memories.exclude(kind="reflection").order_by("-time", "-id")[:LATELY]
    context = prompts.context(thinking, sorted(lately, key=lambda memory: -memory.importance)[:THEMES], "")
    questions = []
    for opening in (_("Why"), _("What should I"))[:QUESTIONS]:
        prompt = context.prompt(_("What question is on my mind?"), f'"{opening}')
        answer = thinking.model.generate("reflect", prompt, Sampling(24, 0.7, ("\n", '"'), 1), cache=SLOT)
        question = faults.tidy(opening + answer.text, finished=answer.finished)
        thinking.decision.prompt = asdict(prompt)
        if question.endswith("?") and not faults.FORMAT.search(question):
            questions.append(question)
    return questions


kinds.register(Kind("reflect", reflect, absorb, opens, order=4, handicap=90))
