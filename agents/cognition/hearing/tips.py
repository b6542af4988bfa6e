"""Reading a claim about a neighbour as a fact that the resident could believe. English only."""

import re

from agents.cognition.hearing.mentions import Mentions
from agents.memory import words
from world.terms import Fact, FactKind

CLAIMS: dict[FactKind, str] = {
    "hides": r"hid|hid(?:es?|ing|den)|hoard\w*|stash\w*|stockpil\w*|conceal\w*|buried|secret (?:\w+ )?(?:barrel|supply)"
    r"|(?:keeps?|keeping|has|got) an? (?:\w+ )?(?:barrel|cask)",
    "took": r"stole|stolen|steal\w*|thief|pinched|nicked|swiped|robbed|took|taken|taking",
    "bribed": r"brib\w+|(?:bought|buying|paid|paying) (?:\w+ ){0,3}votes?",
    "broke_word": r"(?:broke|broken|breaking) (?:\w+ )(?:promise|word)|went back on",
    "broke_law": r"(?:broke|broken|breaks|breaking) the (?:law|rules?|rations?)|more than (?:\w+ )ration",
    "lied": r"lied|lies|lying|liar",
    "greedy": r"greedy|(?:too much|extra|all the) water|wast(?:es|ing|ed) water|more than (?:\w+ )share",
    "loves": r"loves|in love|crush|fancies|feelings for|sweet on|secretly (?:likes|fond)|adores",
    "backs": r"(?:will vote|is voting|votes|going to vote|plans to vote) for|backs|supports",
    "helped": r"helped|was (?:kind|good) to",
}
DENIED = re.compile(r"\b(?:not|never|isnt|doesnt|didnt|hasnt|wasnt|wouldnt|no|if)\b")
SHARED_WORDS = 2
"""How many of a secret's own words a message must hold to be about it."""


def claim(said: Mentions, about: str = "") -> Fact | None:
    """What the words say of someone other than the listener: of the last named before the claim, or else `about`."""
    for kind, pattern in CLAIMS.items():
        if match := re.search(rf"\b(?:{pattern})\b", said.text):
            before = [(at, slug) for at, slug in said.named if at < match.start()]
            start, who = before[-1] if before else (0, about or _owner(said, kind))
            if not who or who == said.view.me.slug or DENIED.search(said.text[start : match.start()]):
                return None
            if fact := _fact(kind, who, said.after(start), said):
                return fact
    good = said.view.story.goods.get(said.good)
    if good and good.hidden and good.holder not in ("", said.view.me.slug) and said.place:
        return None if DENIED.search(said.text) else _fact("hides", good.holder, said, said)
    return _secret(said)


def denies(said: Mentions) -> bool:
    """Whether it says that a neighbour has not done one of these things, which is neither a tip nor a warning."""
    return bool(said.others) and said.says(rf"(?:is not|isnt|did not|didnt|never) (?:{'|'.join(CLAIMS.values())})")


def _owner(said: Mentions, kind: str) -> str:
    """A hidden good is named with no hider in "there is a barrel hidden behind the market"."""
    return said.view.story.goods[said.good].holder if kind == "hides" and said.good else ""


def _fact(kind: FactKind, who: str, rest: Mentions, whole: Mentions) -> Fact | None:
    view = whole.view
    me, subject = view.me.slug, view.scene.residents[who]
    whom = next((slug for _at, slug in rest.named if slug != who), me if rest.says("you|u|your|ur") else "")
    good = view.story.goods.get(whole.good)
    if kind == "took" and good and good.owner not in ("", who):
        return Fact(kind, who, good.owner, whole.good, subject.home)
    if kind == "hides" or (kind == "took" and rest.says(r"stole|stolen|steal\w*|thief|missing|the \w+ buckets")):
        if not (good or whole.says("water|buckets?|barrels?|casks?|hoard\\w*|something")):
            return None
        # The same hoard under any name, so that the tip and what is later found are one belief.
        hoards = (s.fact.what for s in view.story.secrets.values() if (s.fact.kind, s.fact.who) == ("hides", who))
        what = whole.good if good and good.holder == who else next(hoards, whole.good)
        place = subject.home if whole.says("(?:his|her|their) (?:house|home|bed)|at home") else whole.place
        unsaid = not place or view.scene.places[place].kind == "well"
        return Fact("hides", who, what=what, place=subject.workplace or subject.home if unsaid else place)
    if kind == "broke_law":
        return Fact(kind, who, what=view.story.office.law if view.story.office else "")
    if kind == "greedy":
        return Fact(kind, who)
    whom = whom or (me if kind in ("lied", "broke_word") else "")
    return Fact(kind, who, whom) if whom and kind != "took" else None


def _secret(said: Mentions) -> Fact | None:
    view, language = said.view, said.view.scene.town.language
    names = words.stems(" ".join(resident.name for resident in view.scene.residents.values()), language)
    heard = {*words.stems(said.text, language)} - {*names}
    for fact in (secret.fact for secret in view.story.secrets.values() if secret.fact.who in said.others):
        if len(heard.intersection(words.stems(fact.words, language))) >= SHARED_WORDS:
            return fact
    return None
