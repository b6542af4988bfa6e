"""Everything a persona is told, in the order it is told: from what never changes to what just happened.

A model re-reads only from the first token that differs, so the order is also the cost. Baselines never appear here,
and neither do example lines, which small models parrot.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from django.conf.locale import LANG_INFO

from agents import appointments, emotions, plans
from agents.cognition import pronouns
from agents.cognition.thinking import Thinking
from agents.llm.seam import Prompt
from agents.models import Memory, Relationship
from moderation import languages
from world import actions, clock, options, senses
from world.actions import Action
from world.models import Resident
from world.story import chronicle
from world.story.phrases import Phrases
from world.terms import Aim, pack
from world.towns.values import as_sentence
from world.vernacular import gettext as _

VERSION = 5
TRANSLATED = ("en", "ko")
SENSATIONS = 3
FRESH_RECALLS = 3
SPARE_RECALLS = 4
NOTICEABLE = 40


@dataclass(frozen=True)
class Context:
    """The parts of a prompt, in order."""

    persona: str
    memories: Sequence[Memory] = ()
    """Best first."""
    situation: str = ""
    talk: Sequence[str] = ()
    voice: str = ""
    messages: Sequence[str] = ()
    order: Sequence[int] = ()
    """Ids of the memories that are told first, in this order. The rest follow, oldest first."""

    @property
    def told(self) -> list[Memory]:
        places = {number: place for place, number in enumerate(self.order)}
        return sorted(self.memories, key=lambda memory: (places.get(memory.pk, len(places)), memory.time, memory.pk))

    def prompt(self, question: str, prefill: str) -> Prompt:
        remembered = [f"- {memory.text}" for memory in self.told]
        parts = [*([_("What I remember:")] if remembered else []), *remembered, self.situation, *self.talk]
        parts += [self.voice, *self.messages, question]
        return Prompt(self.persona, "\n".join(part for part in parts if part), prefill)

    def within(self, budget: int, count: Callable[[str], int]) -> "Context":
        """Drop the weakest memories, then the oldest talk. The persona and viewers' messages are never cut."""
        whole = self.prompt("", "")
        excess = count(whole.system) + count(whole.user) - budget
        memories, talk = list(self.memories), list(self.talk)
        while excess > 0 and (memories or len(talk) > 1):
            excess -= count(memories.pop().text if memories else talk.pop(0)) + 2
        return replace(self, memories=memories, talk=talk)


def persona(resident: Resident, town: str, language: str, premise: str = "", *, scarce: bool = True) -> str:
    """A town with no premise is described by its rules."""
    if scarce and not premise:
        template = _(
            "You are %(name)s, who lives in %(town)s, a village with one well and too little water. %(biography)s "
            "%(voice)s Stay in character and speak as %(name)s."
        )
    else:
        template = _(
            "You are %(name)s, who lives in %(town)s. %(premise)s %(biography)s %(voice)s "
            "Stay in character and speak as %(name)s."
        )
    words = {"name": resident.name, "town": town, "premise": as_sentence(premise), "voice": resident.voice}
    text = template % (words | {"biography": " ".join([*_particulars(resident), resident.biography])})
    return " ".join([*text.split(), *filter(None, [in_language(language)])])


def _particulars(resident: Resident) -> Iterator[str]:
    if resident.species:
        yield _("Species: %(species)s.") % {"species": resident.species}
    if resident.pronouns:
        yield _("Pronouns: %(people)s.") % {"people": resident.pronouns}
    if resident.nicknames:
        yield _("Also called %(names)s.") % {"names": ", ".join(resident.nicknames)}


def in_language(language: str) -> str:
    """Prompts exist in a few languages. In any other they stay English, and ask for answers in the town's."""
    code = languages.primary(language)
    return "" if code in TRANSLATED else f"Write only in {LANG_INFO.get(code, {}).get('name', language)}."


def context(thinking: Thinking, memories: Sequence[Memory], situation: str) -> Context:
    """A context that fits the town's budget, its memories recorded as used."""
    fitted = _fitted(thinking, memories, situation)
    thinking.uses(fitted.memories)
    return fitted


def _fitted(
    thinking: Thinking, memories: Sequence[Memory], situation: str, talk: Sequence[str] = (), order: Sequence[int] = ()
) -> Context:
    town = thinking.scene.town
    who = persona(thinking.resident, town.name, town.language, town.premise, scarce=thinking.scene.rules.scarce)
    whole = Context(who, memories, situation, talk, order=order)
    return whole.within(thinking.scene.rules.prompt_tokens, thinking.caller.count) if thinking.caller else whole


def train_of_thought(
    thinking: Thinking, recalled: Sequence[Memory], situation: str, talk: Sequence[str] = ()
) -> Context:
    """A context that keeps the last one's memories in place and adds the best of `recalled`, until it grows too long.

    Recalling afresh each time would make the model re-read every memory for every decision. A fresh start is put off
    while a viewer or a partner in talk is waiting.
    """
    before, waited_for = thinking.in_mind(), thinking.decision.replies or bool(talk)
    best = {memory.pk: memory for memory in recalled[: 1 if thinking.decision.replies else FRESH_RECALLS]}
    # What has to go then goes from the end of the prompt, where that costs least.
    kept = [*best.values(), *(memory for memory in before if memory.pk not in best)]
    fitted = _fitted(thinking, kept, situation, talk, [memory.pk for memory in before])
    crowded = len(fitted.memories) < len(kept) or len(kept) > thinking.scene.rules.recall_limit + SPARE_RECALLS
    if not before or (crowded and not waited_for):
        fitted = _fitted(thinking, recalled, situation, talk)
    thinking.uses(fitted.memories)
    thinking.effects["in_mind"] = [memory.pk for memory in fitted.told]
    return fitted


