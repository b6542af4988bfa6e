"""A move in a few words that follow "I will", for the model to choose among.

Sleep knows a move by these words, and viewers read them of a resident. So an answer names whom it is given to, and
none says "I" or "my".
"""

from world.story.acts import ACTS, YES_OR_NO
from world.story.phrases import Phrases
from world.terms import Move
from world.vernacular import gettext as _


def label(move: Move, phrases: Phrases, listener: str) -> str:
    term = move.gives if move.act in ("give", "promise", "offer") else move.gets
    words = {"name": phrases.name(listener), "who": phrases.name(move.fact.who) if move.fact else ""}
    words["thing"] = phrases.term(term) if term and term.kind != "water" else _("water")
    return _phrase(move) % words


def _phrase(move: Move) -> str:
    if move.act == "tell" and move.fact:
        if move.lie:
            return _("make up a story about %(who)s")
        told = {"backs": _("talk about the vote"), "loves": _("talk about love"), "helped": _("speak well of %(who)s")}
        told["shows"] = _("talk about the picture")
        return _("tell on %(who)s") if move.fact.gravity else told.get(move.fact.kind, _("share some news"))
    if move.act == "chat":
        return _("say goodbye") if move.subject == "parting" else _("make small talk")
    if move.act == "shrug" and move.lie:
        return _("pretend not to know")
    if move.act == "give" and move.gives and move.gives.debt:
        return _("pay the debt")
    if move.act == "promise" and move.gives and move.gives.debt:
        return _("ask for more time")
    if move.act == "declare" and move.topic and move.topic.kind == "love":
        return _("declare love for %(name)s")
    if move.act in YES_OR_NO and move.gives and move.gets and move.gets.by and move.gives.kind == move.gets.kind:
        return _("lend to %(name)s") if move.act == "accept" else _("refuse to lend to %(name)s")
    return _(ACTS[move.act].gist)
