"""A town's own words: "the rum barrel" for the well, "rum" for water, "mug" for a bucket.

Messages are written once, with the usual words. The `gettext` here rewords a message before anything is put into it, so
names and what people wrote are never touched. Any module with such a word in a message must use it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.utils import translation

from world import particles
from world.models import Place, Town

Words = Mapping[str, Any]
"""The town's word for each usual one, and under a language's code those for its readers."""

USUAL_NAMES = {"well": ("the well", "well", "우물"), "cafe": ("the cafe", "cafe", "the café", "카페", "식당")}
ARTICLE = re.compile(r"(?i)^(?:the|an?) ")
ENGLISH = re.compile(
    r"(?i)(?P<before>\b(?:an?|the|the low|only|one) |(?<![\w(]))"
    r"(?P<word>well|cafe|waters the crops|water|buckets?|villager?)\b(?!\))"
)
KOREAN = re.compile(
    r"(?P<word>우물물|우물|카페|식당|마을|(?<![가-힣])(?:물통|물(?=(?:[이을은과로도만의에])?(?![가-힣]))|양?동이)|(?<=\)s)통)"
    r"(?P<particle>(?:이나|으로|[이가을를은는과와로나])(?![가-힣]))?"
)
KOREAN_WORDS = {"우물": "well", "카페": "cafe", "식당": "cafe", "마을": "village", "물": "water"}

_spoken: ContextVar[Words] = ContextVar("vernacular", default={})  # noqa: B039


@dataclass(frozen=True)
class Nouns:
    """For one language. Empty where the town says the usual thing."""

    well: str = ""
    cafe: str = ""
    water: str = ""
    bucket: str = ""
    buckets: str = ""
    village: str = ""


def of(town: Town, places: Iterable[Place] | None = None) -> dict[str, Any]:
    """Empty for a town that has no words of its own. The well and the cafe go by their places' names."""
    names: dict[str, str] = {}
    for place in town.places.filter(kind__in=USUAL_NAMES).order_by("id") if places is None else places:
        if place.kind in USUAL_NAMES:
            names.setdefault(place.kind, place.name)
    return {kind: name for kind, name in names.items() if name.casefold() not in USUAL_NAMES[kind]} | town.words


@contextmanager
def using(words: Words | None) -> Iterator[None]:
    """None keeps the words that are in use."""
    token = _spoken.set(_spoken.get() if words is None else words)
    try:
        yield
    finally:
        _spoken.reset(token)


@contextmanager
def spoken(town: Town, language: str | None = "", places: Iterable[Place] | None = None) -> Iterator[None]:
    """Put things in the town's words, and in `language` or else its own."""
    with translation.override(language or town.language), using(of(town, places)):
        yield


def gettext(message: str) -> str:
    return reword(translation.gettext(message))


def ngettext(one: str, many: str, count: int) -> str:
    return reword(translation.ngettext(one, many, count))


def reword(message: str) -> str:
    return _reworded(message, nouns()) if _spoken.get() else message


def nouns() -> Nouns:
    words = _spoken.get()
    own = {word: noun for word, noun in words.items() if isinstance(noun, str)}
    if translated := words.get(_readers_language()):
        own = own | {"buckets": ""} | translated if "bucket" in translated else own | translated
    if (bucket := own.get("bucket")) and not own.get("buckets"):
        own["buckets"] = bucket + ("es" if re.search(r"(?:[sxz]|[cs]h)$", bucket) else "s" * bucket.isascii())
    return Nouns(**own)


def _readers_language() -> str:
    """Which of the interface's languages is active, if any is."""
    try:
        return translation.get_supported_language_variant(translation.get_language() or "")
    except LookupError:
        return ""


@lru_cache(maxsize=4096)
def _reworded(message: str, own: Nouns) -> str:
    # A message is a format, in which a plain percent sign would begin a placeholder.
    own = Nouns(**{word: noun.replace("%", "\uff05") for word, noun in vars(own).items()})
    if re.search("[가-힣]", message):
        return KOREAN.sub(lambda match: _in_korean(match, own), message)
    return ENGLISH.sub(lambda match: _in_english(match, own), message)


def _in_english(match: re.Match[str], own: Nouns) -> str:
    before, word = match["before"], match["word"].lower()
    if word == "waters the crops":
        noun = own.water and f"pours {own.water} on the crops"
    elif word == "villager":
        noun = own.village and "resident"
    else:
        noun = getattr(own, word)
    if not noun or (word == "well" and not before and not re.fullmatch("Well (low|dry)", match.string)):
        return match[0]
    if word in USUAL_NAMES:
        before, noun = ("", noun) if before.lower() == "the " else (before, ARTICLE.sub("", noun))
    if before.lower() in ("a ", "an "):
        before = "an " if noun[0].lower() in "aeiou" else "a "
    said = before + noun
    return said[0].upper() + said[1:] if match[0][0].isupper() else said


def _in_korean(match: re.Match[str], own: Nouns) -> str:
    word = match["word"]
    if word == "우물물":
        noun = (own.well or own.water) and f"{own.well or '우물'}의 {own.water or '물'}"
    elif word == "물통":
        noun = own.water and f"{own.water} 통"
    else:
        noun = getattr(own, KOREAN_WORDS.get(word, "bucket"))
    if not noun:
        return match[0]
    gap = " " if noun.isascii() and match.string[: match.start()].endswith(")s") else ""
    return gap + particles.attach(noun, match["particle"] or "")


def usual(text: str) -> str:
    """What someone said, with the usual words back in place of the town's, for the patterns that read it."""
    if not _spoken.get():
        return text
    own, korean = nouns(), bool(re.search("[가-힣]", text))
    plain = ("우물", "물", "동이", "동이") if korean else ("well", "water", "buckets", "bucket")
    pairs = zip((ARTICLE.sub("", own.well), own.water, own.buckets, own.bucket), plain, strict=True)
    for noun, word in ((noun, word) for noun, word in pairs if noun):
        text = re.sub(rf"(?i)(?<![^\W\d]){re.escape(noun)}(?![a-z])", word, text)
    return text
