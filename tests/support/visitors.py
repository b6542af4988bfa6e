"""People who use the API, and things for them to find there."""

from datetime import timedelta

from django.contrib.auth.models import Group, User
from django.db.models import F
from django.test import Client

from moderation import gate
from moderation.models import Utterance
from world import scene
from world.models import Event

API = "/api/v1"
TOWN = f"{API}/towns/qcity"
FRIENDLY = "Good morning! How are you today?"


class Visitor(Client):
    def __init__(self, address="203.0.113.1", **headers):
        super().__init__(REMOTE_ADDR=address, **headers)

    def send(self, path, **body):
        return self.post(path, body, content_type="application/json")

    def sign_up(self, name="Ana"):
        response = self.send(f"{API}/viewers/", name=name)
        assert response.status_code == 201, response.content
        self.token = response.json()["token"]
        self.defaults["HTTP_AUTHORIZATION"] = f"Token {self.token}"
        return self

    def reply(self, text=FRIENDLY, to="mina", **more):
        return self.send(f"{TOWN}/residents/{to}/replies/", text=text, **more)

    def read(self, path):
        response = self.get(path)
        assert response.status_code == 200, response.content
        return response.json()

    def follow(self, response):
        return self.read(f"{API}/replies/{response.json()['id']}/")


def staff(group):
    user = User.objects.create_user(group.lower(), is_staff=True)
    user.groups.add(Group.objects.get(name=group))
    visitor = Visitor()
    visitor.force_login(user)
    return visitor


def refusal(response):
    body = response.json()
    assert set(body) == {"detail", "code"} and body["detail"].strip()
    return response.status_code, body["code"]


def line(text, verdict="approve", kind="speech"):
    return gate.record(text, gate.Verdict(verdict), kind=kind, author="resident:1")


def say(town, text, type="speech", resident="mina"):
    """Put a resident's line in the log. Returns its event."""
    with scene.hold(town.pk) as held:
        event = held.emit(type, 6, resident=resident, text=line(text, kind=type).pk)
    town.refresh_from_db()
    return event


def age(town, seconds):
    """As if this long had passed."""
    Event.objects.filter(town=town).update(created_at=F("created_at") - timedelta(seconds=seconds))
    Utterance.objects.update(created_at=F("created_at") - timedelta(seconds=seconds))


def public_reads(town):
    cards = [f"residents/{slug}/" for slug in town.residents.values_list("slug", flat=True)]
    reads = ["", "events/?limit=1000", "timeline/", "seek/?time=99999", "stats/", "days/1/", "previously/", "threads/"]
    return [f"{TOWN}/{read}" for read in (*reads, *cards)]


def everything_public(visitor, town):
    return "".join(str(visitor.read(path)) for path in public_reads(town))
