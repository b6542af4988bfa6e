"""The episodes' pages and files. All of them close while the town is off air."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils import translation
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from audience import addresses, broadcast, limits
from audience.refusals import Busy
from qcity.episodes import encoding, library, material
from qcity.episodes.listing import Entry, SceneEntry
from qcity.episodes.models import PENDING, AnimatedScene, Episode
from qcity.web.episodes import feed, serving
from qcity.web.pages import page
from world.models import Town

LISTED, SCENES_LISTED = 48, 12
Status = Episode.Status
View = Callable[..., HttpResponse]


class Request(forms.Form):
    day = forms.IntegerField()
    follow = forms.CharField(required=False)
    vertical = forms.BooleanField(required=False)


def on_air(view: View) -> View:
    """Gives the view its town in place of the slug."""

    @wraps(view)
    def tuned(request: HttpRequest, slug: str, **more: Any) -> HttpResponse:
        try:
            limits.spend("requests", address=addresses.of(request))
        except Busy as busy:
            return HttpResponse(busy.detail, "text/plain", 429, headers={"Retry-After": str(busy.retry_after)})
        town = get_object_or_404(Town, slug=slug)
        if broadcast.air(town.pk).off_air:
            return page(request, "episode", town, 503, off_air=True)
        return view(request, town, **more)

    return tuned


def names_in(town: Town) -> dict[str, str]:
    return dict(town.residents.order_by("name").values_list("slug", "name"))


def _series(request: HttpRequest, names: dict[str, str]) -> str:
    if (follow := request.GET.get("follow", "")) and follow not in names:
        raise Http404
    return follow


def _latest(town: Town, follow: str, *statuses: str) -> list[Entry]:
    names, episodes = names_in(town), town.episodes.filter(follow=follow, status__in=statuses).defer("subtitles")
    return [Entry(episode, names) for episode in episodes.order_by("-day", "vertical")[:LISTED]]


def _scenes(town: Town, **which: int) -> list[SceneEntry]:
    aired = town.scenes.filter(status=AnimatedScene.Status.READY, **which).order_by("-day", "pk")
    return [SceneEntry(scene, {}) for scene in aired[:SCENES_LISTED]]


def tracks(town: Town) -> list[tuple[str, str, bool]]:
    """The subtitles on offer: each one's code and name, and whether it is the viewer's language."""
    language = translation.get_language()
    return [(code, name, code == language) for code, name in settings.LANGUAGES if code != town.language]


def _query(follow: str) -> str:
    return f"?{urlencode({'follow': follow})}" if follow else ""


@require_http_methods(["GET", "HEAD", "POST"])
@on_air
def episodes(request: HttpRequest, town: Town) -> HttpResponse:
    """The town's episodes or one resident's, and the form that asks for another."""
    names, days = names_in(town), material.days(town, broadcast.air(town.pk))
    follow, trouble, status, wait = _series(request, names), "", 200, 0
    if request.method == "POST":
        form = Request(request.POST)
        if not form.is_valid() or form.cleaned_data["day"] not in days:
            trouble, status = _("Choose a day that is over, and that the town still remembers."), 400
        elif form.cleaned_data["follow"] not in ("", *names):
            trouble, status = _("Nobody of that name lives here."), 400
        else:
            try:
                return redirect(library.ask(town, **form.cleaned_data, address=addresses.of(request)))
            except Busy as busy:
                full = busy.code == "episodes_full"
                trouble = (
                    _("Too many episodes are waiting.") if full else _("Your network has asked for many episodes.")
                )
                trouble += " " + _("Try again in %(minutes)s min.") % {"minutes": -(-busy.retry_after // 60)}
                status, wait = 429, busy.retry_after
    response = page(
        request,
        "episodes",
        town,
        status,
        entries=_latest(town, follow, Status.READY, *PENDING),
        scenes=[] if follow else _scenes(town),
        residents=town.residents.filter(retired=False).order_by("name"),
        follow=follow,
        name=names.get(follow),
        query=_query(follow),
        days={"first": days.start, "last": days.stop - 1} if days else None,
        trouble=trouble,
    )
    if wait:
        response["Retry-After"] = str(wait)
    return response


@require_safe
@on_air
def episode(request: HttpRequest, town: Town, number: int) -> HttpResponse:
    found = get_object_or_404(town.episodes, pk=number)
    series = town.episodes.filter(status=Status.READY, follow=found.follow, vertical=found.vertical).order_by("day")
    frame = encoding.TALL if found.vertical else encoding.WIDE
    return page(
        request,
        "episode",
        town,
        410 if found.status == Status.WITHDRAWN else 200,
        entry=Entry(found, names_in(town)),
        episode=found,
        url=request.build_absolute_uri(found.get_absolute_url()),
        size={"width": frame.width * encoding.ENLARGED, "height": frame.height * encoding.ENLARGED},
        tracks=tracks(town),
        scenes=_scenes(town, day=found.day),
        query=_query(found.follow),
        before=series.filter(day__lt=found.day).last(),
        after=series.filter(day__gt=found.day).first(),
        ahead=_ahead(found),
    )


def _ahead(episode: Episode) -> int:
    return Episode.objects.filter(status__in=PENDING, pk__lt=episode.pk).count() if episode.status in PENDING else 0


@require_safe
@never_cache
@on_air
def progress(request: HttpRequest, town: Town, number: int) -> HttpResponse:
    found = get_object_or_404(town.episodes.only("town", "status", "percent"), pk=number)
    return JsonResponse({"status": found.status, "percent": found.percent, "ahead": _ahead(found)})


@require_safe
@on_air
def file(request: HttpRequest, town: Town, number: int, field: str, content_type: str) -> HttpResponse:
    found = get_object_or_404(town.episodes.defer("subtitles"), pk=number, status=Status.READY)
    try:
        return serving.stored(request, getattr(found, field), content_type)
    except FileNotFoundError:
        library.lost(found)
        raise Http404 from None


@require_safe
@never_cache
@on_air
def subtitles(request: HttpRequest, town: Town, number: int, language: str) -> HttpResponse:
    found = get_object_or_404(town.episodes, pk=number, status=Status.READY)
    if language not in dict(settings.LANGUAGES):
        raise Http404
    with translation.override(language):
        return HttpResponse(Entry(found, {}).webvtt(), "text/vtt; charset=utf-8")


@require_safe
@on_air
def atom(request: HttpRequest, town: Town) -> HttpResponse:
    names = names_in(town)
    follow = _series(request, names)
    title = " · ".join(filter(None, (town.name, names.get(follow))))
    links = (reverse(name, args=[town.slug]) + _query(follow) for name in ("episodes", "episodes_feed"))
    with translation.override(town.language):
        return feed.atom(
            title, next(links), next(links), _latest(town, follow, Status.READY), request.build_absolute_uri
        )


urlpatterns = [
    path("", episodes, name="episodes"),
    path("feed.xml", atom, name="episodes_feed"),
    path("<int:number>/", episode, name="episode"),
    path("<int:number>/progress/", progress),
    path("<int:number>/video.mp4", file, {"field": "video", "content_type": "video/mp4"}),
    path("<int:number>/poster.png", file, {"field": "poster", "content_type": "image/png"}),
    path("<int:number>/subtitles-<str:language>.vtt", subtitles),
]
