"""A video model's frames pass the check that an uploaded picture does: a description, and the gate on that."""

import logging
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from django.utils import timezone

from agents.llm import sight
from agents.llm.seam import ModelError
from moderation import gate
from moderation.models import Utterance
from qcity.episodes.models import AnimatedScene

log = logging.getLogger(__name__)

AUTHOR, KIND = "scenes", "description"


@dataclass(frozen=True)
class Look:
    text: str = ""
    verdict: gate.Verdict | None = None
    """None if no model looked."""
    fault: str = ""


def look_at(scene: AnimatedScene, frames: list[bytes]) -> list[Look]:
    """Call it outside transactions. A model that is absent or fails holds nothing up: a moderator is told."""
    looks: list[Look] = []
    for frame in frames:
        # One that has failed twice running may take its whole time-out over each of the others.
        given_up = len(looks) > 1 and all(each.fault for each in looks[-2:])
        looks.append(looks[-1] if given_up else _look(scene, frame))
    return looks


def _look(scene: AnimatedScene, frame: bytes) -> Look:
    try:
        if not sight.model():
            return Look()
        text = sight.describe(frame, town_id=scene.town_id)
    except (ModelError, ValueError) as error:
        log.warning("No model looked at a frame of scene %s: %s", scene.pk, error)
        return Look(fault=gate.storable(str(error))[:300])
    return Look(text, gate.check(text, kind=KIND, scope=scene.town.slug))


def record(scene: AnimatedScene, seen: Look) -> dict[str, Any]:
    """What `AnimatedScene.frames` keeps of it."""
    if seen.verdict is None:
        return {"description": None, "passed": None, "fault": seen.fault}
    passed = seen.verdict.verdict == "approve"
    # The scene is what waits for a moderator, so its descriptions stay out of the queue of held lines.
    verdict = seen.verdict if passed else replace(seen.verdict, verdict="reject", unchecked=False)
    context = f"A frame of scene {scene.pk}"
    said = gate.record(seen.text, verdict, kind=KIND, author=AUTHOR, scope=scene.town.slug, context=context)
    return {"description": said.pk, "passed": passed, "fault": ""}


def forget() -> None:
    """Nobody hears a frame's description, so nothing is made from one, and it goes with its scene."""
    named = {number for each in AnimatedScene.objects.values_list("descriptions", flat=True) for number in each}
    old = Utterance.objects.filter(author=AUTHOR, kind=KIND, created_at__lt=timezone.now() - timedelta(hours=1))
    old.exclude(pk__in=named).exclude(status="retracted").delete()
