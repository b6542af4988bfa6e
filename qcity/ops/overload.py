"""When requests come faster than the database's connections can serve them: saying so, and saying it early."""

import json
import time
from collections.abc import Awaitable, Callable
from itertools import islice
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from psycopg_pool import PoolTimeout

from qcity.machine.pooled import Pooled

BUSY = "busy", "The town has more requests than it can serve just now. Try again shortly."
AWAY = "unavailable", "The town's database is not answering. Try again shortly."
RETRY_SECONDS = 5
PATIENCE_SECONDS = 6
"""Of the 10 s after which the pool gives up on a request. Any less would refuse many that it goes on to serve."""
ALWAYS_TAKEN = ("/static/", "/healthz", "/metrics", "/staff/", "/admin/")
"""Files need no database, and in a flood staff must still be able to look, and to go off air."""

Application = Callable[[Any, Any, Any], Awaitable[None]]


def cause(error: Exception) -> tuple[str, str]:
    """A code and a sentence. The pool times out alike whether its connections are all taken or none can be made."""
    return BUSY if isinstance(error.__cause__, PoolTimeout) and _pool_is_full() else AWAY


def _pool_is_full() -> bool:
    return Pooled.count() >= settings.QCITY_POOL_SIZE


class Shedding:
    """Turns new requests away while more are overdue than there are connections. A short burst is served whole."""

    def __init__(self, application: Application, clock: Callable[[], float] = time.monotonic) -> None:
        self.application, self.clock = application, clock
        self.arrivals: dict[object, float] = {}
        """Of the requests being served, oldest first."""

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if self._overloaded() and not scope["path"].startswith(ALWAYS_TAKEN):
            headers = [(b"content-type", b"application/json"), (b"retry-after", b"%d" % RETRY_SECONDS)]
            await send({"type": "http.response.start", "status": 503, "headers": headers})
            await send(
                {"type": "http.response.body", "body": json.dumps({"detail": BUSY[1], "code": BUSY[0]}).encode()}
            )
            return
        self.arrivals[request := object()] = self.clock()
        try:
            await self.application(scope, receive, send)
        finally:
            del self.arrivals[request]

    def _overloaded(self) -> bool:
        first_waiting = next(islice(self.arrivals.values(), settings.QCITY_POOL_SIZE, None), None)
        return first_waiting is not None and self.clock() - first_waiting > PATIENCE_SECONDS and _pool_is_full()


class PagesUnavailable(MiddlewareMixin):
    """A page that got no database says why, as the API does."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OperationalError | InterfaceError):
            return None
        headers = {"Retry-After": str(RETRY_SECONDS)}
        return HttpResponse(f"{cause(error)[1]}\n", "text/plain; charset=utf-8", 503, headers=headers)
