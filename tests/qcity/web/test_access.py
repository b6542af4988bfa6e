"""Who may use each route and socket. A route with no rule here fails the test, so none is added unconsidered."""

import re

import pytest
from channels.testing import WebsocketCommunicator
from django.apps import apps
from django.conf import settings
from django.db import transaction
from django.test import Client
from django.urls import get_resolver

from agents.llm import registry
from agents.models import Adapter, Experience, Mind, Night
from audience import replies, viewers
from moderation import gate, policy
from moderation.models import ListedWord
from qcity import asgi
from qcity.episodes.models import Episode
from qcity.pictures import hanging
from qcity.pictures.models import Picture
from qcity.web.stream.routing import websocket_urlpatterns
from tests.qcity.episodes.shelf import shelve, shelve_scene
from tests.support.fakes import FakeBackend
from tests.support.lines import line
from tests.support.towns import step
from world import inputs, scene
from world.models import Event
from world.towns import load_default

NOBODY, VIEWER, MODERATOR, CURATOR = set(), {"viewer"}, {"moderator"}, {"curator"}
STAFF = MODERATOR | CURATOR
ALL = {"visitor"} | VIEWER | STAFF
SECRET = "heldsecret"
TOWN = "api/v1/towns/<str:town>/"
EPISODES = "towns/<slug:slug>/episodes/"

PUBLIC = [
    *(
        "",
        "healthz",
        "catalog.js",
        "towns/<slug:slug>/",
        "towns/<slug:slug>/days/<int:day>/",
        "towns/<slug:slug>/days/",
        "towns/<slug:slug>/stats/",
    ),
    *("api/v1/schema/", "api/v1/towns/", TOWN, f"{TOWN}residents/<str:slug>/", f"{TOWN}days/<int:day>/"),
    *(f"{TOWN}{name}/" for name in ("events", "timeline", "seek", "stats", "previously")),
    *(f"{TOWN}{name}/" for name in ("threads", "polls", "standings")),
    f"{TOWN}stats/<str:table>.csv",
    f"{TOWN}events/<int:seq>/sound/",
    *("api/v1/pictures/<slug:key>.jpg", "api/v1/pictures/<slug:key>/"),
]
RULES = {
    # route: (who may GET, who may POST). The viewer is not the sender of the held reply.
    **dict.fromkeys(PUBLIC, (ALL, NOBODY)),
    EPISODES: (ALL, ALL),
    f"{EPISODES}feed.xml": (ALL, NOBODY),
    **{
        f"{EPISODES}<int:number>/{rest}": (ALL, NOBODY)
        for rest in ("", "progress/", "video.mp4", "poster.png", "subtitles-<str:language>.vtt")
    },
    **{
        f"{EPISODES}scenes/<int:number>/{rest}": (ALL, NOBODY)
        for rest in ("", "progress/", "video.mp4", "poster.jpg", "subtitles-<str:language>.vtt")
    },
    "staff/scenes/": (STAFF, CURATOR),
    "staff/scenes/<int:number>/": (MODERATOR, MODERATOR),
    **{f"staff/scenes/<int:number>/{name}": (MODERATOR, NOBODY) for name in ("video.mp4", "frame-<int:frame>.jpg")},
    "language/": (ALL, ALL),
    f"{TOWN}votes/": (NOBODY, VIEWER),
    f"{TOWN}predictions/": (ALL, VIEWER),
    "staff/polls/": (CURATOR, CURATOR),
    "api/v1/viewers/": (NOBODY, ALL),
    "api/v1/viewers/me/": (VIEWER, NOBODY),
    "api/v1/viewers/me/replies/": (VIEWER, NOBODY),
    f"{TOWN}residents/<str:slug>/replies/": (NOBODY, VIEWER),
    "api/v1/replies/<uuid:id>/": (MODERATOR, NOBODY),
    "api/v1/utterances/<int:id>/reports/": (NOBODY, VIEWER),
    r"api/v1/^(?:[\s\S]*/)?$": (NOBODY, NOBODY),
    # These take a researcher's token, which none of the four has.
    **{f"api/v1/lab/experiments/{rest}": (NOBODY, NOBODY) for rest in ("", "<int:id>/", "<int:id>/files/<str:name>/")},
    "metrics": (STAFF, NOBODY),
    "staff/": (STAFF, NOBODY),
    "staff/pictures/<int:id>/": (STAFF, NOBODY),
    "staff/switch/": (MODERATOR, MODERATOR),
    "staff/notices/": (STAFF, NOBODY),
    "staff/review/": (MODERATOR, NOBODY),
    "staff/review/items/": (MODERATOR, NOBODY),
    "staff/review/history/": (MODERATOR, NOBODY),
    "staff/review/act/": (NOBODY, MODERATOR),
    "admin/login/": (ALL, ALL),
    "admin/logout/": (NOBODY, STAFF),
    **{f"admin/{name}": (STAFF, STAFF) for name in ("", "password_change/")},
    "admin/password_change/done/": (STAFF, NOBODY),
    "admin/jsi18n/": (STAFF, NOBODY),
    "admin/autocomplete/": (NOBODY, NOBODY),
    "admin/r/<path:content_type_id>/<path:object_id>/": (NOBODY, NOBODY),
    "admin/^(?P<app_label>APPS)/$": (MODERATOR, MODERATOR),
    "admin/(?P<url>.*)$": (NOBODY, NOBODY),
    "admin/auth/user/<id>/password/": (NOBODY, NOBODY),
    "admin/world/town/<int:object_id>/control/": (CURATOR, CURATOR),
    "admin/world/town/<int:object_id>/now/": (CURATOR, NOBODY),
    **{
        f"admin/world/town/<int:object_id>/{name}/": (CURATOR, CURATOR)
        for name in ("rules", "ground", "state", "export", "good", "card")
    },
    **{
        f"admin/world/{name}/<int:object_id>/remove/": (CURATOR, CURATOR)
        for name in ("place", "resident", "thingtype", "thing")
    },
}
MINDS = ("mind", "relationship", "memory", "decision", "experience", "night", "adapter")
ADMIN = {
    # model: (who may view, add, change, delete)
    "world/town": (CURATOR, CURATOR, CURATOR, NOBODY),
    **{f"world/{name}": (CURATOR, CURATOR, CURATOR, NOBODY) for name in ("place", "resident", "thingtype", "thing")},
    **{f"world/{name}": (CURATOR, NOBODY, NOBODY, NOBODY) for name in ("event", "input")},
    **{f"agents/{name}": (CURATOR, NOBODY, NOBODY, NOBODY) for name in MINDS},
    "moderation/utterance": (MODERATOR, NOBODY, NOBODY, NOBODY),
    "moderation/auditentry": (MODERATOR, NOBODY, NOBODY, NOBODY),
    "moderation/listedword": (MODERATOR, MODERATOR, MODERATOR, MODERATOR),
    "moderation/policy": (MODERATOR, MODERATOR, MODERATOR, NOBODY),
    "auth/user": (NOBODY, NOBODY, NOBODY, NOBODY),
    "auth/group": (NOBODY, NOBODY, NOBODY, NOBODY),
}
for model, (view, add, change, delete) in ADMIN.items():
    RULES |= {
        f"admin/{model}/": (view, view),
        f"admin/{model}/add/": (add, add),
        f"admin/{model}/<path:object_id>/": (view, change),
        f"admin/{model}/<path:object_id>/change/": (view, change),
        f"admin/{model}/<path:object_id>/history/": (view, view),
        f"admin/{model}/<path:object_id>/delete/": (delete, delete),
    }
