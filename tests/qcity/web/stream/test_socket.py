"""Real sockets on a real Daphne. The tests' own process ticks the town, as a worker would."""

import asyncio
import itertools
import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from unittest.mock import patch
from urllib.parse import quote

import pytest
from asgiref.sync import sync_to_async
from channels.routing import URLRouter
from channels.testing import WebsocketCommunicator
from django.conf import settings
from django.core.management import call_command
from django.db import connection, connections
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from audience import bots, broadcast, wire
from moderation import review
from qcity.engine import publisher
from qcity.machine.home import Home
from qcity.machine.redis_server import Redis
from qcity.web.stream import hub, routing, source
from qcity.web.stream.consumer import MESSAGES, TownConsumer
from tests import ROOT
from tests.support.towns import arrange, step
from tests.support.visitors import age, say
from world import scene, snapshots
from world.towns import load_default

PATIENCE = 90
SOCKETS = 6
numbers = itertools.count(1)


@pytest.fixture(scope="module")
def port(django_db_setup, django_db_blocker):
    """Daphne, on the tests' database. Each test has a town of its own there, and all go at the end."""
    database = connection.settings_dict
    login = f"{database['USER']}:{quote(database['PASSWORD'], safe='')}"
    host = f"{quote(database['HOST'], safe='')}:{database['PORT']}"
    variables = {
        "DATABASE_URL": f"postgresql://{login}@{host}/{database['NAME']}",
        "REDIS_URL": settings.REDIS_URL,
        "QCITY_PART": "test",  # Skips collecting static files.
        "QCITY_PROXIES": "1",
        "QCITY_LIMIT_SOCKETS_PER_ADDRESS": str(SOCKETS),
    }
    with socket.create_server(("127.0.0.1", 0)) as listener, django_db_blocker.unblock():
        command = [sys.executable, "-m", "daphne", "-v0", "--fd", str(listener.fileno()), "qcity.asgi:application"]
        with subprocess.Popen(command, env=os.environ | variables, pass_fds=[listener.fileno()]) as daphne:
            try:
                yield listener.getsockname()[1]
            finally:
                daphne.kill()
        call_command("flush", interactive=False, verbosity=0)


@pytest.fixture
def town(port):
    town = load_default()
    arrange(town, slug=f"town-{next(numbers)}")
    return town


class Client:
    """Follows the protocol as simply as possible: it sends no Origin and no acks."""

    def __init__(self, socket):
        self.socket, self.frames = socket, []

    def until(self, wanted):
        for _ in range(2000):
            self.frames.append(frame := json.loads(self.socket.recv(PATIENCE)))
            if wanted(frame):
                return frame
            assert sum(each["type"] == "heartbeat" for each in self.frames) < 30, "what was wanted never came"

    def next(self, type):
        return self.until(lambda frame: frame["type"] == type)

    def reach(self, seq):
        self.until(lambda frame: frame["type"] == "events" and frame["events"][-1]["seq"] >= seq)

    @property
    def events(self):
        return [event for frame in self.frames for event in frame.get("events", ())]

    def refusal(self):
        error = self.next("error")
        with pytest.raises(ConnectionClosed) as closed:
            self.socket.recv(PATIENCE)
        return closed.value.rcvd.code, error["code"]


@pytest.fixture
def watch(port, town):
    address = f"198.51.100.{next(numbers)}"
    with ExitStack() as sockets:

        def watch(query="", path=None, address=address, **options):
            url = f"ws://127.0.0.1:{port}{path or f'/ws/towns/{town.slug}/'}{query}"
            headers = {"X-Forwarded-For": address}
            opened = connect(
                url, additional_headers=headers, proxy=None, open_timeout=PATIENCE, close_timeout=0.1, **options
            )
            return Client(sockets.enter_context(opened))

        yield watch


def test_resuming_loses_and_repeats_nothing(town, watch):
    client = watch()
    state = client.next("snapshot")["snapshot"]
    assert client.next("heartbeat")["seq"] == state["seq"] == town.seq
    for _ in range(3):
        step(town, 2)
        client.reach(town.seq)
        client.socket.close()
        for event in client.events:
            assert event["seq"] == state["seq"] + 1
            state = snapshots.apply(state, event)
        assert state == snapshots.current(town)
        step(town, 2)
        client = watch(f"?after={state['seq']}")
    client.reach(town.seq)
    assert client.frames[0]["events"][0]["seq"] == state["seq"] + 1


