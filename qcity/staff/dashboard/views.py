from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from audience import broadcast
from moderation import policy
from moderation.access import moderators_only, staff_with
from moderation.models import MAX_SLOW, Policy
from qcity.staff.dashboard import figures
from world.models import Town

hosts_only = staff_with("moderation.view_dashboard")


class SwitchForm(forms.Form):
    """One switch, for one town or, with none named, for all."""

    town = forms.ModelChoiceField(Town.objects.all(), to_field_name="slug", required=False)
    air = forms.ChoiceField(choices=[("off", "off"), ("on", "on")], required=False)
    mode = forms.ChoiceField(choices=Policy.Mode.choices, required=False)
    delay = forms.IntegerField(min_value=0, max_value=broadcast.MAX_DELAY, required=False)
    slow = forms.IntegerField(min_value=0, max_value=MAX_SLOW, required=False)

    def wish(self) -> str:
        """What throwing it would do, in words."""
        wording = {"air": "go {} air", "mode": "set the gate to {}", "delay": "delay by {} s", "slow": "slow mode {} s"}
        asked = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        wishes = ", ".join(words.format(asked[name]) for name, words in wording.items() if name in asked)
        return wishes and (f"{wishes} in {asked['town'].name}" if "town" in asked else wishes)

    def throw(self, by: str) -> None:
        town, air, mode, delay = (self.cleaned_data[name] for name in ("town", "air", "mode", "delay"))
        if mode:
            policy.set_mode(town.slug if town else "", mode, by=by)
        if (slow := self.cleaned_data["slow"]) is not None:
            policy.set_slow(town.slug if town else "", slow, by=by)
        for each in [town] if town else figures.live_towns():
            if air:
                broadcast.set_off_air(each, air == "off", by=by)
            if delay is not None:
                broadcast.set_delay(each, delay, by=by)


@hosts_only
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    context = figures.overview() | figures.switches() | {"max_delay": broadcast.MAX_DELAY, "max_slow": MAX_SLOW}
    return render(request, "moderation/dashboard.html", context)


@staff_with()
@require_safe
def notices(request: HttpRequest) -> HttpResponse:
    return render(request, "staff/notices.html")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """In place of Django's page for a failed CSRF check, which a login in another tab is enough to cause."""
    form = SwitchForm(request.POST) if request.path == reverse("dashboard:switch") else None
    return render(request, "staff/not_done.html", {"switch": form}, status=403)


@moderators_only
@require_http_methods(["GET", "POST"])
def switch(request: HttpRequest) -> HttpResponse:
    """A GET is the way back from a login that interrupted a switch. It only offers to throw it."""
    if request.method == "GET":
        return render(request, "staff/not_done.html", {"switch": SwitchForm(request.GET)})
    form = SwitchForm(request.POST)
    if form.is_valid():
        form.throw(request.user.get_username())
    for name, errors in form.errors.items():
        messages.error(request, f"{name.capitalize()}: {errors[0]}")
    return redirect("dashboard:page")
