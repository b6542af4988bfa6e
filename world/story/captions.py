"""A move's plain sentence. It is always true of the move, and is what listeners remember."""

from world import particles
from world.story.acts import ACTS
from world.story.phrases import Phrases
from world.terms import GRAVITY, Move
from world.vernacular import gettext as _


def sentence(move: Move, speaker: str, listener: str, phrases: Phrases, *, audience: bool = False) -> str:
    """Only the `audience` is told of a lie."""
    words = {"a": phrases.name(speaker), "b": phrases.name(listener)}
    for side in ("gives", "gets"):
        if term := getattr(move, side):
            words |= {side: phrases.term(term), "what": phrases.name(term.what), "day": phrases.when(term.by)}
    if move.fact:
        words |= {"fact": phrases.fact(move.fact), "who": phrases.name(move.fact.who)}
        words |= {"deed": phrases.deed(move.fact), "whom": phrases.name(move.fact.whom)}
    if move.topic:
        words |= {"aim": phrases.aim(move.topic), "words": move.topic.words, "whom": phrases.name(move.topic.whom)}
    told = particles.settle(_template(move, speaker, listener) % words)
    return _("%(sentence)s It is a lie.") % {"sentence": told} if audience and move.lie else told


def _template(move: Move, speaker: str, listener: str) -> str:
    match move.act:
        case "chat":
            return _chat(move)
        case "tell":
            return _tell(move, speaker)
        case "accept":
            return _accept(move)
        case "refuse":
            return _refuse(move)
        case "offer" | "counter" | "request" | "give" | "promise" | "demand":
            return _dealing(move)
        case "ask" if move.topic and move.topic.kind == "office":
            return _("%(a)s asks whom %(b)s will vote for.")
        case "forgive" if move.gives:
            return _("%(a)s lets %(b)s off the debt.")
        case "declare" if move.topic and move.topic.kind == "befriend":
            return _("%(a)s asks %(b)s to be friends.")
        case "accuse" | "confess" | "deny" | "threaten" if move.fact and move.fact.kind in GRAVITY:
            return {
                "accuse": _("%(a)s accuses %(b)s of %(deed)s."),
                "confess": _("%(a)s owns up to %(b)s about %(deed)s."),
                "deny": _("%(a)s denies %(deed)s."),
                "threaten": _("%(a)s threatens to expose %(b)s for %(deed)s, unless given %(gets)s."),
            }[move.act]
        case "mock" if move.re == "confess":
            return _("%(a)s tells %(b)s to be ashamed.")
    return _(ACTS[move.act].caption)


def _chat(move: Move) -> str:
    if move.topic:
        return _("%(a)s talks to %(b)s about hoping to %(aim)s.")
    subjects = {
        "rain": _("%(a)s chats with %(b)s about the rain."),
        "weather": _("%(a)s chats with %(b)s about the weather."),
        "well": _("%(a)s worries aloud to %(b)s about the low well."),
        "hunger": _("%(a)s grumbles to %(b)s about being hungry."),
        "tired": _("%(a)s grumbles to %(b)s about being tired."),
        "work": _("%(a)s chats with %(b)s about the day's work."),
        "past": _("%(a)s tells %(b)s about the old days."),
        "village": _("%(a)s chats with %(b)s about life here."),
        "parting": _("%(a)s says goodbye to %(b)s."),
        "shocked": _("%(a)s is shocked by %(b)s's news."),
        "interested": _("%(a)s takes an interest in %(b)s's news."),
        "comfort": _("%(a)s tries to cheer %(b)s up."),
        "encourage": _("%(a)s wishes %(b)s luck."),
        "agree": _("%(a)s agrees with %(b)s."),
    }
    return subjects.get(move.subject, _("%(a)s chats with %(b)s."))


def _tell(move: Move, speaker: str) -> str:
    assert move.fact is not None
    if move.fact.kind == "shows":
        return _('%(a)s talks to %(b)s about a picture: "%(fact)s"')
    if move.fact.kind == "word":
        return _('%(a)s tells %(b)s what is going round: "%(fact)s"')
    if move.fact.kind == "said" and move.fact.who == speaker:
        return _('%(a)s has news for %(b)s: "%(fact)s"')
    if move.fact.kind == "said":
        return _('%(a)s tells %(b)s what %(who)s says: "%(fact)s"')
    if move.fact.kind == "loves" and move.fact.who == speaker:
        return _("%(a)s confides in %(b)s about being in love with %(whom)s.")
    if move.fact.kind == "backs" and move.fact.who == speaker:
        return _("%(a)s means to vote for %(whom)s, and tells %(b)s so.")
    if move.fact.kind in GRAVITY and move.fact.whom == speaker:
        return _("%(a)s complains to %(b)s about %(who)s %(deed)s.")
    if move.fact.kind == "helped" and move.fact.whom == speaker:
        return _("%(a)s tells %(b)s how kind %(who)s has been.")
    return _("%(a)s tells %(b)s that %(fact)s.")


