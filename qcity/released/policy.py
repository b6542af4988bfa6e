"""The Content-Security-Policy's middleware, for a host's own settings that still name it."""

from collections.abc import Callable

from csp.middleware import CSPMiddleware
from csp.utils import build_policy
from django.http import HttpRequest, HttpResponse

POLICY = build_policy()

View = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: View) -> CSPMiddleware:
    return CSPMiddleware(get_response)
