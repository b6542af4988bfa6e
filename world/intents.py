"""The inputs that minds submit."""

from world import actions, clock, conversations
from world.inputs import Payload, Refused, handler
from world.ledger import Post
from world.models import Resident
from world.scene import Scene
from world.story import chronicle
from world.terms import Move, unpack

FEED_KEPT = 6


def _awake(scene: Scene, payload: Payload) -> Resident:
    resident = scene.residents.get(payload["resident"])
    if resident is None:
        raise Refused("That resident has left the town.")
    if resident.asleep and clock.is_night(scene.town.time):
        raise Refused(f"{resident.name} has fallen asleep.")
    return resident


@handler("intent")
def intend(scene: Scene, payload: Payload) -> None:
    """Begin an action, and think, say or post a line with it."""
    resident = _awake(scene, payload)
    action = actions.Action(payload["verb"], payload["target"], payload["amount"])
    actions.begin(scene, resident, action, payload["by"], payload.get("causes", ()))
    text, manner = payload.get("text"), payload.get("manner")
    if text is None:
        return
    if manner == "speech":
        conversations.tire(resident, payload.get("repetition", 0))
        scene.emit("speech", 2, resident=resident.slug, text=text, to=None, tone="neutral")
    elif manner == "post":
        _post(scene, resident, text, unpack(Move, payload.get("move") or {"act": "chat"}))
    else:
        scene.emit("thought", 2, resident=resident.slug, text=text)


def _post(scene: Scene, resident: Resident, text: int, move: Move) -> None:
    """Readers take in the fact that the post tells of, if it has one."""
    claim = {"fact": move.fact, "quote": move.quote} if move.fact else {}
    event = chronicle.record(scene, "post", 5, move.causes, resident=resident.slug, text=text, **claim)
    scene.story.feed = [*scene.story.feed, Post(event.seq, resident.slug, text, move.fact, move.quote)][-FEED_KEPT:]


@handler("say")
def say(scene: Scene, payload: Payload) -> None:
    """Take a turn in a conversation. With no `move`, it is free talk."""
    resident, move = _awake(scene, payload), unpack(Move, payload.get("move") or {"act": "chat"})
    how = {"turn": payload["turn"], "last": payload["last"], "tone": payload.get("tone", "")}
    conversations.take_turn(scene, resident, move, payload["text"], by=payload.get("by", "model"), **how)
    conversations.tire(resident, payload.get("repetition", 0))
