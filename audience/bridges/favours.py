"""World events that a chatter has paid for, with points or a cheer. Like a poll's, they touch no mind."""

from django.db import transaction

from audience import waiting_line
from audience.polls import hosting
from moderation import review
from world import inputs
from world import scene as scenes
from world.models import Town
from world.scene import Scene
from world.story import boons

KIND = "favour"


def grant(town: Town, boon: str, *, message: str, by: str) -> bool:
    """False if it cannot happen in this town now. A message is granted once, however often it is seen."""
    with transaction.atomic():
        waiting_line.lock(town.pk)
        if town.inputs.filter(kind=KIND, payload__message=message).exists():
            return True
        if boon not in hosting.possible(scenes.look(town.pk)):
            return False
        inputs.submit(town.pk, KIND, {"boon": boon, "message": message}, source="chat")
        review.audit("granted a favour", by=by, reason=f"{town.slug}: {boon}")
    return True


@inputs.handler(KIND)
def carry_out(scene: Scene, payload: inputs.Payload) -> None:
    if payload["boon"] not in boons.possible(scene):
        raise inputs.Refused(f"{payload['boon']!r} is no longer possible here.")
    boons.grant(scene, payload["boon"], [])
