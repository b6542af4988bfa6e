"""The bar at the top of every staff page, the admin's included."""

from typing import Any

from django import template
from django.http import HttpRequest
from django.urls import reverse

from audience import broadcast
from audience.bridges import presence
from moderation import policy
from qcity.episodes.models import AnimatedScene
from qcity.episodes.scenes import checks, seam
from qcity.staff.dashboard.figures import live_towns

register = template.Library()

PAGES = (
    ("Dashboard", "dashboard:page", "moderation.view_dashboard"),
    ("Review", "review:page", "moderation.review"),
    ("Words", "admin:moderation_listedword_changelist", "moderation.view_listedword"),
    ("Towns", "admin:world_town_changelist", "world.view_town"),
    ("Polls", "dashboard:polls", "world.change_town"),
    ("Scenes", "dashboard:scenes", "moderation.view_dashboard"),
    ("Admin", "admin:index", None),
)
GATE = {"closed": "is closed to messages", "review": "holds every message for review"}


@register.simple_tag
def staff_links(request: HttpRequest) -> list[dict[str, Any]]:
    """The pages that this user may open. The current one is that with the longest address that this path is under."""
    allowed = {label: reverse(name) for label, name, needed in PAGES if not needed or request.user.has_perm(needed)}
    if not (seam.is_on() or AnimatedScene.objects.exists()):  # A phone's bar has no room to spare.
        allowed.pop("Scenes", None)
    here = max(filter(request.path.startswith, allowed.values()), key=len, default=None)
    return [{"label": label, "url": url, "current": url == here} for label, url in allowed.items()]


@register.simple_tag
def staff_notices() -> list[dict[str, str]]:
    """Whatever keeps viewers from watching or writing as usual, and scenes that wait for someone."""
    found = []
    for town in live_towns():
        if broadcast.air(town.pk).off_air:
            found.append(("bad", f"{town.name} is off air"))
        if (mode := policy.mode(town.slug)) in GATE:
            found.append(("bad" if mode == "closed" else "waiting", f"{town.name} {GATE[mode]}"))
        if seconds := policy.slow(town.slug):
            found.append(("waiting", f"{town.name} is in slow mode, {seconds} s"))
    if fault := presence.fault():
        found.append(("bad", fault))
    scenes = [("bad", stuck)] if (stuck := checks.stuck()) else []
    if held := AnimatedScene.objects.filter(status=AnimatedScene.Status.HELD).count():
        scenes.append(("waiting", f"Scenes waiting for a moderator: {held}"))
    pages = {f"{reverse('dashboard:page')}#switches": found, reverse("dashboard:scenes"): scenes}
    return [{"tone": tone, "text": text, "url": url} for url, notices in pages.items() for tone, text in notices]
