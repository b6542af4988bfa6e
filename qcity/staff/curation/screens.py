"""An admin whose add, change and remove pages submit inputs instead of saving rows."""

import secrets
from collections.abc import Callable
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.decorators import method_decorator

from qcity.engine import curating
from qcity.staff.curation.input_form import InputForm
from qcity.staff.curation.sending import Done, once
from qcity.web import town_links
from world import snapshots
from world.inputs import Payload
from world.models import Town


def source_of(request: HttpRequest) -> str:
    return f"staff:{request.user.pk}"


def desk_url(town: Town) -> str:
    return reverse("admin:world_town_change", args=[town.pk])


def town_meant(request: HttpRequest) -> Town:
    """The town in the address, or the one that the list just left was filtered by, or else the first."""
    filtered = QueryDict(request.GET.get("_changelist_filters")).get("town__id__exact")
    for town in Town.objects.order_by("id"):
        if request.GET["town"] == town.slug if "town" in request.GET else filtered in (None, str(town.pk)):
            return town
    raise Http404("There is no such town.")


def require(allowed: bool) -> None:
    if not allowed:
        raise PermissionDenied


class Screen(admin.ModelAdmin):
    """None of Django's own writing views is reachable: they would save rows, and inside a transaction."""

    actions = None

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def route(self, name: str, view: Callable[..., HttpResponse]) -> URLPattern:
        full_name = f"world_{self.opts.model_name}_{name}"
        return path(f"<int:object_id>/{name}/", self.admin_site.admin_view(once(view)), name=full_name)

    def find(self, request: HttpRequest, object_id: object) -> Any:
        require(self.has_view_or_change_permission(request))
        if (row := self.get_object(request, str(object_id))) is None:
            raise Http404(f"There is no such {self.opts.verbose_name}; it may just have been removed.")
        return row

    def show(self, request: HttpRequest, template: str, town: Town | None, title: str, **context: Any) -> HttpResponse:
        shared = {**self.admin_site.each_context(request), "opts": self.opts, "is_nav_sidebar_enabled": False}
        shared["ticket"] = secrets.token_hex(8)
        return render(request, f"admin/curate/{template}.html", {**shared, "town": town, "title": title, **context})

    def bind(self, request: HttpRequest, form: type[InputForm], town: Town, row: Any = None) -> InputForm:
        data, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
        return form(data, town, row, source=source_of(request), files=files)

    def applied(self, request: HttpRequest, town: Town, what: str, warnings: list[str]) -> HttpResponse:
        told = [(messages.SUCCESS, f"Applied: {what}."), *((messages.WARNING, warning) for warning in warnings)]
        return Done(desk_url(town), told)

    def petition(self, request: HttpRequest, form: InputForm, title: str, **context: Any) -> HttpResponse:
        may_submit = self.has_change_permission(request) if form.row else self.has_add_permission(request)
        require(may_submit or (bool(form.row) and not form.is_bound))
        if form.is_bound and form.submit():
            return self.applied(request, form.town, title[0].lower() + title[1:], form.warnings)
        snapshot = snapshots.current(form.town) if form.map_tool else None
        return self.show(
            request, "form", form.town, title, form=form, may_submit=may_submit, snapshot=snapshot, **context
        )


class PartScreen(Screen):
    """The pages for one kind of a town's parts."""

    petition_form: type[InputForm]
    removal_kind: str
    removal_verb = "Remove"
    list_filter: ClassVar[tuple[str, ...]] = ("town",)

    def removal(self, row: Any) -> Payload:
        return {"slug": row.slug}

    def consequences(self, row: Any) -> list[str]:
        return []

    def get_urls(self) -> list[URLPattern]:
        return [self.route("remove", self.remove_view), *super().get_urls()]

    @method_decorator(once)
    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        require(self.has_add_permission(request))
        town = town_meant(request)
        form = self.bind(request, self.petition_form, town)
        title = f"Add {self.opts.verbose_name} to {town}"
        return self.petition(request, form, title, other_towns=town_links.others(town))

    @method_decorator(once)
    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        row = self.find(request, object_id)
        form = self.bind(request, self.petition_form, row.town, row)
        if getattr(row, "retired", False):
            return self.petition(request, form, f"Bring back {row}", submit="Bring back")
        remove_url = reverse(f"admin:world_{self.opts.model_name}_remove", args=[row.pk]) + f"?town={row.town.slug}"
        return self.petition(request, form, f"Change {row}", remove_url=remove_url, remove_verb=self.removal_verb)

    def remove_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        require(self.has_change_permission(request))
        if request.method == "POST" and not self.get_object(request, str(object_id)):
            messages.warning(request, f"That {self.opts.verbose_name} had already been removed.")
            return redirect(desk_url(town_meant(request)))
        row = self.find(request, object_id)
        title, refusal = f"{self.removal_verb} {row}", ""
        if request.method == "POST":
            outcome = curating.ask(row.town, self.removal_kind, self.removal(row), source=source_of(request))
            if outcome.status == "applied":
                return self.applied(request, row.town, f"{self.removal_verb.lower()} {row}", [])
            refusal = outcome.reason
        context = {"refusal": refusal, "consequences": self.consequences(row), "verb": self.removal_verb}
        return self.show(request, "remove", row.town, title, **context)
