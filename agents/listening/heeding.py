"""In the tick: a resident takes in the messages that have been read, and each gets its receipt.

This comes after the resident has made whatever choice was due, with no message in mind. So what it is doing is exactly
what it would be doing had nobody written, and only an errand that it agrees to can change that.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from agents import habits
from agents.cognition import consent, voices
from agents.cognition.hearing.meaning import Meaning
from agents.inner import Errand, Evidence
from agents.listening import bonds, promises
from agents.listening.receipt import Receipt
from agents.memory import words
from agents.minds import Minds
from agents.models import Message, Remark
from agents.outlook import LIKELY, Outlook
from agents.story import intentions
from agents.story.learning import learn
from world import clock, needs, options
from world.actions import Action
from world.models import Resident
from world.story import moves
from world.terms import Fact, pack, unpack

WAIT_TICKS = 8
"""How long messages wait for a choice that the resident was about to make anyway."""
TIP, ECHO, ECHOES = 0.55, 0.12, 4
"""The weight of a stranger's word, that of each further stranger's, and how many of those count."""
STANCES = {"request": "suggest", "warning": "warn"}


@dataclass
class Voice:
    """Messages that mean the same, heard as one."""

    meaning: Meaning
    messages: list[Message] = field(default_factory=list)
    seq: int = 0
    """The event that all that comes of it rests on."""


@dataclass(frozen=True)
class Response:
    outcome: str
    """agreed, later, already or refused; or for a message that asks for nothing, believed, doubted, knew or noted."""
    reason: str = ""
    deed: str = ""
    p: float = 1.0
    """The chance that the resident would come to be doing what it now is."""


def ready(minds: Minds, resident: Resident) -> bool:
    """A sleeper is not woken, and a choice under way is left to be made."""
    town, pending = minds.scene.town, minds.pending(resident)
    between_things = resident.verb == "idle" and town.time in resident.talked.values()
    if resident.asleep or clock.is_night(town.time) or between_things:
        return False
    if pending is None or pending.kind != "act":
        return True
    # Recasting it as itself keeps workers off it until this tick's errand is there for them to see.
    return town.tick - pending.tick > WAIT_TICKS and minds.recast(pending, "act", **pending.cue)


def hear(minds: Minds, resident: Resident, messages: Sequence[Message], texts: Mapping[int, str]) -> list[Voice]:
    """Fill in each message's `influence` and `response`, unsaved. The most voices are heard first."""
    scene = minds.scene
    crowd, grouped = len(messages) > scene.rules.reply_slots, dict[Hashable, Voice]()
    for message in messages:
        meaning = unpack(Meaning, message.reading)
        gist = _gist(meaning, texts[message.text], scene.town.language, crowd) or message.pk
        grouped.setdefault(gist, Voice(meaning)).messages.append(message)
    heard = sorted(grouped.values(), key=lambda voice: (voice.meaning.errand is None, -len(voice.messages)))
    for voice in heard:
        Hearing(minds, resident, voice).settle()
    Remark.objects.bulk_create(_remarks(minds, resident, heard))
    return heard


def _gist(meaning: Meaning, text: str, language: str, crowd: bool) -> Hashable:
    """What alike messages share. None for one that needs an answer of its own."""
    if meaning.errand or meaning.fact:
        return meaning.errand, meaning.fact and meaning.fact.key
    personal = meaning.kind == "self" or {"i", "me", "my", "im"}.intersection(text.casefold().split())
    if not crowd or personal:
        return None
    return (meaning.kind, meaning.barred, *(words.stems(text, language) if meaning.kind == "question" else ()))


def _remarks(minds: Minds, resident: Resident, heard: Sequence[Voice]) -> Iterator[Remark]:
    for voice in heard:
        about = {"kind": voice.meaning.kind, "fact": voice.meaning.fact.key if voice.meaning.fact else ""}
        for message in voice.messages:
            yield Remark(mind=minds[resident], author=message.author, text=message.text, seq=voice.seq, **about)


