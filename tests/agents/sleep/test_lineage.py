"""Turns, failures, withdrawal and pruning. Whatever goes wrong, the previous adapter serves and staff are told."""

import errno
import threading
from contextlib import suppress
from itertools import count

import psutil
import pytest
from django.core.files.storage import FileSystemStorage

from agents import worker
from agents.llm import card, keeper, registry, status
from agents.models import Adapter, Mind, Night
from agents.sleep import adapters, learning, night, report, training, waking
from qcity.engine import takedown
from tests.agents.sleep.conftest import live
from tests.agents.sleep.test_night import said
from tests.support.towns import arrange, decide_now, step, told
from world import clock, scene


def sleep(mind, **fields):
    live(mind, **fields)
    return night.now([mind])[0].adapter


def served(mind):
    adapter = adapters.serving(mind)
    return adapter and mind.adapters.get(checksum=adapter.checksum).version


def stored(home):
    return len(list(home.glob("adapters/*")))


def test_each_version_continues_from_the_last_on_new_days_and_old_files_are_pruned(mind, shortcut, home):
    rows = [sleep(mind) for _ in range(5)]
    assert [row.parent for row in rows] == [None, *rows[:-1]]
    assert shortcut.jobs[4][1] == home / rows[3].peft_file
    assert min(rows[4].examples) > max(rows[3].examples) and not {*rows[4].examples} & {*rows[4].left_out}
    assert (served(mind), stored(home)) == (5, 2 * 3)
    assert "Fewer than 3" in night.now([mind])[0].untrained


def test_a_resident_thinks_with_its_adapter_unless_the_town_forbids_it(town, minds, shortcut):
    row = sleep(minds[0])
    mine, theirs = (decide_now(town, mind.resident.slug) for mind in minds)
    assert worker.caller_for(mine, scene.look(town.pk)).adapter.checksum == row.checksum
    assert worker.caller_for(theirs, scene.look(town.pk)).adapter is None
    arrange(town, rules={"adapters": False, "training": False})
    assert worker.caller_for(mine, scene.look(town.pk)).adapter is None
    live(minds[0])
    assert night.now(minds[:1])[0].untrained == "Training is turned off."


def test_on_a_cpu_residents_take_turns(town, minds, shortcut, monkeypatch):
    monkeypatch.setattr(night, "monotonic", count(step=1000).__next__)
    monkeypatch.setattr(card, "memory_mb", lambda: 48_000)  # A card that the trainer could not use.
    monkeypatch.setattr(learning, "_on_cpu", set())
    for _ in range(3):
        for mind in minds:
            live(mind)
            Night.objects.create(mind=mind, day=1, time=town.time)
        night.run(town.pk)
    assert [row.mind for row in Adapter.objects.order_by("id")] == [minds[0], minds[1], minds[0]]
    assert shortcut.cards == [True, False, False]
    assert len(shortcut.jobs[1][0]) == 12 - 1  # It waited a night, so it has two days, less one for the exam.


@pytest.mark.parametrize(("seconds", "turns"), [(3000, 1), (400, 3), (60, 8)])
def test_a_third_of_the_town_trains_each_night_and_on_a_fast_machine_everyone(town, monkeypatch, seconds, turns):
    step(town)
    trained = []
    monkeypatch.setattr(night, "monotonic", lambda: seconds * len(trained))
    monkeypatch.setattr(learning, "learn", lambda due, *rest: trained.append(due.mind) or Adapter())
    Night.objects.bulk_create(Night(mind=mind, day=1, time=0, status="rested") for mind in Mind.objects.all())
    night.run(town.pk)
    assert len(trained) == turns


def test_a_trainer_killed_midway(town, mind, shortcut, home, monkeypatch):
    sleep(mind)

    def kill(detail, done):
        for child in psutil.Process().children() if detail.startswith("Training") else ():
            with suppress(psutil.NoSuchProcess):  # Such as a server that an earlier test stopped.
                if str(learning.workroom()) in child.cmdline():
                    child.kill()

    monkeypatch.setattr(training, "rank", shortcut.real_train)
    live(mind)
    night.now([mind], kill)
    assert served(mind) == 1 and not learning.workroom().exists()
    assert "v2 is not served (failed). The trainer was killed by SIGKILL" in report.notices(town.pk)[0]


def test_a_sleep_worker_that_died_is_cleared_up_after(town, mind, shortcut):
    sleep(mind)
    mind.adapters.create(version=2, day=1, base=mind.adapters.get().base, through=0)
    learning.workroom().mkdir()
    night.now([mind])
    assert served(mind) == 1 and not learning.workroom().exists()
    assert "The sleep worker stopped" in report.notices(town.pk)[0]


@pytest.mark.parametrize("filling", [".gguf", ".safetensors"])
def test_a_full_disk(town, mind, shortcut, home, monkeypatch, filling):
    sleep(mind)
    save = FileSystemStorage._save

    def fill(storage, name, content):
        if not name.endswith(filling):
            return save(storage, name, content)
        (home / name).write_bytes(content.read(100))
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(FileSystemStorage, "_save", fill)
    sleep(mind)
    assert (served(mind), stored(home)) == (1, 2)
    assert "No space left on device" in report.notices(town.pk)[0]


@pytest.mark.parametrize("harm", [lambda path: path.write_bytes(b"GGUF" + bytes(99)), lambda path: path.unlink()])
def test_a_corrupt_or_missing_file(town, mind, shortcut, home, harm):
    sleep(mind)
    newest = sleep(mind)
    assert served(mind) == 2
    harm(home / newest.file)
    assert served(mind) == 1
    assert "v2 is not served (damaged)" in report.notices(town.pk)[0]


