"""From a cast list's entries to a whole town: its places, who lives and works where, its map and its plots."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import PurePath
from typing import Any, TypeVar

from django.conf.locale import LANG_INFO
from django.utils import translation
from pydantic import BaseModel, ValidationError

from qcity.staff.curation.castlist import lines, people
from qcity.staff.curation.castlist.lines import Entry
from qcity.staff.curation.castlist.plotting import Plotter
from world import vernacular
from world.towns import coherence, surveying, wording
from world.towns.document import Node
from world.towns.naming import slug_for
from world.towns.plots import Plots
from world.towns.problems import TownFileError, Unreadable, quote, suggest
from world.towns.reading import TownFile
from world.towns.schema import MAX_RESIDENTS, Definition, Part, ResidentSpec, TownName, Words
from world.towns.source import Source
from world.towns.surveying import Site
from world.towns.values import Language, Premise, Word
from world.vernacular import gettext as _

M = TypeVar("M", bound=BaseModel)
MOST_OF_A_KIND = 8
MOST_PLOTS = 100
TRADES = {
    "fields": "farm|garden|농",
    "cafe": "cook|chef|baker|bar(?:man|maid|keep|tender)|innkeeper|landl|waiter|요리|주모",
    "workshop": "smith|carpenter|invent|mechanic|engineer|tinker|목수",
    "market": "merchant|trader|shop|quartermaster|상인",
}
SEAFARERS = "captain|선장"


class Heading(Part):
    town: TownName
    premise: Premise = ""
    language: Language = "en"
    moderation: Word = ""
    words: Words = Words()


@dataclass(frozen=True)
class Draft:
    file: TownFile
    told: list[str]
    """How the plots were understood."""


def draft(raw: bytes, source: str, seed: int = 1) -> Draft:
    """Raises TownFileError. A list that names no town takes the name of its `source`."""
    try:
        definition, told = _town(lines.read(raw), PurePath(source).stem.title(), seed)
    except Unreadable as error:
        raise TownFileError(source, [error.problem]) from None
    # The town has no lines of its own for later checks to name.
    return Draft(TownFile(definition, Source(source, Node(None, 0))), told)


def _valid(model: type[M], data: dict[str, Any], line: int | None) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise Unreadable(wording.problems_in(error, model)[0].cause, line) from None


def _heading(entries: Sequence[Entry], name: str) -> Heading:
    given: dict[str, Any] = {"town": name[:80], "words": {}}
    seen: set[str] = set()
    for entry in (entry for entry in entries if entry.label in (*lines.SETTINGS, "well", "plaza", "fields", "grove")):
        if entry.label in seen:
            raise Unreadable(f"A town has one {quote(entry.label)}, and this is a second.", entry.line)
        seen.add(entry.label)
        if entry.label in lines.SETTINGS:
            (given["words"] if entry.label in Words.model_fields else given)[entry.label] = entry.text
            if entry.label == "language":
                spoken = (code for code, known in LANG_INFO.items() if known.get("name") == entry.text.title())
                given["language"] = next(spoken, entry.text)
            _valid(Heading, given, entry.line)
    return _valid(Heading, given, None)


def _town(entries: Sequence[Entry], name: str, seed: int) -> tuple[Definition, list[str]]:
    heading, taken = _heading(entries, name), set[str]()
    listed = [entry for entry in entries if entry.label == "resident"]
    plots = [entry for label in ("rivals", "love", "debt", "secret") for entry in entries if entry.label == label]
    if not 1 <= len(listed) <= MAX_RESIDENTS:
        raise Unreadable(f"List 1 to {MAX_RESIDENTS} residents, one to a line: `Ana: A shy beekeeper.`")
    if len(plots) > MOST_PLOTS:
        raise Unreadable(f"A cast list has at most {MOST_PLOTS} secrets, rivalries, loves and debts.")
    words = heading.words.model_dump(exclude_defaults=True)
    with translation.override(heading.language), vernacular.using(words):
        cast = [_resident(entry, number, heading.town, taken) for number, entry in enumerate(listed)]
        sites = _sites(entries, taken)
        cast = _settle(cast, listed, sites, taken)
        rows, places = surveying.lay_out(sites, seed)
        plotter = Plotter(cast, places, taken)
        for entry in plots:
            getattr(plotter, entry.label)(entry)
            _valid(Plots, plotter.sections, entry.line)
    town = heading.model_dump(exclude={"town"}) | plotter.sections | {"name": heading.town, "seed": seed}
    town |= {"slug": slug_for(heading.town, set(), "town"), "map": rows, "places": places}
    town["residents"] = [one.model_copy(update={"regards": plotter.regards[one.slug]}) for one in cast]
    definition = _valid(Definition, town, None)
    if problems := coherence.check(definition):
        section, index = (*problems[0].at, 0)[:2]
        raise Unreadable(problems[0].cause, listed[int(index)].line if section == "residents" else None)
    return definition, plotter.told


def _resident(entry: Entry, number: int, town: str, taken: set[str]) -> ResidentSpec:
    fields = people.fields(entry, number)
    fields["biography"] = fields["biography"] or _("%(name)s lives in %(town)s.") % (fields | {"town": town})
    return _valid(ResidentSpec, fields | {"slug": slug_for(fields["name"], taken, "resident"), "home": "x"}, entry.line)


def _sites(entries: Sequence[Entry], taken: set[str]) -> list[Site]:
    named = [entry for entry in entries if entry.label in lines.PLACES]
    kinds = ["cafe" if entry.label == "tavern" else entry.label for entry in named]
    for index, entry in enumerate(named):
        if not 1 <= len(entry.text) <= 60:
            raise Unreadable(f"Give the {entry.label} a name of 1 to 60 characters.", entry.line)
        if kinds[: index + 1].count(kinds[index]) > MOST_OF_A_KIND:
            raise Unreadable(f"A cast list has at most {MOST_OF_A_KIND} places of a kind.", entry.line)
    usual = {"well": _("the well"), "plaza": _("the square"), "fields": _("the fields"), "grove": _("the grove")}
    usual |= {"cafe": _("the cafe"), "market": _("the market")}
    wanted = [(entry.label, entry.text) for entry in named] + [pair for pair in usual.items() if pair[0] not in kinds]
    return [
        Site(slug_for(name, taken, kind), name, kind, "barrel" * (kind == "well" and _is_a_barrel(name)))
        for kind, name in wanted
    ]


def _is_a_barrel(name: str) -> bool:
    return bool(re.search(r"(?i)\b(?:barrel|keg|cask|tun|vat)\b|통$", name))


def _settle(
    cast: list[ResidentSpec], listed: Sequence[Entry], sites: list[Site], taken: set[str]
) -> list[ResidentSpec]:
    """Give each a home and a workplace, adding a house to `sites` for whoever needs one."""
    public = {("cafe" if site.kind == "tavern" else site.kind): site for site in reversed(sites)}
    trades = [
        next((k for k, sign in TRADES.items() if k in public and re.search(sign, one.role.lower())), "") for one in cast
    ]
    ships = [site for site in sites if site.kind == "ship"]
    # Somebody has to grow the food.
    spare = cycle([public[kind] for kind in ("fields", "plaza", "market", "grove")]["fields" in trades :])
    captains = [one for one in cast if re.search(SEAFARERS, one.role.lower())] or cast
    berths = {one.slug: ship for one, ship in zip(captains, ships, strict=False)}
    settled = []
    for one, entry, trade in zip(cast, listed, trades, strict=True):
        home = (
            _site(entry.details["lives"], sites, ("home", "ship")) if "lives" in entry.details else berths.get(one.slug)
        )
        if home is None:
            name = _("%(name)s's house") % {"name": one.name}
            sites.append(home := Site(slug_for(f"home {one.slug}", taken, ""), name, "home"))
        usual = public["plaza"] if one.slug in berths and len(cast) > len(berths) else public.get(trade)
        work = (
            _site(entry.details["works"], sites, tuple(lines.PLACES))
            if "works" in entry.details
            else usual or next(spare)
        )
        settled.append(one.model_copy(update={"home": home.slug, "workplace": work.slug}))
    return settled


def _site(detail: Entry, sites: Sequence[Site], kinds: Sequence[str]) -> Site:
    """ "aboard the Black Gull" is the Black Gull."""
    fitting = {site.name: site for site in sites if site.kind in kinds}
    bare = {vernacular.ARTICLE.sub("", name).casefold(): site for name, site in fitting.items()}
    if found := [name for name in bare if name in detail.text.casefold()]:
        return bare[max(found, key=len)]
    cause = f"There is no place {quote(detail.text)} where one {detail.label}. {suggest(detail.text, fitting)}"
    raise Unreadable(cause, detail.line)
