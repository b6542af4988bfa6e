"""Parts in processes of their own, each with its own home, sharing only PostgreSQL and Redis."""

import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import httpx
import psutil
import pytest
from django.core.management import call_command
from django.db import connection
from psycopg_pool import ConnectionPool

from agents.llm import status
from agents.models import Decision, ModelStatus
from agents.tasks import think
from qcity.engine import tick
from qcity.launcher.parts import Part
from qcity.launcher.supervisor import Supervisor
from qcity.machine import LaunchError, vitals
from qcity.machine.home import Home
from qcity.machine.pooled import Pooled
from tests.agents.llm.endpoint import completion
from tests.qcity.ops.test_backup import elsewhere
from tests.support.stack import QCITY
from tests.support.towns import arrange


def until(look, seconds=120):
    deadline = time.monotonic() + seconds
    while not look():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture
def serve(shared, tmp_path, endpoint):
    with ExitStack() as running:

        def start(*arguments):
            home = tmp_path / f"home{len(list(tmp_path.iterdir()))}"
            home.mkdir()
            hosted = f'default = "far"\n[models.far]\nbackend = "openai"\nurl = "{endpoint.url}"\nmodel = "far"\n'
            (home / "models.toml").write_text(hosted)
            variables = os.environ | shared | {"QCITY_HOME": str(home), "QCITY_PROFILE": "tiny"}
            process = running.enter_context(subprocess.Popen([*QCITY, "serve", *arguments], env=variables))
            running.callback(process.kill)
            return process

        yield start


def test_two_minds_workers_think_at_once_and_never_for_the_same_resident(town, serve, endpoint, settings):
    both, together = threading.Barrier(2), threading.Event()

    def answer(body):
        if "response_format" in body and not together.is_set():
            both.wait(100)  # A worker makes one call at a time, so only two can pass.
            together.set()
        labels = body.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("properties", {})
        return completion(f'{{"choice": "{labels["choice"]["enum"][0]}"}}' if labels else "The kettle is on.")

    endpoint.answer, settings.QCITY_PROFILE = answer, "tiny"
    arrange(town, rules={"planning": False, "narrator": False, "memory": False})
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    first, _, _ = serve("minds"), serve("minds"), serve("web", "--port", str(port))
    until(lambda: ModelStatus.objects.filter(state="ready").count() == 2)
    tick.run(town.pk, live=True)
    until(lambda: think.apply_async(expires=3) and not Decision.objects.exclude(status="decided").exists())

    assert together.is_set() and town.inputs.count() == 8
    assert sorted(Decision.objects.values_list("mind__resident__slug", "attempt")) == [
        (slug, 1) for slug in town.residents.order_by("slug").values_list("slug", flat=True)
    ]
    first.kill(), first.wait()
    assert httpx.get(f"http://127.0.0.1:{port}/healthz", timeout=60, trust_env=False).json()["minds"] == "ready"


def test_a_worker_that_is_still_loading_does_not_hide_one_that_is_ready(transactional_db, settings):
    def another():
        status.publish(status.Status("loading"))
        return status.current().state

    settings.QCITY_PROFILE = "tiny"
    status.publish(status.Status("ready"))
    assert elsewhere(another) == "ready"
    status.publish(status.Status("failing"))
    assert elsewhere(another) == "loading"


def test_after_a_restart_of_postgresql_a_full_pool_is_renewed_at_its_first_use(shared):
    how = {
        "connection_class": Pooled,
        "check": ConnectionPool.check_connection,
        "kwargs": {"application_name": "doomed"},
    }
    with ConnectionPool(shared["DATABASE_URL"], min_size=16, timeout=20, open=True, **how) as pool:
        pool.wait()
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'doomed'")
        until(
            lambda: (
                not connection.cursor()
                .execute("SELECT FROM pg_stat_activity WHERE application_name = 'doomed'")
                .fetchall()
            )
        )
        with pool.connection() as renewed:
            assert renewed.execute("SELECT 1").fetchone() == (1,)


def test_a_part_alone_needs_servers_to_share():
    with pytest.raises(LaunchError, match="Set DATABASE_URL and REDIS_URL"):
        call_command("serve", "ticks")


def test_a_frozen_part_is_replaced_and_an_idle_one_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(vitals, "FROZEN_SECONDS", 1.0)
    code = "import time; from qcity.launcher import vitals; vitals.BEAT_SECONDS = 0.05; vitals.show(); time.sleep(600)"
    said = []
    supervisor = Supervisor(Home(tmp_path), [Part(name, ["-c", code]) for name in ("idle", "frozen")], [], said.append)
    try:
        until(lambda: supervisor.watch() or len(list(tmp_path.glob("run/*.vitals"))) == 2)
        victim = supervisor.children["frozen"]
        psutil.Process(victim.pid).suspend()
        until(lambda: supervisor.watch() or supervisor.children.get("frozen") not in (None, victim))
        assert said[0] == "frozen is frozen, so it is being killed." and not any("idle" in line for line in said)
    finally:
        supervisor.stop()


def test_a_worker_stuck_in_c_says_where_and_exits():
    code = """
import ctypes, types
from qcity import celery
celery.STUCK_SECONDS["minds"] = 0.2
celery.exit_if_stuck(types.SimpleNamespace(request=types.SimpleNamespace(delivery_info={"routing_key": "minds"})))
def endless_model_call():
    ctypes.PyDLL(None).pause()
endless_model_call()
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert result.returncode == 1 and "in endless_model_call" in result.stderr
