"""Whom a resident leans toward in an election."""

from agents import traits
from agents.outlook import Outlook
from world import well
from world.ledger import Law
from world.story import commitments

PLATFORM = 14
WORD = 22
CHARM = 20
WEARINESS = 16
WHIM = 20
"""These are in points of regard. Weariness is for each term that the holder has served."""


def fit(view: Outlook, law: Law | None) -> float:
    """From -1 to 1. Limits suit the generous when the well is low, and never suit those who water crops."""
    scene = view.scene
    low = 1 - scene.town.well_level / well.capacity(scene.rules, len(scene.residents))
    workplace = scene.places.get(view.me.workplace)
    farms = workplace is not None and workplace.kind == "fields"
    for_limits = max(-1.0, min(1.0, 1.5 * (view.traits.generosity - 0.6) + (low - 0.7) - 0.8 * farms))
    if law is None:
        return 0.0
    return -for_limits if not law.ration else for_limits / 2 if law.toll else for_limits


def leaning(view: Outlook, candidate: str, *, promises: bool = True) -> float:
    office = view.story.office
    assert office is not None
    pledged = promises and any(owed.creditor == candidate for owed in commitments.of(view.scene, view.me.slug, "vote"))
    platform = fit(view, view.story.laws.get(office.candidates.get(candidate, "")))
    charm = CHARM * traits.of(view.scene.residents[candidate]).sociability
    charm -= WEARINESS * office.terms * (candidate == office.holder)
    whim = view.whim("vote", office.count, candidate)
    return view.regard(candidate) + PLATFORM * platform + WORD * (0.3 + view.scruples) * pledged + charm + WHIM * whim


def favourite(view: Outlook) -> str:
    """Empty if nobody is standing."""
    candidates = view.story.office.candidates if view.story.office else {}
    if view.me.slug in candidates:
        return view.me.slug
    return max(candidates, key=lambda candidate: leaning(view, candidate), default="")


def grounds(view: Outlook) -> list[int]:
    """The events that this resident's vote rests on: its promise, and what it holds against the other candidates."""
    choice, candidates = favourite(view), view.story.office.candidates if view.story.office else {}
    if choice == view.me.slug:
        return []
    promised = [owed.seq for owed in commitments.of(view.scene, view.me.slug, "vote") if owed.creditor == choice]
    wrongs = (belief for rival in candidates if rival != choice for belief in view.against(rival))
    return [*promised, *(seq for belief in wrongs for seq in belief.causes)]


def margin(view: Outlook, candidate: str) -> float:
    """How far this candidate is ahead of the best other one, in this resident's mind."""
    office = view.story.office
    rivals = [leaning(view, slug) for slug in office.candidates if slug != candidate] if office else []
    return leaning(view, candidate) - max(rivals, default=0.0)
