"""Who may open a staff page."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

View = Callable[..., HttpResponse]
LONGEST_QUERY = 300


def staff_with(permission: str | None = None) -> Callable[[View], View]:
    """Send a stranger to log in, and refuse a user who is not staff or lacks the permission."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
            if not request.user.is_authenticated:
                return redirect_to_login(_way_back(request))
            if not request.user.is_staff or (permission and not request.user.has_perm(permission)):
                raise PermissionDenied
            return view(request, **arguments)

        return never_cache(guarded)

    return guard


def _way_back(request: HttpRequest) -> str:
    """A login ends in a GET, so what a form asked for comes back as the query."""
    asked = request.POST.copy()
    asked.pop("csrfmiddlewaretoken", None)
    return f"{request.path}?{asked.urlencode()[:LONGEST_QUERY]}" if asked else request.get_full_path()


moderators_only = staff_with("moderation.review")
