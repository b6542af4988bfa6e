"""A secret, a rivalry, a love or a debt in one line, as the wants, goods and regards that make it play out."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from agents import traits
from qcity.staff.curation.castlist import people
from qcity.staff.curation.castlist.lines import Entry
from world.towns.naming import slug_for
from world.towns.problems import Unreadable, quote
from world.towns.schema import PlaceSpec, ResidentSpec
from world.vernacular import gettext as _

HIDES = re.compile(
    r"(?i).{1,40}? (?:is hiding|hides|has hidden|hid|has buried|buried) "
    r"(?P<thing>(?:the|an?) (?!fact|truth|secret\b).{1,50}?)(?: (?:at|in|on|aboard|under|behind) (?P<place>.+?))?\.?"
)
PRIZE = re.compile(r"(?i)\b(?P<how>for|to be|over) (?P<prize>.+?)\.?$")
ENMITY, FONDNESS = -40, 35
DEBT = 4


class Plotter:
    def __init__(self, cast: Sequence[ResidentSpec], places: Sequence[PlaceSpec], taken: set[str]) -> None:
        self.cast, self.places, self.taken = cast, places, taken
        self.sections: dict[str, Any] = defaultdict(list)
        self.regards: dict[str, dict[str, float]] = defaultdict(dict)
        self.told: list[str] = []
        """How each line was understood."""

    def named(self, entry: Entry, least: int, example: str, text: str | None = None) -> list[ResidentSpec]:
        if len(found := people.named(entry.text if text is None else text, self.cast)) < least:
            cause = f"This must name {'two' if least > 1 else 'one'} of the cast, as in `{example}`."
            raise Unreadable(f"{cause} The cast: {', '.join(one.name for one in self.cast[:20])}.", entry.line)
        return found

    def place(self, kind: str) -> PlaceSpec:
        return next(place for place in self.places if place.kind == kind)

    def want(self, who: ResidentSpec, weight: float, **aim: Any) -> None:
        if (want := {"who": who.slug, "weight": weight, **aim}) not in self.sections["wants"]:
            self.sections["wants"].append(want)

    def rivals(self, entry: Entry) -> None:
        prize = PRIZE.search(entry.text)
        rivals = self.named(entry, 2, "Rivals: Ana and Ben", entry.text[: prize.start()] if prize else None)
        for one, other in zip(rivals, [*rivals[1:], rivals[0]], strict=True):
            self.regards[one.slug][other.slug] = self.regards[other.slug][one.slug] = ENMITY
            self.want(one, 0.8, grudge=other.slug)
        told = f"{_listed(rivals)} are rivals."
        if (
            prize
            and (beloved := people.named(prize["prize"], self.cast))
            and not re.match("(?i)the |an? |\\w+'s (?!heart|hand|love)", prize["prize"])
        ):
            for rival in (rival for rival in rivals if rival is not beloved[0]):
                self.court(rival, beloved[0])
            told += f" Each is in love with {beloved[0].name}."
        elif prize and (
            prize["how"].lower() == "over"
            or (prize["how"].lower() == "for" and re.match("(?i)the |an? ", prize["prize"]))
        ):
            told += self.contest(rivals, prize["prize"])
        elif prize:
            told += self.election(entry, rivals, re.sub("(?i)^the ", "", prize["prize"]))
        self.told.append(told)

    def contest(self, rivals: Sequence[ResidentSpec], thing: str) -> str:
        """A third resident has it, if there is one, so that each rival has someone to win over."""
        owner = min(self.cast, key=lambda one: (one in rivals, _traits(one).generosity))
        slug = slug_for(thing, self.taken, "prize")
        self.sections["goods"].append({"slug": slug, "name": thing, "owner": owner.slug, "worth": 8})
        for rival in (rival for rival in rivals if rival is not owner):
            self.want(rival, 0.8, own=slug, ruthless=True)
        return f" They want {thing}, which {owner.name} has."

    def election(self, entry: Entry, rivals: Sequence[ResidentSpec], office: str) -> str:
        if "election" in self.sections:
            raise Unreadable("A town elects one office. Let these rivals compete `over` a thing instead.", entry.line)
        self.sections["election"] = {"office": office, "place": self.place("plaza").slug, "days": 2}
        laws: list[dict[str, Any]] = [
            {"name": _("strict rations"), "ration": 3},
            {"name": _("as much water as anyone likes")},
        ]
        self.sections["laws"] = [law | {"slug": slug_for("", self.taken, "law")} for law in laws]
        for index, rival in enumerate(rivals):
            self.want(rival, 0.8, stand_for=self.sections["laws"][index % 2]["slug"])
        return f" They stand for {office}, and the vote is on day 3."

    def secret(self, entry: Entry) -> None:
        """One hunts it, another has a suspicion to give them, and the proof is hidden somewhere.

        Nobody is given proof to start with: in a small town one telling would then let it out, in the first minutes.
        """
        about = self.named(entry, 1, "Secret: Ana forged the will")[0]
        if not (others := [one for one in self.cast if one is not about]):
            raise Unreadable("A secret needs someone to keep it from. Add another resident.", entry.line)
        given = {key: self.named(d, 1, "known by: Ben") for key, d in entry.details.items() if key != "clue"}
        grudges, knowing = self.regards[about.slug], given.get("known_by", [])
        hunters = given.get("hunted_by") or [
            max(others, key=lambda one: (one not in knowing, -grudges.get(one.slug, 0), _traits(one).curiosity))
        ]
        rest = [one for one in others if one not in hunters] or hunters
        usual = [] if knowing else [min(rest, key=lambda one: _traits(one).sociability)]
        suspecting = given.get("suspected_by", usual)
        secret = {"slug": slug_for(f"{about.slug} secret", self.taken, ""), "about": about.slug}
        hidden = HIDES.fullmatch(entry.text)
        if hidden and (spot := self.hiding_place(hidden["place"])):
            thing = secret["clue"] = hidden["thing"]
        else:
            spot, thing = self.place("grove"), _("the evidence")
            if any(good["name"] == thing for good in self.sections["goods"]):
                thing = _("the evidence against %(name)s") % {"name": about.name}
            secret |= {"says": entry.text.rstrip("."), "clue": _("%(name)s's secret") % {"name": about.name}}
        secret["hides"] = slug_for(thing, self.taken, "proof")
        if "clue" in entry.details:
            secret["clue"] = entry.details["clue"].text
        self.sections["goods"].append(
            {"slug": secret["hides"], "name": thing, "owner": about.slug, "hidden_at": spot.slug}
        )
        leads = {"known_by": [one.slug for one in knowing], "suspected_by": [one.slug for one in suspecting]}
        self.sections["secrets"].append(secret | leads)
        for hunter in hunters:
            self.want(hunter, 0.8, uncover=secret["slug"])
        parts = (("Knows", knowing), ("Suspects", suspecting), ("On the trail", hunters))
        cast = "".join(f" {part}: {_listed(who)}." for part, who in parts if who)
        self.told.append(f"{about.name} has a secret, and hides {thing} at {spot.name}.{cast}")

    def hiding_place(self, said: str | None) -> PlaceSpec | None:
        """None for somewhere that the town lacks: the line is then taken as it stands."""
        if said is None:
            return self.place("grove")
        return next((place for place in self.places if place.name.casefold() == said.casefold()), None)

    def love(self, entry: Entry) -> None:
        lover, beloved = self.named(entry, 2, "Love: Ana loves Ben")[:2]
        self.court(lover, beloved)
        self.told.append(f"{lover.name} is in love with {beloved.name}.")

    def court(self, lover: ResidentSpec, beloved: ResidentSpec) -> None:
        self.regards[lover.slug][beloved.slug] = FONDNESS
        self.regards[beloved.slug].setdefault(lover.slug, FONDNESS - 10)
        self.want(lover, 0.7, love=beloved.slug)

    def debt(self, entry: Entry) -> None:
        debtor, creditor = self.named(entry, 2, "Debt: Ana owes Ben 5")[:2]
        amount = int(figure[0]) if (figure := re.search(r"(?<!\d)\d{1,9}", entry.text)) else DEBT
        if not 1 <= amount <= 1000:
            raise Unreadable(f"A debt is from 1 to 1000, not {quote(amount)}.", entry.line)
        self.sections["debts"].append({"who": debtor.slug, "to": creditor.slug, "water": amount})
        self.told.append(f"{debtor.name} owes {creditor.name} {amount}, due on day 4.")


def _traits(resident: ResidentSpec) -> traits.Traits:
    return traits.derive(f"{resident.biography} {resident.voice}")


def _listed(residents: Sequence[ResidentSpec]) -> str:
    return " and ".join(resident.name for resident in residents)
