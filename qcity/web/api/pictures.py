"""The routes that give a picture on an object, and what it shows."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from audience import broadcast, public_memories
from qcity.pictures.models import Picture
from qcity.web.api import shapes
from qcity.web.api.base import View
from qcity.web.api.lab import AnyType

GONE = "No such picture is on air.", "unknown_picture"


class Described(BaseModel):
    id: int = Field(description="The utterance to report the picture by.")
    description: str | None = Field(description="What residents see in it. Null while a correction is delayed.")
    language: str | None


def on_air(key: str, *columns: str) -> tuple[Any, ...]:
    """Copies of a town share their pictures' keys, so any that is on air may answer."""
    shown = Picture.objects.hung(description__isnull=False).exclude(town__broadcast__off_air=True)
    if (row := shown.filter(key=key).order_by("pk").values_list(*columns).first()) is None:
        raise NotFound(*GONE)
    return row


class PictureFile(View):
    content_negotiation_class: Any = AnyType

    @extend_schema(
        operation_id="picture",
        responses={(200, "image/jpeg"): OpenApiTypes.BINARY, **dict.fromkeys((404, 429, 503), shapes.Problem)},
    )
    def get(self, request: Request, key: str) -> HttpResponse:
        """The picture at an object's `picture`, for as long as the object has it."""
        return HttpResponse(bytes(on_air(key, "jpeg")[0]), content_type="image/jpeg")


class PictureDescription(View):
    @extend_schema(operation_id="picture_description", responses=shapes.answers(Described, 404))
    def get(self, request: Request, key: str) -> Response:
        """What residents see in a picture."""
        town, utterance, description = on_air(key, "town", "utterance", "description")
        aired = public_memories.aired([description or 0], broadcast.air(town)).values_list("text", "language")
        text, language = aired.first() or (None, None)
        return Response({"id": utterance, "description": text, "language": language})