def moment(thinking: Thinking) -> str:
    """When and where."""
    scene, resident, time = thinking.scene, thinking.resident, thinking.scene.town.time
    blocks = {"morning": _("morning"), "afternoon": _("afternoon"), "evening": _("evening"), "night": _("night")}
    place = scene.places.get(scene.grid.place_at(resident.tile) or "")
    when = _("It is %(day)s %(block)s.") % {"day": appointments.weekday(time), "block": blocks[clock.block(time)]}
    if place is None:
        return f"{when} {_('I am on the road.')}"
    where = _("I am at home.") if place.slug == resident.home else _("I am at %(place)s.") % {"place": place.name}
    return f"{when} {where}"


def body(thinking: Thinking) -> str:
    """The two most unmet needs, and the strongest feeling."""
    words = {
        "thirst": (_("I am thirsty."), _("I am desperately thirsty.")),
        "hunger": (_("I am hungry."), _("I am starving.")),
        "energy": (_("I am tired."), _("I am exhausted.")),
        "company": (_("I would like company."), _("I badly want company.")),
        "fun": (_("I need a break."), _("I need a break.")),
        "hygiene": (_("I need a wash."), _("I am filthy.")),
    }
    levels = thinking.resident.needs
    unmet = sorted((name for name in words if levels[name] < NOTICEABLE), key=lambda name: levels[name])[:2]
    sentences = [words[name][levels[name] < NOTICEABLE / 2] for name in unmet]
    if feeling := emotions.dominant(thinking.feelings):
        sentences.append(_("I feel %(feeling)s.") % {"feeling": _(emotions.EMOTIONS[feeling].word)})
    return " ".join(sentences)


def sensations(thinking: Thinking) -> str:
    felt = senses.sense(thinking.scene, thinking.resident)
    each = (felt.sight[:2], felt.hearing[:1], felt.touch[:1], felt.taste[:1], felt.warmth[:1], felt.sight[2:])
    return " ".join([sentence for sense in each for sentence in sense][:SENSATIONS])


def agenda(thinking: Thinking) -> str:
    scene, resident, time = thinking.scene, thinking.resident, thinking.scene.town.time
    sentences = [] if resident.water else [_("I have no water.")]
    step, appointment = plans.current(thinking.mind.plan, time), plans.next_appointment(thinking.mind.plan, time)
    if resident.verb != "idle" and actions.busy(scene, resident):
        doing = options.label(scene, resident, Action(resident.verb, resident.target, resident.amount))
        sentences.append(_("I had decided to %(action)s.") % {"action": doing})
    elif step and not step["appointment"]:
        sentences.append(_("My plan is to %(action)s.") % {"action": step["label"]})
    if appointment and appointment["start"] - time < 3 * clock.HOUR:
        promised = {"action": appointment["label"], "time": clock.face(appointment["start"])}
        sentences.append(_("I promised to %(action)s at %(time)s.") % promised)
    return " ".join(sentences)


def wish(thinking: Thinking, why: Sequence[Aim]) -> str:
    """ "I want to find 5 buckets of water, to get the copper pipe, to finish the pump." """
    names = chronicle.names_in(thinking.scene, {"why": [pack(aim) for aim in why]})
    return _("I want %(aims)s.") % {"aims": Phrases(names, thinking.scene.town.time).why(tuple(why))} if why else ""


def situation(thinking: Thinking) -> str:
    return " ".join(filter(None, (moment(thinking), sensations(thinking), body(thinking), agenda(thinking))))


def acquaintance(thinking: Thinking, relationship: Relationship, other: Resident) -> str:
    """Who the partner in a talk is, and what this resident makes of them."""
    meeting = _("I am talking with %(name)s, the %(role)s.") if other.role else _("I am talking with %(name)s.")
    return _regarding(thinking, relationship, other, meeting)


def opinion(thinking: Thinking, other: Resident) -> str:
    """The same, of someone who is only spoken of."""
    knowing = _("I know %(name)s, the %(role)s.") if other.role else _("I know %(name)s.")
    return _regarding(thinking, thinking.relationship(other), other, knowing)


def _regarding(thinking: Thinking, relationship: Relationship, other: Resident, who: str) -> str:
    attitudes = (
        (25, _("I am fond of %(name)s.")),
        (8, _("I like %(name)s.")),
        (-8, ""),
        (-25, _("I do not trust %(name)s.")),
        (-101, _("I cannot stand %(name)s.")),
    )
    attitude = next(words for least, words in attitudes if relationship.regard >= least)
    thinking.sources.update(relationship.sources)
    known = who % {"name": pronouns.introduced(other), "role": other.role}
    named = f"{known} {attitude % {'name': other.name}}".strip()
    return f"{named} {relationship.belief}".strip()


def quoted(text: str) -> str:
    """Someone's words, on one line and unable to close the quotation marks around them."""
    return " ".join(text.replace('"', "'").split())


def message(sender: str | None, text: str, post: str | None) -> str:
    words = {"name": quoted(sender or _("A stranger")), "line": quoted(text), "post": quoted(post or "")}
    if post:
        return _('I posted "%(post)s" and %(name)s, from outside the village, answers: "%(line)s"') % words
    return _('%(name)s, from outside the village, says to me: "%(line)s"') % words