@dataclass
class Hearing:
    minds: Minds
    resident: Resident
    voice: Voice

    @property
    def view(self) -> Outlook:
        return self.minds.outlook(self.resident)

    @property
    def doing(self) -> Action:
        return Action(self.resident.verb, self.resident.target, self.resident.amount)

    @property
    def by(self) -> str:
        return "instinct" if self.voice.meaning.unaided else "model"

    @cached_property
    def trust(self) -> float:
        """A crowd is as good as a stranger, whoever is in it."""
        first, *others = self.voice.messages
        return 0.0 if others else bonds.trust(self.minds[self.resident], first.author)

    @property
    def credence(self) -> float:
        return voices.credence_of(self.minds[self.resident], self.minds.scene.rules) + self.trust

    def settle(self) -> None:
        scene, voice, resident = self.minds.scene, self.voice, self.resident
        count, meaning = len(voice.messages), voice.meaning
        voice.seq = scene.emit("listened", resident=resident.slug, kind=meaning.kind, count=count).seq
        without = options.label(scene, resident, self.doing)
        response = self._respond()
        chosen = options.label(scene, resident, self.doing)
        receipt = Receipt(
            chosen=chosen,
            without=without,
            p_with=round(response.p, 4),
            p_without=float(chosen == without),
            changed=chosen != without,
            by=self.by,
            count=count,
            kind=meaning.kind,
            stance=STANCES.get(meaning.kind, "chat"),
            outcome=response.outcome,
        )
        for message in voice.messages:
            message.influence = receipt.model_dump()
            message.response = {**pack(response), "seq": voice.seq, "verb": resident.verb, "target": resident.target}

    def _respond(self) -> Response:
        meaning = self.voice.meaning
        told = self._believe(meaning.fact) if meaning.fact else "noted"
        if meaning.barred:
            return self._refuse(intentions.deed(self.view, meaning.errand) if meaning.errand else "", meaning.barred)
        if meaning.errand is None or (meaning.kind == "tip" and told != "believed"):
            return Response(told)
        response = self._consider(meaning.errand)
        return Response(told, p=response.p) if meaning.kind == "tip" and response.outcome == "refused" else response

    def _believe(self, fact: Fact) -> str:
        """Saying it again adds nothing."""
        inner, mind = self.minds.inner(self.resident), self.minds[self.resident]
        if (known := inner.belief(fact.key)) and known.first_hand:
            return "knew"
        again = bonds.have_told(mind, [message.author for message in self.voice.messages], fact) if known else set()
        fresh = [message for message in self.voice.messages if message.author not in again]
        weight = min(0.85, TIP * self.credence - max(0.0, self.view.regard(fact.who)) * fact.gravity / 120)
        for place, message in enumerate(fresh[: 1 + ECHOES]):
            piece = Evidence("viewer", ECHO if place else round(weight, 3), seq=self.voice.seq, source=message.text)
            learn(self.minds, self.resident, fact, piece)
        belief = inner.belief(fact.key)
        return "believed" if belief and belief.sure >= LIKELY else "doubted"

    def _consider(self, errand: Errand) -> Response:
        view, voice, resident = self.view, self.voice, self.resident
        deed, sources = intentions.deed(view, errand), [message.text for message in voice.messages]
        under_way = errand.action is not None and intentions.covers(errand.action, self.doing)
        if promises.join(self.minds, resident, errand, voice.seq, sources) or (under_way and not errand.shun):
            return Response("already", deed=deed)
        if reason := self._bar(errand):
            return self._refuse(deed, reason)
        objections = dict[str, float]()
        for reason, weight in consent.objections(view, errand):
            objections[reason] = objections.get(reason, 0) + max(0.0, weight)
        odds = consent.odds(self.credence, outright=voice.meaning.outright, count=len(voice.messages))
        p = consent.chance(odds + voice.meaning.lean - sum(objections.values()))
        firm = voice.meaning.outright or voice.meaning.kind == "tip"
        at_once = self._free(errand) and under_way == errand.shun and (firm or self._at_leisure)
        if view.scene.dice(resident.slug, "consent", deed).random() >= p:
            grounds = {"unwilling": 0.3, "distrust": -consent.ASKED * self.trust} | objections
            return self._refuse(deed, max(grounds, key=lambda reason: grounds[reason]), 1 - p if at_once else 1.0)
        promises.make(self.minds, resident, errand, deed, voice.seq, sources)
        if at_once:
            self._set_out(errand)
        return Response("agreed" if at_once or errand.shun else "later", deed=deed, p=p if at_once else 1.0)

    def _bar(self, errand: Errand) -> str:
        if len(self.view.inner.intentions) >= promises.MOST:
            return "busy"
        if errand.shun:
            need = needs.urgent(self.resident.needs)
            return "need" if need and intentions.outset(errand).verb in habits.SERVES[need] else ""
        wordless = intentions.outset(errand).verb == "post" and self.by != "model"
        return "moot" if wordless else intentions.obstacle(self.view, errand)

    @property
    def _at_leisure(self) -> bool:
        """A hint may be small talk misread, so it takes nobody off anything that they have set about."""
        return self.resident.verb == "idle" or (self.resident.verb in ("rest", "go") and not self.resident.walking)

    def _free(self, errand: Errand) -> bool:
        """Business in a talk, an urgent need and an earlier errand are all seen through first."""
        scene, resident, first = self.minds.scene, self.resident, intentions.outset(errand)
        talk = scene.conversation(resident.slug)
        engaged = talk and (moves.awaited(talk) or (talk.other(resident.slug) == first.target) != errand.shun)
        pressed = resident.verb in habits.SERVES.get(needs.urgent(resident.needs) or "", ())
        earlier = (intention.errand for intention in self.view.inner.intentions if not intention.errand.shun)
        if engaged or pressed or any(intentions.covers(intentions.outset(old), self.doing) for old in earlier):
            return False
        return errand.shun or not (first.verb == "post" or intentions.must_wait(self.view, errand))

    def _set_out(self, errand: Errand) -> None:
        if errand.shun:
            habits.follow_instinct(self.minds, self.resident, self.by, [self.voice.seq])
        else:
            self.minds[self.resident].decided_at = self.minds.scene.town.time
            habits.start(self.minds, self.resident, intentions.outset(errand), self.by, [self.voice.seq])

    def _refuse(self, deed: str, reason: str, p: float = 1.0) -> Response:
        if self.voice.meaning.kind != "tip":
            shun = self.voice.meaning.kind == "warning"
            promises.announce(self.minds, self.resident, "refused", deed, [self.voice.seq], shun=shun, reason=reason)
        return Response("refused", reason, deed, p)
