"""Turns text into the stems that recall matches by word."""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer

from moderation import languages

MAX_CHARACTERS = 4000

STEMMERS = {
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek", "en": "english", "es": "spanish",
    "eu": "basque", "fi": "finnish", "fr": "french", "ga": "irish", "hi": "hindi", "hu": "hungarian",
    "hy": "armenian", "id": "indonesian", "it": "italian", "lt": "lithuanian", "nb": "norwegian", "ne": "nepali",
    "nl": "dutch", "no": "norwegian", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian",
    "sv": "swedish", "ta": "tamil", "tr": "turkish",
}  # fmt: skip

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but by can could d did
    didn do does doesn doing don for from had has have having he her here hers him his how i if in into is isn it its
    just ll m me more most much my no nor not now of off on once only or other our out over own re s same she should so
    some such t than that the their them then there these they this those through to too until up us ve very was wasn
    we were what when where which while who whom why will with would you your yours""".split()  # noqa: SIM905
)

HANGUL = "\uac00-\ud7a3"
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Chinese characters.
RUNS = re.compile(f"(?P<hangul>[{HANGUL}]+)|(?P<unspaced>[{UNSPACED}]+)|[^ {HANGUL}{UNSPACED}]+")
KOREAN_ENDING = re.compile(
    "(?<=.)(에게서|한테서|에서는|습니다|이라고|에게|한테|에서|으로|까지|부터|처럼|보다|이랑|어요|아요|"
    "[은는이가을를에의와과도만로랑다요])$"
)


def stems(text: str, language: str) -> list[str]:
    """The distinct stems of the content words in `text`, in order."""
    language = languages.primary(language or "en")
    folded = unicodedata.normalize("NFKC", text[:MAX_CHARACTERS]).casefold()
    spaced = "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in folded)
    found: list[str] = []
    for run in RUNS.finditer(spaced):
        word = run[0]
        if run["hangul"]:
            # Endings attach to the word and change its last syllable, so pairs of syllables stand in for a stemmer.
            found += _pairs(KOREAN_ENDING.sub("", word))
        elif run["unspaced"]:
            found += _pairs(word)
        elif language != "en" or word not in STOP_WORDS:
            found.append(_stem(word, language))
    return list(dict.fromkeys(filter(None, found)))  # Nothing is left of a word that was only accents.


def _pairs(word: str) -> list[str]:
    return [word[start : start + 2] for start in range(max(1, len(word) - 1))]


@lru_cache(maxsize=20_000)
def _stem(word: str, language: str) -> str:
    if language in STEMMERS:
        # A stemmer keeps state while it works, so threads cannot share one.
        word = snowballstemmer.stemmer(STEMMERS[language]).stemWord(word)
    return "".join(letter for letter in unicodedata.normalize("NFD", word) if not "\u0300" <= letter <= "\u036f")
