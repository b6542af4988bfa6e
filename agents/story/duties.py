"""The steps that need no want of their own: thirst, promises, debts owed to one, guests to invite, secrets to keep."""

from collections.abc import Iterator
from typing import Any

from agents.outlook import Outlook
from agents.story.steps import Step, do, find_water, in_days, public_places, put, water
from world import actions, clock
from world.ledger import Commitment
from world.story import commitments, projects
from world.terms import Aim, Term

GUESTS = 7


def steps(view: Outlook) -> Iterator[Step]:
    me = view.me.slug
    yield from (step.serving((Aim("drink"),)) for step in _drink(view))
    for owed in view.story.commitments:
        if owed.debtor == me:
            why = (Aim("pay", owed.creditor, str(owed.number)),)
            yield from (step.serving(why, conscience(view, owed), owed.seq) for step in _keep(view, owed))
        elif owed.creditor == me:
            why = (Aim("collect", owed.debtor, str(owed.number)),)
            yield from (step.serving(why, 0, owed.seq) for step in _collect(view, owed))
    for slug, gathering in view.story.gatherings.items():
        if gathering.host == me and gathering.start > view.now:
            yield from (step.serving((Aim("host", what=slug),), 0, gathering.seq) for step in _invite(view, slug))
    for key, secret in view.story.secrets.items():
        if secret.fact.who == me:
            yield from (step.serving((Aim("hide", what=key),)) for step in _cover_up(view, key))


def conscience(view: Outlook, owed: Commitment) -> float:
    """The urge to keep this promise. It grows as the deadline comes."""
    soon = max(0.0, 1 - (owed.term.by - view.now) / (1.5 * clock.DAY))
    return (
        0.3 + 2.5 * view.scruples + view.regard(owed.creditor) / 40 + 1.5 * soon + 2.6 * view.whim("keep", owed.number)
    )


def _drink(view: Outlook) -> Iterator[Step]:
    me, thirst = view.me, view.me.needs["thirst"]
    if me.water or thirst > 50:
        return
    urge, dry = 2 + (50 - thirst) / 5, view.scene.town.well_level < 1
    if view.purse and (dry or not any(w.aim.kind in ("own", "save") for w in view.inner.wants)):
        yield do(urge + 1, "fetch", me.home)
    elif dry and view.since("request water") > 1:
        for other in (other for other in view.circle if other.water > 1):
            warmth = view.regard(other.slug) / 30
            if warmth > 0.5:
                yield from put(view, urge + warmth - 1, other.slug, "request", gets=water(1))
            elif not any(commitments.of(view.scene, me.slug, "water")):
                loan: dict[str, Any] = {"gets": water(2), "gives": water(3, in_days(view, 2))}
                yield from put(view, urge + warmth - 1, other.slug, "request", **loan)


def _keep(view: Outlook, owed: Commitment) -> Iterator[Step]:
    term, story = owed.term, view.story
    if term.kind == "water" and view.purse > term.amount + 1:
        yield from put(view, 0.5, owed.creditor, "give", gives=water(term.amount, debt=owed.number), again=1)
    elif term.kind == "water":
        yield from find_water(view, term.amount + 2, borrow=bool(owed.name))
    elif term.kind == "good":
        in_use = any(
            term.what in p.tools and p.lead == view.me.slug and projects.under_way(p) for p in story.projects.values()
        )
        if not in_use or term.by - view.now < 4 * clock.HOUR:
            yield from put(
                view,
                0.5 - 1.5 * in_use,
                owed.creditor,
                "give",
                gives=Term("good", term.what, debt=owed.number),
                again=1,
            )
    elif term.kind == "work" and actions.can_work(view.me) and (project := story.projects.get(term.what)):
        yield do(0, "build", project.place, project.number)


def _collect(view: Outlook, owed: Commitment) -> Iterator[Step]:
    term, left = owed.term, (owed.term.by - view.now) / clock.HOUR
    if term.kind in ("water", "good") and (left < 10 or (owed.name and left < 60)):
        due = Term(term.kind, term.what, term.amount, debt=owed.number)
        urge = 2.4 + 2 * (1 - view.traits.generosity) - view.regard(owed.debtor) / 40
        yield from put(view, urge, owed.debtor, "demand", gets=due, again=24)
    if term.kind == "water" and left < 8 and view.regard(owed.debtor) + 40 * view.traits.generosity > 42:
        yield from put(view, 3, owed.debtor, "forgive", gives=Term("pardon", debt=owed.number))


def _invite(view: Outlook, slug: str) -> Iterator[Step]:
    start = view.story.gatherings[slug].start
    coming = sum(owed.term.what == slug for owed in view.story.commitments)
    for other in view.circle if coming < GUESTS and view.since("invite") > 1.5 else ():
        if view.regard(other.slug) > -15:
            urge = 3.6 + view.regard(other.slug) / 50
            yield from put(view, urge, other.slug, "invite", gets=Term("attend", slug, by=start), again=72)


def _cover_up(view: Outlook, key: str) -> Iterator[Step]:
    """Only those who have let on that they know can be hushed."""
    belief = view.inner.belief(key)
    if belief is None or not belief.shared:
        return
    good, alarm = view.story.goods.get(belief.fact.what), view.inner.tried.get(f"alarm {key}", 0)
    elsewhere = [place for place in public_places(view) if good and place != good.at]
    alarmed = view.inner.tried.get(f"hid {key}", -1) < alarm and view.since(f"hid {key}") > 14
    if good and good.holder == view.me.slug and elsewhere and alarmed:
        spot = max(elsewhere, key=lambda place: view.whim("spot", alarm, place))
        yield do(4 + 2 * view.whim("move", alarm), "hide", spot, good.number, belief.causes)
    silence = Term("silence", key, by=in_days(view, 2))
    for knower in belief.shared if view.scruples < 0.5 else ():
        if not any(commitments.of(view.scene, knower, "silence", key)):
            yield from put(view, 3.2, knower, "offer", gives=water(3), gets=silence, again=72, causes=belief.causes)
