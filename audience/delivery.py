"""Giving waiting replies their slots in residents' decisions."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext as _

from agents.cognition.prompts import quoted
from agents.memory.store import Note
from agents.minds import Minds
from agents.models import Decision, Message
from audience import names
from audience.models import Reply
from moderation import gate
from world import clock
from world.models import Resident

BONUS = 2
"""What a reply's importance gains in recall."""


def deliver(minds: Minds) -> None:
    """Oldest first, a few to a decision. A think in flight is left alone, and a sleeper is not woken."""
    scene = minds.scene
    if clock.is_night(scene.town.time):
        return
    lines: dict[int, list[Reply]] = defaultdict(list)
    slots_taken: dict[int, int] = defaultdict(int)
    queued = scene.town.replies.filter(status="queued").select_related("viewer").order_by("queued_at", "created_at")
    for reply in queued:
        if reply.message_id:
            slots_taken[reply.resident_id] += 1
        else:
            lines[reply.resident_id].append(reply)
    slots: list[tuple[Reply, Resident, Decision]] = []
    for resident in scene.residents.values():
        replies = lines[resident.pk][: max(0, scene.rules.reply_slots - slots_taken[resident.pk])]
        if replies and not resident.asleep and (decision := _decision_for(minds, resident)):
            slots += [(reply, resident, decision) for reply in replies]
    if slots:
        minds.store_opened()
        _slot(minds, slots)


def _decision_for(minds: Minds, resident: Resident) -> Decision | None:
    decision = minds.pending(resident) or minds.open(resident, "act")
    return decision if minds.recast(decision, "act", replies=True) else None


def _slot(minds: Minds, slots: Sequence[tuple[Reply, Resident, Decision]]) -> None:
    town = minds.scene.town
    texts = gate.visible(number for reply, *_rest in slots for number in (reply.utterance_id, reply.viewer.name_id))
    slots = [slot for slot in slots if slot[0].utterance_id in texts]
    answered = town.events.filter(seq__in=[reply.post for reply, *_rest in slots if reply.post], type="post")
    posts = dict(answered.values_list("seq", "data__text"))
    cast = [resident.name for resident in minds.scene.residents.values()]
    notes, messages = [], []
    for reply, resident, decision in slots:
        # A chat account cannot be asked for another name, and a resident may have moved in since a viewer chose theirs.
        called = texts.get(reply.viewer.name_id)
        name = reply.viewer.name_id if called and not names.namesake(called, cast) else None
        words = {"sender": quoted(texts.get(name or 0) or _("A stranger")), "name": resident.name}
        text = _('%(sender)s, from outside the village, told %(name)s: "%(line)s"')
        text %= words | {"line": quoted(texts[reply.utterance_id])}
        more = {"bonus": BONUS, "sources": [reply.utterance_id, *filter(None, [name])], "fact": f"reply:{reply.pk.hex}"}
        notes.append(Note(minds[resident].pk, "reply", text, town.time, **more))  # type: ignore[arg-type]
        messages.append(
            Message(decision=decision, text=reply.utterance_id, speaker=name, post=posts.get(reply.post or 0))
        )
    for message, memory in zip(messages, minds.store(notes), strict=True):
        message.memory = memory
    Message.objects.bulk_create(messages)
    for (reply, *_rest), message in zip(slots, messages, strict=True):
        reply.message = message
    Reply.objects.bulk_update([reply for reply, *_rest in slots], ["message"])
