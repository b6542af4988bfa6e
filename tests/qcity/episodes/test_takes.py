"""What is paid for: each shot once, within the cap, whatever the service and this process do."""

import logging
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.test import override_settings
from django.utils import timezone

from agents.llm import registry
from qcity.episodes.models import AnimatedScene, Take
from qcity.episodes.scenes import checks, dashscope, library, making, screening, takes
from qcity.episodes.storyboard import likeness
from qcity.launcher import doctor
from qcity.machine import LaunchError, environment
from tests.qcity.episodes.shelf import boarded, pump
from tests.support.dashscope import DAY, KEY, STUB, DashScope
from tests.support.fakes import FakeBackend
from world import wardrobe


class Killed(BaseException):
    pass


def states(scene):
    scene.refresh_from_db()
    return scene.status, *scene.takes.order_by("pk").values_list("status", flat=True)


def troubles(scene):
    return list(scene.takes.order_by("pk").values_list("trouble", flat=True))


def test_it_is_off_until_a_host_sets_it_up_and_the_doctor_says_what_is_wrong(town, service, settings, monkeypatch):
    def finding(**changed):
        with override_settings(**{f"QCITY_VIDEO_{name}": value for name, value in changed.items()}):
            return f"{(found := doctor._scenes()).level} {found.detail}"

    assert finding().startswith("ok The service takes the key") and finding(URL="", KEY="").startswith("ok Off")
    assert "warning Off, since QCITY_VIDEO_KEY" in finding(KEY="")
    assert "warning The video service refused the key" in finding(KEY="sk-other")
    assert "does not lead to the video service" in finding(URL=service.origin)
    assert "a scene takes up to 20" in finding(SECONDS_A_DAY=10)
    service.requests.clear()
    settings.QCITY_VIDEO_KEY = ""
    boarded(town), library.order(town, 2, 1, by="cy")
    pump()
    assert service.requests == [] and not making.waiting()

    monkeypatch.setenv("KEY", "sk-one\nsk-two")
    monkeypatch.setenv("URL", "http://video.invalid/api/v1")
    for read, name in (environment.key, "KEY"), (environment.keyed_address, "URL"):
        with pytest.raises(LaunchError, match=name) as refused:
            read(name)
        assert "sk-" not in str(refused.value)


@pytest.mark.parametrize("model", ["wan2.2-i2v-flash", "wan2.7-i2v"])
def test_shots_go_two_at_a_time_and_the_key_goes_to_no_result_link(town, service, settings, model):
    settings.QCITY_VIDEO_MODEL, scene = model, boarded(town, shots=3)
    takes.step(), takes.step()
    assert states(scene) == ("filming", "running", "running", "waiting") and len(service.requests) == 2
    pump(4)
    assert states(scene) == ("finishing", *["fetched"] * 3) and (len(service.tasks), takes.spent()) == (3, 15)
    assert {default_storage.open(take.file).read() for take in scene.takes.all()} == {STUB}
    assert {(kind, KEY in sent) for kind, sent in service.requests} == {("create", 1), ("task", 1), ("file", 0)}


@pytest.mark.parametrize("mishap", ["crash", "drop"])
def test_an_order_whose_id_was_never_stored_is_found_and_not_sent_again(town, service, monkeypatch, mishap):
    monkeypatch.setattr(dashscope, "PAGE", 1)
    scene = boarded(town, shots=2)
    service.create(
        {"model": "wan2.2-i2v-flash", "input": {"prompt": "Another's"}, "parameters": {"resolution": "720P"}}
    )
    if mishap == "crash":
        with monkeypatch.context() as patch, pytest.raises(Killed):
            patch.setattr(takes, "_go_on", lambda *_, **__: (_ for _ in ()).throw(Killed))
            takes.step()
    else:
        service.mishaps["create"] = ["drop"]
        takes.step()
    service.mishaps["list"] = ["Throttling.RateQuota"]
    pump(2)
    assert states(scene) == ("filming", "sending", "waiting") and takes.spent() == 5
    pump(3)
    assert states(scene) == ("finishing", "fetched", "fetched")
    assert list(service.tasks)[1:] == [take.task for take in scene.takes.order_by("pk")]


@pytest.mark.parametrize("mishap", ["InternalError", (200, b"<html>"), (200, {"output": {"task_id": "../x"}})])
def test_an_order_that_cannot_be_found_counts_as_paid_and_waits_for_a_curator(town, service, monkeypatch, mishap):
    monkeypatch.setattr(takes, "SEARCHES", 3)
    scene, service.mishaps["create"] = boarded(town, shots=2), [mishap]
    pump(5)
    assert states(scene) == ("failed", "failed", "waiting") and (scene.trouble, takes.spent()) == ("lost", 5)
    assert [kind for kind, _ in service.requests].count("create") == 1


