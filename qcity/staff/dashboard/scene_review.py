"""A moderator's screen for one scene by a video model: the video, its checked frames, and the decision."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from moderation.access import moderators_only
from moderation.models import Utterance
from qcity.episodes.listing import SceneEntry
from qcity.episodes.models import AnimatedScene
from qcity.episodes.scenes import library
from qcity.staff.dashboard.scenes import state
from qcity.web.episodes import serving

Status = AnimatedScene.Status


class DecisionForm(forms.Form):
    action = forms.ChoiceField(choices=[("approve", "approve"), ("reject", "reject")])
    video = forms.CharField(required=False)
    overruling = forms.BooleanField(required=False)
    reason = forms.CharField(required=False, max_length=200)


@moderators_only
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, number: int) -> HttpResponse:
    scene = get_object_or_404(AnimatedScene, pk=number)
    if request.method == "POST":
        return _decide(request, scene)
    said = Utterance.objects.in_bulk(scene.descriptions)
    context = {
        "scene": scene,
        "entry": SceneEntry(scene, dict(scene.town.residents.values_list("slug", "name"))),
        "state": state(scene),
        "frames": [frame | {"said": said.get(frame["description"])} for frame in scene.frames],
        "fault": next((frame["fault"] for frame in scene.frames if frame["fault"]), ""),
        "unseen": len(scene.frames) - scene.looked,
    }
    return render(request, "staff/scene.html", context)


def _decide(request: HttpRequest, scene: AnimatedScene) -> HttpResponse:
    form, by = DecisionForm(request.POST), request.user.get_username()
    if not form.is_valid():
        messages.error(request, " ".join(str(error) for errors in form.errors.values() for error in errors))
        return redirect("dashboard:scene", scene.pk)
    asked = form.cleaned_data
    if asked["action"] == "reject" and library.reject(scene.pk, by=by, reason=asked["reason"]):
        messages.success(request, _("The scene is deleted."))
    elif asked["action"] == "approve" and library.approve(
        scene.pk, asked["video"], by=by, overruling=asked["overruling"]
    ):
        messages.success(request, _("The scene is on air."))
    else:
        scene.refresh_from_db()
        if scene.status == Status.HELD and scene.video == asked["video"]:
            messages.error(request, _("The gate objected to this scene. To air it, say that the gate is wrong."))
        else:
            messages.error(request, _("Nothing was done, because things have changed since that page was drawn."))
        return redirect("dashboard:scene", scene.pk)
    return redirect("dashboard:scenes")


@moderators_only
@require_safe
def file(request: HttpRequest, number: int, frame: int | None = None) -> HttpResponse:
    """These work while the town is off air."""
    scene = get_object_or_404(AnimatedScene, pk=number, status__in=(Status.HELD, Status.READY))
    try:
        if frame is None:
            return serving.stored(request, scene.video, "video/mp4")
        return serving.stored(request, scene.frames[frame]["file"], "image/jpeg")
    except (FileNotFoundError, IndexError):
        raise Http404 from None
