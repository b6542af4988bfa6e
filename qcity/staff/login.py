"""The staff login, with a limit on guesses."""

from unicodedata import normalize

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from audience import addresses, limits
from audience.refusals import Busy


def login(request: HttpRequest) -> HttpResponse:
    """Attempts are counted before the password is hashed, so a flood of them costs little and none slips through."""
    if request.method == "POST":
        account = normalize("NFKC", request.POST.get("username", "")[:1000].strip())  # As the form will read it.
        try:
            limits.spend("logins", address=addresses.of(request), account=account)
        except Busy as busy:
            headers = {"Retry-After": str(busy.retry_after)}
            return HttpResponse(f"{busy}\n", status=429, content_type="text/plain; charset=utf-8", headers=headers)
    response = admin.site.login(request)
    if response.get("Location") == reverse("admin:index") and request.user.has_perm("moderation.view_dashboard"):
        response["Location"] = reverse("dashboard:page")  # Staff's home, unless they were on their way elsewhere.
    return response
