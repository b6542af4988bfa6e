"""What hangs on an open thread, when it falls due and how much it matters, from its beats and the public snapshot."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from world import clock, particles, vernacular
from world.public import State
from world.story.phrases import Phrases
from world.terms import Fact, Move, unpack

Data = Mapping[str, Any]

WORTH = {"election": 8, "project": 6, "repair": 6, "romance": 6, "feud": 4.5, "gathering": 4, "quest": 4}
HEAT_HALF_LIFE = 2 * clock.HOUR
HOTTEST = 3


def worth(kind: str, opening: Data) -> float:
    """From 1 to 8, how much a thread matters whatever is happening in it."""
    if kind == "secret":
        return 8 * max(0.4, unpack(Fact, opening["fact"]).gravity)
    if kind == "debt":
        return min(6.0, 1 + opening["term"].get("amount", 5) / 3)
    return WORTH.get(kind, 3)


@dataclass(frozen=True)
class Standing:
    """An open thread as far as the public has seen it, in the town as they see it."""

    kind: str
    beats: Sequence[Data]
    town: State

    @property
    def opening(self) -> Data:
        return self.beats[0]["data"]

    def find(self, listing: str, key: str, value: object) -> Data | None:
        return next((item for item in self.town.get(listing, ()) if item[key] == value), None)

    @property
    def deadline(self) -> int | None:
        """A debt can be put off, and so can a count."""
        if self.kind == "election" and (campaign := (self.town.get("office") or {}).get("election")):
            return campaign["count"]
        if self.kind == "debt" and (owed := self.find("commitments", "commitment", self.opening["commitment"])):
            return owed["term"]["by"]
        return first_due(self.opening)

    @property
    def weight(self) -> float:
        """Its worth, up to half as much again in its last day, and a little more while things are happening."""
        now = self.town["time"]
        nearness = 0 if self.deadline is None else min(1, max(0, 1 - (self.deadline - now) / clock.DAY))
        heat = sum(beat["salience"] * 0.5 ** (max(0, now - beat["time"]) / HEAT_HALF_LIFE) for beat in self.beats[1:])
        return round(worth(self.kind, self.opening) * (1 + nearness / 2) + min(HOTTEST, heat / 8), 1)

    @property
    def stakes(self) -> str:
        """A sentence or two in the active language; empty where the question says it all."""
        if self.kind not in STAKES:
            return ""
        names = {slug: name for beat in self.beats for slug, name in beat["data"]["names"].items()}
        names |= {resident["slug"]: resident["name"] for resident in self.town["residents"]}
        with vernacular.using(self.opening.get("vernacular")):
            return particles.settle(" ".join(STAKES[self.kind](self, Phrases(names, self.town["time"]))))


def first_due(opening: Data) -> int | None:
    return opening.get("until") or opening.get("at") or opening.get("term", {}).get("by")


def _names(slugs: Sequence[str], phrases: Phrases) -> str:
    return ", ".join(map(phrases.name, dict.fromkeys(slugs)))


def _election(thread: Standing, phrases: Phrases) -> list[str]:
    campaign = (thread.town.get("office") or {}).get("election") or {}
    pledges = campaign.get("pledges", {})
    told = [
        _("%(a)s promises %(law)s.") % {"a": phrases.name(slug), "law": pledges[slug]}
        if pledges.get(slug)
        else _("%(a)s is standing.") % {"a": phrases.name(slug)}
        for slug in campaign.get("candidates", ())
    ]
    return told or [_("Nobody is standing yet.")]


def _pursues(beat: Data) -> bool:
    data = beat["data"]
    if beat["type"] == "move":
        return data["act"] in ("accuse", "threaten", "ask", "tell")
    return beat["type"] in ("searched", "found") or (beat["type"] == "want" and data["status"] == "new")


def _secret(thread: Standing, phrases: Phrases) -> list[str]:
    culprit = thread.opening["resident"]
    pursuers = [beat["data"]["resident"] for beat in thread.beats if _pursues(beat)]
    knowing = [slug for key in ("witnesses", "suspecting") for slug in thread.opening[key]]
    others = [slug for slug in dict.fromkeys([*pursuers, *knowing]) if slug != culprit]
    quiet = _("%(a)s wants it kept quiet.") % {"a": phrases.name(culprit)}
    return [quiet, _("On the trail: %(names)s.") % {"names": _names(others, phrases)}] if others else [quiet]


def _project(thread: Standing, phrases: Phrases) -> list[str]:
    project = thread.find("projects", "slug", thread.opening["aim"]["what"])
    if project is None:
        return []
    told = [_("It is %(percent)s%% done.") % project]
    if water := round(project.get("gives_water", 0)):
        return [_("It could give the town %(water)s a day.") % {"water": phrases.buckets(water)}, *told]
    return [_("It could help to feed the town."), *told] if project.get("gives_meals") else told


def _quest(thread: Standing, phrases: Phrases) -> list[str]:
    seeker, wanted, told = thread.opening["resident"], thread.opening["aim"]["what"], []
    moves = (beat["data"] for beat in thread.beats if beat["type"] == "move" and beat["data"]["resident"] == seeker)
    if end := next((why[-1] for data in moves if (why := unpack(Move, data).why) and why[-1].kind != "own"), None):
        told.append(_("%(a)s needs it to %(aim)s.") % {"a": phrases.name(seeker), "aim": phrases.aim(end)})
    good = thread.find("goods", "slug", wanted) or {}
    if good.get("holder"):
        told.append(_("%(a)s has it.") % {"a": phrases.name(good["holder"])})
    elif good.get("for_sale"):
        told.append(_("A pedlar is selling it."))
    return told


def _debt(thread: Standing, phrases: Phrases) -> list[str]:
    owed = thread.find("commitments", "commitment", thread.opening["commitment"])
    if owed is None or owed["term"]["kind"] != "water":
        return []
    words = {"a": phrases.name(owed["resident"]), "water": phrases.buckets(owed["term"]["amount"])}
    return [_("%(a)s still owes %(water)s.") % words]


def _gathering(thread: Standing, phrases: Phrases) -> list[str]:
    promised = ((owed["resident"], owed["term"]) for owed in thread.town.get("commitments", ()))
    occasion = ("attend", thread.opening["gathering"])
    guests = [slug for slug, term in promised if (term["kind"], term.get("what")) == occasion]
    return [_("Promised to come: %(names)s.") % {"names": _names(guests, phrases)}] if guests else []


STAKES: dict[str, Callable[[Standing, Phrases], list[str]]] = {
    "election": _election,
    "secret": _secret,
    "project": _project,
    "repair": _project,
    "quest": _quest,
    "debt": _debt,
    "gathering": _gathering,
}
