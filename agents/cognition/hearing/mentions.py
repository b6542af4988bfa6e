"""The people, places, goods and works of the town that some words name."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from agents.cognition.hearing.phrasing import tidy
from agents.cognition.hearing.purposes import Generic
from agents.outlook import Outlook
from world import vernacular
from world.models import Thing

NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
AMOUNT = re.compile(rf"\b(\d{{1,3}}|{'|'.join(NUMBERS)}|a couple|a few)\b(?! (?:day|hour|more time))")
UNTELLING = frozenset({"the", "water", "under", "with", "from", "old", "and"})
"""Words in the name of a good or a work that do not pick it out."""


@dataclass
class Mentions:
    view: Outlook
    text: str
    """As `phrasing.tidy` leaves it."""

    def says(self, pattern: str) -> bool:
        return any(re.search(rf"\b(?:{pattern})\b", text) for text in {self.text, vernacular.usual(self.text)})

    def after(self, position: int) -> "Mentions":
        return Mentions(self.view, self.text[position:])

    @cached_property
    def names(self) -> dict[str, str]:
        """Whose each name is: whole names, nicknames, roles, and the parts of a name that no other has."""
        people = self.view.scene.residents
        parts = [(part, slug) for slug, one in people.items() for part in set(re.findall(r"\w{3,}", tidy(one.name)))]
        counts = Counter(part for part, _slug in parts)
        found = {part: slug for part, slug in parts if counts[part] == 1 and part not in UNTELLING}
        roles = Counter(one.role for one in people.values())
        found |= {f"the {tidy(one.role)}": slug for slug, one in people.items() if one.role and roles[one.role] == 1}
        for owed in (owed for owed in self.view.story.commitments if "rent" in owed.name.split()):
            found |= {"your landlord": owed.creditor, "your tenant": owed.debtor}
        return found | {tidy(name): slug for slug, one in people.items() for name in (*one.nicknames, one.name)}

    @cached_property
    def named(self) -> list[tuple[int, str]]:
        """Where each resident's name begins, and whose it is, in order. A house's name is a place's."""
        name = rf"(?<!\w)({_any(self.names)})s?(?![a-z])(?! (?:house|home)\b)"
        return [(match.start(), self.names[match[1]]) for match in re.finditer(name, self.text)]

    @property
    def others(self) -> list[str]:
        return list(dict.fromkeys(slug for _at, slug in self.named if slug != self.view.me.slug))

    @cached_property
    def place(self) -> str:
        """The last that is named: "the barrel from the well is behind the market"."""
        found = []
        for slug, place in self.view.scene.places.items():
            name = tidy(place.name)
            # Without its article, "well" is too common a word.
            bare = name if place.kind == "well" else name.removeprefix("the ")
            pattern = re.escape(bare).replace(r"s\ house", r"s?\ (?:house|home|place)")
            found += [(match.start(), slug) for match in re.finditer(rf"\b{pattern}\b", self.text)]
        for resident in self.view.scene.residents.values():
            shop = re.search(rf"\b{re.escape(tidy(resident.name))}s? (?:stall|shop|store)\b", self.text)
            found += [(shop.start(), resident.workplace)] if shop else []
        if own := re.search(r"\b(?:your|ur) (?:own )?(?:(house|home|place)|stall|shop)\b", self.text):
            found.append((own.start(), self.view.me.home if own[1] else self.view.me.workplace))
        return max(found, default=(0, ""))[1]

    @cached_property
    def good(self) -> str:
        return self._best({slug: good.name for slug, good in self.view.story.goods.items()})

    @cached_property
    def project(self) -> str:
        return self._best({slug: project.name for slug, project in self.view.story.projects.items()})

    @cached_property
    def thing(self) -> Thing | None:
        """Of the objects of the kind that is named, one that nobody else holds if there is one."""
        things = self.view.scene.things.values()
        kind = self._best({thing.type.slug: thing.type.name for thing in things})
        named = (thing for thing in things if thing.type.slug == kind)
        return min(named, key=lambda thing: thing.holder not in ("", self.view.me.slug), default=None)

    @cached_property
    def generic(self) -> Generic:
        scene, story, me = self.view.scene, self.view.story, self.view.me.slug
        kinds = {
            "crate": {slug: good.name for slug, good in story.goods.items()},
            "bridge": {slug: project.name for slug, project in story.projects.items()},
            "toy": {thing.type.slug: thing.type.name for thing in scene.things.values()},
        }
        places = (place for place in scene.places.values() if place.kind != "home")
        stand_ins = {re.escape(tidy(place.name).removeprefix("the ")): place.kind for place in places}
        stand_ins[_any(self.names)] = "noor"
        for stand_in, names in kinds.items():
            word = _any(word for slug, name in names.items() for word in _telling(slug, name))
            stand_ins[rf"(?:{word})(?:(?: of| under the)? (?:{word}))*(?: of water)?"] = stand_in
        return Generic(stand_ins, [name for name, slug in self.names.items() if slug == me])

    @cached_property
    def amount(self) -> int:
        """0 if none is given."""
        if not (match := AMOUNT.search(self.text)):
            return 0
        counted = {word: count for count, word in enumerate(NUMBERS, 1)} | {"a couple": 2, "a few": 3}
        return counted.get(match[1]) or int(match[1])

    def _best(self, names: dict[str, str]) -> str:
        def hits(slug: str) -> int:
            return sum(self.says(f"{re.escape(word)}s?") for word in _telling(slug, names[slug]))

        best = max(names, key=hits, default="")
        return best if best and hits(best) else ""


def _telling(slug: str, name: str) -> set[str]:
    return set(re.findall(r"\w{3,}", vernacular.usual(f"{slug} {tidy(name)}"))) - UNTELLING


def _any(names: Iterable[str]) -> str:
    """A pattern for any of these, the longest first. With none, it matches nothing."""
    return "|".join(map(re.escape, sorted(filter(None, names), key=lambda name: (-len(name), name)))) or "(?!)"
