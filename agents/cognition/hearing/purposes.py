"""What an English message is for, judged by labelled messages like it. It needs the embedder, and no language model."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from agents.cognition.hearing import examples, orders, phrasing, subject
from agents.cognition.hearing.kernel import Floats, Kernel
from agents.cognition.hearing.orders import Clause
from agents.llm import embedder
from agents.llm.seam import ModelError
from agents.memory import words
from world import vernacular

SMOOTHING = 0.3
MOST_CLAUSES = 4
IDLE = ("chat", "question")
"""Purposes that ask for nothing. A message is one of these only as far as all its clauses are."""
ADDRESSES = re.compile(r"(?:(?:ask|tell|warn|remind) noor|let noor know)\b")
WORDLESS = (
    "chat",
    "hint",
    "avoid",
    "build",
    "work",
    "go",
    "draw",
    "drink",
    "eat",
    "wash",
    "rest",
    "use",
    "take",
    "hide",
)
"""What an order to say something to a neighbour is not, whatever it is about."""
OF_STANCE = {"suggest": "hint", "warn": "avoid", "chat": "chat"}
ASIDE = 0.7
"""What is left of the score of a ban, or of going somewhere. What is to be done instead, or there, says more."""
FOREIGN = 0.1
"""How much likelier a word that no ordinary message has makes an order impossible, and having none the reverse."""
OPENING = 0.3
"""What it adds to a purpose's score that a clause opens as such orders do."""


@dataclass(frozen=True)
class Guess:
    purpose: str
    score: float
    """Roughly the share of like messages that had this purpose."""
    clause: Clause
    """The part of the message that shows it best."""


@cache
def labelled() -> list[tuple[str, str]]:
    """Each message with its purpose. `examples` lends its hints, but not its orders, which may have any purpose."""
    lent = [(known.message, OF_STANCE[known.stance]) for known in examples.load() if _lends(known)]
    return [(phrasing.tidy(text), purpose) for text, purpose in (*lent, *examples.under_headings("purposes.txt"))]


def _lends(known: examples.Example) -> bool:
    return known.stance != "suggest" or not (
        examples.STAND_IN in known.option or phrasing.marks(known.message)["urges"]
    )


class Sorter:
    """Kernel ridge regression from a message to its purpose."""

    def __init__(self, model: embedder.Embedder) -> None:
        texts, given = zip(*labelled(), strict=True)
        self.model, self.kernel, self.purposes = model, Kernel(texts, model), sorted(set(given))
        self.weights = self.kernel.fit(np.array(given)[:, None] == np.array(self.purposes), SMOOTHING)

    def scores(self, texts: list[str]) -> Floats:
        rows = [self.kernel.row(*pair) for pair in zip(texts, self.model.embed(texts), strict=True)]
        return np.asarray(np.array(rows) @ self.weights)


@cache
def sorter() -> Sorter:
    return Sorter(embedder.for_language("en"))


@lru_cache(maxsize=1024)
def _scores(*texts: str) -> list[dict[str, float]]:
    return [dict(zip(sorter().purposes, row.tolist(), strict=True)) for row in sorter().scores(list(texts))]


def guesses(message: str, generic: "Generic") -> list[Guess]:
    """Likeliest first. While the embedder is away, only the openings of orders count."""
    text = phrasing.tidy(message)
    clauses = orders.clauses(text, generic.own)[:MOST_CLAUSES] or [Clause(text, False)]
    try:
        whole, *parts = _scores(generic(text), *(generic(clause.text) for clause in clauses))
    except ModelError:
        whole, parts = {}, [{} for _clause in clauses]
    found: dict[str, list[Guess]] = defaultdict(list)
    for clause, part in zip(clauses, parts, strict=True):
        # An order needs no context, and a ban or a question elsewhere would colour the whole.
        alone = any(each.banned or each.inquires for each in clauses) or clause.pleaded or _imperative(clause)
        scores = {purpose: (score + (score if alone else whole[purpose])) / 2 for purpose, score in part.items()}
        if any(each.inquires for each in clauses) and not clause.inquires and _leads_in(clause):
            continue
        for purpose, score in _adjusted(scores, clause, generic(clause.text), len(clauses) > 1).items():
            found[purpose].append(Guess(purpose, score, clause))
    best = ((min if name in IDLE else max)(each, key=lambda guess: guess.score) for name, each in found.items())
    return sorted(best, key=lambda guess: (-guess.score, guess.purpose))


def _imperative(clause: Clause) -> bool:
    return bool(phrasing.URGES.match(clause.text)) and len(clause.text.split()) > 2


def _leads_in(clause: Clause) -> bool:
    """Whether it may be no more than "be honest" or "if you were thirsty" beside a question."""
    framing = len(clause.text.split()) < 3 or re.search(r"^(?:if|when|in)\b| or ", clause.text)
    return bool(framing) and not (clause.pleaded or orders.purpose(clause.text))


def _adjusted(scores: dict[str, float], clause: Clause, text: str, among_others: bool) -> dict[str, float]:
    """With what the clause's form says of its purpose."""
    if clause.inquires:
        return {purpose: min(score, 0) for purpose, score in scores.items()} | {"question": 1}
    if opening := orders.purpose(text):
        scores[opening] = scores.get(opening, 0) + OPENING
    if "impossible" in scores:
        scores["impossible"] += FOREIGN * (-1 if _ordinary().issuperset(words.stems(text, "en")) else 1)
        scores["chat"] -= FOREIGN * (clause.pleaded or clause.banned)
    if ADDRESSES.match(text):
        scores |= {purpose: min(scores[purpose], 0) for purpose in WORDLESS if purpose in scores}
    aside = {*scores} - {"avoid", *IDLE} if clause.banned else {"go"}
    return {purpose: score * (ASIDE if among_others and purpose in aside else 1) for purpose, score in scores.items()}


@cache
def _ordinary() -> frozenset[str]:
    """The stems of every labelled message but the impossible ones."""
    texts = (text for text, purpose in labelled() if purpose != "impossible")
    return frozenset(stem for text in texts for stem in words.stems(text, "en"))


class Generic:
    """Puts a message into the words of the labelled ones, whatever the town calls its people and things."""

    def __init__(self, stand_ins: dict[str, str], own: Collection[str] = ()) -> None:
        """`stand_ins` maps a pattern to its replacement, and `own` is what the listener is called."""
        self.stand_ins, self.own = stand_ins, own

    def __call__(self, text: str) -> str:
        for pattern, stand_in in self.stand_ins.items():
            text = re.sub(rf"(?<!\w)(?:{pattern})(?=s?\b)", stand_in, text)
        return vernacular.usual(text)


@cache
def _vocabulary() -> tuple[frozenset[str], list[str]]:
    """Every word of the labelled messages, and those of the orders among them, the commonest first."""
    counts: dict[str, int] = defaultdict(int)
    for text, purpose in labelled():
        for word in re.findall(r"[a-z]+", text):
            counts[word] += purpose not in (*IDLE, "impossible")
    return frozenset(counts), sorted(
        (word for word in counts if counts[word] > (len(word) < 7)), key=lambda word: -counts[word]
    )


def respelt(text: str, names: Collection[str]) -> str:
    """Tidy `text` with its typing slips put right, where that gives one of `names` or a word that orders use."""
    known, common = _vocabulary()

    def mend(word: re.Match[str]) -> str:
        if word[0] in known or word[0] in names or word[0].removesuffix("s") in names:
            return word[0]
        return next((right for right in (*names, *common) if subject.is_mistyped(word[0], right)), word[0])

    return re.sub(r"\b[a-z]{3,}\b", mend, text)
