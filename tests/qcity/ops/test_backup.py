import json
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from agents.memory import store
from agents.models import Adapter, Memory, Mind
from agents.sleep import files
from qcity.machine import LaunchError
from qcity.ops import backup, restore, tables
from tests.qcity.episodes.shelf import VIDEO, boarded, shelve_scene
from tests.support.stack import Stack
from tests.support.towns import step
from world.models import Town

pytestmark = pytest.mark.django_db(transaction=True)

DESCRIBE = """
from django.conf import settings
from agents.models import Adapter, Memory
from agents.sleep import files
from world import snapshots
from world.models import Town
described = {
    "snapshot": snapshots.current(Town.objects.get()),
    "memories": [repr(row) for row in Memory.objects.order_by("pk").values_list("pk", "mind", "text", "sources")],
    "vectors": list(Memory.objects.order_by("pk").values_list("embedding", flat=True)),
    "adapters": [[row.checksum, bool(files.fetch(row.file, row.checksum))] for row in Adapter.objects.order_by("pk")],
    "key": settings.SECRET_KEY,
}
"""
GO_ON = """
import json
from qcity import headless
for _ in range(3):
    headless.step(Town.objects.get().pk)
newest = Memory.objects.create(mind_id=Adapter.objects.first().mind_id, text="", time=0, recalled_at=0, importance=1)
from django.core.files.storage import default_storage
scenes = [[s.status, s.video and default_storage.size(s.video)] for s in Town.objects.get().scenes.order_by("pk")]
print(json.dumps([described, newest.pk, scenes]))
"""


def elsewhere(job):
    def run():
        try:
            return job()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(run).result()


@pytest.fixture
def mind(town):
    step(town, 3)
    return Mind.objects.earliest("pk")


def test_a_backup_of_a_running_town_restores_into_an_empty_home(town, mind, adapter_for, tmp_path, monkeypatch):
    _, forgotten = store.remember(store.Note(mind.pk, "saw", text, 0) for text in ("탭\t, \\N and \\.\nend", "gone"))
    Memory.objects.filter(pk=forgotten.pk).delete()
    store.embed_pending(mind.pk, "en")
    adapter_for(mind), adapter_for(mind)
    shelve_scene(town, status="ready"), boarded(town, thread=2)
    exec(DESCRIBE, expected := {})

    def copy_while_it_ticks(table, *arguments, copy_out=tables.copy_out):
        if table.startswith("world_"):
            elsewhere(lambda: step(town))
        copy_out(table, *arguments)

    monkeypatch.setattr(tables, "copy_out", copy_while_it_ticks)
    call_command("backup", tmp_path)
    (file,) = tmp_path.glob("qcity-*.zip")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600 and town.seq > expected["described"]["snapshot"]["seq"]

    with Stack(tmp_path / "new", "instinct") as new:
        assert "4 adapter files and 3 files of scenes" in new.run("restore", str(file)).stdout
        restored, next_id, scenes = json.loads(new.run("shell", "-v0", "-c", DESCRIBE + GO_ON).stdout)
    assert restored == expected["described"] and scenes == [["ready", len(VIDEO)], ["failed", ""]]
    assert any(restored["vectors"]) and all(found for _, found in restored["adapters"]) and next_id > forgotten.pk


def test_a_file_that_sleep_prunes_meanwhile_is_left_out_and_a_lost_one_is_reported(
    mind, adapter_for, tmp_path, monkeypatch
):
    pruned, damaged, warnings = adapter_for(mind), adapter_for(mind), []
    default_storage.delete(damaged.file)

    def add(archive, name, add_adapter=backup._add_file):
        files.delete(pruned.file), files.delete(pruned.peft_file)
        elsewhere(lambda: Adapter.objects.filter(pk=pruned.pk).update(file="", peft_file=""))
        return add_adapter(archive, name)

    monkeypatch.setattr(backup, "_add_file", add)
    assert backup.write(tmp_path / "b.zip", warnings.append).adapters == [damaged.peft_file]
    assert warnings == [f"{damaged.file} is missing from storage, so it is not in the backup."]


def test_a_backup_overwrites_nothing_and_needs_a_town_and_a_folder(tmp_path, request):
    with pytest.raises(CommandError, match="no town"):
        call_command("backup", tmp_path)
    request.getfixturevalue("town")
    (tmp_path / "old.zip").write_text("precious")
    for name, cause in ("old.zip", "never overwrites"), ("nowhere/new.zip", "No such file"):
        with pytest.raises(LaunchError, match=cause):
            call_command("backup", tmp_path / name)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]


def test_a_restore_that_cannot_be_whole_changes_nothing(town, mind, adapter_for, tmp_path, monkeypatch):
    def altered(drop="", **changes):
        with zipfile.ZipFile(tmp_path / "good.zip") as good, zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
            for name in set(good.namelist()) - {backup.MANIFEST, drop}:
                bad.writestr(name, good.read(name))
            bad.writestr(backup.MANIFEST, json.dumps(json.loads(good.read(backup.MANIFEST)) | changes))
        return tmp_path / "bad.zip"

    def refused(path, cause):
        with pytest.raises(LaunchError, match=cause):
            restore.read(path)

    adapter_for(mind)
    names = backup.write(tmp_path / "good.zip", print).adapters
    # The servers are this run's own, and must outlive the command.
    monkeypatch.setattr(restore.database, "available", lambda **_: nullcontext())
    refused(tmp_path / "good.zip", "never overwrites")
    Town.objects.all().delete()
    for name in names:
        default_storage.delete(name)
    (tmp_path / "cut.zip").write_bytes((tmp_path / "good.zip").read_bytes()[:-200])
    refused(tmp_path / "cut.zip", "damaged")
    refused(tmp_path / "absent.zip", "No such file")
    refused(altered(format=2), "format")
    refused(altered(adapters=["adapters/../secrets.json"]), "adapters")
    refused(altered(migrations=[["world", "9999_future"]]), "later version")
    refused(altered(drop=names[-1], secret_key="another"), "damaged")
    assert not (Town.objects.exists() or User.objects.exists() or any(map(default_storage.exists, names)))
    assert json.loads((settings.QCITY_HOME / "secrets.json").read_text())["django"] == settings.SECRET_KEY
