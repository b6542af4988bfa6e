"""Static files: collected and compressed when they change, then served by WhiteNoise."""

import hashlib
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from django.http import HttpRequest, HttpResponse
from whitenoise.middleware import WhiteNoiseMiddleware

from qcity.machine import locks
from qcity.machine.home import Home

UNUSED = ["rest_framework"]  # The API answers in JSON only.


def collect() -> None:
    """Bring STATIC_ROOT up to date. With nothing changed this only lists the sources."""
    sources = sorted(
        (name, storage.size(name), storage.get_modified_time(name).timestamp())
        for finder in get_finders()
        for name, storage in finder.list(UNUSED)
    )
    fingerprint = hashlib.sha256(repr(sources).encode()).hexdigest()
    run = Home(settings.QCITY_HOME).folder("run")
    stamp = run / "static.sha256"
    with locks.exclusive(run / "static.lock"):
        if not (settings.STATIC_ROOT.is_dir() and stamp.exists() and stamp.read_text() == fingerprint):
            stamp.unlink(missing_ok=True)
            call_command("collectstatic", interactive=False, clear=True, ignore_patterns=UNUSED, verbosity=0)
            stamp.write_text(fingerprint)


class StaticFilesMiddleware(WhiteNoiseMiddleware):
    @staticmethod
    def serve(static_file: Any, request: HttpRequest) -> HttpResponse:
        # WhiteNoise streams from a blocking iterator, which Django under ASGI warns of and then reads whole anyway.
        found = static_file.get_response(request.method, request.META)
        response = HttpResponse(status=int(found.status))
        del response["Content-Type"]
        if found.file:
            with found.file as file:
                response.content = file.read()
        for name, value in found.headers:
            response[name] = value
        return response
