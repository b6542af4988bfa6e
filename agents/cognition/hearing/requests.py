"""Reading an order as a move or a deed of the story, with its arguments. English only."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from agents.cognition.hearing.mentions import Mentions
from agents.inner import Errand
from agents.memory import words
from agents.story import voting
from agents.story.steps import in_days, water
from world.actions import ON_BUSINESS, Action
from world.story import commitments, dealing
from world.terms import Aim, Fact, Move, Term

WATER = "water|buckets?|drink"
T = TypeVar("T")


class Barred(Exception):
    """The order is understood, and there is nothing to carry it out with. `reason` is one of the `excuses`."""

    def __init__(self, reason: str, errand: Errand | None = None) -> None:
        self.reason, self.errand = reason, errand


@dataclass
class Order:
    said: Mentions
    """The clause that gives it, from its verb on, and then the whole message."""
    clause: Mentions
    fact: Fact | None
    """What the message claims, if anything."""
    word: Fact
    """The message itself, as news to pass on."""
    against: bool = False

    def __post_init__(self) -> None:
        self.view = self.said.view
        self.me, self.story = self.view.me.slug, self.view.story

    @property
    def place(self) -> str:
        return self.clause.place or self.said.place

    def whom(self, *likely: str) -> str:
        """Who is named, or else the first of those whom "him" or "her" is likely to mean."""
        talk = self.view.scene.conversation(self.me)
        here = (slug for slug in (*likely, talk.other(self.me) if talk else "") if slug in self.view.scene.residents)
        return next(iter(self.said.others), "") or next((s for s in here if s != self.me and self._fits(s)), "")

    def _fits(self, slug: str) -> bool:
        """Whether "him" or "her" could mean this resident."""
        other = self.view.scene.residents[slug]
        life = (other.pronouns or other.biography).casefold()
        he, she = (len(re.findall(rf"\b{pronoun}\b", life)) for pronoun in ("he", "she"))
        return not ((self.said.says("him") and she > he) or (self.said.says("her") and he > she))

    def anyone(self, but: str = "") -> str:
        named = (slug for slug in self.said.others if slug != but)
        return next(named, "") or next((other.slug for other in self.view.circle if other.slug != but), "")

    def wanted(self, *kinds: str) -> Aim:
        return next((want.aim for want in self.view.inner.wants if want.aim.kind in kinds), Aim("errand"))

    def put(self, to: str, act: str, **parts: object) -> Errand | None:
        return Errand(to=to, move=Move(act, **parts)) if to else None  # type: ignore[arg-type]

    def nearest(self, facts: Iterable[tuple[str, T]], least: int = 1) -> T | None:
        """Of these, each with its words, the one that shares most with the message."""
        heard = {*words.stems(self.said.text, "en")} - {*words.stems(" ".join(self.said.names), "en")}
        shared = [(len(heard.intersection(words.stems(text, "en"))), found) for text, found in facts]
        count, best = max(shared, key=lambda pair: pair[0], default=(0, None))
        return best if count >= least else None

    def wrong(self, act: str) -> Fact:
        """What someone is to be accused of."""
        whom = self.whom()
        known = self.view.against(whom) if whom else [b for o in self.view.circle for b in self.view.against(o.slug)]
        if self.fact and self.fact.gravity:
            return self.fact
        if not known:
            raise Barred("groundless", self.put(whom, act))
        return known[0].fact


def _vote(order: Order) -> Errand | None:
    office, view = order.story.office, order.view
    standing = list(office.candidates) if office else []
    if office is None or not standing:
        raise Barred("moot")
    if order.me in standing:
        raise Barred("mind")
    if order.against and order.clause.says("promise|pledge"):
        errand = order.put(order.whom(), "promise", gives=Term("vote", by=office.count))
        return errand and replace(errand, shun=True)
    out = order.against or order.clause.says("out|against")
    choice = order.whom(*([office.holder, *sorted(standing, key=view.regard)] if out else []))
    if out and choice:
        choice = max((slug for slug in standing if slug != choice), key=lambda s: voting.leaning(view, s), default="")
    return order.put(choice, "promise", gives=Term("vote", by=office.count))


def _canvass(order: Order) -> Errand | None:
    office = order.story.office
    if office is None or order.me not in office.candidates:
        raise Barred("moot")
    voter = order.whom(*(other.slug for other in order.view.circle if other.slug not in office.candidates))
    vote = Term("vote", by=office.count)
    if order.said.says(rf"{WATER}|brib\w+|buy|pay"):
        return order.put(voter, "offer", gives=water(order.said.amount or 2), gets=vote)
    return order.put(voter, "canvass", gets=vote)


def _declare(kind: str) -> Callable[[Order], Errand | None]:
    def build(order: Order) -> Errand | None:
        whom = order.whom(order.wanted(kind).whom)
        return order.put(whom, "declare", topic=Aim(kind, whom))  # type: ignore[arg-type]

    return build


def _confess(order: Order) -> Errand | None:
    own = [secret.fact for secret in order.story.secrets.values() if secret.fact.who == order.me]
    if not own:
        raise Barred("secret", order.put(order.anyone(), "confess"))
    return order.put(order.anyone(), "confess", fact=own[0])


def _accuse(order: Order) -> Errand | None:
    fact = order.wrong("accuse")
    return order.put(fact.who, "accuse", fact=fact)


def _threaten(order: Order) -> Errand | None:
    fact, good = order.wrong("threaten"), order.wanted("own").what
    held = good in order.story.goods and order.story.goods[good].holder == fact.who
    price = Term("good", good) if held else water(order.said.amount or 2)
    silence = Term("silence", fact.key, by=in_days(order.view, 2))
    return order.put(fact.who, "threaten", fact=fact, gets=price, gives=silence)


def _plain(act: str) -> Callable[[Order], Errand | None]:
    return lambda order: order.put(order.whom(order.wanted("amends", "grudge").whom), act)


def _owed_to_me(order: Order) -> Term | None:
    debts = [owed for owed in order.story.commitments if owed.creditor == order.me]
    for owed in debts:
        if owed.term.kind in ("water", "good") and owed.debtor == order.whom(owed.debtor):
            return Term(owed.term.kind, owed.term.what, owed.term.amount, debt=owed.number)
    return None


def _debtor(order: Order, due: Term) -> str:
    return next(owed.debtor for owed in order.story.commitments if owed.number == due.debt)


def _pardon(order: Order) -> Errand | None:
    if (due := _owed_to_me(order)) is None:
        return _plain("forgive")(order)
    return order.put(_debtor(order, due), "forgive", gives=Term("pardon", debt=due.debt))


def _demand(order: Order) -> Errand | None:
    if due := _owed_to_me(order):
        return order.put(_debtor(order, due), "demand", gets=due)
    asked = Term("good", order.said.good) if order.said.good else water(order.said.amount or 1)
    raise Barred("unowed", order.put(order.whom(), "demand", gets=asked))


def _pay(order: Order) -> Errand | None:
    for owed in commitments.of(order.view.scene, order.me, "water"):
        if owed.creditor == order.whom(owed.creditor):
            amount = order.said.amount or max(1, min(owed.term.amount, order.view.purse))
            return order.put(owed.creditor, "give", gives=water(amount, debt=owed.number))
    raise Barred("moot")


def _trade(order: Order) -> Errand | None:
    slug = order.said.good
    if (good := order.story.goods.get(slug)) is None:
        return None
    price, thing = order.said.amount or good.worth or 1, Term("good", slug)
    if good.holder == order.me or order.clause.says("sell"):
        keen = order.whom(*(p.lead for p in order.story.projects.values() if slug in (*p.needs, *p.tools)))
        return order.put(keen, "offer", gives=thing, gets=water(price))
    if not good.holder:
        return _take(order)
    on_credit = in_days(order.view, 2) if order.view.purse < price else 0
    return order.put(order.whom(good.holder), "offer", gives=water(price, on_credit), gets=thing)


def _take(order: Order) -> Errand | None:
    if (good := order.story.goods.get(order.said.good)) is None:
        return None
    if good.hidden and not any(b.first_hand and b.fact.what == order.said.good for b in order.view.convictions()):
        return _search(order)
    if good.holder not in ("", order.me) and order.clause.says("get|fetch|find"):
        return _trade(order)
    return Errand(Action("take", good.at, good.number))


def _hide(order: Order) -> Errand | None:
    hoards = (slug for slug, good in order.story.goods.items() if good.hidden and good.holder == order.me)
    if (good := order.story.goods.get(order.said.good or next(hoards, ""))) is None:
        return None
    place = order.place if order.place not in ("", good.at) else order.view.me.home
    return Errand(Action("hide", place, good.number))


def _borrow(order: Order) -> Errand | None:
    said = order.said
    if good := order.story.goods.get(said.good):
        back = Term("good", said.good, by=in_days(order.view, 3)) if said.says("borrow|lend|loan|use") else None
        return order.put(order.whom(good.holder), "request", gets=Term("good", said.good), gives=back)
    return order.put(order.whom(), "request", gets=water(said.amount or 1)) if said.says(WATER) else None


def _enlist(order: Order) -> Errand | None:
    if work := _work_meant(order, order.me):
        return order.put(order.anyone(), "request", gets=Term("work", work, by=in_days(order.view, 1)))
    return _ask(order)


def _ask(order: Order) -> Errand | None:
    said, office = order.said, order.story.office
    if not (whom := order.whom() or order.anyone()):
        return None
    if office and said.says(rf"vot\w+|election|{re.escape(office.name.casefold())}"):
        return order.put(whom, "ask", topic=Aim("office", words=office.name))
    if project := order.story.projects.get(said.project):
        return order.put(whom, "ask", topic=Aim("build", what=said.project, words=project.name))
    plots = dealing.written(order.view.scene)
    clues = (Aim("uncover", what=dealing.fact_of(secret, plots).key, words=secret.clue) for secret in plots.secrets)
    mysteries = [aim for aim in (order.wanted("uncover"), *clues) if aim.what in order.story.secrets and aim.words]
    mystery = order.nearest((aim.words, aim) for aim in mysteries)
    if not mystery and (said.good or said.says(r"kn[oe]ws?|s[ae][we]n?|buckets|thief|heard|notic\w+|suspici\w+|help")):
        mystery = next(iter(mysteries), None)
    if not (mystery or said.says("about")):
        mystery = next((aim for aim in mysteries if aim == order.wanted("uncover")), None)
    return order.put(whom, "ask", topic=mystery) if mystery else Errand(Action("talk", whom, ON_BUSINESS))


def _give(order: Order) -> Errand | None:
    said = order.said
    if said.good:
        keen = (work.lead for work in order.story.projects.values() if said.good in (*work.needs, *work.tools))
        return order.put(order.whom(*keen), "give", gives=Term("good", said.good))
    return order.put(order.whom(), "give", gives=water(said.amount or 1)) if said.says(WATER) else None


def _invite(order: Order) -> Errand | None:
    """To the resident's own gathering, or else to a neighbour's."""
    coming = sorted(order.story.gatherings.items(), key=lambda entry: entry[1].host != order.me)
    for slug, gathering in coming:
        whom = next((other for other in order.said.others if other != gathering.host), "") or order.whom()
        return order.put(whom, "invite", gets=Term("attend", slug, by=gathering.start))
    return None


def _search(order: Order) -> Errand | None:
    leads = (b.fact.place for b in order.view.convictions() if b.fact.place and b.fact.who != order.me)
    named = order.view.scene.residents.get(next(iter(order.said.others), ""))
    place = order.place or (order.fact.place if order.fact else "") or next(leads, named.workplace if named else "")
    if not place and order.said.good:
        raise Barred("groundless")
    return Errand(Action("search", place)) if place else None


def _work_meant(order: Order, *leads: str) -> str:
    """The project that is named, or else the first of these residents' own."""
    open_ones = [(slug, work) for slug, work in order.story.projects.items() if work.status in ("planned", "begun")]
    return order.said.project or next((slug for lead in leads for slug, work in open_ones if work.lead == lead), "")


