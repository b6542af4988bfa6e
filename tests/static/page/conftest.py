"""A real web server over the test database. The town moves only when a test moves it."""

import os
import socket
import subprocess
import sys
import uuid
from urllib.parse import quote

import httpx
import pytest
from django.db import connection
from playwright.sync_api import expect

from tests.static.page.studio import PATIENCE, Studio
from world.models import Town
from world.towns import load_default

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def site(django_db_setup):
    database = connection.settings_dict
    login = f"{database['USER']}:{quote(database['PASSWORD'], safe='')}"
    host = f"{quote(database['HOST'], safe='')}:{database['PORT']}"
    variables = {**os.environ, "DATABASE_URL": f"postgresql://{login}@{host}/{database['NAME']}"}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-m", "daphne", "-v", "0", "--fd", str(listener.fileno()), "qcity.asgi:application"]
        server = subprocess.Popen(command, env=variables, pass_fds=[listener.fileno()])
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    try:
        httpx.get(f"{url}/catalog.js", timeout=120, trust_env=False).raise_for_status()
        yield url
    finally:
        server.kill()
        server.wait()


@pytest.fixture
def studio(site, transactional_db, browser):
    # The server remembers a town's stream by its slug for a while, so each test's town has its own.
    town = load_default()
    Town.objects.filter(pk=town.pk).update(slug=f"town-{uuid.uuid4().hex[:8]}")
    town.snapshots.all().delete()
    town.refresh_from_db()
    studio = Studio(town, site, browser)
    yield studio
    studio.close()
    assert not studio.errors
