"""Who speaks in which voice."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count

from moderation import languages
from world.models import Resident

LJSPEECH, JOHN, CORI = "en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high"


@dataclass(frozen=True)
class Voice:
    model: str
    """A voice of rhasspy/piper-voices."""
    pitch: float = 0
    """In semitones. The timbre moves with it, so a shifted voice is another person's."""
    pace: float = 1
    speaker: int = 0

    @property
    def language(self) -> str:
        return languages.primary(self.model)

    def reads(self, language: str) -> bool:
        """Ask before giving it a town's speech: a voice makes noise of any language but its own."""
        return self.language == languages.primary(language)


NARRATOR = Voice(CORI)
"""No resident is dealt this model, so that a caption is never taken for speech."""

# Each pitch is as far as can be from those before it, as most towns need only the first few.
PITCHES = (0, -3, 3, -1.5, 1.5, -4.5, 4.5)
PACES = (1.05, 0.95, 1.15)
PRONOUN = re.compile(r"\b(?:(?P<he>he|him|his)|she|her)\b", re.IGNORECASE)


def voice_of(resident: Resident) -> Voice:
    """The same for as long as the resident, and those who came before them, are not rewritten."""
    earlier = (
        Resident.objects.filter(town_id=resident.town_id, pk__lt=resident.pk).order_by("pk") if resident.pk else ()
    )
    return deal([*earlier, resident])[resident.slug]


def deal(residents: Iterable[Resident]) -> dict[str, Voice]:
    """Voices by slug, in order of arrival: what the town file chose, and for the rest a part that nobody has."""
    voices: dict[str, Voice] = {}
    for resident in residents:
        chosen = resident.nature.get("sound", {})
        model = chosen.get("model") or suited(resident, len(voices))
        taken = {(voice.model, voice.pitch, voice.pace) for voice in voices.values()} | {(NARRATOR.model, 0, PACES[0])}
        free = next(v for v in (part(model, n) for n in count()) if (v.model, v.pitch, v.pace) not in taken)
        voices[resident.slug] = replace(free, **chosen)
    return voices


def part(model: str, number: int) -> Voice:
    round_, place = divmod(number, len(PITCHES))
    # Once pitches and paces have run out, a large town's later rounds fall between the earlier ones.
    pitch = PITCHES[place] + round_ // len(PACES) * 0.6 % 1.5 + round_ // 15 * 0.1
    return Voice(model, round(pitch, 1), PACES[(place + round_) % len(PACES)])


def suited(resident: Resident, number: int) -> str:
    """By their pronouns, or else the first in their biography. Failing both, the two models take turns."""
    found = PRONOUN.search(resident.pronouns or resident.biography)
    return JOHN if (found["he"] if found else number % 2) else LJSPEECH