def _build(order: Order) -> Errand | None:
    project = order.story.projects.get(_work_meant(order, *order.said.others, order.me))
    return Errand(Action("build", project.place, project.number)) if project else None


def _tell(order: Order) -> Errand | None:
    fact, said = order.fact, order.said
    if fact is None and said.others[1:]:
        fact = next((belief.fact for belief in order.view.against(said.others[1])), None)
    if fact is None and said.good:
        fact = next((belief.fact for belief in order.view.convictions() if belief.fact.what == said.good), None)
    if fact is None:
        fact = order.nearest(((b.fact.words, b.fact) for b in order.view.convictions()), least=2) or order.word
    if said.others == [fact.who] and fact.gravity and not said.says(r"every\w+|town|village|people"):
        return _accuse(order)
    return order.put(order.anyone(but=fact.who), "tell", fact=fact)


BUILDERS: dict[str, Callable[[Order], Errand | None]] = {
    "vote": _vote,
    "canvass": _canvass,
    "love": _declare("love"),
    "befriend": _declare("befriend"),
    "confess": _confess,
    "accuse": _accuse,
    "threaten": _threaten,
    **{act: _plain(act) for act in ("apologise", "forgive", "thank", "praise", "mock")},
    "pardon": _pardon,
    "demand": _demand,
    "pay": _pay,
    "trade": _trade,
    "borrow": _borrow,
    "enlist": _enlist,
    "ask": _ask,
    "invite": _invite,
    "search": _search,
    "give": _give,
    "take": _take,
    "hide": _hide,
    "build": _build,
    "tell": _tell,
}
"""For each purpose of the story's, what makes its errand. None if the message does not say enough."""
