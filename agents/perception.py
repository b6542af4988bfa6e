"""Turning a tick's events into memories, feelings and regard for those who were there. No model is called."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from agents import emotions, traits
from agents.inner import Evidence
from agents.minds import Minds
from agents.story import learning, looking, noticing, scoring
from moderation import gate
from world import clock, senses, sightings, well
from world.models import Event, Resident
from world.options import SIGHT
from world.scene import Scene
from world.story.moves import EARSHOT
from world.terms import Fact
from world.vernacular import gettext as _
from world.vernacular import ngettext

LONELY = 12


@dataclass
class Moment:
    """One event, and the ways it can reach people."""

    minds: Minds
    event: Event
    texts: dict[int, str]

    @property
    def actor(self) -> Resident:
        return self.minds.scene.residents[self.event.data["resident"]]

    @property
    def other(self) -> Resident:
        return self.minds.scene.residents[self.event.data["to"]]

    def onlookers(self, tiles: int = SIGHT) -> Iterator[Resident]:
        near = () if self.actor.indoors else senses.near(self.minds.scene, self.actor, tiles)
        return (resident for resident in near if resident.slug != self.event.data.get("to"))

    def note(self, who: Resident, kind: str, text: str, importance: int, *, fact: str = "", about: str = "") -> None:
        """Store `text`, with the actor's name and the other's filled in."""
        data = self.event.data
        names = {"name": self.actor.name} | ({"other": self.other.name} if data.get("to") else {})
        words = text % (names | {"thing": data.get("name"), "n": data.get("amount"), "line": self.line})
        about = about or (self.actor.slug if who is not self.actor else data.get("to") or "")
        teller = self.actor.slug if kind == "heard" else ""
        more = {"seq": self.event.seq, "about": about, "fact": fact, "teller": teller, "sources": self.event.utterances}
        self.minds.remember(who, kind, words, importance, **more)

    def spread(self, text: str, importance: int, *, tiles: int = SIGHT, fact: str = "") -> list[Resident]:
        """Let onlookers see something worth passing on. One such thing by one person is one piece of news a day."""
        fact = fact or f"{self.event.type}:{self.actor.slug}"[:50]
        onlookers = list(self.onlookers(tiles))
        for resident in onlookers:
            self.note(resident, "saw", text, importance, fact=f"{fact}:{clock.day(self.event.time)}")
        return onlookers

    @property
    def line(self) -> str:
        return self.texts.get(self.event.data.get("text") or 0, "")


def _speech(moment: Moment) -> None:
    """A word in passing. The words of a move are not remembered: the move is."""
    if moment.line and not moment.event.data["to"]:
        for resident in moment.onlookers(EARSHOT):
            moment.note(resident, "heard", _('%(name)s said: "%(line)s"'), 2)


def _talk_started(moment: Moment) -> None:
    moment.minds.relate(moment.actor, moment.other, 0, talks=1)
    moment.minds.relate(moment.other, moment.actor, 0, talks=1)


def _rebuffed(moment: Moment) -> None:
    moment.note(moment.actor, "did", _("%(other)s did not want to talk to me."), 3)
    moment.minds.feel(moment.actor, {"loneliness": 0.2, "shame": 0.1})
    moment.minds.relate(moment.actor, moment.other, -1)


def _drew(moment: Moment) -> None:
    scene, amount = moment.minds.scene, moment.event.data["amount"]
    level = moment.event.data["level"]
    if level == 0:
        moment.note(moment.actor, "did", _("I took the last water in the well."), 7)
        moment.minds.feel(moment.actor, {"shame": 0.6 * traits.of(moment.actor).generosity})
        witnesses = moment.spread(
            _("%(name)s took the last water in the well."), 8, fact=f"dry:{moment.actor.slug}"[:50]
        )
    else:
        text = ngettext("I drew %(n)s bucket from the well.", "I drew %(n)s buckets from the well.", amount)
        moment.note(moment.actor, "did", text, 2)
        greedy = amount >= scene.rules.draw_limit > 1 and level < well.capacity(scene.rules, len(scene.residents)) / 2
        witnesses = moment.spread(_("%(name)s took %(n)s buckets while the well was low."), 6) if greedy else []
    for resident in witnesses:
        moment.minds.feel(resident, {"anger": 0.4 * traits.of(resident).temper, "anxiety": 0.15})
    if witnesses and amount > 1 and level < len(scene.residents):
        for resident in (moment.actor, *witnesses):
            seen = Evidence("did" if resident is moment.actor else "saw", 1, seq=moment.event.seq)
            learning.learn(moment.minds, resident, Fact("greedy", moment.actor.slug), seen)


def _well_dry(moment: Moment) -> None:
    text, fact = _("The well has run dry."), f"dry:{clock.day(moment.event.time)}"
    for resident in (moment.actor, *moment.onlookers()):
        moment.note(resident, "saw", text, 9, fact=fact)
        moment.minds.feel(resident, {"anxiety": 0.6})


def _gave(moment: Moment) -> None:
    moment.note(moment.actor, "did", _("I gave %(other)s some of my water."), 5)
    moment.note(moment.other, "saw", _("%(name)s gave me water when I needed it."), 7)
    moment.minds.feel(moment.actor, {"pride": 0.3})
    moment.minds.feel(moment.other, {"gratitude": 0.7})
    moment.minds.relate(moment.other, moment.actor, 10)
    for resident in moment.spread(_("%(name)s shared water with %(other)s."), 5):
        moment.minds.relate(resident, moment.actor, 2)


def _parched(moment: Moment) -> None:
    moment.note(moment.actor, "did", _("I got so thirsty that I could hardly walk."), 6)
    moment.minds.feel(moment.actor, {"anger": 0.4, "anxiety": 0.4})
    moment.spread(_("%(name)s was weak with thirst."), 5)
    office = moment.minds.scene.story.office
    if office and office.holder != moment.actor.slug and (holder := moment.minds.scene.residents.get(office.holder)):
        moment.minds.relate(moment.actor, holder, -4)


def _harvest(moment: Moment) -> None:
    moment.note(moment.actor, "did", _("I brought in a harvest."), 6, fact=f"reaped:{moment.event.seq}")
    moment.minds.feel(moment.actor, {"pride": 0.6})
    moment.spread(_("%(name)s brought in a harvest."), 5)


def _no_food(moment: Moment) -> None:
    moment.note(moment.actor, "saw", _("The cafe ran out of food."), 7, fact=f"food:{clock.day(moment.event.time)}")
    moment.minds.feel(moment.actor, {"anxiety": 0.3, "anger": 0.2})


def _ate(moment: Moment) -> None:
    moment.minds.feel(moment.actor, {"contentment": 0.25})
    _read_feed(moment)


def _read_feed(moment: Moment) -> None:
    """Residents catch up at meals and on waking."""
    minds, reader = moment.minds, moment.actor
    if not minds.scene.story.feed:
        return
    unread = [post for post in minds.scene.story.feed if post.seq > minds.inner(reader).read]
    texts = gate.visible(post.text for post in unread if post.author != reader.slug)
    for post in unread:
        if post.text in texts and (author := minds.scene.residents.get(post.author)):
            text = _('%(name)s posted: "%(line)s"') % {"name": author.name, "line": texts[post.text]}
            minds.remember(
                reader, "read", text, 3, seq=post.seq, about=post.author, teller=post.author, sources=[post.text]
            )
            learning.read_post(minds, reader, post)
        minds.inner(reader).read = post.seq


def _action(moment: Moment) -> None:
    if moment.event.data["verb"] == "build":
        moment.minds.inner(moment.actor).tried["build"] = moment.event.time


def _washed(moment: Moment) -> None:
    moment.note(moment.actor, "did", _("I used a bucket of water to wash."), 1)


def _used(moment: Moment) -> None:
    moment.note(moment.actor, "did", _("I enjoyed the %(thing)s for a while."), 2)
    moment.minds.feel(moment.actor, {"joy": 0.3})


def _picked_up(moment: Moment) -> None:
    moment.note(moment.actor, "did", _("I picked up the %(thing)s."), 2)
    moment.spread(_("%(name)s walked off with the %(thing)s."), 3, tiles=EARSHOT)


def _read(moment: Moment) -> None:
    thing = moment.minds.scene.things.get(moment.event.data["object"])
    if thing and thing.note and (note := moment.texts.get(thing.note)):
        text = _('The %(thing)s says: "%(line)s"') % {"thing": thing.type.name, "line": note}
        seq, fact = moment.event.seq, f"note:{thing.note}"
        moment.minds.remember(moment.actor, "read", text, seq=seq, fact=fact, sources=[thing.note])
        moment.minds.feel(moment.actor, {"curiosity": 0.2})


def _post(moment: Moment) -> None:
    if moment.line:
        moment.note(moment.actor, "said", _('I posted to the town feed: "%(line)s"'), 3)


def _awake(moment: Moment) -> Iterator[Resident]:
    return (resident for resident in moment.minds.scene.residents.values() if not resident.asleep)


def _weather(moment: Moment) -> None:
    for resident in _awake(moment):
        moment.minds.feel(resident, emotions.of_weather(moment.event.data["weather"], traits.of(resident)))
        if moment.event.data["weather"] == "rainy":
            moment.minds.remember(resident, "saw", _("It rained."), 3, seq=moment.event.seq)


def _crops_wilted(moment: Moment) -> None:
    scene, text = moment.minds.scene, _("The crops are wilting for lack of water.")
    fields = {place.slug for place in scene.places.values() if place.kind == "fields"}
    for resident in _awake(moment):
        if scene.grid.place_at(resident.tile) in fields:
            fact = f"wilted:{clock.day(moment.event.time)}"
            moment.minds.remember(resident, "saw", text, 8, seq=moment.event.seq, fact=fact)
            moment.minds.feel(resident, {"anxiety": 0.4, "sadness": 0.4})


def _pulse(moment: Moment) -> None:
    quickens = moment.event.data["change"] > 0
    text = _("I felt the whole town quicken.") if quickens else _("I felt a calm settle on the town.")
    for resident in _awake(moment):
        moment.minds.remember(resident, "saw", text, 3, seq=moment.event.seq)
        moment.minds.feel(resident, {"anxiety" if quickens else "contentment": 0.25})


def _joined(moment: Moment) -> None:
    moment.spread(_("%(name)s has just moved to town."), 7)


# Narration, highlights and thoughts are not here: no resident perceives them.
PERCEIVED: dict[str, Callable[[Moment], None]] = {
    "speech": _speech,
    "move": lambda moment: scoring.witness(moment.minds, moment.event, moment.texts),
    "action": _action,
    "woke": _read_feed,
    "talk_started": _talk_started,
    "rebuffed": _rebuffed,
    "drew": _drew,
    "well_dry": _well_dry,
    "gave": _gave,
    "parched": _parched,
    "harvest": _harvest,
    "no_food": _no_food,
    "ate": _ate,
    "washed": _washed,
    "used": _used,
    "picked_up": _picked_up,
    "read": _read,
    "post": _post,
    "weather": _weather,
    "crops_wilted": _crops_wilted,
    "pulse": _pulse,
    "joined": _joined,
}


def perceive(minds: Minds) -> None:
    take_in_events(minds)
    _notice(minds)


def take_in_events(minds: Minds) -> None:
    """Those of this tick that have not been perceived yet."""
    scene = minds.scene
    # What one event stirs up, such as a new want, is an event too.
    while batch := scene.events[minds.perceived :]:
        minds.perceived += len(batch)
        wanted = {number for event in batch for number in event.utterances}
        if any(event.type == "read" for event in batch):
            wanted.update(thing.note for thing in scene.things.values() if thing.note)
        texts = gate.visible(wanted) if wanted else {}
        for event in batch:
            if event.type in noticing.NOTICED:
                noticing.NOTICED[event.type](noticing.News(minds, event, texts))
            elif event.type in PERCEIVED and _all_here(scene, event):
                PERCEIVED[event.type](Moment(minds, event, texts))


def _all_here(scene: Scene, event: Event) -> bool:
    return all(event.data[key] in scene.residents for key in ("resident", "to") if event.data.get(key))


def _sighted(minds: Minds, resident: Resident, sighting: sightings.Sighting) -> None:
    scene = minds.scene
    place = scene.places.get(scene.grid.place_at(sighting.tile) or "")
    # "The", because a curator's name may need "a", "an" or neither: an hourglass, a ukulele, scissors.
    at_a_place, elsewhere = {
        "new": (_("I noticed the %(thing)s at %(place)s."), _("I noticed the %(thing)s.")),
        "moved": (_("Someone has moved the %(thing)s to %(place)s."), _("Someone has moved the %(thing)s.")),
        "gone": (_("Someone has taken the %(thing)s from %(place)s."), _("Someone has taken the %(thing)s away.")),
        "lost": (_("I no longer have the %(thing)s that I was carrying."),) * 2,
    }[sighting.change]
    text = (at_a_place if place else elsewhere) % {"thing": sighting.name, "place": place and place.name}
    minds.remember(resident, "saw", f"{text} {sighting.looks}".strip(), 2 if sighting.change == "new" else 3)


def _notice(minds: Minds) -> None:
    """What is not an event: an object that is new, moved or gone, a picture, and being alone too long."""
    scene = minds.scene
    for resident in scene.residents.values():
        if resident.asleep:
            continue
        mind = minds[resident]
        mind.noticed, changes = sightings.look_around(scene, resident, mind.noticed)
        for sighting in changes:
            _sighted(minds, resident, sighting)
        looking.look(minds, resident)
        if resident.needs["company"] < LONELY and not resident.feeling:
            minds.feel(resident, {"loneliness": 0.35})
