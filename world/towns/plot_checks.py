"""Whether a town's plots agree with its cast, its places and each other."""

from collections.abc import Iterator

from world.towns.plots import SECTIONS, DebtSpec, Entry, GoodSpec, LawSpec, SecretSpec, WantSpec
from world.towns.problems import Location, Problem, quote, suggest
from world.towns.schema import Definition

NOUNS = {"residents": "resident", "places": "place", "goods": "good", "projects": "project"}
NOUNS |= {"laws": "law", "secrets": "secret"}


def check(town: Definition) -> Iterator[Problem]:
    known = {name: {entry.slug: entry for entry in getattr(town, name)} for name in NOUNS}
    taken, keys = {*known["residents"], *known["places"]}, set()
    for name in SECTIONS:
        for index, entry in enumerate(town.section(name)):
            at: Location = (name,) if name == "election" else (name, index)
            if slug := getattr(entry, "slug", ""):
                if slug in taken:
                    yield Problem((*at, "slug"), f"The slug {quote(slug)} is already used in this town.")
                taken.add(slug)
            elif entry.key in keys:
                yield Problem(at, f"This is given twice in {name}.")
            keys.add(entry.key)
            sound = True
            for key, section, slug in entry.references():
                if slug not in known[section]:
                    sound, cause = False, f"There is no {NOUNS[section]} {quote(slug)}."
                    yield Problem((*at, key), f"{cause} {suggest(slug, known[section])}")
                elif (day := getattr(known[section][slug], "day", 1)) > entry.day and name != "projects":
                    yield Problem((*at, key), f"{quote(slug)} is held back until day {day}. Add `day: {day}` here too.")
            if sound and (cause := _fault(entry, town)):
                yield Problem(at, cause)


def _fault(entry: Entry, town: Definition) -> str:
    match entry:
        case GoodSpec() if not (entry.owner or entry.at or entry.hidden_at):
            return f"Give {quote(entry.slug)} an owner, or a place with `at` or `hidden_at`."
        case GoodSpec() if entry.at and entry.hidden_at:
            return f"Give {quote(entry.slug)} either `at` or `hidden_at`, not both."
        case GoodSpec() if entry.for_sale and (entry.owner or entry.hidden_at):
            return "A good that is for sale is a pedlar's: it has no owner and is not hidden. Owners bargain anyway."
        case SecretSpec():
            return _secret_fault(entry, town)
        case WantSpec():
            return _want_fault(entry, town)
        case DebtSpec() if entry.who == entry.to:
            return f"{quote(entry.who)} cannot be in debt to themself."
        case LawSpec() if entry.toll and not entry.ration:
            return "A toll is paid on water drawn past the ration, so this law needs a `ration`."
    return ""


def _secret_fault(secret: SecretSpec, town: Definition) -> str:
    if bool(secret.hides) == bool(secret.says):
        return 'Give a secret either `hides`, with a good, or `says`, with a sentence such as "Ana forged the will".'
    if secret.about in (*secret.known_by, *secret.suspected_by):
        return f"{quote(secret.about)} knows their own secret. List only others in known_by and suspected_by."
    good = next((good for good in town.goods if good.slug == secret.hides), None)
    if good and not (good.hidden_at and good.owner == secret.about):
        return f"To be hidden by them, {quote(good.slug)} needs `owner: {secret.about}` and `hidden_at`."
    return ""


def _want_fault(want: WantSpec, town: Definition) -> str:
    if len(want.aims) != 1:
        return f"Give a want exactly one of: {', '.join(WantSpec.AIMS)}."
    kind, target = want.aim
    if WantSpec.NAMES.get(kind) == "residents" and target == want.who:
        return f"{quote(want.who)} cannot be the object of their own want."
    if kind == "stand_for" and (town.election is None or town.election.day > want.day):
        return "Nobody can stand for office before there is an `election`."
    if kind == "uncover" and not next(secret.clue for secret in town.secrets if secret.slug == target):
        return f'The secret {quote(target)} needs a `clue` to ask about, such as "the missing water".'
    return ""
