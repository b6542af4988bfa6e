"""The decision `answer`: what a resident says to viewers once their receipts are made.

Code writes the plain answer, which is always true. The model may put it into the resident's voice.
"""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import groupby

from django.utils.translation import gettext as _

from agents.cognition import kinds, lines, prompts, wording
from agents.cognition.kinds import Kind
from agents.cognition.thinking import Effects, Thinking
from agents.listening import bonds, knowledge
from agents.listening.asking import Question
from agents.listening.reading import crowded
from agents.llm.seam import Prompt
from agents.memory import words
from agents.models import Message
from moderation import gate
from world.particles import fill
from world.story import excuses

TRIES = 2
NEGATION = re.compile(r"\b(?:no|not|never|nobody|nothing|cannot)\b|n['\u2019]t\b|않|없|못|안 ", re.IGNORECASE)
OWN = re.compile(r"\b(?:my|our|we|i|i am|i'm) (?!am\b)(\w+)")
OF_ANOTHER = re.compile(r'(?<!")\b[A-Z][a-z]+ (?:is |has )?(\w+)')
FRAMING = "told tell said know mean suspect decided think"
"""Words of a plain answer that a line in the resident's own voice can do without."""
KEPT = 0.6
ADDED = 4
"""A line with more words than this that are in neither the message nor the plain answer is making things up."""
LONGEST = 26
"""A plain answer of more words than this would not survive being put into one line."""


def answer(thinking: Thinking) -> Effects:
    def heard_at(row: Message) -> int:
        return int((row.response or {})["seq"])

    for _seq, rows in groupby(sorted(thinking.decision.slotted, key=heard_at), heard_at):
        voice = list(rows)
        # Each answer rests on its own messages alone, so that a takedown of one spares the others'.
        apart = replace(thinking, caller=None if crowded(thinking) else thinking.caller, sources=set())
        try:
            _answer(apart, voice)
        finally:
            thinking.sources |= apart.sources
    return {}


def _answer(thinking: Thinking, voice: Sequence[Message]) -> None:
    lead = next((row for row in voice if thinking.peek(row.text)), None)
    if lead is None:
        return
    texts = thinking.read([lead.text, lead.post, lead.speaker if len(voice) == 1 else None])
    text, name = texts.get(lead.text, ""), prompts.quoted(texts.get(lead.speaker or 0, ""))
    truth = _truth(thinking, lead, text, name)
    wordable = thinking.caller and len(truth.split()) <= LONGEST
    line = _worded(thinking, text, texts.get(lead.post or 0), name, truth) if wordable else None
    spoken = line.id if line else _plainly(thinking, name, truth or _pleasantry(lead, len(voice)))
    for row in voice:
        row.answer = spoken


def _truth(thinking: Thinking, row: Message, text: str, name: str) -> str:
    """What the answer has to say. Empty where any friendly words will do."""
    response, influence = row.response or {}, row.influence or {}
    kind, outcome, deed = influence["kind"], influence["outcome"], {"deed": response.get("deed", "")}
    if kind == "question":
        earlier = sorted(bonds.remarks(thinking.mind, row.author), key=lambda remark: remark.kind != "self")
        told = [remark.text for remark in earlier if remark.text != row.text]
        return knowledge.answer(Question(thinking, text, name, told))
    if outcome == "refused":
        return f"{_('I will not do that.')} {excuses.words(response['reason'])}"
    if kind == "warning":
        return fill(_("I will not %(deed)s for a while."), deed)
    plain = {
        "agreed": _("I will %(deed)s."),
        "later": _("I will %(deed)s as soon as I can."),
        "already": _("I already mean to %(deed)s."),
        "believed": _("I believe you, and I will keep my eyes open."),
        "doubted": _("I find that hard to believe."),
        "knew": _("I know that already."),
    }
    return _("I cannot do that here.") if kind == "impossible" else fill(plain.get(outcome, ""), deed)


