"""Models of others. Every night, what struck a resident about each acquaintance becomes its belief about them.
For the one who mattered most that day, a model then puts the belief in the resident's own words.
"""

from dataclasses import asdict

from django.db.models import QuerySet, Sum
from django.utils.translation import gettext as _

from agents.cognition import kinds, lines, prompts
from agents.cognition.kinds import Cue, Kind
from agents.cognition.thinking import Effects, Thinking
from agents.minds import Minds
from agents.models import Decision, Memory, Mind, Relationship
from agents.sleep import sources
from moderation import gate
from world import clock
from world.models import Resident

TELLING = 4
"""The importance from which a memory says something about a person."""
MEMORIES = 3
LONGEST = 160


def _about_others(mind: Mind, since: int) -> QuerySet[Memory]:
    return mind.memories.filter(time__gt=since).exclude(about__in=("", mind.resident.slug)).exclude(kind="reply")


def rewrite(mind: Mind, since: int, now: int) -> list[str]:
    """Returns the slugs of those whose belief changed. Runs in a transaction, and calls no model."""
    memories = list(_about_others(mind, since).filter(time__lte=now).order_by("importance", "time", "id"))
    memories = [memory for memory in memories if len(memory.text) <= LONGEST]
    gone = sources.withdrawn(source for memory in memories for source in memory.sources)
    strongest = {memory.about: memory for memory in memories if gone.isdisjoint(memory.sources)}
    changed = []
    for other in mind.resident.town.residents.filter(slug__in=strongest).order_by("id"):
        memory = strongest[other.slug]
        relationship = Relationship.objects.filter(mind=mind, other=other).first()
        if relationship is None or (relationship.belief and memory.importance < TELLING):
            continue
        belief = _("I keep in mind: %(memory)s") % {"memory": memory.text}
        if belief != relationship.belief:
            Relationship.objects.filter(pk=relationship.pk).update(belief=belief, sources=memory.sources)
            changed.append(other.slug)
    return changed


class Believed(Effects, total=False):
    about: int


def opens(minds: Minds, resident: Resident) -> Cue | None:
    return {} if minds.scene.rules.reflection and minds.scene.rules.memory else None


def believe(thinking: Thinking) -> Believed:
    """The minds worker's part: one sentence about the person who most filled the day."""
    today = _about_others(thinking.mind, thinking.decision.time - clock.DAY).filter(about__in=thinking.scene.residents)
    weights = today.values("about").annotate(weight=Sum("importance")).order_by("-weight", "about")
    slug = weights.values_list("about", flat=True).first()
    if slug is None or thinking.caller is None:
        return {}
    other = thinking.scene.residents[slug]
    memories = list(today.filter(about=slug).order_by("-importance", "-time", "-id")[:MEMORIES])
    opening = _("I think %(name)s is") % {"name": other.name}
    question = _("What kind of person is %(name)s?") % {"name": other.name}
    prompt = prompts.context(thinking, memories, "").prompt(question, f'"{opening}')
    line = lines.draw(thinking, "reflect", prompt, "belief", opening=opening, sentences=1, tries=2)
    if line and len(line.text) <= LONGEST:
        thinking.decision.line, thinking.decision.line_prompt = line.id, asdict(prompt)
        return {"about": other.pk}
    return {}


def keep(decision: Decision, effects: Believed) -> None:
    other = effects.get("about")
    if other and decision.line and (text := gate.visible([decision.line]).get(decision.line)):
        Relationship.objects.filter(mind=decision.mind_id, other=other).update(belief=text, sources=[decision.line])


kinds.register(
    Kind("believe", believe, lambda minds, resident, decision, effects: keep(decision, effects), opens, during="asleep")
)