def test_a_viewer_ahead_of_this_process_is_not_set_back(town, watch):
    watch().next("snapshot")
    say(town, "Nobody published this.")
    assert watch(f"?after={town.seq}").until(bool) | {"minds": None} == {
        "type": "heartbeat", "seq": town.seq, "viewers": 2, "minds": None, "off_air": False, "closed": False,
    }  # fmt: skip
    assert watch(f"?after={town.seq + 1000}").until(bool)["snapshot"]["seq"] == town.seq


def test_losing_redis_loses_only_time(town, watch):
    client, redis = watch(), Redis(Home(settings.QCITY_HOME))
    first = client.next("snapshot")["snapshot"]["seq"] + 1
    step(town)
    wire.client().flushall()
    step(town, 2)
    redis.stop()
    try:
        step(town, 2)
        client.reach(town.seq)
        broadcast.set_off_air(town, True, by="test")
        client.next("off_air")
        broadcast.set_off_air(town, False, by="test")
        assert client.next("snapshot")["snapshot"]["seq"] == town.seq
    finally:
        redis.start()
    client.until(lambda _: wire.client().pubsub_numsub(wire.channel(town.pk))[0][1] == 1)
    step(town, 2)
    client.reach(town.seq)
    assert [event["seq"] for event in client.events] == list(range(first, town.seq + 1))


def test_nothing_gets_out_while_off_air(town, watch):
    early = watch()
    early.next("snapshot")
    broadcast.set_off_air(town, True, by="test")
    awful = say(town, "pomegranate")
    step(town)
    early.next("off_air")
    late = watch("?after=0")
    assert late.until(bool) == {"type": "off_air"} and late.next("heartbeat")["off_air"]
    review.take_down([awful.data["text"]], by="test", reason="")
    broadcast.set_off_air(town, False, by="test")
    for client in (early, late):
        assert client.next("snapshot")["snapshot"] == snapshots.current(town)
        assert not client.events and "pomegranate" not in str(client.frames)


def test_a_takedown_overtakes_the_delay(town, watch):
    client = watch()
    client.next("snapshot")
    aired = say(town, "An old quince.")
    client.reach(aired.seq)
    broadcast.set_delay(town, 300, by="test")
    waiting, kept = say(town, "pomegranate"), say(town, "Good morning.")
    publisher.publish(town.pk)
    lines = [aired.data["text"], waiting.data["text"]]
    review.take_down(lines, by="test", reason="")

    assert client.next("retracted")["utterances"] == lines
    assert client.events[-1]["seq"] == aired.seq
    assert "quince" not in str(watch().next("snapshot"))
    age(town, 301)
    client.reach(kept.seq)
    assert "Good morning." in str(client.frames) and "pomegranate" not in str(client.frames)


def test_a_client_that_stops_reading_is_skipped_then_resynchronised(town, watch, port):
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", port))
    stalled, healthy = watch(sock=narrow, max_queue=1), watch()
    stalled.next("snapshot"), healthy.next("snapshot")
    # More than the kernel will hold for the stalled one.
    for _ in range(20):
        with scene.hold(town.pk) as held:
            event = held.emit("state", padding="x" * 500_000)
        publisher.publish(town.pk)
        healthy.reach(event.seq)

    assert stalled.next("snapshot")["snapshot"]["seq"] == event.seq
    assert len(stalled.events) < len(healthy.events) == 20


def test_refusals_say_why(town, watch, port):
    with pytest.raises(InvalidStatus, match="403"):
        watch(origin="https://evil.example")
    assert watch(path="/ws/towns/atlantis/").refusal() == (4404, "unknown_town")
    assert watch(path="/ws/elsewhere").refusal() == (4404, "not_found")
    for after in ("-1", "abc", "9" * 30, "%00", "%D9%A1"):
        assert watch(f"?after={after}").refusal() == (4400, "invalid")
    big, fast = watch(), watch(origin=f"http://127.0.0.1:{port}")
    big.socket.send("x" * 300)
    assert big.refusal() == (4413, "too_large")
    for _ in range(MESSAGES + 1):  # No more: closing over unread bytes resets a socket, and loses the code.
        fast.socket.send("{}")
    assert fast.refusal() == (4429, "message_limit")


def test_a_new_socket_does_not_inherit_the_count_of_one_that_has_gone():
    sent = []

    async def visit():
        arriving = iter([*[{"type": "websocket.receive", "text": "{}"}] * MESSAGES, {"type": "websocket.disconnect"}])

        async def receive():
            return next(arriving)

        async def send(message):
            sent.append(message)

        await TownConsumer()({}, receive, send)

    async def one_after_another():
        for _ in range(20):
            await visit()

    asyncio.run(one_after_another())
    assert sent == []


