"""Whether a line says its move: the right act, names, things and numbers, the right way round, and in its own words."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher

from agents.cognition import cues, faults
from agents.memory import words as stemming
from moderation import languages
from world import vernacular
from world.story.phrases import Phrases
from world.terms import Fact, Move, Term

COPY = 0.72
"""The share of its words, in order, that makes a line a near copy of the plain sentence or of a memory."""
CHECKED = ("en", "ko")
NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".split()  # noqa: SIM905
KOREAN_NUMBERS = {"한": 1, "두": 2, "세": 3, "네": 4, "다섯": 5, "여섯": 6, "일곱": 7, "여덟": 8, "아홉": 9, "열": 10}
COUNTED = re.compile(
    rf"\b({'|'.join(NUMBERS)})[ -](?:\w+ )?buckets?\b|(\d+|[가-힣]+) ?(?:동이|통|양동이)", re.IGNORECASE
)
FACT_WORDS = {
    "hides": r"\bhid|\bhoard|\bstash|\bsecret|\bconceal|\bkeep|숨",
    "took": r"\bst[eo]|\bthie|\btook|\btaken|훔",
    "broke_law": r"\blaw|\bration|\blimit|\ballow|\brule|\bshare\b|법|배급",
    "broke_word": r"\bpromise|\bword\b|약속",
    "lied": r"\blie[sd]?\b|\bliar|\blying|\btruth|거짓",
    "greedy": r"\bwater|\bwell\b|물",
    "bribed": r"\bvote|\bbrib|표",
    "loves": r"\blove|\bsweet on|\bfeelings|\bheart|\bsmitten|사랑|좋아",
    "backs": r"\bvot|\bback|\bsupport|표|뽑",
    "helped": r"\bkind|\bgood|\bhelp|\bgenerous|\bnice|\bgave|\bsweet|친절|도와",
}
TERM_WORDS = {
    "water": r"\bbucket|\bwater|물|동이",
    "work": r"\bhelp|\bhand\b|\bwork|\bassist|도와|일손",
    "vote": r"\bvot|\bsupport|표|뽑",
    "silence": r"\bquiet|\bsilen|\bsecret|\bmouth|\blips|\btell|\bword\b|\bhush|입|비밀",
    "pardon": r"\bdebt|\bowe|\brent|\bslate|빚",
}
MINE = r"\bI(?:'ll| will| can| could|'d| would)? (?:\w+ )?(?:give|offer|lend|pay|trade|hand|bring) (?:you )?"
YOURS = r"\b(?:(?:give|lend|pay|bring|offer|hand|sell) me|I (?:want|need)|I(?:'ll| will) take|"
YOURS += r"(?:can|could|may) I (?:have|borrow|get)) "
VOTES = (r"\bvote for me|\byour vote", r"\bvote for you|\bmy vote")
"""What turns a vote round, for the one who gives it and the one who gets it."""
FRAMING = "picture image photo photograph background foreground front 그림 사진"
"""Words that are true of any picture."""
UP_TO = r"(?:(?!for |if |and |in )[\w']+ ){0,3}"


@dataclass(frozen=True)
class Test:
    move: Move
    speaker: str
    listener: str
    phrases: Phrases
    sentence: str
    cast: Mapping[str, str]
    language: str

    def fault(self, line: str) -> str:
        """What is wrong with the line, or "". Where yes cannot be told from no, only small talk passes."""
        line = line.replace("’", "'")
        if languages.primary(self.language) not in CHECKED:
            unreadable = "" if self.move.act in ("chat", "praise", "mock", "thank") else "cannot be checked"
            return unreadable or next(filter(None, self._form(line)), "")
        found = (
            *self._form(line),
            cues.of(self.move).fault(vernacular.usual(line)),
            *self._fact(line),
            *self._terms(line),
        )
        return next(filter(None, found), "")

    def _form(self, line: str) -> Iterator[str]:
        fact = self.move.fact
        quoted = self.phrases.quoted(fact) if fact and (fact.kind == "said" or fact.is_quote) else ""
        if fact and fact.kind == "shows":
            yield about_a_picture(line, quoted, self.language)
        elif _likeness(line, self.sentence) > COPY or (
            quoted and (_likeness(line, quoted) > COPY or faults.echoes(line, quoted))
        ):
            yield "copied the plain sentence"
        if fact and not quoted and self.move.act == "tell" and self.phrases.fact(fact) in line:
            yield "copied the plain sentence"
        concerned = (self.speaker, self.listener, *((fact.who, fact.whom) if fact else ()))
        strangers = (name for slug, name in self.cast.items() if slug not in concerned and name not in self.sentence)
        if self.move.act != "chat" and any(name in line for name in strangers):
            yield "named someone else"
        amounts = {term.amount for term in (self.move.gives, self.move.gets) if term} | {*_numbers(quoted)}
        if {*_numbers(line)} - amounts:
            yield "had the wrong number"

    def _fact(self, line: str) -> Iterator[str]:
        """An answer may lean on what it answers. What brings a fact up must say it."""
        fact, move = self.move.fact, self.move
        if move.topic and move.act in ("ask", "chat") and not self._mentions(line, self._topic()):
            yield "missed the subject"
        if fact is None or fact.kind == "shows" or move.act not in ("tell", "accuse", "threaten"):
            return
        if fact.kind in FACT_WORDS and not re.search(FACT_WORDS[fact.kind], vernacular.usual(line), re.IGNORECASE):
            yield "missed the fact"
        if fact.kind not in FACT_WORDS and not self._mentions(line, self.phrases.fact(fact), least=2):
            yield "missed the fact"
        if (
            fact.kind in FACT_WORDS
            and re.search(rf"(?:{cues.NEGATED}) (?:\w+ )?(?:{FACT_WORDS[fact.kind]})", line)
            and fact.kind != "broke_word"
        ):
            yield "said the opposite"
        if any(self.phrases.name(slug) not in line for slug in self._third_parties(fact)):
            yield "missed a name"

    def _third_parties(self, fact: Fact) -> list[str]:
        named = {"said": (fact.who,), "word": (), "loves": (fact.who, fact.whom), "backs": (fact.who, fact.whom)}
        return [slug for slug in named.get(fact.kind, (fact.who,)) if slug not in (self.speaker, self.listener)]

    def _topic(self) -> str:
        topic = self.move.topic
        assert topic is not None
        if topic.kind == "office":
            return f"{topic.words} vote election 표 선거"
        return topic.words or self.phrases.name(topic.what)

    def _terms(self, said: str) -> Iterator[str]:
        """A proposal must name both halves. An answer need not, but must not turn them round."""
        move = self.move
        for term, wrong_way in ((move.gives, YOURS), (move.gets, MINE)):
            if term is None:
                continue
            line = vernacular.usual(said) if term.kind == "water" else said
            noun, one_kind = self._noun(term), move.gives and move.gets and move.gives.kind == move.gets.kind
            if (
                move.act not in ("refuse", "forgive")
                and not one_kind
                and re.search(f"{wrong_way}{UP_TO}(?:{noun})", line, re.IGNORECASE)
            ):
                yield "turned it round"
            if (
                term.kind == "vote"
                and move.act != "refuse"
                and re.search(VOTES[term is move.gets], line, re.IGNORECASE)
            ):
                yield "turned it round"
            repays = move.act == "request" and term is move.gives
            if (
                move.act in ("accept", "refuse", "forgive", "canvass")
                or repays
                or (move.act == "counter" and term is move.gives)
            ):
                continue
            if not re.search(noun, line, re.IGNORECASE) and not (move.act == "threaten" and term is move.gives):
                yield "missed a term"
            if (
                term.kind == "water"
                and term.amount > 1
                and move.act in ("offer", "counter")
                and term.amount not in _numbers(line)
            ):
                yield "missed the number"

    def _noun(self, term: Term) -> str:
        named = [
            re.escape(word) for word in re.findall(r"\w{3,}|[가-힣]+", self.phrases.name(term.what)) if word != "the"
        ]
        return TERM_WORDS.get(term.kind) or "|".join(named)

    def _mentions(self, line: str, text: str, least: int = 1) -> bool:
        names = {*stemming.stems(" ".join(self.cast.values()), self.language)}
        wanted = {*stemming.stems(text, self.language)} - names
        return len(wanted & {*stemming.stems(line, self.language)}) >= min(least, len(wanted))


def about_a_picture(line: str, description: str, language: str) -> str:
    """A remark must name something that is in the picture, and be more than its description read out."""
    if _likeness(line, description) > COPY:
        return "copied the plain sentence"
    language = languages.primary(language)
    shown = {*stemming.stems(description, language)} - {*stemming.stems(FRAMING, language)}
    # A small vision model writes English in any town, and then the two have no word in common.
    comparable = language == "en" or not description.isascii()
    return "missed the picture" if comparable and shown and shown.isdisjoint(stemming.stems(line, language)) else ""


def _likeness(line: str, text: str) -> float:
    ours, theirs = (re.findall(r"\w+", words.lower()) for words in (line, text))
    return SequenceMatcher(None, ours, theirs).ratio()


def _numbers(line: str) -> Iterator[int]:
    """The counts of buckets. "A bucket" is left out: it is often no count at all."""
    for english, korean in COUNTED.findall(vernacular.usual(line)) + [
        (word, "") for word in re.findall(r"\b\d+\b", line)
    ]:
        word = (english or korean).lower()
        if word.isdecimal() and len(word) < 9:
            yield int(word)
        elif word in NUMBERS or word in KOREAN_NUMBERS:
            yield KOREAN_NUMBERS.get(word) or NUMBERS.index(word)
