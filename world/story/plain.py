"""Story events and threads' questions in plain sentences, made when they are served and in the reader's language."""

from collections.abc import Callable, Mapping
from typing import Any

from world import clock, particles, vernacular
from world.story import boons, captions, dreaming, excuses
from world.story.phrases import Phrases
from world.terms import Aim, Fact, Move, Term, unpack
from world.vernacular import gettext as _
from world.vernacular import ngettext

Data = Mapping[str, Any]
Texts = Mapping[int, str]


def phrases_for(data: Data, time: int, texts: Texts) -> Phrases:
    return Phrases(data.get("names", {}), time, texts.get(data.get("quote") or 0, ""))


def _words(data: Data, phrases: Phrases) -> dict[str, Any]:
    named = {"a": "resident", "b": "to", "place": "place", "good": "good", "project": "project", "law": "law"}
    words: dict[str, Any] = {word: phrases.name(data.get(key, "")) for word, key in named.items()}
    words |= {"gathering": phrases.name(data.get("gathering", "")), "office": data.get("office", "")}
    words |= {"n": data.get("amount", 0), "water": phrases.buckets(data.get("amount", 0))}
    if "deed" in data:
        words |= {"deed": data["deed"], "excuse": excuses.words(data["reason"]) if "reason" in data else ""}
    if "at" in data:
        words |= {"day": phrases.when(data["at"]), "time": clock.face(data["at"])}
    if "fact" in data:
        words["fact"] = phrases.fact(unpack(Fact, data["fact"]))
    if "term" in data:
        term = unpack(Term, data["term"])
        words |= {"term": phrases.term(term), "what": phrases.name(term.what)}
        words["debt"] = data["name"] or phrases.term(Term(term.kind, term.what, term.amount))
    if "aim" in data:
        aim = unpack(Aim, data["aim"])
        words |= phrases.parts(aim) | {"aim": phrases.aim(aim)}
    return words


def _commitment(data: Data) -> str:
    kind, status = data["term"]["kind"], data["status"]
    if status == "made":
        if kind in ("water", "good"):
            return _("%(a)s owes %(b)s %(term)s.")
        return _("%(a)s has promised %(b)s %(term)s.")
    kept, broken = {
        "work": (_("%(a)s comes to help %(b)s, as promised."), _("%(a)s never came to help %(b)s with %(what)s.")),
        "vote": (_("%(a)s votes for %(b)s, as promised."), _("%(a)s promised %(b)s a vote, and gave it to another.")),
        "silence": (_("%(a)s has kept %(b)s's secret."), _("%(a)s has given away %(b)s's secret.")),
        "attend": (_("%(a)s comes to %(what)s, as promised."), _("%(a)s never came to %(what)s.")),
    }.get(kind, (_("%(a)s has settled up with %(b)s."), _("Time is up, and %(a)s has not given %(b)s %(debt)s.")))
    return kept if status == "kept" else broken


def _project(data: Data) -> str:
    if data.get("failed"):
        return _("After all %(a)s's work, %(project)s comes to nothing.")
    if data["status"] == "abandoned":
        return _("%(a)s gives up on %(project)s.")
    if data["status"] == "begun":
        return _("Repairs begin on %(project)s.") if data["repair"] else _("Work begins on %(project)s.")
    return _("%(a)s has mended %(project)s.") if data["repair"] else _("%(a)s has finished %(project)s!")


def _want(data: Data) -> str:
    if data["status"] == "new":
        return _("%(a)s wants to %(aim)s.")
    endings = {
        "together": _("%(a)s and %(whom)s are a couple."),
        "friends": _("%(a)s and %(whom)s are friends now."),
        "rejected": _("%(a)s has been turned down by %(whom)s."),
        "unspoken": _("%(a)s never finds the nerve to tell %(whom)s."),
        "reconciled": _("%(a)s and %(whom)s have made peace."),
        "avenged": _("%(a)s has got even with %(whom)s."),
        "faded": _("%(a)s lets the grudge against %(whom)s go."),
    }
    done = _("%(a)s has managed to %(aim)s.") if data["status"] == "done" else _("%(a)s stops trying to %(aim)s.")
    return endings.get(data["outcome"], done)


