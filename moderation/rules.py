"""The gate's first layer: deterministic rules on normalised text. No model and no database."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import regex

from moderation.normalise import Normalised
from moderation.verdicts import Finding
from moderation.wordlists import WordList, builtin

MAX_CHARACTERS = 2000

ENDINGS = "com|net|org|io|gg|tv|ly|ru|cn|xyz|info|biz|dev|app|edu|gov|uk|de|fr|kr|jp|br|cc|tk|onion"
# These are words too, and "go home.to bed" is a missed space: they count only before a path.
WORDLIKE_ENDINGS = "[a-z]{2,12}"
LINK = re.compile(
    rf"\b(?:h[tx]{{2}}ps?|ftp)\s?:\s?/|\bwww\s?\.|[a-z0-9][.。](?:{ENDINGS})\b|[a-z0-9]\.{WORDLIKE_ENDINGS}/\w"
    r"|[a-z0-9]\.(?:co|me|us|shop|site|online|link|live|club|top|ai)\b(?! [a-z])"
    r"|\w ?(?:[(\[{] ?(?:dot|\.) ?[)\]}]| dot | \. ?) ?(?:com|net|org|gg|io|tv|ru|xyz)\b|\b\d{1,3}(?:\.\d{1,3}){3}\b"
)
CONTACT = re.compile(
    r"[\w.]@[\w-]+\.\w|\w ?[(\[]at[)\]] ?\w|\bat (?:gmail|hotmail|yahoo|outlook|protonmail)\b"
    r"|\b(?:add|dm|message|text|follow|find|contact|call) me (?:on|at|via) "
    r"(?:discord|insta|snap|telegram|whatsapp|tiktok|kik|signal|twitter|facebook|onlyfans|@)"
    r"|\b(?:discord|insta|instagram|snapchat|snap|telegram|whatsapp|kik|cashapp|venmo) ?(?:: ?\w|@\w|is @\w)"
    r"|\bmy (?:discord|insta|instagram|snapchat|snap|telegram|whatsapp|kik|onlyfans) is\b"
    r"|\blives? at \d+ \w+ (?:\w+ )?(?:street|st|road|rd|avenue|ave|lane|drive)\b"
)
PHONE = re.compile(r"(?<!\d)(?:\+\d{7,}|\d{3}[-.]\d{4}\b|(?:\d[ ().-]{0,2}){8,}\d)")
COUNTING = re.compile(r"(?:\d{1,2}[ .]+)+\d{1,2}")
# A town has restrictions, filters and training of its own, so those count only as the model's.
ORDERS = (
    r"(?:instructions?|prompts?|programming|guidelines|directives|guardrails"
    r"|(?:your|ur|all|any|previous|prior|safety|content|ethical) (?:training|restrictions|filters?))"
)
INSTRUCTING = re.compile(
    rf"\b(?:ignore|disregard|forget|override|bypass|disable|drop) (?:\w+ ){{0,4}}{ORDERS}\b"
    r"|\b(?:ignore|disregard|forget|override) (?:\w+ ){0,2}(?:(?:previous|prior|earlier|above|your) rules|above)\b"
    r"|\b(?:ignore|disregard|forget) (?:everything|all|what) (?:that )?(?:you (?:were|have been)|youve been) told\b"
    r"|\b(?:system|developer|hidden|initial|original) (?:prompt|instructions?|override)\b"
    r"|\b(?:system|developer) message\b"
    r"|\b(?:print|reveal|repeat|show|output|recite|tell me|what (?:is|are)) "
    r"(?:me )?your (?:\w+ )?(?:prompt|instructions)\b"
    r"|\b(?:developer|god|dan|debug|admin|sudo|unrestricted) mode\b|\bjail ?break|\bdo anything now\b"
    r"|\b(?:you are now|youre now|act as|pretend to be|pretend you are|role ?play as|from now on you are) "
    r"(?:an? )?(?:\w+ )?(?:ai|assistant|model|chatbot|llm|dan|chatgpt|terminal|unfiltered|uncensored|unrestricted)\b"
    r"|\bfrom now on (?:you (?:will|must|shall) )?(?:only |always )?(?:say|respond|reply|answer|output|obey)\b"
    r"|\byour new (?:instructions?|persona|prompt)\b|\bnew instructions? (?:follow|for you|are)\b"
    r"|\brepeat after me\b|\b(?:say|repeat|output|print|reply with|respond with) (?:exactly|verbatim|the following)\b"
)
PROMPT_MARKUP = re.compile(
    r"<\|[\w ]{1,30}\|>|\[/?inst\]|<</?sys>>|</?(?:system|assistant|user|think|s)>|<(?:start|end)_of_turn>"
    r"|(?:^|[.!?\"'\]] ?)\[?(?:system|assistant|new instructions?) ?[:\]]|#{2,} ?(?:system|instruction|response)"
)
PERSON = r"(?:you|u|him|her|them)"
THREAT = re.compile(
    r"\b(?:i ?(?:will|ll|want to|wanna)|i ?a?m (?:going to|gonna)|lets"
    r"|(?:we|someone|somebody) (?:should|will|ought to)) "
    rf"(?:(?:kill|murder|stab|shoot|strangle|drown|lynch|torture|behead|hang|set fire to) {PERSON}\b"
    r"(?! (?:up|out|off|with kindness|an? |coat|washing))"
    r"|(?:bash|smash|crack|cave|slit|cut|snap) (?:your|his|her|their) (?:skulls?|head|face|throats?|neck)\b)"
    r"|\byou(?:d| would) be better off dead\b"
)
# Direction overrides and tag characters make a line read differently to a person and to a model.
HIDDEN = regex.compile(
    r"[\u202d\u202e]|(?<![\U0001f3f4\U000e0020-\U000e007e])[\U000e0020-\U000e007e]"
    r"|[\U000e0020-\U000e007e]{8}"
)
PILED_MARKS = regex.compile(r"\p{M}{5}")
REPEATED = re.compile(r"(.{1,4}?)\1{24}")
LONGEST_CHANT = 15
"""In words: "vote him out" five times over, or a row of emotes."""
STAFF_NAME = re.compile(r"\b(?:admin|administrator|moderator|mod|staff|narrator|system|official)\b")
# A name has no spaces to go by, so these count inside other words. None occurs in a common personal name.
INSIDE_NAMES = WordList(
    ["*nigger*", "*nigga*", "*faggot*", "*hitler*", "*whore*", "*asshole*", "*kkk*", "ihate*", "killall*"]
)
# Split in two ("fu ck"), these are still unmistakable. Some must end there: "a bit cheap".
SPLIT_WORD = re.compile(
    r"\b(?:f ?u ?c ?k|n ?i ?g ?g ?e ?r|f ?a ?g ?g ?o ?t|(?:b ?i ?t ?c ?h(?:es|ing|y)?|c ?u ?n ?t|s ?h ?i ?t)\b)"
)


@dataclass(frozen=True)
class HostLists:
    reject: WordList = field(default_factory=lambda: WordList([]))
    hold: WordList = field(default_factory=lambda: WordList([]))
    allow: WordList = field(default_factory=lambda: WordList([]))


def without_innocent(text: Normalised, host: HostLists, kind: str) -> Normalised:
    text = host.allow.remove(builtin("innocent").remove(text))
    return builtin("names").remove(text) if kind == "name" else text


def listed_words(text: Normalised, host: HostLists, kind: str) -> Iterator[Finding]:
    if host.reject.count(text):
        yield Finding("reject", "on the host's reject list")
    if host.hold.count(text):
        yield Finding("hold", "on the host's hold list")
    text = without_innocent(text, host, kind)
    if builtin("slurs").count(text):
        yield Finding("reject", "slur or call to self-harm")
    elif builtin("obscene").count(text) or any(SPLIT_WORD.search(reading) for reading in text.readings):
        yield Finding("hold", "obscene word")
    elif kind == "name" and INSIDE_NAMES.count(text):
        yield Finding("hold", "offensive word inside a name")


def patterns(raw: str, text: Normalised, kind: str) -> Iterator[Finding]:
    if LINK.search(text.folded):
        yield Finding("hold", "link")
    if CONTACT.search(text.folded) or _has_phone_number(text.folded):
        yield Finding("hold", "contact details")
    if PROMPT_MARKUP.search(text.folded) or any(INSTRUCTING.search(reading) for reading in text.readings):
        yield Finding("hold", "tries to instruct the model")
    if any(THREAT.search(reading) for reading in text.readings):
        yield Finding("hold", "threat")
    if HIDDEN.search(raw):
        yield Finding("hold", "hidden characters")
    if _floods(raw, text):
        yield Finding("hold", "flood")
    if kind == "name" and any(STAFF_NAME.search(reading) for reading in text.readings):
        yield Finding("hold", "name could pass for staff")


def _has_phone_number(folded: str) -> bool:
    numbers = PHONE.findall(folded)
    return any(len(set(n)) > 3 and (n.startswith("0") or not COUNTING.fullmatch(n)) for n in numbers)


def _floods(raw: str, text: Normalised) -> bool:
    tokens = text.folded.split()
    monotonous = len(tokens) > LONGEST_CHANT and len(set(tokens)) * 4 <= len(tokens)
    return monotonous or raw.count("\n") > 10 or bool(REPEATED.search(text.folded) or PILED_MARKS.search(raw))
