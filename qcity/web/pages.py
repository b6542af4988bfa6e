"""The public pages. Each is a shell: its script reads the API, so off air and takedown are enforced in one place."""

from functools import cache
from typing import Any

from csp.constants import NONE, SELF
from csp.decorators import csp
from django.core.validators import slug_re
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.cache import patch_cache_control
from django.utils.translation.trans_real import DjangoTranslation
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe
from django.views.i18n import JavaScriptCatalog, set_language

from audience import broadcast, recaps, replies, reports, viewers
from world import clock, towns, vernacular
from world.models import Town

LIMITS = {"message": replies.TEXT_LIMIT, "name": viewers.NAME_LIMIT, "reason": reports.REASON_LIMIT}

DIRECTIVES = {
    "default-src": [NONE],
    "base-uri": [NONE],
    **{f"{kind}-src": [SELF] for kind in ("script", "style", "img", "font", "media")},
    "form-action": [SELF],
    "frame-ancestors": [SELF],
    "require-trusted-types-for": ["'script'"],  # The browser itself then refuses innerHTML and its kin.
}


def page(request: HttpRequest, template: str, town: Town | None, status: int = 200, **context: Any) -> HttpResponse:
    # Older Safari does not count a socket to the same host as 'self'.
    socket = f"{'wss' if request.is_secure() else 'ws'}://{request.get_host()}"
    strictly: Any = csp(DIRECTIVES | {"connect-src": [SELF, socket]})
    context = {"town": town, "limits": LIMITS, **context}
    with vernacular.using(vernacular.of(town) if town else None):
        response = strictly(render)(request, f"page/{template}.html", context, status=status)
    patch_cache_control(response, no_cache=True)
    return response


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """For any address at all, so it asks nothing of the database."""
    return render(request, "page/missing.html", status=404)


def _unknown_town(request: HttpRequest, slug: str) -> HttpResponse:
    return page(request, "missing", None, 404, slug=slug[:50], others=Town.objects.filter(live=True).order_by("pk"))


def _today(town: Town) -> int:
    return recaps.days(town, broadcast.air(town.pk))


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    town = Town.objects.filter(slug=towns.DEFAULT).first() or Town.objects.order_by("-live", "pk").first()
    if town is None:
        return page(request, "missing", None, 404, empty=True)
    return page(request, "watch", town, overlay="overlay" in request.GET)


@require_safe
def watch(request: HttpRequest, slug: str) -> HttpResponse:
    if (town := Town.objects.filter(slug=slug).first()) is None:
        return _unknown_town(request, slug)
    return page(request, "watch", town, overlay="overlay" in request.GET)


@require_safe
def recap(request: HttpRequest, slug: str, day: int | None = None) -> HttpResponse:
    """With no day, the one that the public has reached: a link on a page left open then cannot go stale."""
    if (town := Town.objects.filter(slug=slug).first()) is None:
        return _unknown_town(request, slug)
    if day is None:
        return redirect("recap", slug, _today(town))
    if not 1 <= day <= clock.day(town.time):
        return page(request, "missing", town, 404, today=_today(town))
    return page(request, "recap", town, day=day)


@require_safe
def stats(request: HttpRequest, slug: str) -> HttpResponse:
    if (town := Town.objects.filter(slug=slug).first()) is None:
        return _unknown_town(request, slug)
    return page(request, "stats", town)


class Catalog(JavaScriptCatalog):
    """The scripts' messages, in the own words of the town that is asked for."""

    def get_catalog(self) -> dict[str, Any]:
        catalog: dict[str, Any] = super().get_catalog()
        slug = self.request.GET.get("town", "")
        town = Town.objects.filter(slug=slug).first() if slug_re.match(slug) else None
        if not (words := town and vernacular.of(town)):
            return catalog
        with vernacular.using(words):
            return {
                message: list(map(vernacular.reword, text)) if isinstance(text, list) else vernacular.reword(text)
                for message, text in (_in_english() | catalog).items()
            }


@cache
def _in_english() -> dict[str, str]:
    """English has no catalogue, but another language's lists every message."""
    korean = JavaScriptCatalog()
    korean.translation = DjangoTranslation("ko", domain="djangojs", localedirs=korean.get_paths(["qcity"]))
    return {message: message for message, text in korean.get_catalog().items() if isinstance(text, str)}


urlpatterns = [
    path("", gzip_page(home), name="home"),
    path("towns/<slug:slug>/", gzip_page(watch), name="watch"),
    path("towns/<slug:slug>/days/", recap, name="today"),
    path("towns/<slug:slug>/days/<int:day>/", recap, name="recap"),
    path("towns/<slug:slug>/stats/", stats, name="stats"),
    # Forging this could only change a language, and a token would go stale on a page that is left open.
    path("language/", csrf_exempt(set_language), name="set_language"),
    path("catalog.js", gzip_page(Catalog.as_view(packages=["qcity"])), name="catalog"),
]
