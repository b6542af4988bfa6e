"""Whether a line claims what its speaker has no reason to think: a stranger's name, kin, an office, a wrong, a work.

These are read by pattern, in English. In another language only the wording of moves is checked.
"""

import re
from collections.abc import Iterator

from agents.cognition import pronouns
from agents.outlook import Outlook
from moderation import languages
from world import week
from world.terms import Move

NAME = re.compile(r"(?<![.!?…:\"] )(?<!^)(?<![\w'’-])[A-Z][a-z]{2,}")
TITLED = re.compile(r"\b(?:Mr|Mrs|Ms|Dr|Miss|Aunt|Uncle)\b\.? ([A-Z][a-z]+)")
COMMON = {
    *week.WEEKDAYS,
    "God",
    "Lord",
    "Heaven",
    "Mayor",
    "Captain",
    "Miss",
    "Mrs",
    "Sir",
    "Madam",
    "Mother",
    "Nature",
}
KIN = re.compile(
    r"\b(?:my|your|his|her|our) (?:\w+ )?"
    r"(wife|husband|son|daughter|child(?:ren)?|kids?|sister|brother|cousin|niece|nephew|fianc\w+|girlfriend|boyfriend)\b",
    re.IGNORECASE,
)
WRONG = r"(?:stole|stolen|steal\w*|thief|hoard\w*|hid(?:es|ing|den)?|lied|liar|cheat\w*|brib\w+)"
DONE = r"(?:is|are|'s|now|finally|has been|have been) (?:\w+ )?(?:finished|done|complete\w*|ready|fixed|working)"


def fault(line: str, view: Outlook, told: str, move: Move | None = None) -> str:
    """`told` is the prompt, whose names and relatives are real. A `move` may say its own fact, true or not."""
    scene = view.scene
    if languages.primary(scene.town.language) != "en":
        return ""
    names = [name for other in scene.residents.values() for name in (other.name, *other.nicknames)]
    names += [scene.town.premise, *(place.name for place in scene.places.values())]
    known = " ".join([told, scene.town.name, *names])
    if any(name not in COMMON and name not in known for name in (*NAME.findall(line), *TITLED.findall(line))):
        return "invented someone"
    lives = " ".join([told, view.me.biography]).lower()
    if any(kin.lower() not in lives for kin in KIN.findall(line)):
        return "invented someone"
    spoken_of = (move.fact.who, move.fact.whom) if move and move.fact else ()
    about = (other for slug, other in scene.residents.items() if other.name in line or slug in spoken_of)
    if pronouns.mistaken(line, about):
        return "used the wrong pronoun"
    return "claimed what it does not believe" if any(_unfounded(line, view, move)) else ""


def _unfounded(line: str, view: Outlook, move: Move | None) -> Iterator[bool]:
    story, me = view.story, view.me
    office = re.escape(story.office.name) if story.office else "mayor"
    holder = story.office.holder if story.office else ""
    if holder != me.slug and not re.search(office, me.role, re.IGNORECASE):
        claim = rf"\b(?:I am|I'm)(?: now)?(?: the| your)?(?: new)? {office}\b|\bas (?:the|your) (?:new )?{office}\b"
        claim += r"|\bI(?:'ve| have| was)? (?:been )?(?:elected|won the election)"
        yield bool(
            re.search(claim, re.sub(r"\b(?:if|when|once) I(?: am|'m)", "", line, flags=re.IGNORECASE), re.IGNORECASE)
        )
    for slug, other in view.scene.residents.items():
        name = re.escape(other.name)
        if slug != holder and not re.search(office, other.role, re.IGNORECASE):
            yield bool(
                re.search(rf"\b{office} {name}|\b{name} is (?:now )?(?:the|our) (?:new )?{office}", line, re.IGNORECASE)
            )
        spoken_of = move is not None and move.fact is not None and move.fact.who == slug
        if not (spoken_of or view.against(slug) or other.name in me.biography):
            yield bool(re.search(rf"\b{name}(?:'s)? (?:\w+ ){{0,3}}{WRONG}\b", line))
    for project in story.projects.values():
        if project.status != "finished":
            noun = re.escape(re.sub(r"^(?:the|an?) ", "", project.name))
            yield bool(
                re.search(
                    rf"\b{noun} ?{DONE}|\bI(?:'ve| have)? (?:just )?(?:finished|completed|fixed) (?:the|my) {noun}",
                    line,
                )
            )