def _intention(data: Data) -> str:
    if data["status"] == "refused" and (data["shun"] or not data["deed"]):
        return _('%(a)s will not do as asked: "%(excuse)s"')
    if data["shun"]:
        return (
            _("%(a)s took the warning, and will not %(deed)s for a while.")
            if data["status"] == "open"
            else _("%(a)s took the warning not to %(deed)s.")
        )
    return {
        "open": _("%(a)s means to %(deed)s."),
        "done": _("%(a)s meant to %(deed)s, and did."),
        "dropped": _('%(a)s no longer means to %(deed)s: "%(excuse)s"'),
        "refused": _('%(a)s will not %(deed)s: "%(excuse)s"'),
    }[data["status"]]


def _ballot(data: Data) -> str:
    votes = sorted(data["votes"].values(), reverse=True)
    if data["by_lot"]:
        return _("The vote is tied, and %(a)s becomes %(office)s by lot.")
    if len(votes) == 1:
        return _("%(a)s becomes %(office)s, unopposed.")
    return _("%(a)s is elected %(office)s, by %(first)s votes to %(second)s.") % (
        {"a": "%(a)s", "office": "%(office)s", "first": votes[0], "second": votes[1]}
    )


def _gathering(data: Data) -> str:
    if data["status"] in ("full", "thin"):
        return ngettext(
            "%(n)s guest came to %(a)s's gathering.", "%(n)s guests came to %(a)s's gathering.", data["amount"]
        )
    return {
        "planned": _("%(a)s plans %(gathering)s at %(place)s (%(day)s, %(time)s)."),
        "empty": _("Nobody came to %(a)s's gathering."),
        "cancelled": _("%(a)s's gathering is called off."),
    }[data["status"]]


def _poll(data: Data) -> str:
    if data["status"] == "opened":
        return _("Viewers are asked what should happen next.")
    if not data["choice"]:
        return _("The poll ends, and nothing changes.")
    return _("Viewers have voted: %(choice)s.") % {"choice": boons.label(data["choice"])}


TEMPLATES: dict[str, Callable[[Data], str]] = {
    "commitment": _commitment,
    "project": _project,
    "want": _want,
    "intention": _intention,
    "ballot": _ballot,
    "gathering": _gathering,
    "pardon": lambda data: (
        _("%(a)s no longer owes %(b)s %(debt)s.")
        if data["status"] == "forgiven"
        else _("%(a)s's promise to %(b)s no longer holds.")
    ),
    "secret": lambda data: {
        "made": _("A secret: %(fact)s."),
        "seen": _("Someone has seen that %(fact)s."),
        "exposed": _("It is out: everyone knows that %(fact)s."),
        "confessed": _("%(a)s has owned up, and the whole town hears that %(fact)s."),
        "kept": _("%(a)s gets away with it: nobody has proved that %(fact)s."),
    }[data["status"]],
    "good": lambda data: {
        "for_sale": _("A pedlar has %(good)s for sale at %(place)s."),
        "placed": _("%(b)s has %(good)s.") if data.get("to") else _("At %(place)s lies %(good)s."),
        "hidden": _("Hidden at %(place)s is %(good)s."),
        "bought": _("%(a)s buys %(good)s from the pedlar for %(water)s."),
        "claimed": _("%(a)s takes %(good)s home."),
        "stolen": _("%(a)s steals %(good)s from %(b)s."),
        "unsold": _("The pedlar leaves, taking %(good)s."),
        "worn": _("Nothing is left of %(good)s."),
    }[data["status"]],
    "fortune": lambda data: {
        "drought": _("A drought sets in, and the well fills more slowly."),
        "thaw": _("The hills thaw, and the well fills faster."),
        "leak": _("The well cracks, and loses %(water)s."),
        "rain": _("The clouds open over the fields."),
        "feast": _("A feast is laid on, and the cafe's pantry is filled."),
    }[data["kind"]],
    "poll": _poll,
    "handed": lambda data: _("%(a)s hands %(b)s %(good)s.") if "good" in data else _("%(a)s hands %(b)s %(water)s."),
    "progress": lambda data: (
        _("Work on %(project)s is a quarter done."),
        _("Work on %(project)s is half done."),
        _("Work on %(project)s is nearly done."),
    )[data["stage"] - 1],
    "stands": lambda data: (
        _("%(a)s stands for %(office)s, promising %(law)s.") if data["law"] else _("%(a)s stands for %(office)s.")
    ),
    "election": lambda data: _("An election for %(office)s is called (%(day)s, %(time)s, at %(place)s)."),
    "law": lambda data: _("%(a)s makes the law: %(law)s."),
    "helped": lambda data: _("%(a)s lends %(b)s a hand with %(project)s."),
    "worn": lambda data: _("After long use, %(project)s stops working."),
    "searched": lambda data: _("%(a)s searches %(place)s, and finds nothing."),
    "found": lambda data: _("%(a)s searches %(place)s, and finds %(good)s!"),
    "hid": lambda data: _("%(a)s moves %(good)s to a new hiding place at %(place)s."),
    "forfeit": lambda data: _("%(a)s has to pour %(water)s back into the well."),
}