def _pleasantry(row: Message, count: int) -> str:
    kind = (row.influence or {})["kind"]
    if kind in ("question", "self"):
        return _("I do not know.") if kind == "question" else _("I will remember that.")
    return _("I am glad to hear from you all.") if count > 1 else _("I am glad to hear from you.")


def _plainly(thinking: Thinking, name: str, plain: str) -> int | None:
    town = thinking.scene.town
    cast = {"I", *(resident.name for resident in thinking.scene.residents.values())}
    runs_on = plain if plain.partition(" ")[0] in cast else plain[:1].lower() + plain[1:]
    text, where = f"{name}, {runs_on}" if name else plain, {"scope": town.slug, "language": town.language}
    verdict = gate.check(text, kind="speech", **where)
    utterance = gate.record(
        text, verdict, kind="speech", author=lines.author(thinking), sources=thinking.sources, **where
    )
    return utterance.pk if utterance.status == "approved" else None


def _worded(thinking: Thinking, text: str, post: str | None, name: str, truth: str) -> lines.Line | None:
    me, viewer = thinking.resident, name or _("Stranger")
    about = {
        "name": me.name,
        "other": viewer,
        "line": prompts.quoted(text),
        "truth": truth,
        "post": prompts.quoted(post or ""),
    }
    parts = (
        me.voice if truth else f"{me.biography} {me.voice}",
        _('%(name)s had posted: "%(post)s"') % about if post else "",
        _('%(other)s has just said: "%(line)s"') % about,
        _("In this line %(name)s answers: %(truth)s") % about if truth else "",
        _("Write what %(name)s says to %(other)s, in at most 20 words.") % about,
    )
    opening = f"{name}," if name else ""
    system = wording.brief(me.name, me.voice, viewer, "", "", thinking.language).system
    prompt = Prompt(system, "\n".join(filter(None, parts)), f'{me.name}: "{opening}')
    thinking.decision.prompt = thinking.decision.line_prompt = asdict(prompt)
    line = lines.draw(
        thinking, "speak", prompt, "speech", opening=opening, allowed=[truth], tries=TRIES, cache=wording.SLOT,
        owed=True, check=lambda line: _borrows(line, text, truth)
        or _recasts(line, truth, thinking) or _unfaithful(line.removeprefix(opening), truth, text, thinking.language),
    )  # fmt: skip
    thinking.decision.line = line.id if line else thinking.decision.line
    return line


def _borrows(line: str, text: str, truth: str) -> str:
    """A small model takes a viewer's dog for its own."""
    theirs = {*OWN.findall(" ".join([text, *truth.split('"')[1:]]).casefold())}
    return "took the viewer's life for its own" if theirs.intersection(OWN.findall(line.casefold())) else ""


def _recasts(line: str, truth: str, thinking: Thinking) -> str:
    """A small model drops the neighbour from "Wren owes me", and says "I owe"."""
    language, others = (
        thinking.language,
        (one for one in thinking.scene.residents.values() if one is not thinking.resident),
    )
    dropped = any(one.name in truth and one.name not in line for one in others)
    claimed, own = ({*words.stems(" ".join(OWN.findall(said.casefold())), language)} for said in (line, truth))
    of_others = {*words.stems(" ".join(OF_ANOTHER.findall(truth)), language)} - own
    return "changed who does what" if dropped or claimed & of_others else ""


def _unfaithful(line: str, truth: str, text: str, language: str) -> str:
    """A line must keep the plain answer's names, numbers and most of its words, and say no where it does."""
    if not truth:
        return ""
    said = {*words.stems(line, language)}
    meant = {*words.stems(truth, language)} - {*words.stems(FRAMING, "en")}
    exact = words.stems(" ".join(re.findall(r"(?<=[a-z,] )[A-Z]\w+|\d+", truth)), language)
    kept = said.issuperset(exact) and len(said & meant) >= KEPT * len(meant)
    kept = kept and len(said - meant - {*words.stems(text, language)}) <= ADDED
    agrees = bool(NEGATION.search(line)) == bool(NEGATION.search(truth))
    return "" if kept and agrees and "?" not in line else "did not say what was meant"


kinds.register(Kind("answer", answer, by_instinct=True))
