"""Who is talking to whom, and whose turn it is."""

from itertools import combinations

from world import clock, needs, walking
from world.grid import distance
from world.inputs import Refused
from world.models import Conversation, Resident
from world.scene import Scene
from world.story import gatherings, moves
from world.story.acts import ACTS
from world.terms import Move

WILLING = 90
"""A resident whose need for company is better met than this turns a talk down."""
EAGER = 40
"""Two residents whose need is this unmet start talking when they meet."""
TURN = {"company": 3.5, "fun": 1.5}
SPEECH_ENERGY = 0.4
REPETITION_ENERGY = 1.6
SILENCE_TICKS = 120
OVERTIME = 3
"""The turns by which a talk may run over, for a question to get its answer."""
MINGLING_MINUTES = 45


def cooling(scene: Scene, resident: Resident, other: Resident) -> bool:
    last = resident.talked.get(other.slug)
    return last is not None and scene.town.time - last < scene.rules.talk_cooldown_minutes * clock.MINUTE


def approachable(scene: Scene, resident: Resident) -> bool:
    awake = resident.verb != "sleep" and not clock.is_night(scene.town.time)
    return awake and scene.rules.conversation and not scene.conversation(resident.slug)


def approach(scene: Scene, resident: Resident, other: Resident, *, on_business: bool = False) -> None:
    """`resident` has come up to `other`, who may not want company."""
    if approachable(scene, other) and (on_business or other.needs["company"] < WILLING):
        start(scene, resident, other)
        return
    resident.talked = resident.talked | {other.slug: scene.town.time}
    walking.stand(resident, scene.town.time)
    if not scene.conversation(other.slug):
        scene.emit("rebuffed", 3, resident=resident.slug, to=other.slug)


def start(scene: Scene, opener: Resident, other: Resident) -> None:
    rules, tick = scene.rules, scene.town.tick
    turns = scene.dice(opener.slug, "turns").randint(*sorted((rules.talk_turns_min, rules.talk_turns_max)))
    scene.add(Conversation(speaker=opener.slug, listener=other.slug, turns=turns, started=tick, spoken=tick))
    for one, partner in ((opener, other), (other, opener)):
        walking.stand(one, scene.town.time)
        one.verb, one.target, one.indoors = "talk", partner.slug, False
    if opener.tile == other.tile:
        opener.x, opener.y = next(scene.grid.neighbours(opener.tile), opener.tile)
    scene.emit("talk_started", 3, resident=opener.slug, to=other.slug)


def meet(scene: Scene) -> None:
    """Start a talk wherever two residents who both want company have met."""
    eager = [
        resident
        for resident in scene.in_turn()
        if resident.needs["company"] < EAGER
        and not resident.indoors
        and not needs.urgent(resident.needs)
        and not (resident.walking and resident.by == "model")  # An errand chosen on purpose is seen through.
    ]
    reach = scene.rules.talk_distance
    for a, b in combinations(eager, 2):
        near = abs(a.x - b.x) <= reach and abs(a.y - b.y) <= reach  # Not `distance`: a crowd has many pairs.
        if near and not cooling(scene, a, b) and approachable(scene, a) and approachable(scene, b):
            start(scene, a, b)
    if scene.story.gatherings:
        _mingle(scene)


def _mingle(scene: Scene) -> None:
    """At a gathering, guests who stand alone find each other."""
    guests = [resident for resident in scene.in_turn() if gatherings.present(scene, resident)]
    lately = scene.town.time - MINGLING_MINUTES * clock.MINUTE
    for a, b in combinations(guests, 2):
        rested = all(max(one.talked.values(), default=0) < scene.town.time - 10 * clock.MINUTE for one in (a, b))
        near = distance(a.tile, b.tile) <= scene.rules.talk_distance + 1
        if rested and near and a.talked.get(b.slug, 0) < lately and approachable(scene, a) and approachable(scene, b):
            start(scene, a, b)


def tire(speaker: Resident, repetition: float) -> None:
    speaker.needs = needs.change(speaker.needs, {"energy": -SPEECH_ENERGY - REPETITION_ENERGY * repetition})


def take_turn(
    scene: Scene, speaker: Resident, move: Move, text: int | None, *, turn: int, last: bool, by: str, tone: str = ""
) -> None:
    """Make a move, in words if there are any. A talk does not end on a move that calls for an answer."""
    talk = scene.conversation(speaker.slug)
    if talk is None or talk.speaker != speaker.slug or len(talk.lines) != turn:
        raise Refused("The conversation has moved on.")
    listener, tone = scene.residents[talk.listener], tone or ACTS[move.act].tone
    event = moves.play(scene, talk, move, text, by)
    for resident in (speaker, listener):
        resident.needs = needs.change(resident.needs, TURN)
    if text is not None:
        spoken = {"resident": speaker.slug, "text": text, "to": listener.slug, "tone": tone, "move": event.seq}
        scene.emit("speech", event.salience, **spoken)
    talk.lines = [*talk.lines, [speaker.slug, text, tone]]
    talk.speaker, talk.listener, talk.spoken = talk.listener, talk.speaker, scene.town.tick
    over = len(talk.lines) - talk.turns
    if over >= OVERTIME or (not moves.awaited(talk) and (last or over >= 0)):
        leave(scene, speaker, "done")


def leave(scene: Scene, resident: Resident, why: str) -> None:
    """End the resident's conversation, if it is in one."""
    talk = scene.conversation(resident.slug)
    if talk is None:
        return
    other = scene.residents[talk.other(resident.slug)]
    for one, partner in ((resident, other), (other, resident)):
        one.talked = one.talked | {partner.slug: scene.town.time}
        walking.stand(one, scene.town.time)
    scene.remove(talk)
    scene.emit("talk_ended", resident=resident.slug, to=other.slug, why=why)


def end_stalled(scene: Scene) -> None:
    for talk in list(scene.conversations):
        if clock.is_night(scene.town.time) or scene.town.tick - talk.spoken > SILENCE_TICKS:
            leave(scene, scene.residents[talk.speaker], "silence")