def _dealing(move: Move) -> str:
    gives, gets = move.gives, move.gets
    if move.act == "give":
        return _("%(a)s pays %(b)s back: %(gives)s.") if gives and gives.debt else _("%(a)s gives %(b)s %(gives)s.")
    if move.act == "promise":
        if gives and gives.debt:
            return _("%(a)s begs for more time, and promises %(b)s %(gives)s.")
        return _("%(a)s promises %(b)s %(gives)s.")
    if move.act == "demand":
        return _("%(a)s demands that %(b)s hand over %(gets)s.")
    if move.act == "request" and gets and gives:
        if gives.kind == "good":
            return _("%(a)s asks to borrow %(gets)s from %(b)s.")
        return _("%(a)s asks to borrow %(gets)s from %(b)s, and to repay %(gives)s.")
    if move.act == "request":
        return _("%(a)s asks %(b)s for %(gets)s.")
    if move.act == "counter":
        return _("%(a)s wants %(gets)s from %(b)s in return for %(gives)s.")
    if gives and gives.kind == "pardon":
        return _("%(a)s offers to forget %(b)s's debt in return for %(gets)s.")
    if gets and gets.kind == "silence":
        return _("%(a)s offers %(b)s %(gives)s to keep quiet.")
    return _("%(a)s offers %(b)s %(gives)s for %(gets)s.")


def _accept(move: Move) -> str:
    gives, gets = move.gives, move.gets
    if move.re == "declare":
        if move.topic and move.topic.kind == "befriend":
            return _("%(a)s is glad to be %(b)s's friend.")
        return _("%(a)s loves %(b)s too.")
    if move.re == "threaten":
        return _("%(a)s gives in to %(b)s, and pays for silence with %(gives)s.")
    if gives and gets and gives.kind == gets.kind and gets.by and gives.kind in ("water", "good"):
        return _("%(a)s agrees to lend %(b)s %(gives)s.")
    kind = gives.kind if gives else ""
    if gets:
        paid = {
            "vote": _("%(a)s agrees to vote for %(b)s in return for %(gets)s."),
            "work": _("%(a)s agrees to help %(b)s in return for %(gets)s."),
            "silence": _("%(a)s agrees to keep quiet, and takes %(gets)s from %(b)s."),
        }
        return paid.get(kind, _("%(a)s agrees to give %(b)s %(gives)s for %(gets)s."))
    freely = {
        "vote": _("%(a)s promises to vote for %(b)s."),
        "work": _("%(a)s agrees to help %(b)s with %(what)s."),
        "attend": _("%(a)s accepts %(b)s's invitation to %(what)s."),
        "silence": _("%(a)s promises %(b)s to keep quiet."),
    }
    return freely.get(kind, _("%(a)s agrees to give %(b)s %(gives)s."))


def _refuse(move: Move) -> str:
    if move.fact:
        return _("%(a)s refuses, and reminds %(b)s of a broken promise.")
    if move.re == "declare" and move.topic and move.topic.kind == "befriend":
        return _("%(a)s does not want to be %(b)s's friend.")
    if move.re == "request" and move.gives and move.gives.kind == "work":
        return _("%(a)s refuses to help %(b)s with %(what)s.")
    refusals = {
        "ask": _("%(a)s refuses to answer %(b)s."),
        "apologise": _("%(a)s refuses to forgive %(b)s."),
        "declare": _("%(a)s does not love %(b)s."),
        "invite": _("%(a)s turns down %(b)s's invitation."),
        "canvass": _("%(a)s refuses to promise %(b)s a vote."),
        "demand": _("%(a)s refuses to pay %(b)s."),
        "threaten": _("%(a)s refuses to give in to %(b)s's threat."),
        "request": _("%(a)s refuses to let %(b)s have %(gives)s."),
    }
    return refusals.get(move.re, _("%(a)s turns down %(b)s's offer."))
