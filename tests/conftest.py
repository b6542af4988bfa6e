"""Fixtures that every area shares: real servers, a whole running stack, and a browser."""

import gc
from functools import lru_cache

import numpy as np
import pytest
import redis
from django.conf import settings
from django.db import connection, connections
from django.test.utils import setup_databases

from agents.llm import embedder
from qcity.machine import embedded
from qcity.machine.home import Home
from tests.agents.llm.endpoint import Endpoint

pytest_plugins = [f"tests.support.{name}" for name in ("browser", "staff", "stack", "towns", "audience")]


@pytest.fixture(scope="session")
def servers():
    """This run's own PostgreSQL and Redis."""
    with embedded.running(Home(settings.QCITY_HOME)) as running:
        yield running


@pytest.fixture(scope="session")
def django_db_setup(servers, django_test_environment, django_db_blocker):
    with django_db_blocker.unblock():
        with connection.cursor() as cursor:  # Nothing here need outlive a power cut.
            cursor.execute("ALTER SYSTEM SET fsync = off")
            cursor.execute("SELECT pg_reload_conf()")
        setup_databases(verbosity=0, interactive=False, serialized_aliases=())
    gc.freeze()  # What has been imported is never garbage.
    yield
    connections.close_all()  # The database goes with the temporary home.


@pytest.fixture(autouse=True)
def empty_redis(request):
    """Any test that has the database, or asks for `servers`, starts with nothing in Redis."""
    if request.node.get_closest_marker("django_db") or {"db", "transactional_db", "servers"} & {*request.fixturenames}:
        request.getfixturevalue("servers")
        with redis.Redis.from_url(settings.REDIS_URL) as client:
            client.flushall()


@pytest.fixture(autouse=True)
def quick_passwords(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture(scope="session", autouse=True)
def embedder_on_disk():
    """The real model, asked once for each batch: test after test embeds the same town."""
    load = embedder._english

    def remembering():
        tokenizer, encode = load()
        known = lru_cache(4096)(lambda rows: encode(*np.array(rows)))
        return tokenizer, lambda *arrays: known(tuple(tuple(map(tuple, array.tolist())) for array in arrays))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(embedder, "_english", remembering)
        embedder.prepare_english()


@pytest.fixture
def own_storage(settings, tmp_path):
    storage = {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": {"location": tmp_path / "storage"}}
    settings.STORAGES = settings.STORAGES | {"default": storage}


@pytest.fixture
def endpoint():
    server = Endpoint()
    yield server
    server.close()
