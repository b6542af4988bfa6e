"""A picture's way from the curator's form to the town's talk, and out again."""

import io
from datetime import timedelta

import pytest
from django.contrib.auth.models import Group, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.utils import timezone

from agents.cognition import fidelity
from agents.llm import images, registry
from agents.llm.seam import Unavailable
from agents.models import Memory
from audience import broadcast, log
from moderation import review
from moderation.models import Utterance
from qcity.engine import headless, townfiles
from qcity.lab.saves import adopting, archive, capturing, restoring
from qcity.ops import retention
from qcity.pictures import describing, tasks
from qcity.pictures.models import Picture
from tests.qcity.staff.curation.forms import Form, of, submit
from tests.support.fakes import FakeBackend
from tests.support.hamlet import edited, found, read
from tests.support.photos import phone_photo
from tests.support.towns import arrange, step, told
from world import clock, snapshots

pytestmark = pytest.mark.django_db
HERON = "A heron stands in a pond."


@pytest.fixture
def hamlet():
    """Zoë stands by the bell, and René too far off to see it."""
    town = found()
    arrange(town, {"zoe": {"x": 3, "y": 5}, "rene": {"x": 12, "y": 1}}, paused=True)
    return town


@pytest.fixture
def cora(client):
    curator = User.objects.create_user("cora", is_staff=True)
    curator.groups.add(Group.objects.get(name="Curator"))
    client.force_login(curator)
    return client


def photo(raw=None):
    return SimpleUploadedFile("IMG_0001.JPG", raw or phone_photo())


def hang(cora, town, description=HERON):
    assert "Applied" in submit(cora, of(town.things.get()), picture=photo(), description=description).text
    step(town, think=False)
    return town.pictures.latest("pk")


def address(town):
    town.refresh_from_db()
    return snapshots.current(town)["objects"][0]["picture"]


def seen(town):
    memories = Memory.objects.filter(mind__resident__town=town, text__startswith="I looked at the picture")
    return [(slug, text.rpartition(": ")[2]) for slug, text in memories.values_list("mind__resident__slug", "text")]


def test_a_model_describes_it_in_a_worker_and_only_then_does_anyone_see_it(hamlet, cora):
    depth = len(connection.atomic_blocks)
    eyes = FakeBackend(lines=[HERON], before_call=lambda *_: depths.append(len(connection.atomic_blocks)))
    with registry.override(eyes):
        depths, left_open = [], hang(cora, hamlet, "") and Form(cora, of(hamlet.things.get()))
        assert (address(hamlet), seen(hamlet), depths) == (None, [], [])
        assert "being described" in cora.get(of(hamlet)).text
        tasks.describe()
        tasks.describe()
        left_open.send(x=4)
    step(hamlet, 2)
    assert (depths, seen(hamlet)) == ([depth], [("zoe", HERON)])
    assert Client().get(url := address(hamlet)).content == images.as_jpeg(phone_photo())
    assert Client().get(url.replace(".jpg", "/")).json()["description"] == HERON

    submit(cora, of(hamlet.things.get()), description="A stork stands in a pond.")
    step(hamlet, 2)
    assert sorted(seen(hamlet)) == [("zoe", HERON), ("zoe", "A stork stands in a pond.")]
    broadcast.set_off_air(hamlet, True, by="mo")
    assert Client().get(url).status_code == 404
    broadcast.set_off_air(hamlet, False, by="mo")
    submit(cora, of(hamlet.things.get()), remove_picture="on")
    assert (address(hamlet), Client().get(url).status_code) == (None, 404)


def test_a_description_that_the_gate_doubts_keeps_the_picture_for_a_moderator(hamlet, cora):
    with registry.override(FakeBackend(lines=["A sign that says example.com on a wall."])):
        picture = hang(cora, hamlet, "")
        tasks.describe()
    step(hamlet)
    held = Utterance.objects.get(status="held")
    assert (address(hamlet), seen(hamlet)) == (None, [])
    assert Client().get(f"/api/v1/pictures/{picture.key}.jpg").status_code == 404
    assert cora.get(f"/staff/pictures/{held.pk}/").content == bytes(picture.jpeg)
    review.approve([held.pk], by="mo")
    step(hamlet)
    assert address(hamlet) and seen(hamlet) == [("zoe", held.text)]


def test_a_failing_model_is_tried_three_times_and_never_overrules_the_curator(hamlet, cora):
    def fail(*_):
        raise Unavailable("The server is down.")

    with registry.override(FakeBackend(before_call=fail)):
        picture = hang(cora, hamlet, "")
        for _ in range(4):
            registry.held.health.troubles.clear()
            Picture.objects.exclude(due_at=None).update(due_at=timezone.now())
            tasks.describe()
    picture.refresh_from_db()
    assert (picture.tries, picture.due_at) == (3, None) and "The server is down." in cora.get(of(hamlet)).text

    def correct(*_):
        submit(cora, of(hamlet.things.get()), description=HERON)

    with registry.override(FakeBackend(lines=["A blur."], before_call=correct)):
        submit(cora, of(hamlet.things.get()))
        assert describing.describe_next()
    step(hamlet)
    assert seen(hamlet) == [("zoe", HERON)] and not Utterance.objects.filter(text="A blur.").exists()


