"""The host's page for polls. They change the world, so it takes a curator's permission."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from audience import broadcast
from audience.polls import hosting, voting
from audience.polls.models import SECONDS
from audience.refusals import Refused
from moderation.access import staff_with
from qcity.staff.dashboard.figures import live_towns
from world import scene
from world.models import Town
from world.story import boons

SHOWN = 5


class PollForm(forms.Form):
    """One of: a new poll, the end of the poll that its sender saw, or a setting of the timer."""

    town = forms.ModelChoiceField(Town.objects.filter(live=True), to_field_name="slug")
    choices = forms.MultipleChoiceField(choices=[(kind, kind) for kind in boons.KINDS], required=False)
    seconds = forms.IntegerField(min_value=hosting.SHORTEST, max_value=hosting.LONGEST, required=False)
    end = forms.IntegerField(min_value=1, max_value=2**31 - 1, required=False)
    cancel = forms.IntegerField(min_value=1, max_value=2**31 - 1, required=False)
    minutes = forms.IntegerField(min_value=0, max_value=hosting.RAREST, required=False)

    def carry_out(self, by: str) -> str:
        """Says what was done. Raises Refused."""
        asked = self.cleaned_data
        if number := asked["end"] or asked["cancel"]:
            hosting.end_now(asked["town"], number, cancel=not asked["end"], by=by)
            return f"Poll {number} is {'counted' if asked['end'] else 'cancelled'}."
        if (minutes := asked["minutes"]) is not None:
            hosting.set_timer(asked["town"], minutes, by=by)
            return f"A poll opens every {minutes} min." if minutes else "No poll opens by itself."
        poll = hosting.open_poll(asked["town"], asked["choices"], asked["seconds"] or SECONDS, by=by)
        return f"Poll {poll.number} is open."


def _desk(town: Town) -> dict[str, Any]:
    air = broadcast.air(town.pk)
    ahead = broadcast.Air(False, air.delay, air.head, air.head)
    polls = voting.recent(town, ahead, None, SHOWN)
    return {
        "town": town,
        "delay": air.delay,
        "polls": polls,
        "choices": [(kind, boons.label(kind)) for kind in hosting.possible(scene.look(town.pk))],
        "minutes": hosting.timer(town.pk),
    }


@staff_with("world.change_town")
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        limits = {
            "seconds": SECONDS,
            "shortest": hosting.SHORTEST,
            "longest": hosting.LONGEST,
            "rarest": hosting.RAREST,
        }
        return render(request, "staff/polls.html", {"desks": [_desk(town) for town in live_towns()], **limits})
    form = PollForm(request.POST)
    try:
        if form.is_valid():
            messages.success(request, form.carry_out(request.user.get_username()))
    except Refused as refusal:
        messages.error(request, refusal.detail)
    for name, errors in form.errors.items():
        messages.error(request, f"{name.capitalize()}: {errors[0]}")
    return redirect("dashboard:polls")
