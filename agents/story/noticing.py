"""What the story's other events do to those whom they reach: deeds, deadlines, ballots and public news."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from agents import plans
from agents.inner import Evidence, Want
from agents.minds import Minds
from agents.story import wants
from agents.story.learning import learn, regret
from world import clock
from world.actions import Action
from world.models import Event, Resident
from world.story import gatherings, plain
from world.terms import Aim, Fact, Term, unpack
from world.vernacular import gettext as _

SUSPICION = 0.6
FRUITLESS = -0.55
"""What a search that finds nothing does to a belief."""
RALLY = 20 * clock.MINUTE


@dataclass
class News:
    minds: Minds
    event: Event
    texts: Mapping[int, str]

    def __getitem__(self, key: str) -> str:
        return str(self.event.data.get(key) or "")

    @property
    def seq(self) -> int:
        return self.event.seq

    @property
    def fact(self) -> Fact:
        return unpack(Fact, self.event.data["fact"])

    @property
    def everyone(self) -> list[Resident]:
        return list(self.minds.scene.residents.values())

    def people(self, *keys: str) -> list[Resident]:
        """Those named by these arguments who are still in town."""
        named = (self.event.data.get(key) or [] for key in keys)
        slugs = [slug for value in named for slug in ([value] if isinstance(value, str) else value)]
        return [self.minds.scene.residents[slug] for slug in slugs if slug in self.minds.scene.residents]

    def reaches(self, people: Iterable[Resident], importance: int, text: str = "") -> None:
        event = self.event
        text = text or plain.sentence(event.type, event.data, event.time, self.texts, audience=False)
        for resident in people:
            about = self["to"] if resident.slug == self["resident"] else self["resident"]
            self.minds.remember(resident, "saw", text, importance, seq=self.seq, about=about)

    def clause(self) -> str:
        return plain.phrases_for(self.event.data, self.event.time, self.texts).fact(self.fact)

    def appoint(self, resident: Resident, place: str, start: int, end: int) -> None:
        scene, mind = self.minds.scene, self.minds[resident]
        step = plans.step(scene, resident, Action("go", place), start, end, appointment=True)
        mind.plan = plans.merged(mind.plan, [step], scene.town.time)

    def tried(self, resident: Resident, *keys: str) -> None:
        self.minds.inner(resident).tried.update(dict.fromkeys(keys, self.event.time))


def _want(news: News) -> None:
    data, aim = news.event.data, unpack(Aim, news.event.data["aim"])
    for resident in news.people("resident"):
        news.tried(resident, f"{aim.kind} {aim.whom or aim.what}")
        if data["status"] == "new" and "ruthless" in data:  # From the town file. The others are already in mind.
            want = Want(aim, data["weight"], news.event.time, data["until"], news.seq, ruthless=data["ruthless"])
            wants.take_on(news.minds, resident, want)
        if data["status"] != "new" and news.event.salience >= 7:
            news.reaches([resident], 7)


def _secret(news: News) -> None:
    minds, fact, status = news.minds, news.fact, news["status"]
    if status in ("made", "seen"):
        for resident in news.people("resident"):
            learn(minds, resident, fact, Evidence("did", 1, seq=news.seq))
        for resident in news.people("witnesses"):
            learn(minds, resident, fact, Evidence("saw", 1, seq=news.seq))
        for resident in news.people("suspecting"):
            learn(minds, resident, fact, Evidence("suspects", SUSPICION, seq=news.seq))
        news.reaches(news.people("witnesses"), 8, _("I know that %(fact)s.") % {"fact": news.clause()})
        news.reaches(news.people("suspecting"), 7, _("I suspect that %(fact)s.") % {"fact": news.clause()})
        if status == "made" and news.event.data["causes"]:
            _miss_something(news, fact)
        return
    for resident in news.everyone:
        wants.end_any(minds, resident.slug, "uncover", fact.key, status, news.seq, done=status != "kept")
        if status == "kept":
            continue
        if (
            minds.outlook(resident).since(f"accuse {fact.key}") < 96
            or minds.outlook(resident).since(f"tell {fact.key}") < 96
        ):
            wants.end_any(minds, resident.slug, "grudge", fact.who, "avenged", news.seq, done=True)
        learn(minds, resident, fact, Evidence("heard", 1, seq=news.seq))
        if belief := minds.inner(resident).belief(fact.key):
            belief.shared, belief.public = [], True
    if status != "kept":
        news.reaches(news.everyone, 8)
        for culprit in news.people("resident") if fact.whom else ():
            regret(minds, culprit, fact.whom, news.seq)


def _miss_something(news: News, fact: Fact) -> None:
    """The victim of a theft, or whoever minds the well, notices a loss without knowing who caused it."""
    scene = news.minds.scene
    if fact.kind == "took" and (victim := scene.residents.get(fact.whom)):
        clue = _("the theft of %(name)s") % {"name": scene.story.goods[fact.what].name}
        wants.form(news.minds, victim, Aim("uncover", what=fact.key, words=clue), 0.8, 3, [news.seq])
    minding = (r for r in news.everyone if r.workplace in scene.places and scene.places[r.workplace].kind == "well")
    keeper = next(minding, None) or scene.residents.get(scene.story.office.holder if scene.story.office else "")
    if fact.kind == "hides" and keeper and keeper.slug != fact.who:
        wants.form(news.minds, keeper, Aim("uncover", what=fact.key, words=_("the missing water")), 0.6, 3, [news.seq])


def _searched(news: News) -> None:
    """Whoever said that something was there loses a little standing. Whoever hides it there takes fright."""
    minds, place = news.minds, news["place"]
    for onlooker in news.people("witnesses"):
        for belief in minds.inner(onlooker).beliefs:
            if (belief.fact.who, belief.fact.place) == (onlooker.slug, place):
                belief.shared = sorted({*belief.shared, news["resident"]})
                news.tried(onlooker, f"alarm {belief.fact.key}")
    for resident in news.people("resident"):
        news.tried(resident, "search", f"search {place}")
        news.reaches([resident], 5)
        for belief in [b for b in minds.outlook(resident).convictions() if b.fact.place == place]:
            for teller in (minds.scene.residents.get(piece.by) for piece in belief.evidence if piece.how == "told"):
                if teller:
                    minds.relate(resident, teller, -2)
            learn(minds, resident, belief.fact, Evidence("searched", FRUITLESS, seq=news.seq))


def _found(news: News) -> None:
    for resident in news.people("resident"):
        news.tried(resident, "search", f"search {news['place']}")
        news.reaches([resident], 9)
        if news["fact"]:
            fact = news.fact
            learn(news.minds, resident, replace(fact, place=news["place"]), Evidence("saw", 1, seq=news.seq))


def _hid(news: News) -> None:
    if not news["fact"]:
        return
    fact = replace(news.fact, place=news["place"])
    for resident in news.people("resident"):
        news.tried(resident, f"hid {fact.key}")
        learn(news.minds, resident, fact, Evidence("did", 1, seq=news.seq))
    for resident in news.people("witnesses"):
        learn(news.minds, resident, fact, Evidence("suspects", SUSPICION, seq=news.seq))
        if belief := news.minds.inner(resident).belief(fact.key):
            belief.fact = fact
    news.reaches(news.people("witnesses"), 7)


def _good(news: News) -> None:
    minds, status, slug = news.minds, news["status"], news["good"]
    good = minds.scene.story.goods.get(slug)
    if good and not good.holder and (status == "for_sale" or (status == "placed" and good.until)):
        news.reaches(news.everyone, 4)
        free = [resident for resident in news.everyone if not minds.inner(resident).want("own")]
        minds.scene.dice("covet").shuffle(free)
        free.sort(key=lambda resident: minds.outlook(resident).purse < good.worth)
        for resident in free[:2] if good.until else ():
            wants.form(minds, resident, Aim("own", what=slug), 0.7, 1, [news.seq], passing=not good.for_sale)
    for resident in news.everyone if status == "claimed" and good and good.until else ():
        if resident.slug != news["resident"]:
            wants.end_any(minds, resident.slug, "own", slug, "too-late", news.seq, done=False)
    for resident in news.people("resident"):
        news.tried(resident, f"took {slug}")
        news.reaches([resident], 7)
        wants.end_any(minds, resident.slug, "own", slug, status, news.seq, done=True)
        if status == "stolen":
            wants.end_any(minds, resident.slug, "grudge", news["to"], "avenged", news.seq, done=True)


def _handed(news: News) -> None:
    if news["good"]:
        wants.end_any(
            news.minds,
            news["to"],
            "own",
            news["good"],
            "borrowed" if news["lent"] else "bargained",
            news.seq,
            done=True,
        )


def _commitment(news: News) -> None:
    minds, term, status = news.minds, unpack(Term, news.event.data["term"]), news["status"]
    if len(pair := news.people("resident", "to")) < 2:
        return
    debtor, creditor = pair
    if status == "made":
        gathering = minds.scene.story.gatherings.get(term.what)
        view = minds.outlook(debtor)
        if gathering and view.scruples + view.regard(creditor.slug) / 60 + view.whim("attend", term.what) > -0.2:
            news.appoint(debtor, gathering.place, gathering.start, gathering.start + gatherings.LASTS)
        if news["name"]:
            news.reaches(pair, 7)
    elif status == "kept":
        minds.relate(creditor, debtor, 2 if term.kind in ("attend", "vote") else 5)
    elif term.kind == "attend":
        minds.relate(creditor, debtor, -5)
        news.reaches([creditor], 5)
    else:
        fact = Fact("broke_word", debtor.slug, creditor.slug)
        learn(minds, debtor, fact, Evidence("did", 1, seq=news.seq))
        learn(minds, creditor, fact, Evidence("saw", 1, seq=news.seq))
        news.reaches(pair, 7)
        regret(minds, debtor, creditor.slug, news.seq)


def _project(news: News) -> None:
    minds, status, slug = news.minds, news["status"], news["project"]
    if status == "begun":
        return
    news.reaches(news.everyone, 8 if status == "finished" else 5)
    for resident in news.everyone:
        wants.end_any(minds, resident.slug, "build", slug, status, news.seq, done=status == "finished")
        for lead in news.people("resident") if status == "finished" else ():
            minds.feel(resident, {"hope": 0.5})
            if lead is not resident:
                minds.relate(resident, lead, 8)


def _helped(news: News) -> None:
    if len(pair := news.people("resident", "to")) == 2:
        learn(news.minds, pair[1], Fact("helped", news["resident"], news["to"]), Evidence("saw", 1, seq=news.seq))
        news.minds.relate(pair[1], pair[0], 5)
        news.reaches(pair, 5)


def _election(news: News) -> None:
    news.reaches(news.everyone, 5, _("There is to be an election for %(office)s.") % {"office": news["office"]})
    for resident in news.everyone:
        news.appoint(resident, news["place"], news.event.data["at"] - RALLY, news.event.data["at"] + 2 * RALLY)


def _ballot(news: News) -> None:
    news.reaches(news.everyone, 8)
    for slug in news.event.data["votes"]:
        won = slug == news["winner"]
        wants.end_any(news.minds, slug, "office", None, "elected" if won else "defeated", news.seq, done=won)
    for resident in news.everyone:
        inner = news.minds.inner(resident)
        inner.beliefs = [belief for belief in inner.beliefs if belief.fact.kind != "backs"]


def _gathering(news: News) -> None:
    minds, guests = news.minds, news.people("guests")
    for host in news.people("resident"):
        if news["status"] == "planned":
            news.appoint(host, news["place"], news.event.data["at"], news.event.data["at"] + gatherings.LASTS)
        news.reaches([host], 6)
        for guest in guests:
            minds.relate(guest, host, 4)
            minds.relate(host, guest, 2)


def _public(news: News) -> None:
    news.reaches(news.everyone, news.event.salience - 2)


NOTICED: dict[str, Callable[[News], None]] = {
    "want": _want,
    "secret": _secret,
    "searched": _searched,
    "found": _found,
    "hid": _hid,
    "good": _good,
    "handed": _handed,
    "commitment": _commitment,
    "project": _project,
    "helped": _helped,
    "election": _election,
    "ballot": _ballot,
    "gathering": _gathering,
    **dict.fromkeys(("stands", "law", "worn", "fortune"), _public),
}
