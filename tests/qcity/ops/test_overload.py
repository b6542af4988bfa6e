"""More requests than the database has connections."""

import asyncio
import json
from contextlib import contextmanager

import pytest
from channels.testing import HttpCommunicator
from django.db import connection
from psycopg_pool import ConnectionPool

from qcity.machine.pooled import Pooled
from qcity.ops import overload


@contextmanager
def pool_of_one(settings, **changes):
    settings.QCITY_POOL_SIZE = 1
    with ConnectionPool(
        kwargs=connection.get_connection_params() | changes, min_size=1, connection_class=Pooled
    ) as pool:
        yield pool


@pytest.fixture
def taken(db, settings):
    with pool_of_one(settings) as pool, pool.connection():
        yield pool


def answers(client, pool):
    """What the API, a page and /healthz say when each query waits in vain for this pool."""

    def wait(*_):
        with connection.wrap_database_errors:
            pool.getconn(timeout=0.01)

    with connection.execute_wrapper(wait):
        api, page, health = map(client.get, ("/api/v1/towns/qcity/", "/towns/qcity/", "/healthz"))
    assert (api.status_code, page.status_code, api["Retry-After"], page["Retry-After"]) == (503, 503, "5", "5")
    assert api.json()["detail"] == page.text.strip()
    return api.json()["code"], health.json()["database"]


def test_a_pool_with_every_connection_taken_is_busy(client, taken):
    assert answers(client, taken) == ("busy", "busy")


def test_a_pool_that_cannot_connect_means_that_the_database_is_away(db, client, settings, tmp_path):
    with pool_of_one(settings, host=str(tmp_path)) as pool:
        assert answers(client, pool) == ("unavailable", "down")


async def test_newcomers_are_turned_away_at_once_only_while_those_before_them_are_overdue(taken):
    now, served, entered = 0, asyncio.Event(), asyncio.Queue()

    async def slow(scope, receive, send):
        entered.put_nowait(scope["path"])
        await served.wait()

    async def admit(path):
        request = asyncio.create_task(shedding({"path": path}, None, None))
        assert await asyncio.wait_for(entered.get(), 60) == path
        return request

    shedding = overload.Shedding(slow, clock=lambda: now)
    burst = [await admit("/") for _ in range(5)]
    now += overload.PATIENCE_SECONDS + 1
    refusal = await HttpCommunicator(shedding, "GET", "/").get_response(60)
    assert (refusal["status"], json.loads(refusal["body"])["code"]) == (503, "busy")
    assert (b"retry-after", b"5") in refusal["headers"]
    burst.append(await admit("/staff/switch/"))
    served.set()
    await asyncio.gather(*burst)
    await (await admit("/"))
