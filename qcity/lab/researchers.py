"""Who may run experiments through the API, and how much."""

import secrets
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Sum
from django.utils import timezone

from audience.refusals import Busy, Refused
from audience.viewers import digest
from qcity.lab.design import Design
from qcity.lab.models import UNFINISHED, Researcher
from world.rules import Rules
from world.towns.problems import Location, Problem

RESIDENT_DAYS = 100
AT_ONCE = 2
WINDOW = timedelta(hours=24)
RETRY_SECONDS = 600
SHORTEST_TICK = Rules().tick_seconds


def grant(name: str, *, resident_days: int = RESIDENT_DAYS, at_once: int = AT_ONCE) -> str:
    """A new token, which is not kept, and which replaces any that this researcher had."""
    token = secrets.token_urlsafe(32)
    quota = {"resident_days": resident_days, "at_once": at_once}
    Researcher.objects.update_or_create(name=name, defaults={"token_hash": digest(token), **quota})
    return token


def revoke(name: str) -> bool:
    return bool(Researcher.objects.filter(name=name).update(token_hash=""))


def by_token(token: str) -> Researcher | None:
    return Researcher.objects.filter(token_hash=digest(token)).first()


def spent(researcher: Researcher) -> float:
    recent = researcher.experiments.filter(created_at__gt=timezone.now() - WINDOW)
    return round(recent.aggregate(total=Sum("resident_days", default=0))["total"], 2)


def require_room(researcher: Researcher, cost: float) -> None:
    """Call in the transaction that stores the experiment, so that two requests cannot both take the last room."""
    researcher = Researcher.objects.select_for_update().get(pk=researcher.pk)
    asked, quota = f"This experiment is {cost:g} resident-days", researcher.resident_days
    if cost > quota:
        raise Refused("too_large", f"{asked}, and your quota is {quota} in 24 hours.")
    if researcher.experiments.filter(runs__status__in=UNFINISHED).distinct().count() >= researcher.at_once:
        raise Busy("too_many", f"You may have {researcher.at_once} unfinished experiments at once.", RETRY_SECONDS)
    if cost > (left := quota - spent(researcher)):
        raise Busy("quota", f"{asked}, and {max(0, left):g} of your {quota} in 24 hours are left.", RETRY_SECONDS)


def forbidden(design: Design) -> Iterator[Problem]:
    """Rules whose cost a quota in resident-days would not see."""
    given: list[tuple[Location, Rules]] = [(("rules",), design.rules)]
    given += [(("arms", index, "rules"), arm.rules) for index, arm in enumerate(design.arms)]
    for at, rules in given:
        if rules.training and "training" in rules.model_fields_set:
            yield Problem((*at, "training"), "Only the host may run experiments that train adapters.")
        if rules.tick_seconds < SHORTEST_TICK:
            yield Problem((*at, "tick_seconds"), f"Only the host may set a tick shorter than {SHORTEST_TICK} seconds.")