def sentence(type: str, data: Data, time: int, texts: Texts, *, audience: bool = True) -> str:
    """Empty for an event that is no story's. `texts` are the utterances that may be shown."""
    phrases = phrases_for(data, time, texts)
    with vernacular.using(data.get("vernacular")):
        if type == "move":
            return captions.sentence(unpack(Move, data), data["resident"], data["listener"], phrases, audience=audience)
        if type in dreaming.SENTENCES:
            return dreaming.SENTENCES[type](data)
        return particles.settle(TEMPLATES[type](data) % _words(data, phrases)) if type in TEMPLATES else ""


def question(kind: str, opening: Data, time: int, texts: Texts) -> str:
    """A thread's question, from the data of the event that opened it."""
    questions = {
        "secret": _("Will it come out that %(fact)s?"),
        "project": _("Will %(a)s finish %(what)s?"),
        "repair": _("Will %(a)s mend %(what)s?"),
        "quest": _("Will %(a)s get %(what)s?"),
        "election": _("Who will be %(office)s?"),
        "debt": _("Will %(a)s give %(b)s %(debt)s in time?"),
        "romance": _("Will %(a)s confess a secret love to %(whom)s?"),
        "friendship": _("Will %(a)s and %(whom)s become friends?"),
        "feud": _("Will %(a)s get even with %(whom)s?"),
        "gathering": _("Who will come to %(gathering)s at %(a)s's invitation?"),
    }
    phrases = phrases_for(opening, time, texts)
    with vernacular.using(opening.get("vernacular")):
        words = _words(opening, phrases)
    if kind == "secret" and opening["fact"]["kind"] == "hides":  # With no place, since the thing may be moved.
        questions[kind] = _("Will %(a)s be caught hiding %(what)s?")
        words["what"] = phrases.name(opening["fact"].get("what", ""))
    return particles.settle(questions[kind] % words)


def told(type: str, data: Data, time: int, texts: Texts) -> dict[str, Any]:
    """The event's data with its sentences added, as the API serves it."""
    if type == "thread":
        return {**data, "question": question(data["kind"], data["opening"], time, texts)}
    more = {"plain": plain} if (plain := sentence(type, data, time, texts)) else {}
    if type == "move" and "why" in data:
        with vernacular.using(data.get("vernacular")):
            more["reason"] = phrases_for(data, time, texts).why(unpack(Move, data).why)
    return {**data, **more}
