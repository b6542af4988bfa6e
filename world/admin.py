"""The town's records, to look at. What a curator may change is in `qcity.staff.curation`, and goes through inputs."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from world import clock
from world.models import Event, Input


class ReadOnlyAdmin(admin.ModelAdmin):
    """Nobody writes these here, not even a superuser."""

    actions = None
    show_full_result_count = False
    ordering = ("-id",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(ordering="time")
    def when(self, row: Any) -> str:
        return f"day {clock.day(row.time)}, {clock.face(row.time)}"


@admin.register(Event)
class EventAdmin(ReadOnlyAdmin):
    list_display = ("seq", "town", "when", "type", "salience")
    list_filter = ("town",)
    search_fields = ("=type",)
    search_help_text = "A type of event, such as speech or drew."


@admin.register(Input)
class InputAdmin(ReadOnlyAdmin):
    list_display = ("kind", "town", "source", "status", "reason", "created_at")
    list_filter = ("town",)
    search_fields = ("=kind", "=status", "^source")
    search_help_text = "A kind, a status, or the start of a source such as staff."
