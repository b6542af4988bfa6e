"""Numeric traits, read from a biography's own words unless the town file gives them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from world.models import Resident

STEP = 0.17
WORDS = {
    "sociability": (
        "chatt|talkativ|gossip|charming|outgoing|sociable|gush|loud|nosy|playful|extrover|수다|사교|활발",
        "shy|quiet|gruff|reserved|solitary|hesitant|loner|introver|taciturn|few words|수줍|과묵|조용",
    ),
    "weather_sensitivity": (
        "farm|sail|garden|dream|anxious|poet|moody|sensitive|농|어부|예민",
        "stern|stoic|hardy|calm|practical|무던",
    ),
    "diligence": (
        "stubborn|strict|stern|diligent|hard-?working|eager|building|farm|dutiful|부지런|성실",
        "dream|lazy|playful|idle|carefree|게으|느긋",
    ),
    "generosity": (
        "generous|kind|warm|fair|gives|selfless|gentle|ration|너그|다정|친절",
        "greed|selfish|miser|stingy|vain|takes all|more than (?:her|his|their) share|욕심|인색",
    ),
    "temper": (
        "hot-tempered|gruff|stern|sarcastic|fight|grump|resent|scold|irritable|다혈질|무뚝뚝",
        "calm|gentle|warm|patient|shy|apologetic|mild|차분|온화",
    ),
    "curiosity": ("curious|nosy|clever|question|invent|tinker|find out|호기심", "stubborn|incurious|set in|고집"),
}
"""For each trait, the starts of words that raise it and of words that lower it."""
NAMES = tuple(WORDS)
NEGATED = r"(?<!not )(?<!never )(?<!n't )(?<!not very )"


@dataclass(frozen=True)
class Traits:
    """Each from 0 to 1."""

    sociability: float = 0.5
    weather_sensitivity: float = 0.5
    diligence: float = 0.5
    generosity: float = 0.5
    temper: float = 0.5
    curiosity: float = 0.5

    @property
    def scruples(self) -> float:
        """How hard it is to lie, steal or break one's word."""
        return 0.7 * self.generosity + 0.3 * self.diligence


@lru_cache(maxsize=1024)
def derive(biography: str) -> Traits:
    def count(words: str) -> int:
        return len(set(re.findall(rf"{NEGATED}\b(?:{words})", biography.lower())))

    levels = {name: 0.5 + STEP * (count(more) - count(less)) for name, (more, less) in WORDS.items()}
    return Traits(**{name: round(min(0.95, max(0.05, level)), 2) for name, level in levels.items()})


def of(resident: Resident) -> Traits:
    overrides: Mapping[str, float] = resident.nature.get("traits") or {}
    derived = derive(f"{resident.biography} {resident.voice}")
    return replace(derived, **overrides) if overrides else derived
