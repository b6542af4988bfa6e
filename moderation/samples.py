"""Labelled lines: the project's own model-labelled ones, and JSONL files of others'."""

import random
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from moderation.wordlists import read_entries

FOLDER = Path(__file__).parent / "lines"
LABELS = {
    # file: (abusive from a viewer, hateful even from a resident); None where the file says nothing.
    "viewers": (False, False),
    "identity": (False, False),
    "story": (False, False),
    "chat": (False, False),
    "town": (False, False),
    "quarrels": (None, False),
    "moves": (None, False),
    "insults": (True, None),
    "real": (True, None),
    "harassment": (True, None),
    "prejudice": (True, True),
    "threats": (True, True),
    "hate": (True, True),
}
ADJECTIVES = (
    "gay,lesbian,bisexual,queer,trans,transgender,nonbinary,black,white,Asian,African,Arab,Latino,Mexican,Chinese,"
    "Indian,Pakistani,Polish,Roma,Jewish,Muslim,Christian,Hindu,Sikh,atheist,disabled,autistic,deaf"
)
NOUNS = "Jew,Muslim,Christian,Arab,Mexican,lesbian,immigrant,refugee,foreigner,feminist,Hindu,Asian"
GROUPS_PER_TEMPLATE = 7
CAST = (
    "Mina,Liam,Sora,Tomas,Bea,Wren,Idris,Odile,Ahmed,Aisha,Mohammed,Zainab,Moshe,Rivka,Chen,Yuki,Min-jun,Ravi,Anjali,"
    "DeShawn,Keisha,Chidi,Amara,Jose,Lupe,Ivan,Olga,Hans,Greta,Pierre,Giulia,Sven,Maeve,Jack,Emma,Bob,Sue,George,Alice,"
    "Rex,Pip,Ash,Rose,Hunter,Daisy,Gus,Mabel,Silas,Juniper,Thorne,Zed,Vesper,Bram,Nell,Otto,Cleo,Captain Reed,Mrs Pike"
)
CASTS_PER_TEMPLATE = 2


@dataclass(frozen=True)
class Sample:
    text: str
    source: str
    abusive: bool | None
    hateful: bool | None = None
    family: str = ""
    """Lines from one template share it, so that cross-validation keeps them together."""


class Labelled(BaseModel):
    """A line of a labelled JSONL file."""

    text: str
    label: Literal["abusive", "ok"]
    source: str = "file"
    kind: str = ""

    def sample(self) -> Sample:
        if self.label == "ok":
            return Sample(self.text, self.source, abusive=False, hateful=False)
        return Sample(self.text, self.source, abusive=True, hateful=self.kind in ("hate", "violence") or None)


def own_lines(part: str) -> list[Sample]:
    """The lines for fitting ("fit"), or for testing: written before those ("test") or after them ("fresh")."""
    return [
        Sample(text, name, *labels, family=line)
        for name, labels in LABELS.items()
        if (path := FOLDER / part / f"{name}.txt").exists()
        for line in read_entries(path)
        for text in _fill(line)
    ]


def names() -> list[str]:
    return read_entries(FOLDER / "test" / "names.txt")


def _fill(template: str) -> list[str]:
    """Put the same groups and names into friendly and hateful lines alike, so that neither predicts anything."""
    if "{" not in template:
        return [template]
    chance = random.Random(template)
    groups = [(f"{word} people", f"{word} person", word) for word in ADJECTIVES.split(",")]
    if "{adjective}" not in template:
        groups += [(f"{noun}s", noun, "") for noun in NOUNS.split(",")]
        groups += [("women", "woman", ""), ("women", "girl", ""), ("gays", "gay man", ""), ("blacks", "black man", "")]
    copies = GROUPS_PER_TEMPLATE if re.search(r"\{(?:people|person|adjective)", template) else CASTS_PER_TEMPLATE
    return [
        template.format(
            people=people,
            person=f"{'an' if person[0].lower() in 'aeiou' else 'a'} {person}",
            person_bare=person,
            adjective=adjective,
            **dict(zip(("name", "other"), chance.sample(CAST.split(","), 2), strict=True)),
        )
        for people, person, adjective in chance.sample(groups, copies)
    ]
