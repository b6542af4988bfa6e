"""Whether a text is in the language its town claims. The classifier is blind to abuse in any other."""

from functools import cache

import regex

from moderation.normalise import Normalised, words
from moderation.wordlists import FOLDER, read_entries

FOREIGN_RUN = regex.compile(r"(?:(?![\p{Latin}\p{Common}])\p{L}\p{M}*)+")
SCRIPTS = {
    "ko": r"\p{Hangul}",
    "ja": r"\p{Han}\p{Hiragana}\p{Katakana}",
    "zh": r"\p{Han}",
    "ru": r"\p{Cyrillic}",
    "uk": r"\p{Cyrillic}",
    "el": r"\p{Greek}",
    "ar": r"\p{Arabic}",
    "he": r"\p{Hebrew}",
    "hi": r"\p{Devanagari}",
    "th": r"\p{Thai}",
}


def primary(language: str) -> str:
    """The language of a tag, without its region or script: `en` for `en-GB` or `EN_gb`."""
    return language.replace("_", "-").partition("-")[0].casefold()


def covers(language: str) -> bool:
    """Whether the classifier can read this language ("en", "en-GB")."""
    return primary(language) == "en"


def is_english(text: Normalised, *, foreign_share: float = 0.0) -> bool:
    """A cheap guess that errs towards English on a word or two, where there is little to go by."""
    # One letter alone or repeated is an emoticon or laughter, not a word.
    foreign_letters = sum(len(run) for run in FOREIGN_RUN.findall(text.folded) if len(set(run)) > 1)
    if foreign_letters > foreign_share * sum(map(str.isalpha, text.folded)):
        return False
    tokens = {token for token in words(text.folded).split() if token.isalpha()}
    english, foreign = len(tokens & _common("english")), len(tokens & _common("foreign"))
    return not (foreign >= 2 and foreign > english) and not (english == 0 and foreign >= 1 and len(tokens) >= 5)


def has_stray_script(text: str, language: str) -> bool:
    """Whether a model slipped into another script, as small ones do. Latin letters are allowed, for names."""
    script = SCRIPTS.get(primary(language))
    return script is not None and bool(regex.search(rf"(?![\p{{Latin}}\p{{Common}}{script}])\p{{L}}", text))


@cache
def _common(name: str) -> frozenset[str]:
    return frozenset(word for line in read_entries(FOLDER / f"{name}.txt") for word in line.split())
