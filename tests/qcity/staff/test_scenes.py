"""Who may order, watch, approve and remove a scene by a video model, and what is kept of one."""

from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.test import Client
from django.utils import timezone

from audience import broadcast
from moderation.models import AuditEntry
from qcity.engine import takedown
from qcity.episodes.models import AnimatedScene
from qcity.episodes.scenes import library
from tests.qcity.episodes.shelf import VIDEO, shelve, shelve_scene
from tests.support.lines import line

pytestmark = pytest.mark.usefixtures("own_storage")
LIST = "/staff/scenes/"
PUBLIC = ("", "progress/", "video.mp4", "poster.jpg", "subtitles-ko.vtt")


def public(scene):
    return {Client().get(scene.get_absolute_url() + name).status_code for name in PUBLIC}


def audit():
    return list(AuditEntry.objects.filter(action__endswith="scene").order_by("pk").values_list("by", "action"))


def test_a_curator_orders_a_story_once_and_only_with_a_service(town, staff, settings):
    cy, mo, episode = staff("Curator", "cy"), staff("Moderator"), shelve(town, threads=[7])
    order = {"episode": episode.pk, "thread": 7}
    assert "No video service is set up" in cy.post(LIST, order, follow=True).text and not town.scenes.exists()
    assert LIST not in cy.get("/staff/notices/").text + cy.get("/admin/").text
    settings.QCITY_VIDEO_URL, settings.QCITY_VIDEO_KEY = "set", "set"
    assert LIST in cy.get("/admin/").text
    assert 'name="thread"' in cy.get(LIST).text and 'name="thread"' not in mo.get(LIST).text
    assert mo.post(LIST, order).status_code == 403
    for bad in {}, order | {"thread": 8}, {"retry": "9" * 30}, {"cancel": 1}, {"episode": "\0"}:
        assert "Nothing was done" in cy.post(LIST, bad, follow=True).text
    assert "The scene is ordered" in cy.post(LIST, order, follow=True).text
    assert "Nothing more is paid" in cy.post(LIST, order, follow=True).text
    cy.post(LIST, {"cancel": town.scenes.get().pk})
    assert audit() == [("cy", "ordered scene"), ("cy", "cancelled scene")]

    library.order_unasked(episode, (7,))
    settings.QCITY_VIDEO_UNASKED = True
    for other in {"day": 2, "asked": True}, {"day": 3, "follow": "mina"}, {"day": 4}, {"day": 5}:
        library.order_unasked(shelve(town, **other), (7,))
    assert list(town.scenes.filter(status="ordered").values_list("day", flat=True)) == [4]


def test_a_scene_that_no_model_saw_waits_for_a_moderator_who_is_told_so(
    town, staff, client, django_capture_on_commit_callbacks
):
    mo, di = staff("Moderator", "mo"), staff("Moderator", "di")
    scene, episode = shelve_scene(town, title="<b>Who?</b>"), shelve(town).get_absolute_url()
    url, approval = f"{LIST}{scene.pk}/", {"action": "approve", "video": scene.video}
    page = mo.get(url).text
    assert "No model looked" in page and "waiting for a moderator: 1" in page and "<b>Who" not in page
    assert "어떤 모델도" in mo.get(url, headers={"Accept-Language": "ko"}).text
    assert mo.get(f"{url}video.mp4").content == VIDEO and mo.get(f"{url}frame-1.jpg").status_code == 404
    assert public(scene) == {404} and "Who?" not in client.get(episode).text + client.get(scene.get_absolute_url()).text

    assert "Nothing was done" in mo.post(url, approval | {"video": "an earlier one"}, follow=True).text
    mo.post(url, approval)
    assert "approved by mo" in di.post(url, approval, follow=True).text
    assert public(scene) == {200} and "&lt;b&gt;Who?" in client.get(episode).text
    broadcast.set_off_air(town, True, by="mo")
    assert public(scene) == {503}
    broadcast.set_off_air(town, False, by="mo")

    with django_capture_on_commit_callbacks(execute=True):
        di.post(url, {"action": "reject", "reason": "a real face"})
    assert public(scene) == {404} and default_storage.listdir(library.FOLDER)[1] == []
    assert audit() == [("mo", "approved scene"), ("di", "took down scene")]
    assert "no model looked" in AuditEntry.objects.get(action="approved scene").reason


def test_a_moderator_must_overrule_the_gate_in_so_many_words(town, staff):
    mo, said = staff("Moderator"), line("Something foul", kind="speech", author="scenes")
    scene = shelve_scene(town, frame={"description": said.pk, "passed": False}, descriptions=[said.pk])
    url, approval = f"{LIST}{scene.pk}/", {"action": "approve", "video": scene.video}
    refused = mo.post(url, approval, follow=True).text
    assert "say that the gate is wrong" in refused and "Something foul" in refused and public(scene) == {404}
    mo.post(url, approval | {"overruling": "on"})
    assert public(scene) == {200} and "overruling the gate" in AuditEntry.objects.get().reason
    takedown.retract([said.pk], by="mo", reason="")
    assert public(scene) == {404}


def test_an_old_scene_goes_with_its_files_and_one_whose_video_is_lost_can_be_tried_again(town, monkeypatch):
    monkeypatch.setattr("qcity.episodes.files.STRAY_AFTER", timedelta(0))
    old, lost, kept = (shelve_scene(town, thread=thread, status="ready") for thread in (1, 2, 3))
    AnimatedScene.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=15))
    default_storage.delete(lost.video)
    assert library.prune() == 1 and not default_storage.exists(old.video) and default_storage.exists(kept.video)
    assert dict(town.scenes.values_list("thread", "status")) == {2: "failed", 3: "ready"}
    assert library.retry(lost.pk, by="cy") and not library.retry(kept.pk, by="cy")
