"""The residents of a cast list: what their lines say of them, and finding them again by name."""

import re
from collections.abc import Sequence
from typing import Any

from qcity.staff.curation.castlist.lines import Entry
from world import wardrobe
from world.towns.document import fold
from world.towns.schema import ResidentSpec
from world.towns.values import PRONOUNS

QUOTED = re.compile(r'["“]([^"“”]+)["”]')
NOT_NAMES = frozenset({"the", "of", "old", "mr", "mrs", "ms", "dr", "sir", "lady", "captain", "de", "van"})


def fields(entry: Entry, number: int) -> dict[str, Any]:
    """A resident as a town file would have them, but for their slug and their places."""
    said: dict[str, list[str]] = {"nicknames": QUOTED.findall(entry.name)}
    for note in entry.notes:
        said.setdefault(_sort(note), []).append(QUOTED.sub(r"\1", note))
    for label, detail in entry.details.items():
        said[label] = [*said.get(label, ()), detail.text] if label == "nicknames" else [detail.text]
    given = {label: ("/" if label == "pronouns" else ", ").join(words) for label, words in said.items()}
    look = {key: given[label] for key, label in (("accessory", "accessory"), ("hair_style", "hair")) if label in given}
    look = wardrobe.outfit(number, given.get("species", "")) | look
    plain = {key: given[key] for key in ("nicknames", "pronouns", "species", "role", "voice") if key in given}
    return plain | {"name": " ".join(QUOTED.sub("", entry.name).split()), "biography": entry.text, "look": look}


def _sort(note: str) -> str:
    """What a word in the brackets is."""
    word = fold(note)
    if "/" in word or any(word in forms for forms in PRONOUNS):
        return "pronouns"
    if QUOTED.fullmatch(note):
        return "nicknames"
    if word in wardrobe.ACCESSORIES:
        return "accessory"
    if word in wardrobe.HAIR_STYLES:
        return "hair"
    return "species" if wardrobe.features(note.split()[-1]) is not None else "role"


def named(text: str, cast: Sequence[ResidentSpec]) -> list[ResidentSpec]:
    """Those whom the text names, in its order: in full, by a nickname, or by a part of a name that is theirs alone."""
    callers: dict[str, set[int]] = {}
    for index, resident in enumerate(cast):
        for part in {*resident.name.casefold().split()} - NOT_NAMES:
            callers.setdefault(part, set()).add(index)
    whole = {name.casefold(): {index} for index, one in enumerate(cast) for name in (*one.nicknames, one.name)}
    names = {name: min(who) for name, who in (callers | whole).items() if len(who) == 1}
    pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    # A Korean particle follows a name with no space, so only a Latin letter may not.
    found = re.findall(rf"(?<!\w)(?:{pattern})(?![a-zà-ž])", text.casefold())
    return [cast[index] for index in dict.fromkeys(names[name] for name in found)]