def test_a_refused_form_names_the_cause_and_keeps_nothing(hamlet, cora):
    lines, good = Utterance.objects.count(), {"x": 4, "y": 5, "description": HERON}
    for changes, cause in [
        ({"picture": photo(phone_photo() + bytes(2_000_000))}, "at most 1.9 MB"),
        ({"picture": photo(phone_photo()[:3000])}, "cut short"),
        ({"picture": photo(), "description": ""}, "Say what the picture shows"),
        ({"picture": photo(), "x": 0}, "Choose the picture again"),
        ({}, "Choose the picture that this describes"),
    ]:
        answer = submit(cora, of(hamlet), **good | changes)
        assert cause in answer.text and answer.values["y"] == "5"
    assert (hamlet.things.count(), Picture.objects.count(), Utterance.objects.count()) == (1, 0, lines)
    submit(cora, of(hamlet), picture=photo(), **good)
    assert hamlet.things.get(number=2).picture == Picture.objects.get().key


def test_a_takedown_reaches_the_file_the_memories_and_every_copy(hamlet, cora):
    picture, url = hang(cora, hamlet), address(hamlet)
    fork = restoring.fork(hamlet, "fork", live=True)
    archive.write(capturing.capture(hamlet), file := io.BytesIO())
    with archive.read(file) as saved:
        loaded = adopting.adopt(saved, "loaded").town
    for copy in fork, loaded:
        step(copy)
        own = copy.pictures.get()
        assert (address(copy), seen(copy)) == (url, [("zoe", HERON)])
        assert own.description == copy.things.get().description != picture.description

    review.take_down([picture.description], by="mo", reason="wrong")
    assert (address(hamlet), seen(hamlet)) == (None, []) and "was taken down" in cora.get(of(hamlet)).text
    submit(cora, of(hamlet.things.get()), description="A stork.")
    step(hamlet)
    review.take_down([Client().get(url.replace(".jpg", "/")).json()["id"]], by="mo", reason="not ours")
    assert [(address(town), seen(town), town.things.get().picture) for town in (hamlet, fork)] == [(None, [], "")] * 2
    assert Picture.objects.get().town == loaded and Client().get(url).status_code == 404


def test_a_town_file_leaves_pictures_where_they_are_and_retention_takes_only_the_unhung(hamlet, cora):
    hang(cora, hamlet)
    picture, url = hang(cora, hamlet), address(hamlet)
    Picture.objects.update(created_at=timezone.now() - timedelta(days=400))
    assert retention.run()["pictures"] == 1 and Picture.objects.get() == picture
    exported = townfiles.export(hamlet)
    assert "pictures are not in this file" in exported and townfiles.update(read(exported)).changes == []
    townfiles.update(read(edited("Ring for the café.", "Ring twice.", text=exported)))
    assert address(hamlet) == url
    gone = read(edited("x: 3, y: 5", "x: 4, y: 5", text=exported))
    assert "delete the picture on the bell #1" in townfiles.update(gone).changes and address(hamlet) is None


def test_a_resident_remarks_once_on_what_is_in_it(hamlet, cora):
    picture = hang(cora, hamlet)
    arrange(hamlet, paused=False)

    def remark(prompt, call):
        if HERON in prompt.user and "stops to look" in prompt.user:
            model.lines[:] = [next(tries)]

    tries = iter(["What a fine picture that is.", HERON, "That heron would have my beans, given half a chance."])
    with registry.override(model := FakeBackend(before_call=remark)):
        arrange(hamlet, {"rene": {"verb": "sleep", "until": 10**9}})
        step(hamlet, 4)
    said = Utterance.objects.get(pk=told(hamlet, "speech")[0]["text"])
    assert said.text.startswith("That heron") and picture.description in said.sources
    assert hamlet.decisions.get(kind="remark").effects["redraws"] == ["missed the picture", "copied the plain sentence"]


def test_a_crowd_remarks_one_at_a_time(hamlet, cora, fake):
    hang(cora, hamlet)
    arrange(hamlet, {"rene": {"x": 4, "y": 5}})
    step(hamlet, think=False)
    arrange(hamlet, paused=False)
    step(hamlet, think=False)
    assert (len(seen(hamlet)), hamlet.decisions.filter(kind="remark").count()) == (2, 1)


def test_a_remark_in_korean_is_not_held_to_an_english_description():
    assert fidelity.about_a_picture("저 왜가리 좀 보세요.", HERON, "ko") == ""
    assert fidelity.about_a_picture("참 좋은 그림이네요.", "연못에 왜가리가 서 있다.", "ko") == "missed the picture"


def test_residents_get_round_to_talking_of_it(town, cora):
    submit(cora, of(town.things.get(type__slug="notice")), picture=photo(), description=HERON)
    moves = log.serve(event for event in headless.run(town, town.time + 4 * clock.HOUR) if event.type == "move")
    about = [move for move in moves if move["data"]["plain"].endswith(f'about a picture: "{HERON}"')]
    assert 0 < len(about) < len(moves) / 5
