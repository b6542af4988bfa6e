"""Curators' forms take turns, and one that is sent twice is carried out once."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib import messages
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from agents.llm import locks

View = Callable[..., Any]
REMEMBERED = 20


class Done(HttpResponseRedirect):
    """The answer to a form that has been carried out: where to go next, and messages to show there."""

    def __init__(self, url: str, told: list[tuple[int, str]]) -> None:
        super().__init__(url)
        self.told = told


@contextmanager
def turn() -> Iterator[None]:
    """No other form changes a town between this one's reading it and the outcome of its input."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [locks.CURATOR])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [locks.CURATOR])


def fingerprint(request: HttpRequest) -> str:
    """The same only for the same entries on the same showing of a page, which `ticket` names."""
    files = [(file.name, file.size) for file in request.FILES.dict().values() if not isinstance(file, list)]
    return hashlib.sha256(repr((request.get_full_path(), request.POST.dict(), files)).encode()).hexdigest()


def once(view: View) -> View:
    """A browser shows only the answer to the second click of a double click, so that gets the first one's."""

    def carry_out(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # Read anew: the request's own copy of the session is from before its turn.
        session = type(request.session)(request.session.session_key)
        sent, key = session.get("sent", []), fingerprint(request)
        if earlier := [Done(url, told) for other, url, told in sent if other == key]:
            return earlier[0]
        response = view(request, *args, **kwargs)
        if isinstance(response, Done) and request.POST.get("ticket"):
            session["sent"] = [*sent, (key, response.url, response.told)][-REMEMBERED:]
            session.save()
        return response

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method != "POST":
            return view(request, *args, **kwargs)
        with turn():
            response = carry_out(request, *args, **kwargs)
        for level, text in response.told if isinstance(response, Done) else ():
            messages.add_message(request, level, text)
        return response

    return guarded
