"""Facts, terms and aims as parts of a sentence, in the active language."""

from collections.abc import Mapping
from dataclasses import dataclass

from world import clock, particles, week
from world.terms import Aim, Fact, Term
from world.vernacular import gettext as _
from world.vernacular import ngettext


@dataclass(frozen=True)
class Phrases:
    names: Mapping[str, str]
    now: int
    quote: str = ""
    """The text that a `word` quotes. Empty once it has been taken down."""

    def name(self, slug: str) -> str:
        return self.names.get(slug) or _("something")

    def fact(self, fact: Fact) -> str:
        """A clause that can follow "that"."""
        clauses = {
            "hides": _("%(who)s is hiding %(what)s at %(place)s"),
            "took": _("%(who)s stole %(what)s from %(whom)s"),
            "broke_law": _("%(who)s drew more water than the law allows"),
            "broke_word": _("%(who)s broke a promise to %(whom)s"),
            "lied": _("%(who)s lied to %(whom)s"),
            "greedy": _("%(who)s took a lot of water while the well was low"),
            "bribed": _("%(who)s paid for %(whom)s's vote"),
            "helped": _("%(who)s was good to %(whom)s"),
            "loves": _("%(who)s is in love with %(whom)s"),
            "backs": _("%(who)s means to vote for %(whom)s"),
        }
        if fact.kind not in clauses:
            return fact.words.rstrip(".") if fact.kind == "secret" else self.quoted(fact)
        named = {key: self.name(getattr(fact, key)) for key in ("who", "whom", "what", "place")}
        return particles.settle(clauses[fact.kind] % named)

    def deed(self, fact: Fact) -> str:
        """A wrong as it follows "accuses of", which needs no pronoun. Empty for any other fact."""
        deeds = {
            "hides": _("hiding %(what)s at %(place)s"),
            "took": _("stealing %(what)s"),
            "broke_law": _("drawing more water than the law allows"),
            "broke_word": _("breaking a promise"),
            "lied": _("telling a lie"),
            "greedy": _("taking too much water from the low well"),
            "bribed": _("buying a vote"),
        }
        return deeds.get(fact.kind, "") % {"what": self.name(fact.what), "place": self.name(fact.place)}

    def quoted(self, fact: Fact) -> str:
        return " ".join((fact.words or self.quote or "…").replace('"', "'").split())

    def buckets(self, amount: int) -> str:
        return ngettext("%(n)s bucket of water", "%(n)s buckets of water", amount) % {"n": amount}

    def when(self, time: int) -> str:
        days = clock.day(time) - clock.day(self.now)
        return _("tonight") if days <= 0 else week.day_name(time)

    def term(self, term: Term) -> str:
        """A noun phrase."""
        if term.kind in ("water", "good"):
            thing = self.buckets(term.amount) if term.kind == "water" else self.name(term.what)
            return _("%(thing)s by %(day)s") % {"thing": thing, "day": self.when(term.by)} if term.by else thing
        nouns = {
            "work": _("help with %(what)s"),
            "vote": _("a vote"),
            "silence": _("silence"),
            "attend": _("a visit to %(what)s"),
            "pardon": _("a debt wiped clean"),
        }
        return nouns[term.kind] % {"what": self.name(term.what)}

    def aim(self, aim: Aim) -> str:
        """A verb phrase that can follow "wants to"."""
        verbs = {
            "own": _("get %(what)s"),
            "water": _("find %(water)s"),
            "save": _("put by %(water)s"),
            "build": _("finish %(what)s"),
            "office": _("become %(words)s"),
            "love": _("win %(whom)s's heart"),
            "befriend": _("be friends with %(whom)s"),
            "uncover": _("get to the bottom of %(words)s"),
            "hide": _("keep a secret"),
            "expose": _("bring a wrong to light"),
            "grudge": _("get even with %(whom)s"),
            "amends": _("make it up to %(whom)s"),
            "host": _("find guests for %(what)s"),
            "pay": _("keep a promise to %(whom)s"),
            "collect": _("be paid by %(whom)s"),
            "drink": _("have a drink"),
            "errand": _("do what was asked"),
        }
        return particles.settle(verbs[aim.kind] % self.parts(aim))

    def parts(self, aim: Aim) -> dict[str, str]:
        named = {"what": self.name(aim.what), "whom": self.name(aim.whom)}
        return named | {"words": aim.words, "water": self.buckets(aim.amount)}

    def why(self, aims: tuple[Aim, ...]) -> str:
        """ "to find 5 buckets of water, to get the copper pipe, to finish the pump"."""
        return ", ".join(_("to %(aim)s") % {"aim": self.aim(aim)} for aim in aims)
