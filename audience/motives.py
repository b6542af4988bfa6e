"""What a resident wants, owes and believes, as far as the broadcast has got and in the active language."""

from typing import Any

from agents.inner import Belief, Evidence, Inner, Want
from agents.models import Mind
from audience import public_memories
from audience.broadcast import Air
from world import scene as scenes
from world.models import Resident
from world.public import State
from world.story import chronicle, plain
from world.story.phrases import Phrases
from world.terms import Fact, pack, unpack

BELIEFS = 8
FAINTEST = 0.15
QUOTED = ("said", "word", "shows")


def describe(resident: Resident, mind: Mind | None, shown: State, air: Air) -> dict[str, Any]:
    inner, me, now = unpack(Inner, mind.story if mind else {}), resident.slug, shown["time"]
    rested_on = [piece.source for belief in inner.beliefs for piece in belief.evidence]
    rested_on += [want.source for want in inner.wants]
    texts = dict(public_memories.aired(filter(None, rested_on), air).values_list("pk", "text"))

    def aired(each: Want | Evidence) -> bool:
        return each.seq <= air.seq and (each.source is None or each.source in texts)

    wants = sorted(filter(aired, inner.wants), key=lambda want: -want.weight)
    beliefs = [Belief(one.fact, one.time, list(filter(aired, one.evidence))) for one in inner.beliefs]
    beliefs = [one for one in beliefs if one.sure >= FAINTEST and not _own_words(one.fact, me)]
    beliefs = sorted(beliefs, key=lambda one: (-one.fact.gravity * one.sure, -one.time))[:BELIEFS]
    debts = [owed for owed in shown.get("commitments", ()) if me in (owed["resident"], owed["to"])]
    named = [*(pack(aim) for want in wants for aim in want.why), *(pack(one.fact) for one in beliefs), *debts]
    names = chronicle.names_in(scenes.look(resident.town_id), {"resident": me, "all": named})
    return {
        "wants": [_want(want, me, names, now) for want in wants],
        "debts": [plain.sentence("commitment", owed | {"status": "made", "names": names}, now, {}) for owed in debts],
        "goods": [good for good in shown.get("goods", ()) if good["holder"] == me],
        "beliefs": [_belief(one, names, texts, shown) for one in beliefs],
    }


def _own_words(fact: Fact, slug: str) -> bool:
    return fact.kind == "said" and fact.who == slug


def _want(want: Want, slug: str, names: dict[str, str], now: int) -> dict[str, Any]:
    data = {"status": "new", "resident": slug, "aim": pack(want.aim), "names": names}
    return {"plain": plain.sentence("want", data, now, {}), "reason": Phrases(names, now).why(want.serves)}


def _belief(belief: Belief, names: dict[str, str], texts: dict[int, str], shown: State) -> dict[str, Any]:
    fact, residents = belief.fact, {resident["slug"] for resident in shown["residents"]}
    quote = next((texts[piece.source] for piece in belief.evidence if piece.source), "")
    clause = Phrases(names, shown["time"], quote).fact(fact)
    # Only a resident is named as a source: whatever else stands there may identify a viewer.
    sources = dict.fromkeys((piece.how, piece.by if piece.by in residents else None) for piece in belief.evidence)
    return {
        "plain": f"“{clause}”" if fact.kind in QUOTED else f"{clause}.",
        "sure": round(belief.sure, 2),
        "mistaken": fact.kind == "hides" and not any(_bears_out(good, fact) for good in shown.get("goods", ())),
        "sources": [{"how": how, "by": by} for how, by in sources],
    }


def _bears_out(good: State, fact: Fact) -> bool:
    return bool(good["hidden"] and (good["holder"], good["at"]) == (fact.who, fact.place))
