"""Errands that a resident has agreed to. Each pulls until it is done, and ends with an event whatever becomes of it."""

from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from agents.inner import Errand
from agents.outlook import Outlook
from agents.story.steps import Step
from world import actions, needs, options
from world.actions import ON_BUSINESS, Action
from world.particles import fill
from world.story import chronicle, goods, moves, projects
from world.story.phrases import Phrases
from world.terms import GRAVITY, Aim, Move, pack

PULL = 8.0
"""More than any want adds to its steps, and less than an urgent need adds to its own."""


def steps(view: Outlook) -> Iterator[Step]:
    """The oldest pulls hardest."""
    for place, intention in enumerate(view.inner.intentions):
        errand = intention.errand
        if not (errand.shun or must_wait(view, errand) or obstacle(view, errand)):
            step = Step(PULL - place / 2, errand.action, errand.to, errand.move and _grounded(view, errand.move))
            yield step.serving((Aim("errand"),), 0, *intention.causes)


def _grounded(view: Outlook, move: Move) -> Move:
    belief = view.inner.belief(move.fact.key) if move.fact else None
    return replace(move, fact=belief.fact, quote=belief.quote, causes=belief.causes) if belief else move


def outset(errand: Errand) -> Action:
    """What the resident goes and does first."""
    return errand.action or Action("talk", errand.to, ON_BUSINESS)


def must_wait(view: Outlook, errand: Errand) -> bool:
    other = view.scene.residents.get(outset(errand).target)
    return other is not None and other.verb == "sleep"


def covers(asked: Action, action: Action) -> bool:
    """Whether doing `action` is doing what was asked. Any business at a place is going there."""
    if asked.target != action.target or (asked.verb in options.DEEDS and asked.amount != action.amount):
        return False
    return asked.verb in (action.verb, "go")


def shuns(view: Outlook, action: Action) -> bool:
    """A warning holds until a need becomes urgent."""
    warned = (intention.errand.action for intention in view.inner.intentions if intention.errand.shun)
    return any(asked and covers(asked, action) for asked in warned) and not needs.urgent(view.me.needs)


def withholds(view: Outlook, listener: str, move: Move) -> bool:
    warned = (intention.errand for intention in view.inner.intentions if intention.errand.shun)
    return any(errand.move and (errand.to, errand.move.act) == (listener, move.act) for errand in warned)


def obstacle(view: Outlook, errand: Errand) -> str:
    """Why it cannot be done as things stand, as one of `world.story.excuses`. Empty if it can."""
    if errand.action:
        return _in_the_way(view, errand.action)
    scene, move, other = view.scene, errand.move, view.scene.residents.get(errand.to)
    if other is None or move is None or not scene.rules.conversation:
        return "moot"
    if move.fact and view.inner.belief(move.fact.key) is None:
        return "groundless"
    if move.gets and move.gets.kind != "water" and not moves.can_give(scene, other, view.me, move.gets):
        return "moot"
    if moves.possible(scene, view.me, other, move):
        return ""
    return "lacks" if move.gives and move.gives.kind in ("water", "good") else "moot"


def _in_the_way(view: Outlook, action: Action) -> str:
    scene, me, verb = view.scene, view.me, action.verb
    if not options.label(scene, me, action):
        return "moot"
    if verb == "draw":
        return "dry" if scene.town.well_level < 1 else "laden" * (me.water >= scene.rules.carry_limit)
    if verb in ("drink", "wash", "give") and not me.water:
        return "waterless"
    if verb == "eat" and scene.town.food < 1:
        return "foodless"
    if verb in ("work", "build") and not actions.can_work(me):
        return "weak"
    if verb == "build" and (found := projects.numbered(scene, action.amount)):
        project = found[1]
        return "stalled" * (project.worked >= projects.reach(scene, project)) if projects.under_way(project) else "moot"
    if verb in ("take", "hide") and (lot := goods.numbered(scene, action.amount)):
        good = lot[1]
        if (good.holder == me.slug) != (verb == "hide") or (verb == "take" and good.at != action.target):
            return "moot"
        return "lacks" * (good.for_sale and view.purse < good.worth)
    return ""


def deed(view: Outlook, errand: Errand) -> str:
    """The errand in words that follow "I will". They hold nothing that a viewer wrote."""
    scene, move = view.scene, errand.move
    if move is None:
        action = outset(errand)
        talk = fill(_("talk to %(name)s"), {"name": chronicle.name_of(scene, action.target)})
        return talk if action.verb == "talk" else options.label(scene, view.me, action)
    phrases = Phrases(chronicle.names_in(scene, pack(errand)), scene.town.time)
    words = {"b": phrases.name(errand.to), "topic": move.topic.words if move.topic else ""}
    words |= {side: phrases.term(term) for side in ("gives", "gets") if (term := getattr(move, side))}
    words |= {"fact": phrases.fact(move.fact), "wrong": phrases.deed(move.fact)} if move.fact else {}
    return fill(_wording(move), words | {"what": phrases.name(move.gets.what) if move.gets else ""})


def _wording(move: Move) -> str:
    if move.act == "declare" and move.topic and move.topic.kind == "befriend":
        return _("ask %(b)s to be friends")
    if move.act == "tell" and move.fact and move.fact.kind == "word":
        return _("pass the word on to %(b)s")
    if move.act == "accuse" and move.fact and move.fact.kind in GRAVITY:
        return _("accuse %(b)s of %(wrong)s")
    if move.act == "accuse" and not move.fact:
        return _("accuse %(b)s")
    if move.act == "threaten" and not move.gets:
        return _("threaten %(b)s")
    if move.act == "forgive" and move.gives:
        return _("let %(b)s off the debt")
    return {
        "praise": _("pay %(b)s a compliment"),
        "mock": _("make fun of %(b)s"),
        "thank": _("thank %(b)s"),
        "ask": _("ask %(b)s about %(topic)s"),
        "tell": _("tell %(b)s that %(fact)s"),
        "accuse": _("put it to %(b)s that %(fact)s"),
        "confess": _("own up to %(b)s"),
        "apologise": _("apologise to %(b)s"),
        "forgive": _("forgive %(b)s"),
        "declare": _("speak of love to %(b)s"),
        "offer": _("offer %(b)s %(gives)s for %(gets)s"),
        "request": _("ask %(b)s for %(gets)s"),
        "invite": _("invite %(b)s to %(what)s"),
        "canvass": _("ask %(b)s for %(gets)s"),
        "demand": _("demand %(gets)s from %(b)s"),
        "threaten": _("threaten %(b)s, to get %(gets)s"),
        "promise": _("promise %(b)s %(gives)s"),
        "give": _("give %(b)s %(gives)s"),
    }[move.act]
