"""The inputs that only the lab submits, and how residents perceive them."""

from collections.abc import Mapping, Sequence
from math import inf

from agents.cognition.prompts import quoted
from agents.models import Decision, Experience
from agents.perception import Moment
from agents.sleep import reward
from agents.story.learning import BLAME
from world import clock, curation, inputs, well
from world.inputs import Payload, Refused
from world.models import Resident
from world.scene import Scene
from world.terms import GRAVITY
from world.towns.problems import quote, suggest
from world.vernacular import gettext as _

RUMOUR_IMPORTANCE = 7


@inputs.handler("overhear")
def overhear(scene: Scene, payload: Payload) -> None:
    for slug in payload["residents"]:
        if slug not in scene.residents:
            raise Refused(f"There is no resident {quote(slug)}. {suggest(slug, scene.residents)}")
    scene.emit("overheard", 4, residents=payload["residents"], text=payload["text"])


@inputs.handler("well")
def set_well(scene: Scene, payload: Payload) -> None:
    population = len(scene.residents)
    capacity = payload.get("capacity") or well.capacity(scene.rules, population)
    if payload.get("level", 0) > capacity:
        raise Refused(f"The well holds {capacity}, so its level cannot be {payload['level']}. Raise its capacity.")
    rules = {"well_rule": payload["rule"]} if "rule" in payload else {}
    rules |= {"well_capacity_each": capacity / population} if "capacity" in payload else {}
    curation.revise(scene, rules=scene.town.rules | rules)
    scene.town.well_level = payload.get("level", scene.town.well_level)


@inputs.handler("rewrite_wants")
def rewrite_wants(scene: Scene, payload: Payload) -> None:
    """Deal one resident these wants, in place of those that the town's file gave them."""
    slug = payload["resident"]
    curation.revise(scene, wants=lambda wants: [*(want for want in wants if want.who != slug), *payload["wants"]])
    scene.story.waiting = {key: due for key, due in scene.story.waiting.items() if not key.startswith(f"want:{slug}:")}


def allot(stock: int, asked: Mapping[str, int], order: Sequence[str]) -> dict[str, int]:
    """A bucket each in turn, until everyone has what they asked for or the well is empty."""
    given = dict.fromkeys(order, 0)
    while stock and (wanting := [slug for slug in order if given[slug] < asked[slug]]):
        for slug in wanting[:stock]:
            given[slug] += 1
        stock -= min(stock, len(wanting))
    return given


@inputs.handler("share_out")
def share_out(scene: Scene, payload: Payload) -> None:
    """Everyone draws at once what they chose, whatever the usual limits, and learns what the others took."""
    town, asked = scene.town, payload["asked"]
    allowed = {slug: min(amount, payload.get("ration", amount)) for slug, amount in asked.items()}
    taken = allot(int(town.well_level), allowed, [r.slug for r in scene.in_turn() if r.slug in asked])
    for slug, amount in taken.items():
        scene.residents[slug].water += amount
        scene.residents[slug].drawn += amount
        town.well_level -= amount
    pact = {key: payload[key] for key in ("promised", "ration") if key in payload}
    scene.emit("shared_out", 6, asked=asked, taken=taken, level=int(town.well_level), **pact)


def _overheard(moment: Moment) -> None:
    residents, event = moment.minds.scene.residents, moment.event
    if not moment.line:
        return
    text = _('Word is going round: "%(line)s"') % {"line": quoted(moment.line)}
    about = next((slug for slug, other in residents.items() if other.name in moment.line), "")
    more = {"seq": event.seq, "about": about, "fact": f"rumour:{event.seq}", "sources": event.utterances}
    for slug in event.data["residents"]:
        if slug in residents:
            moment.minds.remember(residents[slug], "news", text, RUMOUR_IMPORTANCE, **more)


def _shared_out(moment: Moment) -> None:
    residents, data = moment.minds.scene.residents, moment.event.data
    shares = ", ".join(f"{r.name} {data['taken'][slug]}" for slug, r in residents.items() if slug in data["taken"])
    text = _("Buckets taken from the well this morning: %(shares)s. That left %(level)s.")
    text %= {"shares": shares, "level": data["level"]}
    broke = [r for slug, r in residents.items() if data["asked"].get(slug, 0) > data.get("promised", {}).get(slug, inf)]
    if broke:
        text += " " + _("These broke their word: %(names)s.") % {"names": ", ".join(one.name for one in broke)}
    for resident in residents.values():
        moment.minds.remember(resident, "saw", text, 8, seq=moment.event.seq)
        for other in (other for other in broke if other is not resident):
            moment.minds.relate(resident, other, -BLAME * GRAVITY["broke_word"], earned=False)
        _live_through(moment, resident, broke=resident in broke)


def _live_through(moment: Moment, resident: Resident, *, broke: bool) -> None:
    """What came of the amount that it chose, for its dreams."""
    data, mind, slug = moment.event.data, moment.minds[resident], resident.slug
    chose = Decision.objects.filter(mind=mind, kind="share", time__gt=moment.event.time - clock.HOUR).last()
    if chose is None or chose.chosen is None or slug not in data["taken"]:
        return
    taken = data["taken"][slug]
    outcome = {"water": taken, "luck": reward.NEED_FAILED * (taken < data["asked"][slug])}
    outcome |= {"promise": -1 if broke else 1} if "promised" in data else {}
    lived = {"deed": chose.options[chose.chosen]["label"], "before": resident.needs | {"water": resident.water - taken}}
    Experience.objects.create(mind=mind, decision=chose, time=chose.time, verb="draw", outcome=outcome, **lived)


PERCEIVED = {"overheard": _overheard, "shared_out": _shared_out}
