"""Every failure as {"detail": a plain sentence, "code": a machine word}."""

import logging
from typing import Any

from django import db
from django.core.exceptions import TooManyFieldsSent
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from audience.refusals import Barred, Busy, KeyReused, OffAir, Refused
from qcity.ops import overload

logger = logging.getLogger(__name__)

STATUS = {Busy: 429, Barred: 403, KeyReused: 422, OffAir: 503}


def problem(status: int, code: str, detail: str, retry_after: int | None = None) -> Response:
    headers = {"Retry-After": str(retry_after)} if retry_after else None
    return Response({"detail": detail, "code": code}, status, headers=headers)


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        return problem(STATUS.get(type(error), 400), error.code, error.detail, getattr(error, "retry_after", None))
    if isinstance(error, db.OperationalError | db.InterfaceError):
        logger.warning("A request got no database: %s", error)
        return problem(503, *overload.cause(error), overload.RETRY_SECONDS)
    if isinstance(error, TooManyFieldsSent):
        return problem(400, "too_large", "The query has too many parameters.")
    if isinstance(error, exceptions.ValidationError) and isinstance(error.detail, dict):
        by_field: dict[Any, Any] = error.detail
        field, faults = next(iter(by_field.items()))
        return problem(400, faults[0].code, f"{field}: {faults[0]}")
    response = exception_handler(error, context)
    if response is not None:
        response.data["code"] = response.data["detail"].code
    return response


@csrf_exempt
def no_route(request: HttpRequest) -> JsonResponse:
    detail = "The API has no such address, or an id in it is malformed. /api/v1/schema/ lists the routes."
    return JsonResponse({"detail": detail, "code": "not_found"}, status=404)
