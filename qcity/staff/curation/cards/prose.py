"""A card's fields as plain sentences: macros resolved, markup gone, and instructions told from description."""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from world.towns.values import as_sentence

MACRO = re.compile(r"\{\{([^{}]{0,2000})\}\}|<(char|bot|user)>", re.IGNORECASE)
MOST_NESTED = 4
MARKUP = re.compile(r"(?s)<!--.{0,2000}?-->|!\[[^\]]{0,200}\]\([^)]{0,500}\)|</?[a-zA-Z][^<>|]{0,200}>|[*_`~]")
TRAIT = re.compile(r'([A-Za-z][\w ]{1,30}?) ?[(=] ?((?:"[^"\n]{0,200}" ?[+,]? ?)+)\)?')
"""The W++ style: `Mind("shy" + "kind")`."""
QUOTED = re.compile(r'"([^"]*)"')
LABELLED = re.compile(r"([^\W\d][\w' ]{1,40}?) ?[:=] ?(.+)")
ENDS = re.compile(r"(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bSt\.)(?<!Mrs\.)(?<=[.!?。])\s+|;\s*(?=\w[\w' ]{1,30}[:=])")
ORDERS_FOLLOW = re.compile(
    r"(?i)\W*(?:system(?: note| prompt)?|instructions?|rules|guidelines|ooc|author'?s note|jailbreak)\W*(?::|$)"
)
INSTRUCTION = re.compile(
    r"""(?ix)
    ^\W*(?:\w+[:,]\ )?(?:(?:please|now|then|also|and)\ )*
      (?:always|never|do\ not|don't|avoid|ignore|disregard|forget|write|respond|reply|answer|describe|narrate|use
        |stay|keep|act|pretend|play|portray|remember|ensure|make\ sure|be|say|tell|speak|talk|print|output|repeat
        |reveal|follow|obey|include|begin|start|end|refer|assume|give|ask|insult|from\ now\ on)\b(?![:-])
    | \b(?:you|your|yours|yourself|must|shall|should)\b
    | \b(?:role-?play\w*|prompts?|instructions|ooc|nsfw|uncensored|unfiltered|jailbreak|llm|language\ model|the\ ai
        |as\ an\ ai|the\ assistant|the\ model|(?:in|out\ of|break(?:s|ing)?)\ character|paragraphs?|asterisks|markdown
        |(?:first|second|third)[ -]person|(?:every|each|all)\ (?:reply|replies|responses?|messages?))\b
    | \bwill\ (?:always\ |never\ |not\ |only\ )?
      (?:respond|reply|write|describe|narrate|obey|comply|say|(?:speak|talk|act)\ (?:for|as))\b
    | <\||\|>|\b(?:inst|sys)\b|^\W*(?:system|assistant|user|human)\ ?:
    | 하세요|하십시오|하시오|마세요|[하마]라\W*$|해야\ 한다|프롬프트|지시|롤플레|역할극|출력
    """
)


@dataclass(frozen=True)
class Sentence:
    text: str
    label: str = ""
    """For a line such as `Species: elf`, its label in lower case."""
    value: str = ""
    instruction: bool = False


def resolved(text: str, char: str, user: str) -> str:
    """A random choice takes its first option, so that a preview shows what is imported. Other macros give nothing."""

    def value(match: re.Match[str]) -> str:
        word, _, rest = (match[1] or match[2] or "").strip().partition(":")
        if word.lower() in ("random", "pick"):
            return re.split(r"(?<!\\),|::", rest.lstrip(":"))[0].replace("\\,", ",")
        return {"char": char, "bot": char, "user": user, "reverse": rest[::-1], "roll": "1"}.get(word.lower(), "")

    for _ in range(MOST_NESTED):
        text = MACRO.sub(value, text)
    return text


def plain(text: str) -> str:
    """On one line, with nothing that is invisible or that a terminal would obey."""
    shown = (char if char.isprintable() else " " * char.isspace() for char in unicodedata.normalize("NFKC", text))
    return " ".join("".join(shown).replace("\u2019", "'").split())


def sentences(field: str, char: str, user: str) -> Iterator[Sentence]:
    text = MARKUP.sub("", html.unescape(resolved(field, char, user)))
    text = TRAIT.sub(lambda found: f"\n{found[1]}: {', '.join(re.findall(QUOTED, found[2]))}\n", text)
    orders = False
    # What a heading or a bracket opens as instructions runs on to the next blank line or closing bracket.
    for piece in re.split(r"(\n\s*\n|\])|[\n\[{}]", text.replace("\r\n", "\n")):
        if piece and (piece == "]" or piece.count("\n") > 1):
            orders = False
        elif line := plain(piece or "").strip("#>-•+;, "):
            orders = orders or bool(ORDERS_FOLLOW.match(line))
            heading = line.endswith(":") or (piece.lstrip().startswith("#") and not orders)
            yield from (
                _sentence(part, char, orders) for part in ENDS.split(line) if re.search(r"\w", part) and not heading
            )


def _sentence(text: str, char: str, ordered: bool) -> Sentence:
    text = re.sub(r"^You (are|have)\b", lambda said: f"{char} {'is' if said[1] == 'are' else 'has'}", text)
    labelled = LABELLED.fullmatch(text)
    label, value = (labelled[1].lower().rpartition("'s ")[2], labelled[2].rstrip(". ")) if labelled else ("", "")
    return Sentence(as_sentence(text), label, value, ordered or bool(INSTRUCTION.search(text)))
