"""Reading an order as a move or a deed of the story, with its arguments. English only."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from agents.cognition.hearing.mentions import Mentions
from agents.story import voting
from agents.story.inner import Errand
from agents.story.steps import in_days, water
from world.actions import Action
from world.story import commitments
from world.story.terms import Aim, Fact, Move, Term

WATER = "water|buckets?|drink"
DEBT = "debts?|rent|owes?|owed|loan"


class Barred(Exception):
    """The order is understood, and there is nothing to carry it out with. Its argument is one of the `excuses`."""


@dataclass
class Order:
    said: Mentions
    """From its verb on."""
    fact: Fact | None
    """What the message claims, if anything."""
    against: bool = False

    def __post_init__(self) -> None:
        self.view = self.said.view
        self.me, self.story = self.view.me.slug, self.view.story

    def whom(self, *likely: str) -> str:
        """Who is named, or else the first of those whom "him" or "her" is likely to mean."""
        talk = self.view.scene.conversation(self.me)
        here = (slug for slug in (*likely, talk.other(self.me) if talk else "") if slug in self.view.scene.residents)
        return next(iter(self.said.others), "") or next((s for s in here if s != self.me and self._fits(s)), "")

    def _fits(self, slug: str) -> bool:
        """A biography's pronouns are all that says whom "him" cannot mean."""
        life = self.view.scene.residents[slug].biography.casefold()
        he, she = (len(re.findall(rf"\b{pronoun}\b", life)) for pronoun in ("he", "she"))
        return not ((self.said.says("him") and she > he) or (self.said.says("her") and he > she))

    def anyone(self, but: str = "") -> str:
        named = (slug for slug in self.said.others if slug != but)
        return next(named, "") or next((other.slug for other in self.view.circle if other.slug != but), "")

    def wanted(self, *kinds: str) -> Aim:
        return next((want.aim for want in self.view.inner.wants if want.aim.kind in kinds), Aim("errand"))

    def put(self, to: str, act: str, **parts: object) -> Errand | None:
        return Errand(to=to, move=Move(act, **parts)) if to else None  # type: ignore[arg-type]

    def wrong(self) -> Fact:
        """What someone is to be accused of."""
        whom = self.whom()
        known = self.view.against(whom) if whom else [b for o in self.view.circle for b in self.view.against(o.slug)]
        if self.fact and self.fact.gravity:
            return self.fact
        if not known:
            raise Barred("groundless")
        return known[0].fact


def _vote(order: Order) -> Errand | None:
    office, view = order.story.office, order.view
    standing = list(office.candidates) if office else []
    if office is None or not standing:
        raise Barred("moot")
    if order.me in standing:
        raise Barred("mind")
    out = order.against or order.said.says("out|against")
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
        raise Barred("secret")
    return order.put(order.anyone(), "confess", fact=own[0])


def _accuse(order: Order) -> Errand | None:
    fact = order.wrong()
    return order.put(fact.who, "accuse", fact=fact)


def _threaten(order: Order) -> Errand | None:
    fact, good = order.wrong(), order.wanted("own").what
    held = good in order.story.goods and order.story.goods[good].holder == fact.who
    price = Term("good", good) if held else water(order.said.amount or 2)
    silence = Term("silence", fact.key, by=in_days(order.view, 2))
    return order.put(fact.who, "threaten", fact=fact, gets=price, gives=silence)


def _plain(act: str) -> Callable[[Order], Errand | None]:
    return lambda order: order.put(order.whom(order.wanted("amends", "grudge").whom), act)


def _owed_to_me(order: Order) -> Term:
    debts = [owed for owed in order.story.commitments if owed.creditor == order.me]
    for owed in debts:
        if owed.term.kind in ("water", "good") and owed.debtor == order.whom(owed.debtor):
            return Term(owed.term.kind, owed.term.what, owed.term.amount, debt=owed.number)
    raise Barred("moot")


def _debtor(order: Order, due: Term) -> str:
    return next(owed.debtor for owed in order.story.commitments if owed.number == due.debt)


