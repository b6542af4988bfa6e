"""The narrator, who tells the observer's highlights to viewers. Residents never perceive it."""

import re
from collections.abc import Sequence
from dataclasses import asdict

from agents.cognition import kinds, lines, prompts
from agents.cognition.kinds import Kind
from agents.cognition.thinking import Effects, Thinking
from agents.llm.seam import Prompt
from agents.minds import Minds
from agents.models import Decision
from world import clock, senses
from world.models import Event, Resident
from world.scene import Scene
from world.towns.values import as_sentence
from world.vernacular import gettext as _

STALE = clock.HOUR
"""Narration that would come this late is dropped."""


def cue(minds: Minds) -> None:
    """Moves and other story events have sentences of their own, which a retelling could only make less true."""
    events = {event.seq: event for event in minds.scene.events}
    highlight = next((event for event in events.values() if event.type == "highlight"), None)
    about = events.get(highlight.data["about"]) if highlight else None
    if (
        highlight
        and not (about and "names" in about.data)
        and not any(decision.kind == "narrate" for decision in minds.unfinished)
    ):
        minds.open(None, "narrate", **highlight.data)


def narrate(thinking: Thinking) -> Effects:
    scene, town, decision = thinking.scene, thinking.scene.town, thinking.decision
    event = scene.town.events.filter(seq=decision.cue["about"]).first()
    facts = _facts(thinking, event) if event and scene.town.time - event.time < STALE else ""
    if not facts:
        return {}
    system = _("You narrate a gentle television documentary about a village with one well. Add no new facts.")
    if town.premise:
        system = _("You narrate a gentle television documentary about %(town)s. %(premise)s Add no new facts.")
        system %= {"town": town.name, "premise": as_sentence(town.premise)}
    user = _("%(facts)s\nTell this in one short, vivid sentence.") % {"facts": facts}
    prompt = Prompt(f"{system} {prompts.in_language(thinking.language)}".strip(), user, '"')
    line = lines.draw(thinking, "narrate", prompt, "narration", allowed=[facts], sentences=1, tries=2, cache="narrator")
    decision.line, decision.line_prompt = line.id if line else None, asdict(prompt)
    return {}


def _facts(thinking: Thinking, event: Event) -> str:
    scene, data = thinking.scene, event.data
    told = {
        "drew": _("%(name)s drew %(amount)s buckets of water. %(well)s"),
        "well_dry": _("%(name)s came for water and found the well dry."),
        "gave": _("%(name)s gave water to %(other)s, who was thirsty."),
        "parched": _("%(name)s is weak with thirst. %(well)s"),
        "harvest": _("%(name)s brought in a harvest. The cafe has food again."),
        "no_food": _("%(name)s came to eat, but the cafe has no food left."),
        "crops_wilted": _("The crops are wilting for lack of water. %(well)s"),
        "joined": _("%(name)s has just moved to town."),
    }
    name, other = (_introduce(scene.residents.get(data.get(key) or "")) for key in ("resident", "to"))
    words = {"name": name, "other": other, "amount": data.get("amount"), "well": senses.well_in_words(scene)}
    return told.get(event.type, "") % words


def _introduce(resident: Resident | None) -> str:
    """With their pronouns, or the one that the biography uses, or the model guesses."""
    if resident is None:
        return _("someone")
    pronouns = [resident.pronouns] if resident.pronouns else re.findall(r"\b(?:she|he)\b", resident.biography.lower())
    notes = [resident.species, resident.role, *pronouns[:1]]
    return f"{resident.name} ({', '.join(filter(None, notes))})" if any(notes) else resident.name


def tell(scene: Scene, finished: Sequence[Decision]) -> None:
    for decision in finished:
        if decision.kind == "narrate" and decision.line:
            scene.emit("narration", 4, text=decision.line, **decision.cue)


kinds.register(Kind("narrate", narrate, handicap=90))
