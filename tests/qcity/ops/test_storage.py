"""Adapters on a real S3 server: rclone's, on loopback."""

import shutil
import socket
import subprocess
import time
import zipfile

import pytest
from django.conf import settings as django_settings

from agents.models import Adapter, Mind
from agents.sleep import adapters, files
from qcity.machine import LaunchError, environment
from qcity.ops import backup
from tests.agents.llm import programs
from tests.support.towns import step

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def store(tmp_path, monkeypatch):
    """The server. Its `disk` is the folder in which it keeps the bucket."""
    disk = tmp_path / "store" / "town"
    disk.mkdir(parents=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    keys = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "a-test-secret", "AWS_DEFAULT_REGION": "us-east-1"}
    here = {"AWS_ENDPOINT_URL": "http://{}:{}".format(*address), "AWS_EC2_METADATA_DISABLED": "true", "NO_PROXY": "*"}
    for name, value in (keys | here | {"no_proxy": "*"}).items():
        monkeypatch.setenv(name, value)
    rclone = programs.find("rclone", "rclone", django_settings.QCITY_CACHE)
    options = ["--addr", "{}:{}".format(*address), "--auth-key", "test,a-test-secret", "--config", "", "--quiet"]
    with subprocess.Popen([rclone, "serve", "s3", disk.parent, *options], env={}) as server:
        try:
            while not answers(address):
                assert server.poll() is None
                time.sleep(0.05)
            server.disk = disk
            yield server
        finally:
            server.kill()


def answers(address):
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0


@pytest.fixture
def machine(store, settings, tmp_path, monkeypatch):
    """Moves this process to a machine with a home of its own, and only the store in common with the others."""

    def move(name, url="s3://town/live"):
        monkeypatch.setenv("QCITY_STORAGE_URL", url)
        settings.QCITY_HOME = tmp_path / name
        settings.QCITY_HOME.mkdir(exist_ok=True)
        settings.STORAGES = settings.STORAGES | {"default": environment.bucket()}
        return settings.QCITY_HOME

    return move


@pytest.fixture
def mind(town, monkeypatch):
    monkeypatch.setattr(adapters, "base_of", lambda resident: adapters.Base("tiny", None, ""))
    step(town)
    return Mind.objects.earliest("pk")


def test_one_machine_trains_another_serves_and_a_takedown_reaches_both(mind, machine, store, adapter_for, tmp_path):
    machine("sleep")
    first, second = adapter_for(mind), adapter_for(mind)
    assert (store.disk / "live" / second.file).is_file()
    minds = machine("minds")
    served = adapters.serving(mind)
    assert served.checksum == second.checksum and served.path.is_relative_to(minds)
    backup.write(tmp_path / "b.zip", print)
    assert zipfile.ZipFile(tmp_path / "b.zip").read(second.file) == served.path.read_bytes()

    machine("web")
    Adapter.objects.filter(pk=second.pk).update(sources=[7])
    adapters.revoke([7])
    machine("minds")
    assert adapters.serving(mind).checksum == first.checksum
    files.sweep()
    assert len(list(store.disk.rglob("*.*"))) == 2
    assert not served.path.exists() and len(list(minds.rglob("*.gguf"))) == 1


def test_only_a_file_that_is_really_gone_withdraws_its_adapter(
    mind, machine, store, adapter_for, monkeypatch, tmp_path
):
    machine("sleep")
    first, second = adapter_for(mind), adapter_for(mind)
    machine("minds", "s3://mistyped/live")
    assert adapters.serving(mind) is None
    with monkeypatch.context() as wrong:
        wrong.setenv("AWS_SECRET_ACCESS_KEY", "not-the-secret")
        machine("minds")
        assert adapters.serving(mind) is None
    assert set(mind.adapters.values_list("status", flat=True)) == {"passed"}

    machine("minds")
    files.delete(second.file)
    assert adapters.serving(mind).checksum == first.checksum
    shutil.rmtree(machine("minds"))
    machine("minds")
    store.kill(), store.wait()
    assert adapters.serving(mind) is None
    assert list(mind.adapters.order_by("version").values_list("status", flat=True)) == ["passed", "damaged"]
    with pytest.raises(LaunchError, match="S3 store failed"):
        backup.write(tmp_path / "b.zip", print)
