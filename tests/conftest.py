"""Fixtures that every area shares: real servers, a whole running stack, and a browser."""

import pytest
import redis
from django.conf import settings
from django.db import connections
from django.test.utils import setup_databases

from agents.llm import embedder
from qcity.machine import embedded
from qcity.machine.home import Home

pytest_plugins = [f"tests.support.{name}" for name in ("browser", "staff", "stack", "towns", "audience")]


@pytest.fixture(scope="session")
def servers():
    """This run's own PostgreSQL and Redis."""
    with embedded.running(Home(settings.QCITY_HOME)) as running:
        yield running


@pytest.fixture(scope="session")
def django_db_setup(servers, django_test_environment, django_db_blocker):
    with django_db_blocker.unblock():
        setup_databases(verbosity=0, interactive=False, serialized_aliases=())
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
    embedder.prepare_english()


@pytest.fixture
def own_storage(settings, tmp_path):
    storage = {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": {"location": tmp_path / "storage"}}
    settings.STORAGES = settings.STORAGES | {"default": storage}
