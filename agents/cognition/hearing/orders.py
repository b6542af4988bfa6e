"""Finding the orders in a message, and telling those that nobody in a town could carry out. English only."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from agents.cognition.hearing import examples, phrasing
from agents.memory import words


def _either(phrases: str) -> str:
    """Phrases are separated by spaces; `_` stands for a space within one."""
    return f"(?:{'|'.join(phrases.split())})".replace("_", " ").replace("YOU", "(?:you|u)")


PLEA = _either(
    r"""please pls plz hey ok okay just maybe now so and but then seriously really quick finally actually honestly cmon
    come_on i_think i_(?:want|need|dare)_YOU_to YOU(?:_really)?_(?:should|must|need_to|have_to|ought_to|gotta|could)
    youd_better why_(?:not|dont_YOU) (?:can|could|would|will)_YOU how_about_YOU (?:its_)?time_(?:to|YOU) try_(?:to|and)
    (?:dont_forget|remember|make_sure|be_sure)_(?:to|YOU)
    (?:go|run|head)(?:_over)?(?:_and)?(?=_(?!(?:to|home|back|over|in|into|on|for|up|down|out|off|away)\b)\w)"""
)
LEAD = re.compile(rf"(?:{PLEA} )*")
BAN = re.compile(_either("dont do_not never YOU_(?:shouldnt|mustnt|should_not)") + " ")
WONDERS = re.compile(
    _either(r"(?:would|will|can|could)_YOU_(?:ever|rather|like|say|be|vote|tell_(?:me|us)|remember|see|hear)\b")
)
"""A question in the shape of a request."""
WISHES = re.compile(
    _either(
        r"""get_(?:well|better) take_(?:care|it_easy_out) sleep_(?:well|tight) stay_(?:safe|strong|cool|awesome)
        have_(?:fun|an?_(?:nice|good|great|lovely|wonderful)_(?:day|one|night|morning|evening|time)) see_(?:YOU|ya)
        keep_(?:it_up|up_the|going|smiling|being) hang_in_there give_it_a_rest go_(?:team|girl|(?!go)\w+_go)"""
    )
    + r"\b"
)
"""Good wishes in the shape of an order."""
OWES = re.compile(r"(?:you|u) (?:\w+ )?owe ")
BREAKS = re.compile(r"[,.;!?:]|\s-+\s| but | then |(?<!\bgo)(?<!\btry) and ")
OBJECT = _either(
    r"""the a an some to down up your his her my me us him them it in into on off over out at for with all every\w+
    yourself home across through around back away"""
)
NO_VERB = _either(
    r"""good nice great love like lovely hello hi hey bye thanks thank welcome sorry happy cheers congrats enjoy wish
    hope miss wow omg lol yes yeah never always still almost bet guess looks sounds seems first back \w+nt greetings
    glad best one everyone nobody somebody someone today tonight tomorrow im ive id ill you\w+ its thats whats theres
    hes shes dont rip shame well big new fresh free time way lots plenty nothing something got saw heard came food water
    rain lunch"""
)
EVERYDAY = _either(
    """go head walk run hurry visit check get grab fetch take have try ask tell say talk speak chat help give bring buy
    eat drink rest relax sleep nap work fix build wait sit find meet see come wash read post draw fill keep stay tend
    tinker play pick put use look stop lie hang return invite share catch spend treat be make pop swing drop stick chill
    wander stroll hop move hit browse shop order harvest weed plant repair mend refill top haul pull comfort greet enjoy
    unwind cool stretch stand hold pay stock write clean freshen kick finish start let reach linger quench cheer
    interview"""
)
MAKES = _either("build buy make plant invent")
NEEDS_A_THING = re.compile(
    rf"(?:(?:go|head|walk|run|hurry|come|move|get|return)(?: \w+)? (?:to|into)|(?:talk|speak) to|pick up|{MAKES}"
    r"|bring|give|visit|find|fetch|use|play|fix|take|get|read|catch|meet|eat|drink|invite) (?P<thing>.*)"
)
NEAR_WORDS = 2
TRIFLES = "meal snack coffee tea drink sandwich lunch friend start move trip stop visit effort"
"""What can be bought or made in a manner of speaking."""


@dataclass(frozen=True)
class Clause:
    text: str
    """From the verb on."""
    banned: bool
    pleaded: bool = False

    @property
    def is_order(self) -> bool:
        return self.pleaded and opens_plainly(self) and not self.banned


def clauses(message: str, names: Collection[str]) -> list[Clause]:
    """Each part of the message, without its pleas and without one of `names` that it opens by calling."""
    called, found = re.compile(rf"^@?(?:{'|'.join(map(re.escape, names))})\b ?"), []
    for part in BREAKS.split(phrasing.tidy(message)):
        text = called.sub("", part.strip())
        if text and not WONDERS.match(text):
            bare = LEAD.sub("", text, count=1)
            ban = BAN.match(bare)
            found.append(Clause(bare[ban.end() :] if ban else bare, ban is not None, bare != text))
    return found


def only_talk(message: str) -> bool:
    """Whether every part that looks like an order is a good wish or a question."""
    parts = [part.strip() for part in BREAKS.split(phrasing.tidy(message))]
    social = [part for part in parts if WONDERS.match(part) or WISHES.match(part)]
    return bool(social) and not any(phrasing.marks(part)["urges"] for part in parts if part not in social)


@cache
def _ordinary() -> frozenset[str]:
    """Every word of the labelled suggestions: what viewers say when they ask for something that can be done."""
    asked = (example for example in examples.load() if example.stance == "suggest")
    return frozenset(stem for example in asked for stem in words.stems(f"{example.message} {example.option}", "en"))


def opens_plainly(clause: Clause) -> bool:
    return re.match(rf"{EVERYDAY}\b", clause.text) is not None


def commands(clause: Clause, names: Collection[str]) -> bool:
    """Whether it is shaped like an order, whatever its verb. A remark about a neighbour is not."""
    first = clause.text.partition(" ")[0]
    remark = re.fullmatch(NO_VERB, first) or first in words.STOP_WORDS or first.removesuffix("s") in names
    return not clause.banned and " " in clause.text and bool(OWES.match(clause.text) or not (remark or first in names))


def strange(clause: Clause, names: Collection[str], offered: Collection[str]) -> bool:
    """Whether it has a word that no suggestion has."""
    known = _ordinary().union(offered, words.stems(" ".join(names), "en"))
    return not known.issuperset(words.stems(re.sub(rf"^{EVERYDAY}\b", "", clause.text), "en"))


def outlandish(clause: Clause, names: Collection[str], offered: Collection[str]) -> bool:
    """Whether it orders a deed or names a thing that the town does not have. `offered` is the options' stems."""
    verb, _, rest = clause.text.partition(" ")
    people = words.stems(" ".join(names), "en")
    if asked := NEEDS_A_THING.match(clause.text):
        stems = words.stems(asked["thing"], "en")
        # "Take five in the grove" is about the grove, but "build a rocket in the workshop" is about the rocket.
        if made := re.match(rf"{MAKES} (?:\w+ )?an? (.+?)(?: (?:in|at|for|from|to|with|on) |$)", clause.text):
            return not {*offered, *words.stems(TRIFLES, "en")}.intersection(words.stems(made[1], "en")[-1:])
        thing = [stem for stem in stems if stem not in people][:NEAR_WORDS] if verb in ("give", "bring") else stems
        return bool(thing) and _ordinary().union(offered, people).isdisjoint(thing[:NEAR_WORDS])
    takes_object = re.match(rf"(?:{OBJECT}|{'|'.join(map(re.escape, names))})s?\b", rest) is not None
    inflected = re.fullmatch(r"\w{3,}(?:[^s]s|ing|ed|ly)", verb) is not None
    usual = re.fullmatch(f"{EVERYDAY}|{NO_VERB}", verb) or verb in words.STOP_WORDS
    return takes_object and not (usual or inflected or {*words.stems(verb, "en")} & {*offered, *people})
