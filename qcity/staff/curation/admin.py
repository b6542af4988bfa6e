"""The curator's screens, one for each model that may be changed."""

import json
from typing import Any

from django.contrib import messages
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.decorators import method_decorator
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from qcity.engine import townfiles
from qcity.staff.curation import desk
from qcity.staff.curation.cards.form import CardForm
from qcity.staff.curation.object_forms import ObjectForm, ObjectTypeForm
from qcity.staff.curation.resident_forms import ResidentForm
from qcity.staff.curation.screens import PartScreen, Screen, desk_url, require, source_of
from qcity.staff.curation.sending import once
from qcity.staff.curation.story_forms import FortuneForm, GoodForm
from qcity.staff.curation.town_forms import (
    GroundForm,
    PauseForm,
    PlaceForm,
    RulesForm,
    SpeedForm,
    WeatherForm,
    WellForm,
)
from qcity.staff.curation.uploading import UploadForm
from world import population, snapshots, wardrobe, well
from world.inputs import Payload
from world.models import Place, Resident, Thing, ThingType, Town
from world.rules import Rules

CONTROLS = {"speed": SpeedForm, "weather": WeatherForm, "paused": PauseForm, "level": WellForm, "fortune": FortuneForm}


class TownScreen(Screen):
    list_display = ("name", "slug", "language", "paused", "speed", "weather")
    ordering = ("id",)

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("control", self.control_view),
            self.route("rules", self.rules_view),
            self.route("ground", self.ground_view),
            self.route("good", self.good_view),
            self.route("card", self.card_view),
            self.route("state", self.state_view),
            self.route("now", require_safe(self.now_view)),
            self.route("export", self.export_view),
            *super().get_urls(),
        ]

    @method_decorator(once)
    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """Towns come from files."""
        require(self.has_add_permission(request))
        sent = (request.POST, request.FILES) if request.method == "POST" else (None, None)
        form = UploadForm(*sent, initial={"slug": request.GET.get("town")})
        if (what := form.submit(request.user, source_of(request))) and form.town:
            return self.applied(request, form.town, what, form.warnings)
        return self.show(request, "upload", None, "Upload a town file", form=form)

    @method_decorator(once)
    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """The desk: the map, the controls and everything in the town. Posting to it places an object."""
        town = self.find(request, object_id)
        form = self.bind(request, ObjectForm, town)
        if form.is_bound:
            require(request.user.has_perm("world.add_thing"))
            if form.submit():
                return self.applied(
                    request, town, "place the {type} at ({x}, {y})".format(**form.cleaned_data), form.warnings
                )
        return self.show(request, "desk", town, town.name, form=form, **desk.overview(town))

    def now_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        """The desk again, for an open page to keep up by. Waiting messages are left for a page that is read."""
        town = self.find(request, object_id)
        form = self.bind(request, ObjectForm, town)
        return self.show(request, "desk", town, town.name, form=form, messages=(), **desk.overview(town))

    def control_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        town = self.find(request, object_id)
        require(self.has_change_permission(request))
        if request.method != "POST":  # Where the login page sends a curator whose login had ended.
            messages.warning(request, "Your login had ended, so nothing was changed. Please try again.")
            return redirect(desk_url(town))
        pressed = next((name for name in CONTROLS if name in request.POST), "speed")
        form = CONTROLS[pressed](request.POST, town, source=source_of(request))
        if form.submit():
            return self.applied(request, town, desk.summary(*form.as_input()), [])
        for name, errors in form.errors.items():
            messages.error(request, f"{name.capitalize()}: {errors[0]}" if name in form.fields else str(errors[0]))
        return redirect(desk_url(town))

    def rules_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        town = self.find(request, object_id)
        return self.petition(request, self.bind(request, RulesForm, town, town), f"Change the rules of {town}")

    def ground_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        town = self.find(request, object_id)
        return self.petition(request, self.bind(request, GroundForm, town, town), f"Paint the ground of {town}")

    def good_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        town = self.find(request, object_id)
        require(self.has_change_permission(request))
        return self.petition(request, self.bind(request, GoodForm, town), f"Place a good in {town}", submit="Place")

    def card_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        town = self.find(request, object_id)
        require(request.user.has_perms(["world.add_resident", "world.add_place"]))
        sent = (request.POST, request.FILES) if request.method == "POST" else (None, None)
        form = CardForm(sent[0], sent[1], town)
        moved_in, look = form.submit(source_of(request)), {}
        if form.casting:
            who = form.casting.resident
            if moved_in:
                return self.applied(request, town, f"move in {who.name}", form.casting.warnings)
            look = wardrobe.as_drawn(who.look.model_dump(exclude_defaults=True), who.species)
        return self.show(request, "card", town, f"Import a card into {town}", form=form, look=json.dumps(look))

    def state_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        return JsonResponse(snapshots.current(self.find(request, object_id)))

    def export_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        town = self.find(request, object_id)
        headers = {"Content-Disposition": content_disposition_header(True, f"{town.slug}.yaml")}
        return HttpResponse(townfiles.export(town), content_type="application/yaml; charset=utf-8", headers=headers)


class PlaceScreen(PartScreen):
    list_display = ("name", "town", "kind", "x", "y", "w", "h")
    petition_form, removal_kind = PlaceForm, "remove_place"

    def consequences(self, row: Place) -> list[str]:
        losses = {"cafe": "nobody can eat", "fields": "no food is grown"}
        last = row.kind in losses and row.town.places.filter(kind=row.kind).count() == 1
        return ["Whoever is there, or on the way, stops.", *([f"Without it, {losses[row.kind]}."] if last else [])]


class ResidentScreen(PartScreen):
    list_display = ("name", "town", "role", "home", "workplace", "retired")
    list_filter = ("town", "retired")
    petition_form, removal_kind, removal_verb = ResidentForm, "retire_resident", "Retire"

    def consequences(self, row: Resident) -> list[str]:
        staying = list(row.town.residents.filter(retired=False).exclude(pk=row.pk))
        rules = Rules(**row.town.rules)
        spilt = population.spill(row.town, rules, len(staying))
        found = [
            f"{row.name} leaves the map and puts down any objects. Every memory stays, theirs and the others'.",
            f"The well will hold {well.capacity(rules, len(staying))} units."
            + (f" {spilt} of those in it now will be lost." if spilt else ""),
            "You can bring them back later.",
        ]
        workplace = row.town.places.filter(slug=row.workplace).first()
        if workplace and all(other.workplace != workplace.slug for other in staying):
            found.insert(1, f"Nobody else works at {workplace.name}.")
        return found


class ObjectTypeScreen(PartScreen):
    list_display = ("name", "town", "use", "portable")
    petition_form, removal_kind = ObjectTypeForm, "remove_object_type"

    def consequences(self, row: ThingType) -> list[str]:
        return [f"Objects of this type go with it: {row.thing_set.count()} just now."]


class ObjectScreen(PartScreen):
    list_display = ("__str__", "town", "x", "y", "holder")
    list_select_related = ("town", "type")
    petition_form, removal_kind = ObjectForm, "remove_object"

    def removal(self, row: Thing) -> Payload:
        return {"object": row.number}

    def consequences(self, row: Thing) -> list[str]:
        return ["Residents who have seen it will notice that it is gone."]


SCREENS: dict[type[Model], type[Screen]] = {
    Town: TownScreen,
    Place: PlaceScreen,
    Resident: ResidentScreen,
    ThingType: ObjectTypeScreen,
    Thing: ObjectScreen,
}