def test_storage_that_is_not_a_disk(mind, shortcut, settings, home):
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}
    sleep(mind)
    assert sleep(mind).parent.version == 1
    assert (served(mind), stored(home)) == (2, 0)


def test_a_takedown_revokes_what_was_trained_on_it_and_all_that_followed(
    minds, shortcut, home, django_capture_on_commit_callbacks
):
    mind, line = minds[0], said("Something vile.")
    sleep(mind), sleep(mind, sources=[line]), sleep(mind), sleep(minds[1])
    with django_capture_on_commit_callbacks(execute=True):
        takedown.retract([line], by="staff", reason="abuse")
    assert (served(mind), served(minds[1]), stored(home)) == (1, 1, 4)
    again = sleep(mind)
    assert again.parent.version == 1 and line not in again.sources


@pytest.mark.parametrize("taught", ["it", "its parent"])
def test_a_takedown_in_mid_training(mind, shortcut, home, taught):
    line = said("Something vile.")
    sleep(mind)
    if taught == "its parent":
        sleep(mind, sources=[line])
    shortcut.meanwhile = lambda: takedown.retract([line], by="staff", reason="abuse")
    assert sleep(mind, sources=[line] if taught == "it" else []).status == "revoked"
    assert (served(mind), stored(home)) == (1, 2)


def test_staff_roll_back_and_those_days_are_not_learned_again(mind, shortcut, admin_client):
    rows = [sleep(mind) for _ in range(3)]
    action = {"action": "roll_back", "_selected_action": [rows[1].pk]}
    assert admin_client.post("/admin/agents/adapter/", action, follow=True).status_code == 200
    assert served(mind) == 1
    assert min(sleep(mind).examples) > rows[2].through


def test_another_base_sets_adapters_aside_and_a_hosted_one_takes_none(town, mind, shortcut, home, settings):
    sleep(mind)
    settings.QCITY_PROFILE = "fast"
    assert served(mind) is None and "set aside" in report.notices(town.pk)[0]
    settings.QCITY_PROFILE = "tiny"
    assert served(mind) == 1
    (home / "models.toml").write_text('default="x"\n[models.x]\nbackend="openai"\nurl="http://127.0.0.1"\nmodel="x"')
    live(mind)
    (slept,) = night.now([mind])
    assert (
        slept.reward > 0
        and "takes no adapters" in slept.untrained
        and "takes no adapters" in report.notices(town.pk)[0]
    )


@pytest.mark.django_db(transaction=True)
def test_training_takes_a_small_card_and_gives_it_back(home, monkeypatch):
    def until(state):
        return any(status.current().state == state or threading.Event().wait(0.02) for _ in range(3000))

    monkeypatch.setattr(card, "memory_mb", lambda: 8192)
    minds_worker = keeper.Keeper(interval=0.02).start()
    try:
        assert until("ready")
        with card.borrowed():
            assert not registry.held.backends and status.current().detail == status.LENT
        assert until("ready")
    finally:
        minds_worker.stop()


def test_the_morning_and_the_card_tell_what_was_dreamt_and_what_changed(town, mind, shortcut, client, monkeypatch):
    sleep(mind)
    monkeypatch.setattr(waking, "LOOK_TICKS", 1)
    for hour in 23, 31, 32:
        arrange(town, time=hour * clock.HOUR)
        with scene.hold(town.pk) as held:
            waking.tell(held)
        assert len(told(town, "dream")) == len(told(town, "learned")) == (hour > 23)
    name, events = mind.resident.name, client.get("/api/v1/towns/qcity/events/?after=0").json()["results"]
    dreamt, learned = (event["data"]["plain"] for event in events if event["type"] in ("dream", "learned"))
    assert dreamt == f"In last night's dream, {name} chose to eat at the cafe, and felt the better for it."
    assert learned == f"{name} is now more likely to eat at the cafe (33% to 80%)."
    card_url = f"/api/v1/towns/qcity/residents/{mind.resident.slug}/"
    assert client.get(card_url).json()["growth"]["lesson"]["changes"][0]["plain"] == learned
    assert "33%에서 80%로" in client.get(f"{card_url}?lang=ko").json()["growth"]["lesson"]["changes"][0]["plain"]
    adapters.roll_back(mind.adapters.get(), by="staff")
    assert client.get(card_url).json()["growth"]["lesson"] is None


def test_growth_shows_on_the_card_and_the_town_page(minds, shortcut, client, admin_client):
    sleep(minds[0])
    night.now(minds[:1])
    card_url = f"/api/v1/towns/qcity/residents/{minds[0].resident.slug}/"
    growth = client.get(card_url).json()["growth"]
    assert growth["adapter"] == {"version": 1, "drift": 0.1}
    assert [(slept["training"], slept["examples"]) for slept in growth["nights"]] == [("learned", 5), ("none", 0)]
    assert "baselines" not in growth["nights"][0] and "mood" not in str(growth)
    assert "mood" in admin_client.get(card_url).json()["growth"]["nights"][0]["baselines"]
    drift = client.get("/api/v1/towns/qcity/stats/").json()["drift"]
    assert drift["days"] == [{"day": 1, "divergence": 0.1}]
    assert [resident["drift"] for resident in drift["residents"]] == [0.1, 0]
    town = minds[0].resident.town
    town.residents.filter(mind=minds[0]).update(retired=True)
    later = report.drift(town)
    assert (later["days"], len(later["residents"])) == (drift["days"], 1)
