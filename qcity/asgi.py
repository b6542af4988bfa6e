"""The web server's entry point: pages and the API over HTTP, the town's stream over a websocket."""

import os
import resource

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "qcity.settings")
os.environ.setdefault("QCITY_PART", "web")

import django

django.setup()

from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from django.conf import settings  # noqa: E402
from django.core.asgi import get_asgi_application  # noqa: E402

from qcity.machine import vitals  # noqa: E402
from qcity.ops import overload  # noqa: E402
from qcity.web import garbage_collection, static_files  # noqa: E402
from qcity.web.api.shared_answers import SharedAnswers  # noqa: E402
from qcity.web.stream.routing import websocket_urlpatterns  # noqa: E402

if settings.QCITY_SERVING:
    static_files.collect()
    vitals.show()
    garbage_collection.collect_sparingly()
    # Each viewer is an open file, and the usual soft limit is 1,024, or 256 on macOS.
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS calls its hard limit infinite, and may refuse more than 10,240.
    resource.setrlimit(resource.RLIMIT_NOFILE, (10_240 if hard == resource.RLIM_INFINITY else hard, hard))

pages = SharedAnswers(overload.Shedding(get_asgi_application()))
application = ProtocolTypeRouter({"http": pages, "websocket": URLRouter(websocket_urlpatterns)})
