"""Tokens spent, and the daily cap on them."""

from dataclasses import asdict
from datetime import UTC, date, datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Q, Sum

from agents.llm.config import Config
from agents.llm.seam import Usage
from agents.models import ModelUsage

# Paid endpoints bill for cached tokens too, so the cap counts them.
TOKENS = F("evaluated") + F("cached") + F("generated")
KEPT_DAYS = 90
LONG_AGO = date(1970, 1, 1)
AMOUNTS = ("calls", "failures", "evaluated", "cached", "generated", "seconds")


def today() -> date:
    return datetime.now(UTC).date()


def record(model: str, job: str, town_id: int | None, resident_id: int | None, spent: Usage, *, failed: bool) -> None:
    row = {"date": today(), "model": model, "job": job, "town_id": town_id, "resident_id": resident_id}
    amounts = asdict(spent) | {"calls": 1, "failures": int(failed)}
    increase = {name: F(name) + amount for name, amount in amounts.items()}
    if not ModelUsage.objects.filter(**row).update(**increase):
        ModelUsage.objects.bulk_create([ModelUsage(**row)], ignore_conflicts=True)
        ModelUsage.objects.filter(**row).update(**increase)
        _fold_old()


@transaction.atomic
def _fold_old() -> None:
    """Old days become one row for each model, so that its totals, which Prometheus counts on, never fall."""
    old = ModelUsage.objects.filter(date__gt=LONG_AGO, date__lt=today() - timedelta(days=KEPT_DAYS))
    old = ModelUsage.objects.filter(pk__in=list(old.select_for_update(skip_locked=True).values_list("pk", flat=True)))
    for model, *sums in old.values_list("model").annotate(*(Sum(name) for name in AMOUNTS)).order_by("model"):
        earlier, _ = ModelUsage.objects.get_or_create(date=LONG_AGO, model=model)
        increase = {name: F(name) + amount for name, amount in zip(AMOUNTS, sums, strict=True)}
        ModelUsage.objects.filter(pk=earlier.pk).update(**increase)
    old.delete()


def over_cap(config: Config, model: str) -> str:
    """Why this model may spend no more today; empty if it may."""
    own_cap = config.models[model].daily_tokens
    if not (config.daily_tokens or own_cap):
        return ""
    spent = ModelUsage.objects.filter(date=today()).aggregate(
        all=Sum(TOKENS, default=0), own=Sum(TOKENS, filter=Q(model=model), default=0)
    )
    for cap, tokens, whose in (config.daily_tokens, spent["all"], "The"), (own_cap, spent["own"], f"{model}'s"):
        if cap and tokens >= cap:
            return f"{whose} daily cap of {cap:,} tokens is reached. It resets at midnight UTC."
    return ""


def table(*by: str, days: int = 1, town_id: int | None = None) -> list[dict[str, Any]]:
    """Totals for the last `days` days, grouped by any of date, model, job, town__slug and resident__name."""
    rows = ModelUsage.objects.filter(date__gt=today() - timedelta(days=days))
    if town_id is not None:
        rows = rows.filter(town_id=town_id)
    sums = {f"total_{name}": Sum(name) for name in AMOUNTS}
    grouped = rows.values(*by).annotate(tokens=Sum(TOKENS), **sums).order_by(*by)
    return [{key.removeprefix("total_"): value for key, value in row.items()} for row in grouped]
