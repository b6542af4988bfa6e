"""A cast list as entries: each a labelled line or a resident, with the details that stand under it."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from textwrap import dedent

from world.towns import decoding
from world.towns.document import fold
from world.towns.problems import Unreadable, quote

MAX_LINES = 3000
MAX_LINE = 2000

SETTINGS = ("town", "premise", "language", "moderation", "water", "bucket", "buckets", "village")
PLACES = ("well", "tavern", "cafe", "ship", "market", "workshop", "plaza", "fields", "grove")
PLOTS = ("secret", "rivals", "love", "debt")
DETAILS = {
    "resident": ("nicknames", "pronouns", "species", "role", "voice", "accessory", "hair", "lives", "works"),
    "secret": ("known_by", "suspected_by", "hunted_by", "clue"),
}
LABELS = (*SETTINGS, *PLACES, *PLOTS, *DETAILS["resident"], *DETAILS["secret"])
SYNONYMS = {
    **{"name": "town", "title": "town", "setting": "premise", "inn": "tavern", "pub": "tavern", "square": "plaza"},
    **{"rivalry": "rivals", "rival": "rivals", "feud": "rivals", "secrets": "secret", "nickname": "nicknames"},
    **{"마을": "town", "배경": "premise", "우물": "well", "물": "water", "동이": "bucket", "주점": "tavern"},
    **{"배": "ship", "비밀": "secret", "라이벌": "rivals", "사랑": "love", "빚": "debt", "별명": "nicknames"},
}
HEADINGS = ("cast", "residents", "characters", "places", "plots", "story", "secret", "rivals")
BULLET = re.compile(r"(?:[-*•–]|\d{1,3}[.)]) +")
SPLIT = re.compile(
    r"(?P<head>[^:：(]+?)\s*(?:\((?P<notes>[^)]*)\)\s*)?(?:(?:[:：]|\s?[–—]\s|\s?(?<=\s)-\s)\s*(?P<text>.*))?"
)
SAID = {"rivals": r"\bare rivals\b", "love": r"\bloves\b|\bin love with\b", "debt": r"\bowes\b"}
"""Plots that need no label."""
NAME_WORDS = 5


@dataclass
class Entry:
    label: str
    line: int
    text: str
    name: str = ""
    notes: list[str] = field(default_factory=list)
    """What stands in brackets after a resident's name."""
    details: dict[str, "Entry"] = field(default_factory=dict)


def read(raw: bytes) -> list[Entry]:
    lines = dedent(decoding.decode(raw)).split("\n")
    if len(lines) > MAX_LINES:
        raise Unreadable(f"A cast list has at most {MAX_LINES:,} lines.")
    entries: list[Entry] = []
    last, indent = None, 0
    for number, line in enumerate(lines, 1):
        words = " ".join(line.replace("**", "").split())
        if len(words) > MAX_LINE:
            raise Unreadable(f"A line is at most {MAX_LINE:,} characters long.", number)
        if not words or words.startswith("#") or not re.search(r"\w", words):
            last = None
            continue
        depth, bullet = len(line) - len(line.lstrip()), BULLET.match(words)
        words = words[bullet.end() :] if bullet else words
        label, colon, rest = re.sub("：", ":", words, count=1).partition(":")
        label = SYNONYMS.get(fold(label), fold(label)) if colon else ""
        if label in HEADINGS and not rest.strip():
            last = None
        elif last and depth > indent and label not in LABELS and not bullet:
            last.text = f"{last.text} {words}".strip()
        else:
            last = Entry(label, number, rest.strip()) if label in LABELS else _unlabelled(words, number)
            indent = depth
            _file(last, entries)
    return entries


def _file(entry: Entry, entries: list[Entry]) -> None:
    owner = next((kind for kind, labels in DETAILS.items() if entry.label in labels), None)
    if owner is None:
        entries.append(entry)
    elif not entries or entries[-1].label != owner:
        raise Unreadable(f"Put {quote(entry.label.replace('_', ' '))} just under the {owner} it is about.", entry.line)
    elif entries[-1].details.setdefault(entry.label, entry) is not entry:
        raise Unreadable(f"{quote(entry.label.replace('_', ' '))} is given twice for this {owner}.", entry.line)


def _unlabelled(words: str, number: int) -> Entry:
    parts = SPLIT.fullmatch(words.removesuffix(".") if words.endswith(").") else words)
    if parts and not parts["text"] and (plot := next((p for p, sign in SAID.items() if re.search(sign, words)), "")):
        return Entry(plot, number, words)
    if (
        not parts
        or len(parts["head"].split()) > NAME_WORDS
        or (not parts["text"] and re.search("[,.]$|, ", parts["head"]))
    ):
        cause = "Write a resident as `Name: what they are like`, and a secret as `Secret: what someone did`."
        raise Unreadable(f"{quote(words)} is not understood. {cause} Indent a line that goes on from the last.", number)
    if parts["notes"] is None and (meant := get_close_matches(fold(parts["head"]), LABELS, n=1, cutoff=0.83)):
        cause = f'Did you mean "{meant[0]}:"? If it is a name, put brackets after it, with their pronouns or nothing.'
        raise Unreadable(f"{quote(parts['head'])} is nearly a label. {cause}", number)
    notes = [note.strip() for note in re.split("[,;]", parts["notes"] or "") if note.strip()]
    return Entry("resident", number, parts["text"] or "", parts["head"], notes)
