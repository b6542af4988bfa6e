"""Undo the usual disguises, so that the rules and the classifier read what a person would read."""

import unicodedata
from dataclasses import dataclass

import regex
from anyascii import anyascii

from moderation.markup import unmark

INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cs}\u2800]|(?!\s)\p{Cc}")
# Marks are decoration on these alphabets, but spelling in Devanagari, Thai or kana.
DECORATION = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Common}])\p{M}+")
FLAG = regex.compile(r"(?<!\p{Regional_Indicator})\p{Regional_Indicator}{2}(?!\p{Regional_Indicator})")
STYLED_LETTER = regex.compile(r"(?![\x00-\x7f])[\p{Latin}\U0001f130-\U0001f189\p{Regional_Indicator}‘’ʼ“”–—]")
# By shape, where transliteration goes by sound: Cyrillic "с" passes for "c", not "s".
LOOK_ALIKES = str.maketrans(
    "авекмнорстухіѕјԁһԛԝпгиьѵαβεηικμνορτυχωϲγςօսոհց",
    "abekmhopctyxisjdhqwnrubvabenikuvoptuxwcycounhg",
)
CAPITAL_LOOK_ALIKES = str.maketrans("ΗΜΝΥΖИᎪᏴᏟᎬᎻᏦᎷᏢᏚᎢ", "HMNYZNABCEHKMPST")
LEET = str.maketrans("0134578@$!|+€", "oieastbasiite")
LEET_WITH_L = str.maketrans("01345679@$!|+€", "oleasgtgaslite")

WORD = regex.compile(r"[\p{L}\p{M}]+")
LATIN = regex.compile(r"\p{Latin}")
LEET_INSIDE = regex.compile(r"(?<=[a-z])[013457@$!|]{1,3}(?=[a-z])")
LEET_WORD = regex.compile(r"[a-z0-9@$€]+(?:[!|+]+[a-z0-9@$€]+)*")
GAP = r"[^\p{L}\p{N}']{1,3}"
SPELLED_OUT = regex.compile(rf"(?<![\p{{L}}\p{{N}}'])(?:[\p{{L}}\d@$]{GAP}){{2,}}[\p{{L}}\d@$](?![\p{{L}}\p{{N}}'])")
STRETCHED = regex.compile(r"(.)\1{3,}")
NOT_WORD = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
MASKED = regex.compile(r"(?<![a-z])[a-z]+(?:[*#]+[a-z]+|[*#]{2,})")


@dataclass(frozen=True)
class Normalised:
    folded: str
    """Lower case, without accents, look-alikes, invisible characters or chat markup. Digits are as typed."""
    plain: str
    """The likeliest reading, for the classifier."""
    readings: tuple[str, ...]
    """Every reading worth searching for listed words: words and single spaces only."""
    masked: tuple[str, ...]
    """Words with letters starred out."""


def normalise(text: str) -> Normalised:
    folded = unmark(fold(text))
    joined = SPELLED_OUT.sub(_join, folded)
    plain = STRETCHED.sub(r"\1\1\1", LEET_INSIDE.sub(lambda m: m[0].translate(LEET), joined))
    readings = [
        folded,
        plain,
        _unleet(joined, LEET),
        _unleet(joined, LEET_WITH_L),
        # "You are a f o o l": the article is not part of the word.
        _unleet(SPELLED_OUT.sub(lambda m: f"{m[0][0]} {_join(m)[1:]}", folded), LEET),
        regex.sub(r"[^\p{L}\p{M}\s']", "", plain),
        regex.sub(r"\d+", " ", folded),
        folded.translate(LOOK_ALIKES),
    ]
    return Normalised(folded, plain, tuple(dict.fromkeys(map(words, readings))), tuple(MASKED.findall(folded)))


def fold(text: str) -> str:
    text = unicodedata.normalize("NFKD", INVISIBLE.sub("", FLAG.sub("🚩", text)))
    text = STYLED_LETTER.sub(lambda m: anyascii(m[0]).strip(":") or m[0], DECORATION.sub("", text))
    text = WORD.sub(_unmix, unicodedata.normalize("NFC", text))
    return " ".join(text.casefold().split())


def words(text: str) -> str:
    return NOT_WORD.sub(" ", text.replace("'", "")).strip()


def _unmix(match: "regex.Match[str]") -> str:
    """Read foreign letters by shape only inside a Latin word, so that real Russian or Greek is left alone."""
    word = match[0]
    if word.isascii() or not LATIN.search(word):
        return word
    return word.translate(CAPITAL_LOOK_ALIKES).lower().translate(LOOK_ALIKES)


def _join(match: "regex.Match[str]") -> str:
    return regex.sub(r"[^\p{L}\d@$]", "", match[0]) if WORD.search(match[0]) else match[0]


def _unleet(text: str, table: dict[int, int]) -> str:
    return LEET_WORD.sub(lambda m: m[0].translate(table) if WORD.search(m[0]) else m[0], text)
