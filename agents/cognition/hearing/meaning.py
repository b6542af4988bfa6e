"""A message as one of the things that a resident could really do or believe, or as none of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from agents import appointments
from agents.cognition.hearing import chores, everyday, orders, phrasing, purposes, requests, tips
from agents.cognition.hearing.mentions import Mentions
from agents.inner import Errand
from agents.llm.caller import Caller
from agents.outlook import Outlook
from moderation import languages
from world import chance, options
from world.actions import ON_BUSINESS, Action
from world.terms import Fact

BUILDERS = requests.BUILDERS | chores.BUILDERS
LEAST, FAIR, FIRM = 0.13, 0.28, 0.5
"""The score at which a purpose is worth trying; at which it outweighs a tip or a vaguer reading; and at which the
message is an order and no mere hint."""
NEXT_BEST = 0.6
"""How nearly a purpose must rival a likelier one that cannot be filled in."""


@dataclass(frozen=True)
class Meaning:
    kind: Literal["request", "warning", "tip", "question", "self", "impossible", "chat"]
    errand: Errand | None = None
    fact: Fact | None = None
    """What it claims. A request may claim something too."""
    barred: str = ""
    """Why a request cannot be carried out, whatever the resident thinks of it."""
    outright: bool = True
    lean: float = 0.0
    """The language model's say in whether the resident agrees, in nats."""
    unaided: bool = False
    """It was read without the language model."""


def understand(message: str, view: Outlook, caller: Caller | None) -> Meaning:
    language, said = view.scene.town.language, Mentions(view, phrasing.tidy(message))
    guesses = None
    if languages.primary(language) == "en":
        said = Mentions(view, purposes.respelt(said.text, said.names))
        guesses = purposes.guesses(said.text, said.generic)
        if found := _by_purpose(message, said, guesses):
            return replace(found, unaided=caller is None)
    offered = _conceivable(view, said)
    read = everyday.advice(message, list(offered), caller=caller, language=language, guesses=guesses)
    return replace(_of_the_day(message, view, read, list(offered.values())), unaided=caller is None or read.unaided)


def _of_the_day(message: str, view: Outlook, read: everyday.Advice, offered: Sequence[Action]) -> Meaning:
    if read.target is not None:
        action, shun = offered[read.target], read.stance == "warn"
        action = replace(action, amount=ON_BUSINESS) if action.verb == "talk" else action
        return Meaning("warning" if shun else "request", Errand(action, shun=shun), outright=read.outright)
    return Meaning("impossible") if read.stance == "impossible" else _idle(message, view)


def _idle(message: str, view: Outlook) -> Meaning:
    if phrasing.is_question(message):
        return Meaning("question")
    if appointments.find(message, view.now, view.scene):
        return Meaning("tip", fact=_word(message))
    return Meaning("self" if phrasing.marks(message)["of self"] else "chat")


def _by_purpose(message: str, said: Mentions, guesses: Sequence[purposes.Guess]) -> Meaning | None:
    """None leaves it to be set against the everyday options, as a hint or a warning."""
    fact = tips.claim(said)
    asks = phrasing.is_question(message) and not orders.BREAKS_NEWS.search(said.text)
    least, bans, hopeless = LEAST, any(guess.clause.banned for guess in guesses), None
    for guess in guesses:
        if guess.purpose == "hint" or (guess.purpose == "avoid" and bans):
            least = max(least, FAIR)  # Either says less than any purpose does.
            continue
        if guess.score < least or guess.purpose not in BUILDERS:
            break
        found = _request(message, said, guess, fact)
        if found and found.errand and (guess.score >= FAIR or not fact):
            return found
        hopeless = hopeless or (found if found and found.barred else None)
        least = max(least, min(FAIR, guess.score * NEXT_BEST))
    if hopeless:
        return hopeless
    if fact and not asks:
        return Meaning("tip", Errand(Action("search", fact.place)) if fact.place else None, fact, outright=False)
    if tips.denies(said):
        return Meaning("chat")
    likeliest = guesses[0].purpose if guesses else ""
    if likeliest in ("question", "impossible"):
        return Meaning("question" if asks or likeliest == "question" else "impossible")
    return _idle(message, said.view) if likeliest == "chat" else None


def _request(message: str, said: Mentions, guess: purposes.Guess, fact: Fact | None) -> Meaning | None:
    view, clause = said.view, guess.clause
    parts = Mentions(view, f"{clause.text} . {said.text}"), Mentions(view, clause.text)
    try:
        errand = BUILDERS[guess.purpose](requests.Order(*parts, fact, _word(message), clause.banned))
    except requests.Barred as barred:
        if not clause.banned:
            return Meaning("request", barred.errand, barred=barred.reason)
        errand = barred.errand
    if errand is None:
        return None
    if errand.shun or (clause.banned and guess.purpose != "vote"):
        return Meaning("warning", replace(errand, shun=True))
    news = errand.move.fact if errand.move and errand.move.fact and errand.move.fact.kind == "word" else None
    return Meaning("request", errand, news or fact, outright=guess.score >= FIRM or clause.pleaded)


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
