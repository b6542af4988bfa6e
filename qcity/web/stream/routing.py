from typing import Any

from django.urls import path, re_path

from qcity.web.stream.consumer import TownConsumer

consumer: Any = TownConsumer.as_asgi()

websocket_urlpatterns = [
    path("ws/towns/<slug:town>/", consumer),
    path("ws/towns/<slug:town>", consumer),  # A socket cannot follow a redirect.
    re_path("", consumer),  # Says that there is no such address, where Channels would raise.
]
