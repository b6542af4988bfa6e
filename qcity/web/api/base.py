"""What every route shares: JSON in and out, one form of error, a limit per address, and finding the town."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import validate_slug
from django.db.models import QuerySet
from django.utils.cache import add_never_cache_headers
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from audience import addresses, broadcast, limits
from audience.refusals import OffAir
from qcity.web.api import access, errors, inputs
from qcity.web.api.parsing import SmallJSONParser
from world.models import Resident, Town


class View(APIView):
    authentication_classes: Any = ()
    parser_classes = (SmallJSONParser,)
    renderer_classes: Any = (JSONRenderer,)

    def get_exception_handler(self) -> Callable[..., Response | None]:
        return errors.handle

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        limits.spend("requests", address=addresses.of(request))
        if "HTTP_TRANSFER_ENCODING" in request.META:
            request.META.setdefault("CONTENT_LENGTH", "-1")  # The framework takes a body of no stated length for none.
        super().initial(request, *args, **kwargs)

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        add_never_cache_headers(response)  # A takedown cannot reach a cache.
        return super().finalize_response(request, response, *args, **kwargs)


class PublicRead(View):
    """A public read of one town, which stops while it is off air and lags by its delay."""

    authentication_classes = (access.StaffSession,)

    def tune(self, slug: str) -> tuple[Town, broadcast.Air]:
        town = find_town(slug)
        air = broadcast.air(town.pk)
        if read(inputs.Reading, self.request.query_params)["live"]:
            if not access.moderates(self.request):
                raise PermissionDenied("Only moderators may read ahead of the broadcast.")
            return town, replace(air, off_air=False, delay=0, seq=air.head)
        if air.off_air:
            raise OffAir
        return town, air


def read(shape: type[Serializer], data: Any) -> dict[str, Any]:
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def named(rows: QuerySet[Any], slug: str, what: str) -> Any:
    try:
        validate_slug(slug)
        row = rows.filter(slug=slug).first()
    except ValidationError:
        row = None
    if row is None:
        raise NotFound(f"There is no {what} called {slug[:50]!r}.", f"unknown_{what}")
    return row


def find_town(slug: str) -> Town:
    return named(Town.objects.all(), slug, "town")


def find_resident(town: Town, slug: str) -> Resident:
    return named(town.residents.all(), slug, "resident")