def test_a_refusal_costs_nothing_backs_off_and_is_told_without_the_key(town, service, settings, staff, caplog):
    caplog.set_level(logging.DEBUG)
    scene = boarded(town)
    echo = (401, {"code": "InvalidApiKey", "message": f"Bad key {KEY}\0, see {service.origin}/?Signature=signed"})
    service.mishaps["create"] = ["Throttling.RateQuota", "Arrearage", echo]
    pauses = []
    for cause in "throttled", "account", "key":
        pump(), takes.step()
        assert (states(scene), troubles(scene), takes.spent()) == (("filming", "waiting"), [cause], 0)
        pauses.append(round((scene.takes.get().due_at - timezone.now()).total_seconds(), -1))
    page = staff("Curator").get("/staff/scenes/").text
    assert pauses == [30, 60, 120] and page.count(checks.stuck()) == 2 and "Bad key ***" in page
    with DashScope() as gone:
        settings.QCITY_VIDEO_URL = gone.url
    pump()
    assert (troubles(scene), takes.spent()) == (["unreachable"], 0)
    settings.QCITY_VIDEO_URL = service.url
    pump(3)
    assert states(scene) == ("finishing", "fetched") and checks.stuck() == ""
    assert not any(secret in page + caplog.text for secret in (KEY, "Signature"))


def test_a_shot_that_fails_stops_its_scene_and_what_is_paid_for_is_still_fetched(town, service, settings):
    scene, service.endings = boarded(town, shots=3), ["DataInspectionFailed"]
    pump(5)
    assert states(scene) == ("failed", "failed", "fetched", "waiting") and scene.trouble == "censored"
    settings.QCITY_VIDEO_MODEL, other = "wan9", boarded(town, thread=2)
    pump()
    assert states(other) == ("failed", "failed") and "Model not exist" in other.detail and takes.spent() == 10


def test_a_scene_starts_only_if_the_cap_holds_all_of_it_and_deleting_one_makes_no_room(town, service, settings, staff):
    settings.QCITY_VIDEO_SECONDS_A_DAY = 15
    first, second = boarded(town, shots=2), boarded(town, thread=2, shots=2)
    pump(3)
    first.delete(), library.prune(), pump()
    assert len(service.tasks) == 2 and "until the daily cap" in staff("Moderator").get("/staff/scenes/").text
    Take.objects.filter(scene=None).update(sent_at=timezone.now() - timedelta(hours=24, seconds=1))
    pump(3)
    assert states(second) == ("finishing", "fetched", "fetched") and takes.spent() == 10


def test_a_bad_link_is_asked_for_again_and_one_that_leads_elsewhere_is_not_followed(town, service):
    scene, service.link_seconds = boarded(town), -1
    pump(3)
    assert troubles(scene) == ["link"]
    service.link_seconds = DAY
    with DashScope() as elsewhere:
        moved = (302, b"", {"Location": f"{elsewhere.origin}/results/a.mp4?Expires=0"})
        service.mishaps["file"] = [moved, (200, b"#EXTM3U\n"), (200, STUB, {"Content-Length": 999}), "drop"]
        service.mishaps["task"] = ["InvalidParameter"]
        pump(5)
        service.link_origin = elsewhere.origin
        pump()
    assert (states(scene), troubles(scene), elsewhere.requests) == (("filming", "running"), ["host"], [])
    service.link_origin = service.origin
    pump()
    assert states(scene) == ("finishing", "fetched") and len(service.tasks) == 1


def test_a_video_past_the_limit_and_one_that_the_service_has_deleted_end_their_scenes(town, service, monkeypatch):
    monkeypatch.setattr(dashscope, "MOST_VIDEO_BYTES", len(STUB) - 1)
    large = boarded(town)
    pump(3)
    late = boarded(town, thread=2)
    pump()
    service.ahead = DAY
    pump()
    assert states(late) == ("filming", "running")
    late.takes.update(sent_at=timezone.now() - timedelta(days=1))
    pump()
    assert set(AnimatedScene.objects.values_list("pk", "trouble")) == {(large.pk, "large"), (late.pk, "expired")}


def test_a_scene_that_is_cancelled_or_restored_sends_nothing_more(town, service):
    cancelled, restored = boarded(town, shots=3), boarded(town, thread=2)
    pump()
    assert library.cancel(cancelled.pk, by="cy")
    library.stop_all(), pump(3)
    assert states(cancelled) == ("rejected", *["dropped"] * 3) and states(restored) == ("failed", "waiting")
    assert (len(service.tasks), takes.spent()) == (2, 10)


def test_frames_go_undescribed_with_no_vision_model_and_one_that_fails_is_not_asked_about_them_all(town, settings):
    settings.QCITY_PROFILE, scene, frames = "instinct", boarded(town), [b"no picture"] * 4
    assert screening.look_at(scene, frames) == [screening.Look()] * 4
    with registry.override(FakeBackend()):
        looks = screening.look_at(scene, frames)
    assert all(look.fault and look.verdict is None for look in looks) and len(set(map(id, looks))) == 2


def test_a_likeness_names_all_that_the_art_can_draw_and_nothing_that_is_left_to_chance():
    assert set(likeness.HAIR_STYLES) == set(wardrobe.HAIR_STYLES)
    assert {"none", *likeness.ACCESSORIES} == set(wardrobe.ACCESSORIES)
    look = {"skin": "#73b452", "hair": "#E28AA8", "hair_style": "bun", "shirt": "#3fa39b", "accessory": "sword"}
    pip = {"name": "Pip", "pronouns": "it", "species": "parrot", "role": "", "look": look}
    assert likeness.describe(pip) == "Pip (it, parrot): green skin, pink hair in a bun, teal shirt"
    assert likeness.describe({"name": "Bo", "look": {}}) == "Bo"
