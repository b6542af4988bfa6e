"""A message as one of the things that a resident could really do or believe, or as none of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from agents import appointments
from agents.cognition.hearing import everyday, orders, paraphrases, phrasing, requests, tips
from agents.cognition.hearing.mentions import Mentions
from agents.llm.caller import Caller
from agents.memory import words
from agents.story.inner import Errand
from agents.story.outlook import Outlook
from world import chance, options
from world.actions import ON_BUSINESS, Action
from world.story.terms import Fact, Move

NEWS = re.compile(r"(?:tell|let|warn) (?:every\w+|the (?:whole )?(?:town|village)|people)\b|spread the (?:word|news)")
HOLDING = re.compile(r"\b(?:pick|take|grab|carry|hold|keep)\b|[^\0-\x7f]", re.IGNORECASE)
"""Without one of these, an English message that names a plaything asks for it to be played with."""
BREAKS_NEWS = re.compile(r"\b(?:did|do) (?:you|u) (?:know|hear) (?:that )?(?!who|what|where|if|about|any)")


@dataclass(frozen=True)
class Meaning:
    kind: Literal["request", "warning", "tip", "question", "self", "impossible", "chat"]
    errand: Errand | None = None
    fact: Fact | None = None
    """What it claims. A request may claim something too."""
    barred: str = ""
    """Why a request gives no errand."""
    outright: bool = True
    lean: float = 0.0
    """The language model's say in whether the resident agrees, in nats."""
    unaided: bool = False
    """It was read without the language model."""


def understand(message: str, view: Outlook, caller: Caller | None) -> Meaning:
    language = view.scene.town.language
    if words.base_language(language) == "en" and (found := _of_the_story(message, view)):
        return replace(found, unaided=caller is None)
    offered = _conceivable(view, Mentions(view, phrasing.tidy(message)))
    names = [phrasing.tidy(resident.name) for resident in view.scene.residents.values()]
    read = everyday.advice(message, list(offered), caller=caller, language=language, names=names)
    return replace(_of_the_day(message, view, read, list(offered.values())), unaided=caller is None or read.unaided)


def _of_the_day(message: str, view: Outlook, read: everyday.Advice, offered: Sequence[Action]) -> Meaning:
    if read.target is not None:
        action, shun = offered[read.target], read.stance == "warn"
        if action.verb == "pick_up" and view.scene.things[int(action.target)].type.use and not HOLDING.search(message):
            action = replace(action, verb="use")
        action = replace(action, amount=ON_BUSINESS) if action.verb == "talk" else action
        return Meaning("warning" if shun else "request", Errand(action, shun=shun), outright=read.outright)
    if read.stance == "impossible":
        return Meaning("impossible")
    if phrasing.is_question(message):
        return Meaning("question")
    if appointments.find(message, view.now, view.scene):
        return Meaning("tip", fact=_word(message))
    return Meaning("self" if phrasing.marks(message)["of self"] else "chat")


def _of_the_story(message: str, view: Outlook) -> Meaning | None:
    whole = Mentions(view, phrasing.tidy(message))
    fact, clauses = tips.claim(whole), orders.clauses(message, [phrasing.tidy(view.me.name)])
    if found := _request(message, clauses, whole, fact):
        return found
    if phrasing.is_question(message) and not BREAKS_NEWS.search(whole.text):
        return None
    if fact:
        return Meaning("tip", Errand(Action("search", fact.place)) if fact.place else None, fact, outright=False)
    if tips.denies(whole):
        return Meaning("chat")
    return _request(message, _put_plainly(clauses, view), whole, None)


def _put_plainly(clauses: Sequence[orders.Clause], view: Outlook) -> Iterator[orders.Clause]:
    names = [phrasing.tidy(resident.name) for resident in view.scene.residents.values()]
    for clause in clauses:
        familiar = not orders.strange(clause, names, paraphrases.vocabulary())
        if familiar and orders.commands(clause, names) and (opening := paraphrases.opening(clause.text, names)):
            yield replace(clause, text=f"{opening} {clause.text}")


def _request(message: str, clauses: Iterable[orders.Clause], whole: Mentions, fact: Fact | None) -> Meaning | None:
    for clause in clauses:
        order = requests.Order(Mentions(whole.view, clause.text), fact, clause.banned)
        try:
            errand = requests.errand(order) or _errand_of_earlier(order, whole)
        except requests.Barred as barred:
            return Meaning("request", barred=str(barred))
        if errand is None and NEWS.match(clause.text) and not clause.banned:
            return Meaning("request", Errand(to=order.anyone(), move=Move("tell", fact=_word(message))), _word(message))
        if errand:
            return Meaning("request", errand, fact)
    return None


def _errand_of_earlier(order: requests.Order, whole: Mentions) -> Errand | None:
    """An order's arguments may come before its verb: "Tomas has the pipe. Buy it from him!"."""
    if not order.said.says("it|him|her|them|there"):
        return None
    return requests.errand(replace(order, said=Mentions(order.view, f"{order.said.text} {whole.text}")))


def _word(message: str) -> Fact:
    return Fact("word", what=str(chance.number(message)))


def _conceivable(view: Outlook, said: Mentions) -> dict[str, Action]:
    """The everyday options by label, with those that are barred just now: they are refused, not taken for others."""
    scene, me = view.scene, view.me
    things = (str(number) for number, thing in scene.things.items() if thing.type.name.split()[-1] in said.text)
    found = [option.action for option in options.legal(scene, me, {*said.others, *things})]
    found += [Action("drink"), Action("wash", me.home), *(Action("talk", slug) for slug in said.others)]
    for kind, verb, amount in (("well", "draw", 1), ("cafe", "eat", 0), ("fields", "work", 0), ("workshop", "work", 0)):
        found += [Action(verb, place.slug, amount) for place in [scene.first(kind)] if place]
    labelled = {options.label(scene, me, action): action for action in found if action.verb not in options.DEEDS}
    return {label: action for label, action in labelled.items() if label}
