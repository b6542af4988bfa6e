"""Who predicts best.

A right prediction earns a point for each other choice that there was, and a wrong one costs a point. Guessing earns
nothing on average, so nobody climbs by volume alone.
"""

from datetime import timedelta
from typing import Any

from django.db.models import Case, Count, F, IntegerField, Q, QuerySet, Sum, When
from django.utils import timezone

from audience import names, public_memories
from audience.broadcast import Air
from audience.models import Viewer
from audience.polls import endings, taking_part
from audience.polls.models import Prediction
from world.models import Town

SEASON = timedelta(days=7)
"""Older predictions drop out, so that a newcomer can reach the top."""
SHOWN = 10


def scored(predictions: QuerySet[Prediction], air: Air) -> QuerySet[Any]:
    points = Case(
        When(ending=F("choice"), then=F("worth")),
        When(ending__isnull=False, then=-1),
        default=0,
        output_field=IntegerField(),
    )
    return predictions.annotate(ending=endings.of_prediction(air)).annotate(points=points)


def table(town: Town, air: Air, viewer: Viewer | None) -> list[dict[str, Any]]:
    """The leaders, and then the viewer if they are not among them. Equal points share a rank."""
    season = Prediction.objects.filter(thread__town=town, created_at__gt=timezone.now() - SEASON)
    decided = scored(season.filter(taking_part.in_good_standing()), air).filter(ending__isnull=False)
    totals = decided.values("viewer", "viewer__name").annotate(
        total=Sum("points"), right=Count("pk", filter=Q(points__gt=0)), made=Count("pk")
    )
    ranks: dict[int, int] = {}
    rows = []
    for place, row in enumerate(totals.order_by("-total", "made", "viewer"), 1):
        ranks.setdefault(row["total"], place)
        if place <= SHOWN or (viewer and row["viewer"] == viewer.pk):
            rows.append(row)
    cast = list(town.residents.values_list("name", flat=True))
    aired = public_memories.aired((row["viewer__name"] for row in rows), air).values_list("pk", "text")
    shown = {number: name for number, name in aired if not names.namesake(name, cast)}
    return [
        {
            "rank": ranks[row["total"]],
            "name": shown.get(row["viewer__name"]),
            "utterance": row["viewer__name"] if row["viewer__name"] in shown else None,
            "points": row["total"],
            "right": row["right"],
            "made": row["made"],
            "me": viewer is not None and row["viewer"] == viewer.pk,
        }
        for row in rows
    ]
