"""A resident's card: who they are and what is on their mind, as far as the public may know it."""

from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet

from agents import emotions, traits
from agents.models import Decision, Memory, Mind
from audience import broadcast, history, motives, public_memories
from audience.broadcast import Air
from world import vernacular
from world.models import Resident

MEMORIES = 12
REFLECTIONS = 5


def describe(resident: Resident, air: Air, *, baselines: bool = False, language: str = "") -> dict[str, Any]:
    card = {
        **{field: getattr(resident, field) for field in ("slug", "name", "role", "biography", "retired")},
        "traits": asdict(traits.of(resident)),
        "needs": needs(resident, air),
    }
    mind = Mind.objects.filter(resident=resident).first()
    with vernacular.spoken(resident.town, language):
        card |= motives.describe(resident, mind, broadcast.snapshot(resident.town, air), air)
    if mind is None:  # The resident's first tick makes it.
        empty: dict[str, Any] = {"relationships": [], "memories": [], "reflections": [], "last_decision": None}
        return card | empty | {"feelings": {}, "plan": {"intention": None, "steps": []}}
    memories = public_memories.memories(resident.town, air).filter(mind=mind).order_by("-time", "-pk")
    card |= {
        "feelings": emotions.fade(mind.emotions, max(0, history.now(resident.town, air) - mind.felt_at)),
        "plan": plan(mind, air),
        "relationships": relationships(mind, air),
        "memories": [entry(m) for m in public_memories.cleared(memories.exclude(kind="reflection")[:MEMORIES], air)],
        "reflections": reflections(memories, air),
        "last_decision": last_decision(mind, memories, air),
    }
    return card | {"baselines": mind.baselines} if baselines else card


def needs(resident: Resident, air: Air) -> dict[str, float]:
    shown = broadcast.snapshot(resident.town, air)["residents"] if air.delay else []
    now = {name: round(level) for name, level in resident.needs.items()}
    return next((each["needs"] for each in shown if each["slug"] == resident.slug), now)


def plan(mind: Mind, air: Air) -> dict[str, Any]:
    wanted = [source for step in mind.plan for source in step.get("sources", ())]
    texts = dict(public_memories.aired([mind.intention or 0, *wanted], air).values_list("pk", "text"))
    steps = [
        {field: step[field] for field in ("start", "verb", "target", "label", "appointment")}
        for step in mind.plan
        if texts.keys() >= set(step.get("sources", ()))
    ]
    return {"intention": texts.get(mind.intention or 0), "steps": steps}


def relationships(mind: Mind, air: Air) -> list[dict[str, Any]]:
    ties = list(mind.relationships.filter(other__retired=False).select_related("other").order_by("-regard", "pk"))
    public = set(public_memories.cleared(ties, air))
    return [
        {
            "slug": tie.other.slug,
            "name": tie.other.name,
            "regard": round(tie.regard, 1),
            "talks": tie.talks,
            "belief": tie.belief if tie in public else "",
        }
        for tie in ties
    ]


def entry(memory: Memory) -> dict[str, Any]:
    return {field: getattr(memory, field) for field in ("id", "time", "kind", "text", "importance")}


def reflections(memories: QuerySet[Memory], air: Air) -> list[dict[str, Any]]:
    insights = public_memories.cleared(memories.filter(kind="reflection")[:REFLECTIONS], air)
    cited = memories.filter(pk__in=[key for insight in insights for key in insight.evidence])
    texts = {memory.pk: memory.text for memory in public_memories.cleared(cited, air)}
    return [entry(one) | {"evidence": [texts[key] for key in one.evidence if key in texts]} for one in insights]


def last_decision(mind: Mind, memories: QuerySet[Memory], air: Air) -> dict[str, Any] | None:
    made = Decision.objects.filter(mind=mind, kind="act", status="done", chosen__isnull=False)
    if air.delay:
        made = made.filter(decided_at__lte=air.cutoff)
    decision = made.defer("prompt", "line_prompt").order_by("-time", "-pk").first()
    if decision is None or decision.chosen is None:
        return None
    recalled = public_memories.cleared(memories.filter(pk__in=decision.recalled), air)
    return {
        "time": decision.time,
        "chosen": decision.options[decision.chosen]["label"],
        "by": "model" if decision.model and not decision.fallback else "instinct",
        "fallback": bool(decision.fallback),  # The reason can name a server or a file, so it is for staff.
        "options": [{"label": option["label"], "p": option["p"]} for option in decision.options],
        "memories": [entry(memory) for memory in sorted(recalled, key=lambda m: decision.recalled.index(m.pk))],
        "voice": decision.voice if public_memories.cleared([decision], air) else "",
    }