def test_one_address_gets_only_so_many_sockets(watch):
    clients = [watch(address=f"2001:db8::{number}") for number in range(SOCKETS)]
    for client in clients:
        client.next("snapshot")
    assert watch(address="2001:db8::99").refusal() == (4429, "address_limit")
    assert watch(address="2001:db8:0:1::1").until(bool)["type"] == "snapshot"
    clients[0].socket.close()
    assert any(watch(address="2001:db8::99").until(bool)["type"] == "snapshot" for _ in range(20))


def test_nonsense_from_a_client_is_ignored(town, watch):
    client = watch()
    values = st.recursive(st.none() | st.integers() | st.floats() | st.text(max_size=4), st.lists, max_leaves=3)
    acks = st.fixed_dictionaries({"type": st.just("ack"), "seq": values}).map(json.dumps)

    @examples(max_examples=80, derandomize=True, deadline=None, database=None)
    @given(acks | st.text(max_size=60) | st.binary(max_size=60) | st.just("[" * 256))
    def send(message):
        client.socket.send(message[:256])

    send()
    client.socket.ping().wait(PATIENCE)
    client.reach(say(town, "Still here.").seq)
    assert "Still here." in str(client.events[-1])


def test_a_second_process_joins_viewers_and_forwards_frames_with_no_query(town, watch):
    other = watch()
    other.next("snapshot")
    news = patch.object(source, "news", side_effect=AssertionError("asked PostgreSQL"))

    async def join(query=""):
        viewer = WebsocketCommunicator(URLRouter(routing.websocket_urlpatterns), f"/ws/towns/{town.slug}/{query}")
        await viewer.connect(PATIENCE)
        return viewer

    async def until(viewer, wanted):
        for _ in range(30):
            if wanted(frame := await viewer.receive_json_from(PATIENCE)):
                return frame
        raise AssertionError("what was wanted never came")

    def publish(text):
        say(town, text)
        publisher.publish(town.pk)
        connections.close_all()

    async def second_process():
        first = await join()
        await until(first, lambda frame: frame.get("viewers") == 2)
        await sync_to_async(publish)("One.")
        await until(first, lambda frame: "One." in str(frame))
        with news, patch.object(source, "find", side_effect=AssertionError("asked PostgreSQL")):
            fresh, resumed = await join(), await join(f"?after={town.seq - 1}")
            assert "One." in str(await fresh.receive_json_from(PATIENCE))
            await sync_to_async(publish)("Two.")
            for viewer in (first, fresh, resumed):
                await until(viewer, lambda frame: "Two." in str(frame))
        assert wire.client().pubsub_numsub(wire.channel(town.pk))[0][1] == 2
        await asyncio.to_thread(other.until, lambda frame: frame.get("viewers") == 4)

    with patch.object(hub, "POLL", 3600), patch.object(hub, "HEARTBEAT", 0.5):
        asyncio.run(second_process())


def test_any_address_and_resume_point_gets_a_frame_that_says_where_it_stands(town, watch):
    pieces = st.text(max_size=6) | st.integers(-2, 2**70).map(str) | st.sampled_from(["\x00", "%", "&after=", "../"])
    written = st.lists(pieces, max_size=2).map(lambda parts: quote("".join(parts), safe="&=%/"))

    @examples(max_examples=40, derandomize=True, deadline=None, database=None)
    @given(st.just(town.slug) | written, written)
    def join(slug, after):
        client = watch(f"?after={after}", path=f"/ws/towns/{slug}/", address=f"2001:db8:{next(numbers):x}::1")
        first = client.until(bool)
        assert first["type"] in ("snapshot", "events", "heartbeat") or first["code"] in (
            "invalid",
            "not_found",
            "unknown_town",
        )
        client.socket.close()

    join()


def test_the_manuals_bot_takes_its_receipt_from_the_socket(port, town):
    example = (ROOT / "docs/bots.md").read_text().split("```python\n")[1].split("```")[0]
    command = [sys.executable, "-c", f"{example}retract(sent)", "Zoë", "mina", "Go to the well"]
    variables = {"SITE": f"http://127.0.0.1:{port}", "TOWN": town.slug, "KEY": bots.grant("example", by="test")}
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, encoding="utf-8") as bot:
        try:
            for _ in range(600):
                with suppress(subprocess.TimeoutExpired):
                    bot.wait(0.1)
                    break
                if town.replies.filter(status="queued").exists():
                    step(town)
        finally:
            bot.kill()
        assert "Without Zoë: " in bot.stdout.read()
    assert list(town.replies.values_list("viewer__name__text", "status")) == [("Zoë", "retracted")]
