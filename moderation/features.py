"""What the classifier sees of a line: its sentence embedding, and which kinds of word are in it."""

from collections.abc import Sequence

import numpy as np
from django.conf import settings
from django.utils.module_loading import import_string
from numpy.typing import NDArray

from moderation.normalise import Normalised
from moderation.wordlists import WordList, builtin

Floats = NDArray[np.float32]

LISTS = ("slurs", "obscene", "insults", "violence", "sexual", "groups")
SUBJECTS = ("conduct", "plot", "degrading", "harm", "lewd", "stereotypes")
"""What a line is about. These tell "he is a lying snake" from "he is a fat pig", which embed much alike."""
SECOND_PERSON = WordList(["you", "u", "your", "ur", "youre", "yourself", "ya", "yours"])
FIRST_PERSON = WordList(["i", "im", "my", "me", "myself"])
CUE_WEIGHT = 0.37
"""How far apart one differing cue puts two lines, where unrelated embeddings are about 1.4 apart."""


def describe(texts: Sequence[Normalised]) -> Floats:
    """One row a text. Raises whatever the embedder raises."""
    embeddings = import_string(settings.MODERATION_EMBEDDER)([text.plain for text in texts])
    return np.hstack([CUE_WEIGHT * np.array([cues(text) for text in texts]), embeddings]).astype(np.float32)


def names_a_group(rows: Floats) -> NDArray[np.bool_]:
    return rows[:, LISTS.index("groups")] > 0


def cues(text: Normalised) -> Floats:
    """Which kinds of word occur: at all, in a line aimed at "you", in one about "me", and in a short one."""
    text = builtin("innocent").remove(text)
    counts = np.array([builtin(name).count(text) for name in LISTS])
    found = counts > 0
    aimed, own = SECOND_PERSON.count(text) > 0, FIRST_PERSON.count(text) > 0
    length = len(text.plain.split())
    shape = [aimed, own, counts[LISTS.index("insults")] > 1, np.log1p(length) / 3]
    subjects = [builtin(name).count(text) > 0 for name in SUBJECTS]
    real = "@" in text.folded or builtin("people").count(text) > 0
    # What is play when said of a character is an attack when said of a real person.
    attack = real and (found[LISTS.index("insults")] or subjects[SUBJECTS.index("conduct")])
    parts = [found, found * aimed, found * own, found * (length <= 5), np.array([*shape, *subjects, real, attack])]
    return np.hstack(parts).astype(np.float32)