SOCKETS = {"ws/towns/<slug:town>/": "snapshot", "ws/towns/<slug:town>": "snapshot", "": "error"}
"""The first frame that every role gets. No socket has anything for staff alone."""


def routes(patterns, prefix=""):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield re.sub(r"(?<=<app_label>)[\w|]+", "APPS", prefix + str(pattern.pattern))


def address(route, reply, aired):
    """A URL for the route that names things which exist, so that a refusal is about the asker."""
    if "^" in route or "(?P" in route:
        return "/admin/moderation/" if "APPS" in route else "/" + re.split(r"[\^(]", route)[0] + "nowhere/"
    values = {"<str:town>": "qcity", "<slug:slug>": "qcity", "<str:slug>": "mina", "<int:day>": 1}
    values |= {"<str:name>": "report.html", "<str:table>": "drawn"}
    values |= {"<int:number>": Episode.objects.get().pk, "<str:language>": "ko", "<int:frame>": 0}
    values |= {"<uuid:id>": reply.pk, "<int:id>": aired.pk, "<path:content_type_id>": 0, "<path:object_id>": 0}
    if "pictures/" in route:
        values |= dict(
            zip(("<slug:key>", "<int:id>"), Picture.objects.values_list("key", "utterance").get(), strict=True)
        )
    if "<int:seq>" in route:
        values["<int:seq>"] = Event.objects.get(utterances=[aired.pk]).seq
    if (model := "/".join(route.split("/")[1:3])) in ADMIN:
        row = apps.get_model(*model.split("/")).objects.earliest("pk")
        values |= dict.fromkeys(("<path:object_id>", "<int:object_id>", "<id>"), row.pk)
    return "/" + re.sub("<.*?>", lambda found: str(values[found[0]]), route)


def ask(client, method, url):
    """Whether the request got through, and all that came back. Whatever it changed is undone."""
    cookies = client.cookies.output(header="")
    with transaction.atomic():
        response = client.generic(method, url, "{}" * (method == "POST"), "application/json")
        if response.status_code == 302 and response.url == f"{url}change/":
            response = client.generic(method, response.url)
        transaction.set_rollback(True)
    client.cookies.load(cookies)
    assert response.status_code < 500 or url == "/healthz", (method, url)
    sent_away = response.status_code == 302 and (response.url.startswith("/admin/login/") or url == "/admin/logout/")
    return not sent_away and response.status_code not in (401, 403, 404, 405), response.content.decode(errors="replace")


