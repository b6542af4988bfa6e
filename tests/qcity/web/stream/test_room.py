"""What each socket is sent, with no server and no database."""

import json

import pytest

from qcity.engine import frames
from qcity.web.stream import admission, cached_town, room, watcher
from qcity.web.stream.cached_town import Picture
from qcity.web.stream.watcher import Watcher


class Seat(Watcher):
    def __init__(self):
        self.messages = []
        super().__init__(self.take)

    async def take(self, message):
        self.messages.append(message)

    @property
    def frames(self):
        return [json.loads(message["text"]) for message in self.messages if "text" in message]

    @property
    def seqs(self):
        return [event["seq"] for frame in self.frames for event in frame.get("events", ())]


def speech(seq, text="Hello."):
    return {"seq": seq, "type": "speech", "data": {"text": seq}, "texts": {str(seq): text}}


@pytest.fixture
async def live():
    live = room.Room()
    await live.show(Picture({"seq": 0}, [], []))
    return live


async def seated(live, after=None):
    await live.admit(seat := Seat(), after)
    return seat


async def play(live, count=1, text="Hello."):
    for _ in range(count):
        events = [speech(live.seq + 1, text)]
        await live.advance(events, frames.frame("events", events=events))


async def test_every_socket_gets_the_very_same_text(live):
    one, two = await seated(live), await seated(live)
    await play(live)
    assert one.messages[0]["text"] is two.messages[0]["text"]
    assert one.messages[-1]["text"] is two.messages[-1]["text"]


async def test_a_client_that_falls_behind_its_acks_is_skipped_then_resynchronised(live):
    slow, simple = await seated(live), await seated(live)
    slow.acknowledge(0)
    await play(live, 50)
    assert slow.seqs == list(range(1, watcher.WINDOW + 1))
    assert simple.seqs == list(range(1, 51))

    slow.acknowledge(watcher.WINDOW)
    await play(live, 2)
    resync, following = slow.frames[-2:]
    assert (resync["snapshot"]["seq"], resync["recent"][-1]["seq"], following["events"][0]["seq"]) == (51, 51, 52)


async def test_a_skipped_client_still_gets_urgent_frames_and_is_dropped_in_the_end(live, monkeypatch):
    slow = await seated(live)
    slow.acknowledge(0)
    await play(live, watcher.WINDOW + 4)
    await live.retract({3: live.seq + 1})
    assert slow.frames[-1] == {"type": "retracted", "utterances": [3]}
    monkeypatch.setattr(room, "STALL_SECONDS", -1)
    await play(live)
    assert slow.messages[-1] == {"type": "websocket.close", "code": room.TOO_SLOW}
    assert not live.watchers


async def test_a_broken_socket_costs_the_others_nothing(live):
    async def broken(message):
        raise RuntimeError("no")

    live.watchers.add(Watcher(broken))
    seat = await seated(live)
    await play(live, 2)
    assert seat.seqs == [1, 2]


async def test_the_backlog_is_bounded_and_beyond_it_comes_a_snapshot(live, monkeypatch):
    monkeypatch.setattr(cached_town, "BACKLOG_CHARACTERS", 350_000)
    await play(live, 10, "x" * 60_000)
    recent = await seated(live, after=5)
    assert recent.seqs == [6, 7, 8, 9, 10]
    assert max(len(message["text"]) for message in recent.messages) <= frames.FRAME_CHARACTERS
    assert [frame["type"] for frame in (await seated(live, after=10)).frames] == ["heartbeat"]
    for after in (4, 11):
        assert (await seated(live, after)).frames[0]["type"] == "snapshot"


async def test_retracted_text_is_gone_from_the_backlog_and_from_frames_in_flight(live):
    await play(live, 1, "pomegranate")
    early = await seated(live)
    await live.retract({1: 9, 2: 9})
    await play(live, 1, "pomegranate")
    assert early.frames[-1]["events"][0]["texts"] == {"2": None}
    fresh, resumed = await seated(live), await seated(live, after=0)
    assert "pomegranate" not in str(fresh.messages + resumed.messages)
    assert {"type": "retracted", "utterances": [1, 2]} in resumed.frames


@pytest.mark.parametrize(
    ("origin", "welcome"),
    [
        (None, True),
        ("http://127.0.0.1:8000", True),
        ("https://town.example", True),
        ("https://Partner.example", True),
        ("https://partner.example:8443", False),
        ("https://town.example.evil.example", False),
        ("https://town.example@evil.example", False),
        ("null", False),
        ("", False),
        ("http://[", False),
    ],
)
def test_only_our_own_pages_may_open_a_socket(settings, origin, welcome):
    settings.STREAM_ORIGINS = ["https://partner.example/"]
    for hosts in (["127.0.0.1", "town.example"], ["127.0.0.1", "*"]):
        settings.ALLOWED_HOSTS = hosts
        assert admission.welcome_origin(origin, "town.example") is welcome