def _forgive(order: Order) -> Errand | None:
    if not order.said.says(DEBT):
        return _plain("forgive")(order)
    due = _owed_to_me(order)
    return order.put(_debtor(order, due), "forgive", gives=Term("pardon", debt=due.debt))


def _demand(order: Order) -> Errand | None:
    due = _owed_to_me(order)
    return order.put(_debtor(order, due), "demand", gets=due)


def _pay(order: Order) -> Errand | None:
    for owed in commitments.of(order.view.scene, order.me, "water"):
        if owed.creditor == order.whom(owed.creditor):
            amount = order.said.amount or max(1, min(owed.term.amount, order.view.purse))
            return order.put(owed.creditor, "give", gives=water(amount, debt=owed.number))
    raise Barred("moot")


def _trade(order: Order) -> Errand | None:
    slug = order.said.good
    if (good := order.story.goods.get(slug)) is None:
        return _give(order) if order.said.says("offer") else None
    price, thing = order.said.amount or good.worth or 1, Term("good", slug)
    if good.holder == order.me:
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
    if good.holder and not order.said.says("steal|pinch|nick|swipe|rob|take|grab"):
        return _trade(order)
    return Errand(Action("take", good.at, good.number))


def _hide(order: Order) -> Errand | None:
    if (good := order.story.goods.get(order.said.good)) is None:
        return None
    place = order.said.place if order.said.place not in ("", good.at) else order.view.me.home
    return Errand(Action("hide", place, good.number))


def _ask(order: Order) -> Errand | None:
    said, office = order.said, order.story.office
    if good := order.story.goods.get(said.good):
        if not good.hidden and not said.says("about|where|why|if|whether"):
            back = Term("good", said.good, by=in_days(order.view, 3)) if said.says("borrow|lend|loan") else None
            return order.put(order.whom(good.holder), "request", gets=Term("good", said.good), gives=back)
    elif said.says("help|hand") and (work := said.project or order.wanted("build").what):
        return order.put(order.whom(), "request", gets=Term("work", work, by=in_days(order.view, 1)))
    elif said.says(rf"(?:for|borrow|spare|lend|give) (?:\w+ ){{0,3}}(?:{WATER})") and not said.says("about"):
        return order.put(order.whom(), "request", gets=water(said.amount or 1))
    elif office and said.says(r"vot\w+|election"):
        return order.put(order.whom(), "ask", topic=Aim("office", words=office.name))
    mystery = order.wanted("uncover")
    if mystery.what and (said.good or said.says(rf"{WATER}|knows?|saw|seen|missing")):
        return order.put(order.whom(), "ask", topic=mystery)
    return None


def _give(order: Order) -> Errand | None:
    said = order.said
    if said.good:
        return order.put(order.whom(), "give", gives=Term("good", said.good))
    return order.put(order.whom(), "give", gives=water(said.amount or 1)) if said.says(WATER) else None


def _invite(order: Order) -> Errand | None:
    for slug, gathering in order.story.gatherings.items():
        if gathering.host == order.me:
            return order.put(order.whom(), "invite", gets=Term("attend", slug, by=gathering.start))
    return None


def _search(order: Order) -> Errand | None:
    leads = (b.fact.place for b in order.view.convictions() if b.fact.place and b.fact.who != order.me)
    place = order.said.place or (order.fact.place if order.fact else "") or next(leads, "")
    if not place and order.said.good:
        raise Barred("groundless")
    return Errand(Action("search", place)) if place else None


def _build(order: Order) -> Errand | None:
    project = order.story.projects.get(order.said.project)
    return Errand(Action("build", project.place, project.number)) if project else None


def _tell(order: Order) -> Errand | None:
    fact, said = order.fact, order.said
    if fact is None and said.others[1:]:
        fact = next((belief.fact for belief in order.view.against(said.others[1])), None)
    if fact is None and said.good:
        fact = next((belief.fact for belief in order.view.convictions() if belief.fact.what == said.good), None)
    if fact is None:
        return None
    if said.others[:1] == [fact.who] and fact.gravity and not said.says("every\\w+|town|village|people"):
        return _accuse(order)
    return order.put(order.anyone(but=fact.who), "tell", fact=fact)


