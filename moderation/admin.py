"""Review and the gate's settings in the Django admin. Text can be decided on here, but never edited."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from moderation import actions, forms, lists, review
from moderation.gate import storable
from moderation.models import AuditEntry, ListedWord, Policy, Utterance

MOST_TAKEN_DOWN = 200


class RecordAdmin(admin.ModelAdmin):
    ordering = ("-id",)
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class SettingAdmin(admin.ModelAdmin):
    """Changes to how the gate behaves go into the audit log."""

    @admin.display(description="town", ordering="scope")
    def town(self, row: ListedWord | Policy) -> str:
        return forms.scopes().get(row.scope, f"“{row.scope}” is no town's slug, so this does nothing")

    def save_model(self, request: HttpRequest, obj: Any, form: ModelForm, change: bool) -> None:
        super().save_model(request, obj, form, change)
        values = ", ".join(f"{name}: {value}" for name, value in form.cleaned_data.items() if value)
        review.audit(f"set {self.opts.verbose_name}", by=request.user.get_username(), reason=values)

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        review.audit(f"removed {self.opts.verbose_name}", by=request.user.get_username(), reason=str(obj))
        super().delete_model(request, obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for row in queryset:
            self.delete_model(request, row)


@admin.register(Utterance)
class UtteranceAdmin(RecordAdmin):
    list_display = ("id", "text", "status", "kind", "context", "author", "scope", "why", "created_at")
    list_filter = ("status", "kind")
    search_fields = ("text", "=author")
    actions = ("approve", "reject", "restore", "take_down")

    def has_review_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("moderation.review")

    @admin.display(description="reasons")
    def why(self, line: Utterance) -> str:
        return "; ".join(line.reasons)

    @admin.action(description="Approve the selected held lines", permissions=["review"])
    def approve(self, request: HttpRequest, lines: QuerySet[Utterance]) -> None:
        ids = list(lines.values_list("pk", flat=True))
        done = review.approve(ids, by=request.user.get_username())
        self.message_user(request, actions.decided("Approved", done, ids))

    @admin.action(description="Reject the selected held lines", permissions=["review"])
    def reject(self, request: HttpRequest, lines: QuerySet[Utterance]) -> None:
        ids = list(lines.values_list("pk", flat=True))
        done = review.reject(ids, by=request.user.get_username())
        self.message_user(request, actions.decided("Rejected", done, ids))

    @admin.action(description="Hold the selected rejected lines again", permissions=["review"])
    def restore(self, request: HttpRequest, lines: QuerySet[Utterance]) -> None:
        ids = list(lines.values_list("pk", flat=True))
        self.message_user(request, actions.restored(review.restore(ids, by=request.user.get_username()), ids))

    @admin.action(description="Take down the selected lines, for good", permissions=["review"])
    def take_down(self, request: HttpRequest, lines: QuerySet[Utterance]) -> HttpResponse | None:
        """Asks first. The answer names each line, so that one written meanwhile is not swept up by "select all"."""
        ids = list(lines.values_list("pk", flat=True)[: MOST_TAKEN_DOWN + 1])
        if len(ids) > MOST_TAKEN_DOWN:
            self.message_user(request, f"Take down at most {MOST_TAKEN_DOWN} lines at a time.", messages.ERROR)
        elif "confirmed" in request.POST:
            reason = request.POST.get("reason") or "from the admin"
            erased = review.take_down(ids, by=request.user.get_username(), reason=reason)
            self.message_user(request, actions.taken_down(erased, ids))
        else:
            title = f"Take down {len(ids)} line{'s' * (len(ids) != 1)}?"
            context = self.admin_site.each_context(request) | {"title": title, "lines": lines.filter(pk__in=ids)}
            return TemplateResponse(request, "moderation/take_down.html", context)
        return None


@admin.register(AuditEntry)
class AuditEntryAdmin(RecordAdmin):
    list_display = ("at", "by", "action", "author", "text", "reason")
    list_filter = ("action",)
    search_fields = ("text", "by", "=author")

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> tuple[Any, bool]:
        return queryset.filter(lists.audit_matching(storable(search_term))) if search_term else queryset, False


@admin.register(ListedWord)
class ListedWordAdmin(SettingAdmin):
    form = forms.ListedWordForm
    list_display = ("phrase", "action", "town")
    list_filter = ("action", "scope")
    search_fields = ("phrase",)

    def save_model(self, request: HttpRequest, obj: ListedWord, form: ModelForm, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if stopped := review.apply_word(obj, by=request.user.get_username()):
            self.message_user(request, f"Replies on their way that this stopped: {len(stopped)}.")


@admin.register(Policy)
class PolicyAdmin(SettingAdmin):
    form = forms.PolicyForm
    list_display = ("town", "mode", "slow", "uncovered")
