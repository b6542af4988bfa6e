"""The page and files of a scene by a video model. The public gets nothing of one until a moderator approves it."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from qcity.episodes.listing import SceneEntry
from qcity.episodes.models import AnimatedScene, Episode
from qcity.episodes.scenes import library
from qcity.web.episodes import serving
from qcity.web.episodes.pages import names_in, on_air, tracks
from qcity.web.pages import page
from world.models import Town


def _aired(town: Town, number: int) -> AnimatedScene:
    return get_object_or_404(town.scenes, pk=number, status=AnimatedScene.Status.READY)


@require_safe
@on_air
def scene(request: HttpRequest, town: Town, number: int) -> HttpResponse:
    found = town.scenes.filter(pk=number, status=AnimatedScene.Status.READY).first()
    if found is None:
        return page(request, "scene", town, 404)
    telling = town.episodes.filter(status=Episode.Status.READY, day=found.day)
    return page(
        request,
        "scene",
        town,
        scene=found,
        entry=SceneEntry(found, names_in(town)),
        url=request.build_absolute_uri(found.get_absolute_url()),
        tracks=tracks(town),
        episode=telling.order_by("follow", "vertical").first(),
    )


@require_safe
@never_cache
@on_air
def progress(request: HttpRequest, town: Town, number: int) -> HttpResponse:
    """An open page asks this, and stops playing once it is refused."""
    return JsonResponse({"status": _aired(town, number).status, "ahead": 0})


@require_safe
@on_air
def file(request: HttpRequest, town: Town, number: int, field: str, content_type: str) -> HttpResponse:
    name = getattr(_aired(town, number), field)
    try:
        return serving.stored(request, name, content_type)
    except FileNotFoundError:
        library.lost(name)
        raise Http404 from None


@require_safe
@never_cache
@on_air
def subtitles(request: HttpRequest, town: Town, number: int, language: str) -> HttpResponse:
    found = _aired(town, number)
    if language not in dict(settings.LANGUAGES):
        raise Http404
    with translation.override(language):
        return HttpResponse(SceneEntry(found, {}).webvtt(), "text/vtt; charset=utf-8")


urlpatterns = [
    path("<int:number>/", scene, name="scene"),
    path("<int:number>/progress/", progress),
    path("<int:number>/video.mp4", file, {"field": "video", "content_type": "video/mp4"}),
    path("<int:number>/poster.jpg", file, {"field": "poster", "content_type": "image/jpeg"}),
    path("<int:number>/subtitles-<str:language>.vtt", subtitles),
]
