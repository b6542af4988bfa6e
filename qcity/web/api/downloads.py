"""A town's figures as files for a spreadsheet."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from agents.sleep import report
from audience import history
from audience.broadcast import Air
from qcity.lab.exports import Rows, as_csv
from qcity.web.api import inputs, shapes
from qcity.web.api.base import PublicRead
from qcity.web.api.lab import AnyType
from world import clock
from world.models import Town


def _well(town: Town, air: Air) -> Rows:
    points = history.stats(town, air)["well"]
    return [point | {"day": clock.day(point["time"]), "clock": clock.face(point["time"])} for point in points]


def _drawn(town: Town, air: Air) -> Rows:
    return [{"retired": False} | row for row in history.stats(town, air)["drawn"]]


TABLES: dict[str, tuple[str, Callable[[Town, Air], Rows]]] = {
    "well": ("time day clock level", _well),
    "drawn": ("slug name total retired", _drawn),
    "relationships": ("from to regard talks", lambda town, air: history.stats(town, air)["relationships"]),
    "drift": ("day divergence", lambda town, air: report.drift(town)["days"]),
}


class StatsTable(PublicRead):
    content_negotiation_class: Any = AnyType

    @extend_schema(
        operation_id="stats_table",
        parameters=[inputs.Reading],
        responses={(200, "text/csv"): OpenApiTypes.STR, **dict.fromkeys((400, 403, 404, 429, 503), shapes.Problem)},
    )
    def get(self, request: Request, town: str, table: str) -> HttpResponse:
        """One table of the town's stats: well, drawn, relationships or drift."""
        found, air = self.tune(town)
        if table not in TABLES:
            raise NotFound(f"The tables are: {', '.join(TABLES)}.", "unknown_table")
        columns, rows = TABLES[table]
        headers = {"Content-Disposition": content_disposition_header(True, f"{found.slug}-{table}.csv")}
        return HttpResponse(as_csv(columns, rows(found, air)), content_type="text/csv; charset=utf-8", headers=headers)
