"""A card as a resident of one town, with an account of everything that was left out."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from agents.llm import embedder
from agents.llm.seam import ModelError
from moderation import gate
from qcity.engine import curating, townfiles
from qcity.staff.curation.cards import prose
from qcity.staff.curation.cards.files import Card, CardError
from qcity.staff.curation.cards.prose import Sentence
from world import curation, vernacular, wardrobe
from world.inputs import Refused
from world.models import Town
from world.towns import coherence, siting
from world.towns.naming import slug_for
from world.towns.problems import quote
from world.towns.schema import Definition, PlaceSpec, ResidentSpec
from world.vernacular import gettext as _

BIOGRAPHY, PERSONALITY, VOICE, NAME = 600, 200, 200, 40
"""Characters. A biography is in every prompt, beside memories, so it gets far fewer than a town file allows."""
MOST_JUDGED = 60
SPEECH = re.compile(r"(?i)\b(?:speak\w*|speech|talks|voice|accent|drawl\w*|stammer\w*|stutter\w*)\b|말투")
NAMING = ("name", "full name", "character")
HAIR = {"black": "#2c2a3f", "dark": "#2c2a3f", "brown": "#7a4a2a", "red": "#b5542e", "auburn": "#7a3324"}
HAIR |= {"blonde": "#e3bb5c", "blond": "#e3bb5c", "golden": "#e3bb5c", "white": "#d8d4dc", "silver": "#d8d4dc"}
HAIR |= {
    "grey": "#8e8793",
    "gray": "#8e8793",
    "pink": "#eb9aab",
    "blue": "#3d88bc",
    "green": "#4b9348",
    "purple": "#7c4a7e",
}


@dataclass(frozen=True)
class Casting:
    resident: ResidentSpec
    house: PlaceSpec | None
    """To be built for them."""
    home: str
    """Where they will live, in words."""
    left_out: list[str]
    credit: str
    warnings: list[str]


class Sieve:
    """Keeps the sentences that describe the character and pass the gate, and notes why each other one went."""

    def __init__(self, town: Town) -> None:
        self.town = town
        self.left_out: list[str] = []
        self.unread = 0
        with suppress(ModelError):  # The gate then says that it could not check.
            embedder.prepare_english()

    def judged(self, text: str) -> gate.Verdict:
        """A villain's biography reads like an insult, so it is held to the bar for residents' own lines."""
        verdict = gate.check(text, kind="speech", scope=self.town.slug, language=self.town.language)
        if verdict.unchecked:
            raise CardError(f"The gate cannot check the card just now ({'; '.join(verdict.reasons)}). Try again later.")
        return verdict

    def objection(self, text: str) -> str:
        return "" if (verdict := self.judged(text)).approved else "; ".join(verdict.reasons)

    def sift(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        kept = []
        self.unread += len(sentences[MOST_JUDGED:])
        for sentence in (sentence for sentence in sentences[:MOST_JUDGED] if sentence.label not in NAMING):
            if sentence.instruction:
                self.left_out.append(f"an instruction: {quote(sentence.text)}")
            elif reason := self.objection(_cut(sentence.text, BIOGRAPHY)):
                self.left_out.append(f"what the gate stopped ({reason}): {quote(sentence.text)}")
            else:
                kept.append(Sentence(_cut(sentence.text, BIOGRAPHY), sentence.label, sentence.value[:BIOGRAPHY]))
        return kept

    def fit(self, sentences: Sequence[Sentence], room: int) -> str:
        """Whole sentences from the start, unless even the first is too long."""
        text, count = "", 0
        for count, sentence in enumerate(sentences, 1):
            if len(longer := f"{text} {sentence.text}".strip()) > room and text:
                self.unread += len(sentences) - count + 1
                break
            text = _cut(longer, room)
        return text


def _cut(text: str, room: int) -> str:
    return text if len(text) <= room else re.sub(r"[ ,;]+\S*$", "", text[: room - 1]) + "…"


def cast(card: Card, town: Town, *, name: str = "", user: str = "", home: str = "") -> Casting:
    """Changes nothing. `user` is what `{{user}}` becomes. Raises CardError."""
    sieve, present = Sieve(town), townfiles.describe(town)
    with vernacular.spoken(town):
        fields = _person(card, sieve, prose.plain(name), prose.plain(user) or _("the visitor"))
        house_name = _("%(name)s's house") % fields
    taken = {*town.residents.values_list("slug", flat=True), *(place.slug for place in present.places)}
    taken |= {getattr(entry, "slug", "") for entry in present.entries()}
    fields["slug"] = slug_for(fields["name"], taken, "resident")
    fields["look"] = wardrobe.outfit(len(present.residents), fields["species"]) | fields["look"]
    house = None
    if not (home := home or siting.vacant(present)):
        lying = {thing.tile for thing in town.things.filter(holder="")}
        house = siting.house(present, slug_for(f"home {fields['slug']}", taken, ""), house_name, lying)
        home = house.slug if house else siting.roomiest(present)
    try:
        resident = curation.parse(ResidentSpec, fields | {"home": home})
    except Refused as refusal:
        raise CardError(str(refusal)) from None
    places = [*present.places, *filter(None, [house])]
    after = present.model_copy(update={"places": places, "residents": [*present.residents, resident]})
    if problems := list(coherence.resident_problems(after)):
        own = max(problems, key=lambda problem: problem.at[1])
        raise CardError(f"{own.cause} Give this one another name or home.")
    left_out = [*sieve.left_out, *[f"sentences that did not fit: {sieve.unread}"] * bool(sieve.unread), *card.unused]
    notes = _cut(prose.plain(prose.MARKUP.sub("", card.creator_notes)), BIOGRAPHY)
    credit = ": ".join(filter(None, (_cut(prose.plain(card.creator), NAME), notes)))
    warnings = [p.cause for p in townfiles.cast_warnings(after) if p.at[1] == len(present.residents)]
    return Casting(resident, house, _housing(after, resident, house), left_out, credit, warnings)


def _housing(town: Definition, resident: ResidentSpec, house: PlaceSpec | None) -> str:
    if house:
        return f"a new house at ({house.x}, {house.y})"
    others = [other.name for other in town.residents if other.home == resident.home and other is not resident]
    place = next(place.name for place in town.places if place.slug == resident.home)
    return f"{place}, with {' and '.join(others)}" if others else place


def _called(written: str) -> str:
    """ "Mira | Your grumpy lighthouse keeper" is Mira."""
    name = prose.plain(prose.MARKUP.sub("", prose.resolved(written, "", "")))
    return re.split(r"\s*[|(\[{}]|\s[-–—]\s|, |: ", name.lstrip("[({ "))[0].strip(" ])")


def _person(card: Card, sieve: Sieve, name: str, user: str) -> dict[str, Any]:
    nickname, name = "" if name else _called(card.nickname), name or _called(card.name)
    if not 1 <= len(name) <= NAME:
        raise CardError(f"A name has 1 to {NAME} characters, and this card's is {quote(name)}. Give it another.")
    if reason := _unfit_name(name, sieve):
        raise CardError(f"The name {quote(name)} is refused ({reason}). Give it another.")
    if nickname and (reason := "too long" if len(nickname) > NAME else _unfit_name(nickname, sieve)):
        sieve.left_out.append(f"its nickname ({reason})")
        nickname = ""
    description, personality = (
        sieve.sift(list(prose.sentences(field, nickname or name, user)))
        for field in (card.description, card.personality)
    )
    known = [*description, *personality]
    speech = next((one for one in known if SPEECH.search(one.label or one.text) and len(one.text) <= VOICE), None)
    description, personality = (
        [one for one in part if one is not speech or len(known) == 1] for part in (description, personality)
    )
    # Character is what makes a resident act, and cards often put it after a long account of looks.
    description.sort(key=lambda one: one.label not in ("personality", "mind", "traits"))
    temper = sieve.fit(personality, PERSONALITY)
    if not (biography := f"{sieve.fit(description, BIOGRAPHY - len(temper) - 1)} {temper}".strip()):
        why = f" Left out: {'; '.join(sieve.left_out[:5])}." if sieve.left_out else ""
        raise CardError(f"Nothing in this card's description or personality says who {name} is.{why}")
    manner = next(
        (one.value or one.text for one in (*personality, *description[:1]) if one in personality or one.label), ""
    )
    voice = speech.text if speech else _manner(name, manner)
    # The classifier is fitted to single lines, and doubts many a harmless paragraph.
    if (whole := sieve.judged(f"{biography} {voice}")).verdict == "reject":
        raise CardError(f"The gate rejects this card's text as a whole ({'; '.join(whole.reasons)}).")
    named = {"name": name, "nicknames": [nickname] * (nickname.casefold() not in ("", name.casefold()))}
    return named | {"biography": biography, "voice": voice} | _particulars(known)


def _unfit_name(name: str, sieve: Sieve) -> str:
    return (
        "it reads as an instruction"
        if len(name.split()) > 2 and prose.INSTRUCTION.search(name)
        else sieve.objection(name)
    )


def _manner(name: str, traits: str) -> str:
    """From a list of traits, for a card that does not say how the character talks."""
    listed = [trait.strip(" .").lower() for trait in traits.split(",")][:3]
    if len(listed) < 2 or any(len(trait.split()) > 2 or len(trait) > 30 for trait in listed):
        return ""
    return _("%(name)s sounds %(traits)s.") % {"name": name, "traits": ", ".join(listed)}


def _particulars(known: Sequence[Sentence]) -> dict[str, Any]:
    """Pronouns, species, role and looks, as far as the text gives them."""
    labelled = {one.label: one.value.split(",")[0] for one in reversed(known)}
    text = " ".join(one.text for one in known).lower()
    she, he = (len(re.findall(rf"\b(?:{words})\b", text)) for words in ("she|her|female|woman", "he|him|his|male|man"))
    stated = re.fullmatch(r"[a-z]{1,7}(?:/[a-z]{1,7}){1,2}", labelled.get("pronouns", "").lower())
    species, role = (
        labelled.get("species") or labelled.get("race", ""),
        labelled.get("occupation") or labelled.get("job", ""),
    )
    worn = (word for word in reversed(wardrobe.ACCESSORIES) if re.search(rf"\b{word.replace('_', ' ')}\b", text))
    look = {"accessory": next((word for word in worn if word not in ("flower", "crown")), "none")}
    if hair := re.search(rf"\b({'|'.join(HAIR)})(?:,? \w+)? hair\b|\bhair: (?:\w+,? )?({'|'.join(HAIR)})\b", text):
        look["hair"] = HAIR[hair[1] or hair[2]]
    if style := re.search(
        rf"\b({'|'.join(wardrobe.HAIR_STYLES)})(?:,? \w+){{0,2}} hair\b|\b(ponytail|braids|bald)\b", text
    ):
        look["hair_style"] = style[1] or style[2]
    return {
        "pronouns": stated[0] if stated else "she" if she > 2 * he else "he" if he > 2 * she else "",
        "species": species.lower() if len(species) <= 24 and wardrobe.features(species) != "" else "",
        "role": role.lower() if len(role) <= 60 else "",
        "look": look,
    }


def move_in(town: Town, casting: Casting, *, source: str) -> None:
    """The resident and their house, in one input. Raises CardError."""
    parts = {"resident": casting.resident, "house": casting.house}
    payload = {key: part.model_dump(mode="json", exclude_defaults=True) for key, part in parts.items() if part}
    outcome = curating.ask(town, "move_in", payload, source=source)
    if outcome.status == "refused":
        raise CardError(outcome.reason)
