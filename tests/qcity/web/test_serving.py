from datetime import timedelta

from django.utils import timezone

from agents.llm import embedder, hub
from moderation.models import Utterance
from qcity.launcher import staff
from qcity.machine.home import Home
from world.models import Town
from world.towns import load_default


def test_healthz_is_200_only_while_a_town_ticks(db, client):
    def health():
        response = client.get("/healthz")
        return response.status_code, response.json()["ticks"], response.json()["minds"]

    assert health() == (503, "starting", "off")
    Town.objects.create(slug="here", ticked_at=timezone.now())
    assert health() == (200, "ok", "off")
    Town.objects.update(ticked_at=timezone.now() - timedelta(minutes=1))
    assert health() == (503, "stalled", "off")


def test_healthz_names_a_missing_redis(db, client, settings, tmp_path, caplog):
    Town.objects.create(slug="here", ticked_at=timezone.now())
    settings.REDIS_URL = f"unix://{tmp_path}/gone.sock"
    response = client.get("/healthz")
    assert (response.status_code, response.json()["redis"]) == (503, "down")
    assert not caplog.records, "Django no longer honours _has_been_logged, so a monitor would flood the log"


def test_a_static_file_is_sent_whole(db, client):
    response = client.get("/static/admin/css/base.css")
    assert not response.streaming, "WhiteNoise no longer calls our `serve`"
    assert response["Content-Type"].startswith("text/css") and len(response.content) == int(response["Content-Length"])


def test_every_response_forbids_inline_and_foreign_script(db, client):
    for path in ("/admin/login/", "/no-such-page", "/static/admin/css/base.css"):
        policy = client.get(path)["Content-Security-Policy"]
        assert "default-src 'self'" in policy and "unsafe" not in policy


def test_the_first_login_is_shown_until_it_is_changed_and_never_comes_back(django_user_model, tmp_path):
    home = Home(tmp_path)
    staff.create_first(home)
    name, password = staff.first_login(home)
    assert password != staff.first_password(Home(tmp_path / "other"))
    host = django_user_model.objects.get(username=name, is_superuser=True)
    host.set_password("a password of the host's own")
    host.save()
    assert staff.first_login(home) is None
    django_user_model.objects.update(username="renamed")
    staff.create_first(home)
    assert django_user_model.objects.count() == 1


def test_a_first_start_waits_for_the_gate_s_model_and_so_holds_no_note(db, monkeypatch):
    embedder.prepare_english()
    undownloaded = embedder.Embedder(embedder.ENGLISH)
    monkeypatch.setattr(embedder, "named", lambda name: undownloaded)
    monkeypatch.setattr(
        hub, "cached", lambda *file, cached=hub.cached: undownloaded._loading.locked() and cached(*file)
    )
    load_default()
    assert set(Utterance.objects.filter(kind="note").values_list("status", flat=True)) == {"approved"}
