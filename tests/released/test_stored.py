"""What users stored with the released code opens whole. make_stored.py made the files."""

import io
import json
import subprocess
import zipfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from django.contrib.contenttypes.models import ContentType
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection
from django.test import Client

from agents.llm import config, convert, embedder, weights
from agents.llm.seam import AdapterRef, Call, Prompt
from agents.models import Adapter, Decision
from agents.sleep import adapters, files, training
from qcity.lab import exports
from qcity.lab.models import Experiment
from qcity.lab.results import Results
from qcity.lab.saves import archive, capturing
from qcity.lab.saves.tables import TABLES
from qcity.machine import database, programs
from qcity.machine.home import Home
from qcity.ops import tables
from tests.released import hollow
from tests.support.towns import step
from world.models import Town

STORED = Path(__file__).with_name("stored")
FACTS = json.loads((STORED / "facts.json").read_bytes())
TINY = config.PROFILES["tiny"]


@pytest.fixture
def stored(tmp_path):
    return lambda name: hollow.fill(STORED / name, tmp_path / name)


@pytest.fixture
def home(settings, tmp_path):
    settings.QCITY_HOME = tmp_path / "home"
    storage = {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": {"location": settings.QCITY_HOME}}
    settings.STORAGES = settings.STORAGES | {"default": storage}
    return settings.QCITY_HOME


@pytest.fixture
def empty_database(servers, django_db_blocker, monkeypatch):
    """This process uses a new database, on the run's own servers, until the test ends."""
    for variable in ("DATABASE_URL", "REDIS_URL"):
        monkeypatch.setenv(variable, "given, so that the home starts no servers")

    def use(name):
        connection.close()
        connection.settings_dict["NAME"] = name
        ContentType.objects.clear_cache()

    usual = connection.settings_dict["NAME"]
    with django_db_blocker.unblock():
        connection.cursor().execute("CREATE DATABASE released")
        use("released")
        yield connection.settings_dict
        use(usual)
        connection.cursor().execute("DROP DATABASE released WITH (FORCE)")
        connection.close()


def assert_every_row_is_there():
    """The backup lists the home's rows too, since both were taken at one moment."""
    with zipfile.ZipFile(STORED / "backup.zip") as backup:
        for table, columns in json.loads(backup.read("manifest.json"))["tables"].items():
            tables.copy_out(table, columns, now := io.BytesIO())
            assert {*backup.read(f"tables/{table}").splitlines()} <= {*now.getvalue().splitlines()}, table


def assert_the_town_goes_on(settings):
    town, adapter = Town.objects.get(slug="qcity"), Adapter.objects.get()
    settings.QCITY_PROFILE = "tiny"
    assert adapters.serving(adapter.mind).checksum == adapter.checksum
    assert files.fetch(adapter.peft_file, adapter.peft_checksum)

    settings.QCITY_PROFILE = "instinct"
    time, in_flight = town.time, [*town.decisions.exclude(status="done").values_list("pk", flat=True)]
    assert town.decisions.filter(status="decided").exists() and town.replies.filter(status="queued").count() == 3
    step(town, 8)
    assert town.time > time and {*Decision.objects.filter(pk__in=in_flight).values_list("status")} == {("done",)}
    assert Counter(town.replies.values_list("status", flat=True)) == {"heard": 4, "rejected": 1, "retracted": 1}


def assert_the_viewer_finds_it_as_it_was():
    zoe = Client(headers={"Authorization": f"Token {FACTS['token']}"})
    assert zoe.get(f"/api/v1/replies/{FACTS['heard']}/").json()["influence"]["chosen"]
    for path in ("", "events/?after=0", "residents/mina/", "days/1/"):
        assert zoe.get(f"/api/v1/towns/qcity/{path}").status_code == 200, path


def test_a_home_opens_whole(stored, home, empty_database, settings):
    with zipfile.ZipFile(stored("home.zip")) as packed:
        packed.extractall(home)
    assert f"postgresql {(home / 'postgres/PG_VERSION').read_text().strip()}.*" in programs.SPECS
    login = [f"--{key}={empty_database[key.upper()]}" for key in ("host", "port", "user")]
    load = [
        programs.find("psql"),
        *login,
        "--single-transaction",
        "--set=ON_ERROR_STOP=1",
        "-qf",
        home / "database.sql",
    ]
    subprocess.run([*load, "released"], env={"PGPASSWORD": empty_database["PASSWORD"]}, check=True, capture_output=True)

    with database.available():
        assert_every_row_is_there()
        assert Home(home).secrets.django.startswith("made-up") and config.load(home, "fast").jobs == {"narrate": "tiny"}
        experiment = Experiment.objects.get()
        with default_storage.open(experiment.checkpoint) as file, archive.read(file) as checkpoint:
            assert len(checkpoint.rows["resident"]) == 2
        assert all(export(Results(experiment)) for export in exports.FILES.values())
        assert_the_viewer_finds_it_as_it_was()
        assert_the_town_goes_on(settings)


def test_a_backup_restores_whole(stored, home, empty_database, settings):
    call_command("restore", stored("backup.zip"))
    assert_every_row_is_there()
    assert Home(home).secrets.django.startswith("made-up") and config.load(home, "fast").jobs == {"narrate": "tiny"}
    assert_the_town_goes_on(settings)


def test_a_saved_town_restores_whole(stored, home, db, settings):
    call_command("town", "restore", file := stored("town.qcity"), "--live")
    now = capturing.capture(Town.objects.get())
    with zipfile.ZipFile(file) as saved:
        names = [name.removesuffix(".jsonl") for name in saved.namelist() if name.endswith(".jsonl")]
        then = {name: [*map(json.loads, saved.read(f"{name}.jsonl").splitlines())] for name in names}

    def without_ids(name, rows):
        """In the columns that there were then. A copy has its own ids, file names and scope for its text."""
        columns = {column for row in then[name] for column in row} - {"file", "peft_file", "scope"}
        blanked = (TABLES[name].renumbered(row, lambda table, old: "0" * 32) for row in rows)
        blanked = (row | {"sources": len(row.get("sources", ()))} for row in blanked)
        return sorted(json.dumps({column: row[column] for column in columns}, sort_keys=True) for row in blanked)

    for name in names:
        assert without_ids(name, now.rows[name]) == without_ids(name, then[name]), name
    assert_the_town_goes_on(settings)


def test_an_adapter_scores_as_it_did_and_converts_to_the_same_file(stored, tmp_path, settings):
    from agents.llm.local import LocalBackend

    with archive.read(stored("town.qcity")) as saved:
        (row,), was = saved.rows["adapter"], FACTS["adapter"]
        served = AdapterRef(saved.weights[row["checksum"]], row["checksum"])
        with closing(LocalBackend("tiny", weights.gguf_file(TINY, settings.QCITY_CACHE), TINY)) as backend:
            scores = backend.score(Prompt(**was["prompt"]), was["options"], Call(adapter=served))
        saved.weights[row["peft_checksum"]].rename(tmp_path / training.PEFT)
    # Another processor rounds a quantised model's sums another way.
    assert scores.logprobs == pytest.approx(was["served"], abs=0.5)
    assert was["served"] != pytest.approx(was["bare"], abs=1)
    (tmp_path / "adapter_config.json").write_text('{"lora_alpha": 16}')
    convert.adapter(tmp_path, convert.read_config(weights.checkpoint(TINY.source)), tmp_path / training.GGUF)
    assert weights.checksum(tmp_path / training.GGUF) == row["checksum"]


@pytest.mark.parametrize("language", FACTS["vectors"])
def test_a_stored_vector_is_still_what_its_text_gives(language):
    text, vector = FACTS["vectors"][language]
    assert embedder.for_language(language).embed([text])[0] == pytest.approx(vector, abs=1e-4)