def plant_held_text(town):
    """A held name, a held reply and a blocked line, with an event that refers to all three as if by mistake."""
    sender, token = viewers.sign_up(f"{SECRET}.com")
    reply = replies.submit(sender, town.residents.get(slug="mina"), f"go to {SECRET}.com")
    blocked = line(SECRET, kind="speech", author="resident:1")
    assert (sender.name.status, reply.status) == ("held", "held")
    with scene.hold(town.pk) as held:
        held.emit("speech", 9, resident="mina", text=blocked.pk, message=reply.utterance_id, viewer=sender.name_id)
    return reply, token


@pytest.fixture
def clients(staff):
    return {
        "visitor": Client(),
        "viewer": Client(headers={"Authorization": f"Token {viewers.sign_up('Bo')[1]}"}),
        "moderator": staff("Moderator"),
        "curator": staff("Curator"),
    }


def test_every_route_and_socket_has_a_rule():
    assert set(routes(get_resolver().url_patterns)) ^ RULES.keys() == set()
    assert set(routes(websocket_urlpatterns)) == SOCKETS.keys()


def test_each_role_gets_through_exactly_where_it_may_and_held_text_reaches_only_moderators(town, clients):
    inputs.submit(town.pk, "weather", {"weather": "rainy"}, source="test")
    step(town)
    with registry.override(FakeBackend()):
        replies.submit(viewers.sign_up("Cy")[0], town.residents.get(slug="liam"), "hello")
        step(town, think=False)
    reply, token = plant_held_text(town)
    aired = line("hello", "approve")
    picture = hanging.store(town, b"\xff\xd8", author="staff:1")
    hanging.describe(picture, "A heron.", gate.Verdict("approve"), "en", author="sight")
    shelve_scene(town, pk=shelve(town).pk, status="ready")
    with scene.hold(town.pk) as held:
        held.emit("speech", resident="mina", to=None, text=aired.pk)
        held.things[1].picture = picture.key
        hanging.follow_review(held)
    ListedWord.objects.create(phrase="turnip")
    mind = Mind.objects.earliest("pk")
    Experience.objects.create(mind=mind, time=0, verb="rest")
    night = Night.objects.create(mind=mind, day=1, time=0)
    Adapter.objects.create(mind=mind, night=night, version=1, day=1, through=0)
    policy.set_mode("qcity", "automatic", by="mo")

    wrong, readers = [], set()
    for route, allowed in RULES.items():
        url = address(route, reply, aired)
        for method, may in zip(("GET", "POST"), allowed, strict=True):
            answers = {role: ask(client, method, url) for role, client in clients.items()}
            if (through := {role for role, (passed, _) in answers.items() if passed}) != may:
                wrong.append((method, url, through))
            readers |= {role for role, (_, body) in answers.items() if SECRET in body}
    assert wrong == []
    assert readers == MODERATOR
    own = Client(headers={"Authorization": f"Token {token}"}).get(f"/api/v1/replies/{reply.pk}/")
    assert own.json()["status"] == "held"


def test_staff_pages_need_the_staff_flag_a_csrf_token_and_the_permission(staff):
    held, moderator, curator = line(), staff("Moderator"), staff("Curator")
    forger = Client(enforce_csrf_checks=True)
    forger.force_login(moderator.user)
    approval = {"data": {"action": "approve", "ids": [held.pk]}, "content_type": "application/json"}
    assert forger.post("/staff/review/act/", **approval).status_code == 403
    assert forger.post("/staff/switch/", {"air": "off"}).status_code == 403
    curator.post("/admin/moderation/utterance/", {"action": "approve", "_selected_action": held.pk})
    moderator.user.is_staff = False
    moderator.user.save()
    assert moderator.post("/staff/review/act/", **approval).status_code == 403
    assert gate.visible([held.pk]) == {}


@pytest.fixture
def credentials(transactional_db, clients):
    town = load_default()
    plant_held_text(town)
    cookie = settings.SESSION_COOKIE_NAME
    return {
        "visitor": [],
        "viewer": [(b"authorization", clients["viewer"].defaults["HTTP_AUTHORIZATION"].encode())],
        **{role: [(b"cookie", f"{cookie}={clients[role].cookies[cookie].value}".encode())] for role in STAFF},
    }


async def test_sockets_give_every_role_the_same_public_story(credentials):
    for headers in credentials.values():
        for route, first in SOCKETS.items():
            for query in ("", "?after=0"):
                path = "/" + (route.replace("<slug:town>", "qcity") or "ws/staff/") + query
                socket = WebsocketCommunicator(asgi.application, path, headers)
                await socket.connect(30)
                frame = await socket.receive_from(30)
                await socket.disconnect()
                assert ('"speech"' in frame, '"error"' in frame) == (first == "snapshot", first == "error"), path
                assert SECRET not in frame
