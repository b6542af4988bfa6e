"""The bodies and query strings that the API takes."""

import re
from typing import Any

from django.conf import settings
from drf_spectacular.utils import OpenApiParameter, extend_schema_field
from rest_framework import serializers as fields
from rest_framework.request import Request

from audience.models import KEY_LIMIT
from audience.replies import TEXT_LIMIT
from audience.reports import REASON_LIMIT
from audience.viewers import NAME_LIMIT

LARGEST = 2**53 - 1
"""What JavaScript can count to exactly."""

KEY_PATTERN = rf"^[ -~]{{1,{KEY_LIMIT}}}$"
KEY = OpenApiParameter(
    "Idempotency-Key",
    location=OpenApiParameter.HEADER,
    pattern=KEY_PATTERN,
    description="Sending again with the same key gives the first reply back, instead of making a second.",
)


def idempotency_key(request: Request) -> str:
    key = request.headers.get(KEY.name, "")
    if key and not re.fullmatch(KEY_PATTERN, key):
        raise fields.ValidationError({KEY.name: [f"Use at most {KEY_LIMIT} printable ASCII characters."]})
    return key


def number(description: str, **options: Any) -> fields.IntegerField:
    return fields.IntegerField(**{"min_value": 0, "max_value": LARGEST, "help_text": description, **options})


def text(limit: int, **options: Any) -> fields.Field:
    """A string as it was sent. `audience.text` judges what is in it, for chat bridges too."""

    @extend_schema_field({"type": "string", "maxLength": limit})
    class Text(fields.Field):
        def to_internal_value(self, data: Any) -> str:
            if not isinstance(data, str):
                raise fields.ValidationError("This must be a string.")
            return data

    return Text(**options)


class Reading(fields.Serializer):
    live = fields.BooleanField(default=False, help_text="For moderators: ignore the delay and the off-air switch.")


class SnapshotQuery(Reading):
    seq = number("The town as of this event. By default, now.", required=False)


class LanguageQuery(fields.Serializer):
    lang = fields.ChoiceField(
        [code for code, _name in settings.LANGUAGES],
        required=False,
        help_text="The language of plain sentences and questions. By default, the town's.",
    )


class Told(LanguageQuery, Reading):
    pass


class ThreadsQuery(Told):
    limit = number("The most closed threads to return.", default=20, max_value=200)
    beats = number("How many of each thread's latest beats to return.", default=40)
    seq = number("The threads as of this event. By default, now.", required=False)


class EventsQuery(Told):
    after = number("Only events with a higher sequence number.", default=0)
    limit = number("The most events to return.", default=200, min_value=1, max_value=1000)
    story = fields.BooleanField(default=False, help_text="Leave out `state` events.")


class SeekQuery(Reading):
    time = number("Simulated seconds since midnight of day 1.")


class NewViewer(fields.Serializer):
    name = text(NAME_LIMIT)


class NewReply(fields.Serializer):
    text = text(TEXT_LIMIT)
    post = number("The sequence number of this resident's post, to answer it.", required=False, allow_null=True)


class NewReport(fields.Serializer):
    reason = text(REASON_LIMIT, required=False)
