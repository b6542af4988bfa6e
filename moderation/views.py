"""The review page, and the three calls behind it."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe
from pydantic import ValidationError

from moderation import actions, lists
from moderation.access import moderators_only
from moderation.gate import storable


@moderators_only
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "moderation/review.html", {"minutes": actions.TIME_OUT_MINUTES})


@moderators_only
@require_safe
def items(request: HttpRequest) -> HttpResponse:
    listing = lists.LISTS.get(request.GET.get("list", "held"))
    if listing is None:
        return JsonResponse({"detail": f"The list must be one of: {', '.join(lists.LISTS)}."}, status=400)
    found = listing(storable(request.GET.get("search", "").strip()[:200]))
    return JsonResponse({"items": found, "counts": lists.counts(), "now": timezone.now()})


@moderators_only
@require_safe
def history(request: HttpRequest) -> HttpResponse:
    return JsonResponse(lists.history(storable(request.GET.get("author", "")[:100])))


@moderators_only
@require_POST
def act(request: HttpRequest) -> HttpResponse:
    try:
        asked = actions.Request.model_validate_json(request.body)
    except ValidationError as error:
        fault = error.errors()[0]
        return JsonResponse({"detail": f"{'.'.join(map(str, fault['loc'])) or 'body'}: {fault['msg']}."}, status=400)
    by, started = request.user.get_username(), timezone.now()
    detail = actions.perform(asked, by=by)
    return JsonResponse({"detail": detail, "undo": actions.undoable(asked, by=by, since=started)})