X = r"(?:\w+ ){0,2}"
ORDERS: tuple[tuple[str, Callable[[Order], Errand | None]], ...] = (
    (r"(?:ask|get|beg|pay|offer|buy|win|convince|persuade)\b(?!.*\bwhom?\b).*\bvotes?", _canvass),
    (rf"canvass|campaign|bribe|talk {X}into voting", _canvass),
    (r"vote|elect|(?:back|support)\b.*\b(?:mayor|election)|(?:give|promise|cast)\b.*\bvote", _vote),
    (r"\w+ (?:deserves|needs|should get) your vote", _vote),
    (
        r"(?:tell|let|show|confess|admit|say|declare|open up)\b.*"
        r"\b(?:(?:you|u) (?:\w+ )?(?:feel|love|like|fancy)|feelings|your love|your heart)"
        rf"|kiss|marry|propose|ask {X}(?:out|on a date|to marry)|make (?:a|your) move|shoot your shot",
        _declare("love"),
    ),
    (rf"befriend|(?:be|make|become) friends|ask {X}to be (?:your )?friends?", _declare("befriend")),
    (r"confess|own up|come clean|admit|tell (?:\w+ ){0,2}the truth|turn yourself in", _confess),
    (rf"accuse|confront|expose|call {X}out|challenge|stand up to", _accuse),
    (r"threaten|blackmail", _threaten),
    (r"apologi[sz]e|(?:say|tell)\b.*\bsorry|make (?:up|peace|amends)|patch things up", _plain("apologise")),
    (rf"forgive|let {X}off|(?:cancel|waive|forget|drop|wipe|ease)\b.*\b(?:{DEBT})", _forgive),
    (r"thank(?! (?:you|u|god|goodness)\b)|say thank\w*", _plain("thank")),
    (
        rf"compliment|praise|flatter|congratulate|encourage|cheer {X}up|be (?:nice|kind) to"
        r"|(?:say|tell|pay|give)\b.*\b(?:nice|kind|compliment|lovely|great|beautiful|wonderful|amazing|good job|proud)",
        _plain("praise"),
    ),
    (rf"insult|mock|tease|roast|taunt|make fun|laugh at|tell {X}off|(?:yell|shout) at|scold", _plain("mock")),
    (rf"(?:demand|collect|ask|make|get|remind|chase)\b.*\b(?:{DEBT}|pay)", _demand),
    (r"offer|trade|buy|swap|sell|barter|haggle|bargain|make\b.*\b(?:offer|deal)|pay\b.*\bfor", _trade),
    (r"(?:see|try|ask)\b.*\b(?:buckets?\b.*\bfor|swap|sell|trade)", _trade),
    (r"pay|repay|settle", _pay),
    (r"ask|borrow|beg|question|interview", _ask),
    (r"invite", _invite),
    (
        r"search|investigate|snoop|inspect|rummage|(?:poke|sniff|dig) around"
        r"|(?:look|check|peek|hunt) (?:behind|under|for|around|inside)|(?:have|take) a (?:look|peek) (?:behind|under)",
        _search,
    ),
    (r"give|lend|hand|share|bring|return|take\b.*\bto", _give),
    (r"steal|pinch|nick|swipe|take|grab|get|fetch|find", _take),
    (r"hide|move|stash", _hide),
    (r"work|build|finish|help|fix|dig|mend|repair|keep|carry on|start|get (?:back )?(?:to|on)|lend|give", _build),
    (rf"tell|warn|inform|let {X}know|spread|report", _tell),
)
"""How each kind of order begins. The first that matches and can be filled in is meant."""


def errand(order: Order) -> Errand | None:
    """None if it is no order of the story's. Raises `Barred`."""
    for pattern, build in ORDERS:
        meant = re.match(rf"(?:{pattern})\b", order.said.text) and (not order.against or build is _vote)
        if meant and (found := build(order)):
            return found
    return None
