"""The route that listeners ask for a line's sound."""

import time
from functools import lru_cache
from typing import Any

import redis
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from kombu.exceptions import OperationalError
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from audience import broadcast
from audience.refusals import OffAir
from qcity.voices import recordings, script, tasks
from qcity.voices.script import Cue
from qcity.web.api import errors, shapes
from qcity.web.api.base import View, find_town
from qcity.web.api.lab import AnyType


@lru_cache(maxsize=64)
def aired(slug: str, seq: int, second: int) -> tuple[int, Cue]:
    """The event's id and cue. All listeners ask at once, so those of one `second` share the look at the database."""
    town = find_town(slug)
    air = broadcast.air(town.pk)
    if air.off_air:
        raise OffAir
    if seq > air.seq or (event := town.events.filter(seq=seq).first()) is None:
        raise NotFound("That event has not aired, or is no longer kept.", "unknown_event")
    try:
        return event.pk, script.cue(town, event)
    except script.NoVoice:
        raise NotFound("No voice reads this town's language.", "no_voice") from None
    except script.Silent:
        raise NotFound("That event has nothing to hear.", "silent") from None


class Sound(View):
    content_negotiation_class: Any = AnyType

    @extend_schema(
        operation_id="sound",
        responses={
            (200, "audio/mpeg"): OpenApiTypes.BINARY,
            202: OpenApiResponse(description="It is being made. Ask again within three seconds."),
            **dict.fromkeys((404, 429, 503), shapes.Problem),
        },
    )
    def get(self, request: Request, town: str, seq: int) -> HttpResponse:
        """An event read aloud: speech in its speaker's voice, a caption in the narrator's."""
        event_id, cue = aired(town, seq, int(time.monotonic()))
        try:
            if (sound := recordings.find(cue)) is not None:
                return HttpResponse(sound, content_type="audio/mpeg")
            if recordings.failing(cue):
                detail = "This server cannot make that voice. The log of its voices worker says why."
                return errors.problem(503, "voice_unavailable", detail, recordings.TROUBLE_SECONDS)
            if recordings.ask(event_id):
                tasks.record.apply_async(expires=recordings.PATIENCE, retry=False)
        except (redis.RedisError, OperationalError):
            return errors.problem(503, "unavailable", "Sound is away for the moment.", recordings.PATIENCE)
        return HttpResponse(status=202)
