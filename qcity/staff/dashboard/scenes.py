"""The staff's list of scenes by a video model. They cost money, so ordering takes a curator's permission."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from moderation.access import staff_with
from qcity.episodes.cut import in_language
from qcity.episodes.listing import SceneEntry
from qcity.episodes.models import UNDER_WAY, AnimatedScene, Episode, Take
from qcity.episodes.scenes import library, seam, takes, troubles
from qcity.episodes.storyboard.board import MOST_SHOTS

CURATING = "world.change_town"
SCENES, EPISODES = 30, 6
Status = AnimatedScene.Status


class OrderForm(forms.Form):
    """One of: an episode's story to order, a scene to try again, or one to cancel."""

    episode = forms.ModelChoiceField(Episode.objects.filter(status=Episode.Status.READY), required=False)
    thread = forms.IntegerField(required=False)
    retry = forms.IntegerField(min_value=1, max_value=2**31 - 1, required=False)
    cancel = forms.IntegerField(min_value=1, max_value=2**31 - 1, required=False)

    def carry_out(self, by: str) -> str:
        """Says what was done; empty if things have changed since the page was drawn."""
        asked = self.cleaned_data
        if asked["cancel"]:
            return _("The scene is cancelled.") if library.cancel(asked["cancel"], by=by) else ""
        if seam.is_on() and asked["retry"]:
            return _("The scene is ordered.") if library.retry(asked["retry"], by=by) else ""
        if seam.is_on() and (episode := asked["episode"]) and asked["thread"] in episode.threads:
            new = library.order(episode.town, episode.day, asked["thread"], by=by)[1]
            return _("The scene is ordered.") if new else _("That scene exists already. Nothing more is paid.")
        return ""


@staff_with("moderation.view_dashboard")
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "staff/scenes.html", _desk())
    if not request.user.has_perm(CURATING):
        raise PermissionDenied
    form = OrderForm(request.POST)
    if form.is_valid() and (done := form.carry_out(request.user.get_username())):
        messages.success(request, done)
    else:
        messages.error(request, _("Nothing was done, because things have changed since that page was drawn."))
    return redirect("dashboard:scenes")


def _desk() -> dict[str, Any]:
    language, scenes = translation.get_language() or "", AnimatedScene.objects.select_related("town").order_by("-pk")
    ready = Episode.objects.filter(status=Episode.Status.READY).exclude(threads=[]).select_related("town")
    stories = {
        (episode.town_id, episode.day, thread): (episode, in_language(question, language))
        for episode in ready.defer("subtitles").order_by("-pk")[:EPISODES]
        for thread, question in zip(episode.threads, episode.questions, strict=False)
    }
    taken = set(scenes.exclude(status=Status.REJECTED).values_list("town", "day", "thread"))
    offers: dict[tuple[int, int], list[dict[str, Any]]] = {}
    for key, (episode, question) in stories.items():
        if key not in taken:
            offers.setdefault(key[:2], []).append({"episode": episode, "thread": key[2], "question": question})
    listed = [*scenes.filter(status=Status.HELD), *scenes.exclude(status=Status.HELD)[:SCENES]]
    return {
        "on": seam.is_on(),
        "model": settings.QCITY_VIDEO_MODEL,
        "spent": takes.spent(),
        "cap": settings.QCITY_VIDEO_SECONDS_A_DAY,
        "most": MOST_SHOTS * seam.SECONDS,
        "each": seam.SECONDS,
        "offers": offers.values(),
        "rows": [_row(each, stories.get((each.town_id, each.day, each.thread), (None, ""))[1]) for each in listed],
    }


def _row(scene: AnimatedScene, question: str) -> dict[str, Any]:
    entry, stopped = SceneEntry(scene, {}), scene.status in library.STOPPED
    shots = list(scene.takes.filter(shot__gt=0).order_by("shot")) if scene.status in UNDER_WAY or stopped else []
    notes = [troubles.sentence(scene.trouble, scene.detail)] if scene.trouble else []
    if scene.status == Status.FILMING:
        notes += [troubles.sentence(take.trouble, take.detail) for take in shots if take.trouble]
        if any(take.status == Take.Status.WAITING for take in shots) and not takes.fits(scene):
            notes.append(_("It waits until the daily cap has room for all its shots."))
    unpaid = sum(take.status in (Take.Status.WAITING, Take.Status.FAILED) for take in shots)
    return {
        "scene": scene,
        "title": entry.title or question or _("Thread %(number)s") % {"number": scene.thread},
        "dateline": entry.dateline,
        "state": state(scene),
        "shots": [(take.shot, *_shot_state(take)) for take in shots],
        "notes": list(dict.fromkeys(notes)),
        "stopped": stopped,
        "cancellable": stopped or scene.status in UNDER_WAY,
        "cost": seam.SECONDS * (unpaid if shots else MOST_SHOTS),
    }


def state(scene: AnimatedScene) -> dict[str, str]:
    by = {"name": scene.decided_by}
    tone, text = {
        "ordered": ("", _("Drawing the storyboard")),
        "filming": ("", _("With the video model")),
        "finishing": ("", _("Adding voices, and checking frames")),
        "held": ("waiting", _("Waiting for a moderator")),
        "ready": ("good", _("On air, approved by %(name)s") % by),
        "rejected": ("", _("Removed by %(name)s") % by),
        "failed": ("bad", _("Failed")),
        "withdrawn": ("bad", _("Withdrawn, because a line in it was taken down")),
    }[scene.status]
    return {"tone": tone, "text": text}


def _shot_state(take: Take) -> tuple[str, str]:
    return {
        "waiting": ("", _("not sent")),
        "sending": ("waiting", _("unconfirmed")),
        "running": ("waiting", _("being made")),
        "fetched": ("good", _("fetched")),
    }.get(take.status, ("bad", _("failed")))
