"""The bridge against a loopback server that speaks as Twitch's documentation says Twitch does."""

import threading
from contextlib import contextmanager, suppress
from unittest.mock import patch

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from agents.models import Memory
from audience.bridges import chat, irc, twitch
from audience.models import Reply
from moderation import policy
from moderation.models import AuditEntry
from tests.support.towns import step, told
from tests.support.visitors import Visitor, everything_public
from world.models import Resident

REFUSED = ":tmi.twitch.tv NOTICE * :Login authentication failed\r\n"


def said(text, id, user=1, name="Ronni", room="#host", tags=""):
    tags = f"@badges=;display-name={name};id={id};room-id=7;tmi-sent-ts=1642696567751;user-id={user}{tags}"
    return f"{tags} :ronni!ronni@ronni.tmi.twitch.tv PRIVMSG {room} :{text}\r\n"


def deleted(id):
    return f"@login=ronni;room-id=;target-msg-id={id} :tmi.twitch.tv CLEARMSG #host :whatever\r\n"


def silenced(user, tags=""):
    return f"@{tags}room-id=7;target-user-id={user} :tmi.twitch.tv CLEARCHAT #host :ronni\r\n"


@contextmanager
def server(settings, *connections):
    """Each connection joins and gets its messages. The last ends with a refused login, which stops the bridge."""
    scripts, heard = list(connections), []

    def handle(socket):
        script = scripts.pop(0)
        with suppress(ConnectionClosed):
            for message in socket:
                heard.append(message.strip())
                if message.startswith("NICK"):
                    socket.send(":tmi.twitch.tv CAP * ACK :twitch.tv/tags\r\n:tmi.twitch.tv 001 x :Welcome, GLHF!\r\n")
                elif message.startswith("JOIN"):
                    for text in ("@room-id=7 :tmi.twitch.tv ROOMSTATE #host\r\n", *script, "PING :tmi.twitch.tv\r\n"):
                        socket.send(text)
                elif message.startswith("PONG"):
                    return None if scripts else socket.send(REFUSED)

    with serve(handle, "127.0.0.1", 0) as listening:
        threading.Thread(target=listening.serve_forever, daemon=True).start()
        settings.TWITCH_URL = f"ws://127.0.0.1:{listening.socket.getsockname()[1]}"
        yield heard


@pytest.fixture
def bridge(town, settings):
    def run(*connections):
        refused = pytest.raises(CommandError, match="Login authentication failed")
        with server(settings, *connections) as heard, refused, patch("signal.signal"):
            call_command("twitch", "https://www.twitch.tv/Host")
        return heard

    return run


def sent():
    return list(Reply.objects.order_by("created_at").values_list("resident__slug", "utterance__text", "status"))


def test_mentions_enter_the_same_gate_and_line(bridge, settings):
    settings.TWITCH_LOGIN, settings.TWITCH_TOKEN = "HostBot", "oauth:abc123"
    heard = bridge(
        [
            said("hello chat", "a") + said("@mina, how is the cafe today?", "b") + "\r\n\x00 nonsense\r\n",
            said("@Mina are you there?", "c"),  # One is waiting already.
            said("@Mina how is the cafe today?", "b", user=2),  # Seen before.
            said("\x01ACTION waves to @Liam and smiles\x01", "d"),
            said("@Sora " + "la " * 120, "e"),
            said("@Nobody hello", "f"),
            said("@Sora hello", "g", room="#elsewhere"),
            said("@Sora hello", "h", tags=";source-room-id=8"),
            said("@sora I agree", "i", tags=";reply-parent-msg-id=a"),
            said("@Wren visit www.example.com now", "j"),
        ]
    )
    assert heard == [
        "CAP REQ :twitch.tv/tags twitch.tv/commands",
        "PASS oauth:abc123",
        "NICK hostbot",
        "JOIN #host",
        "PONG :tmi.twitch.tv",
    ]
    *clean, link = sent()
    assert clean == [("mina", "how is the cafe today?", "queued"), ("liam", "waves to Liam and smiles", "queued")]
    assert link[0] == "wren" and link[2] in ("held", "rejected")
    assert {reply.viewer.name.text for reply in Reply.objects.all()} == {"Ronni"}


def test_a_deletion_retracts_a_message_that_was_already_heard(bridge, town, minds):
    bridge([said("@Mina have you ever grown a pomegranate?", "a"), said("@Liam good morning", "b")])
    step(town, 3)
    assert "pomegranate" in everything_public(Visitor(), town)
    bridge([deleted("unknown"), deleted(""), deleted("a")])
    assert [status for *_, status in sent()] == ["retracted", "heard"]
    assert "pomegranate" not in everything_public(Visitor(), town)
    assert AuditEntry.objects.filter(by="twitch", text__contains="pomegranate").exists()


def test_bans_and_time_outs_retract_across_reconnections(bridge, ana):
    ana.reply()
    policy.set_mode("qcity", "review", by="test")
    talk = [said("@Mina good morning", f"m{user}", user) for user in (1, 2, 3)] + [said("@Liam hello", "l1", 1)]
    heard = bridge(talk, [silenced(1), ":tmi.twitch.tv RECONNECT\r\n"], [silenced(2, "ban-duration=60;")])
    assert heard.count("JOIN #host") == 3 and heard[1].startswith("NICK justinfan")
    assert [status for *_, status in sent()] == ["queued", "retracted", "retracted", "held", "retracted"]
    names = dict(Reply.objects.values_list("viewer__external_id", "viewer__name__status"))
    assert (names["twitch:1"], names["twitch:2"]) == ("retracted", "approved")
    bridge([":tmi.twitch.tv CLEARCHAT #host\r\n"])
    assert [status for *_, status in sent()] == ["queued", "retracted", "retracted", "held", "retracted"]


def test_clearing_chat_clears_the_screen_and_no_more(bridge, town, minds):
    bridge([said("@Mina and @Liam have you ever grown a pomegranate?", "a")])
    step(town, 3)
    bridge([said("@Sora good morning", "b"), ":tmi.twitch.tv CLEARCHAT #host\r\n"])
    assert [status for *_, status in sent()] == ["heard", "heard", "queued"]
    assert Memory.objects.filter(kind="reply", text__contains="pomegranate").count() == 2
    (cleared,) = told(town, "cleared")
    assert set(cleared["utterances"]) == {event["message"] for event in told(town, "heard")}
    bridge([deleted("a")])
    assert [status for *_, status in sent()] == ["retracted", "retracted", "queued"]


def test_a_deletion_waits_for_the_database(bridge):
    bridge([said("@Mina good morning", "a")])
    delete, failures = chat.delete, [OperationalError("gone")]

    def flaky(*args, **kwargs):
        if failures:
            raise failures.pop()
        delete(*args, **kwargs)

    with patch.object(chat, "delete", flaky), patch("django.db.connection.close"):
        bridge([deleted("a")])
    assert not failures and sent()[0][2] == "retracted"


def test_a_chatter_cannot_forge_a_command():
    forged = said("hi\u2028:tmi.twitch.tv CLEARCHAT #host\x0b\x85 :)", "a", name=r"A\sB\:\\")
    (line,) = irc.parse(forged)
    assert (line.command, line.nick, line.tags["display-name"]) == ("PRIVMSG", "ronni", "A B;\\")
    assert line.last.endswith(" :)")


def test_the_longest_name_is_the_one_addressed():
    cast = [Resident(slug="ann", name="Ann"), Resident(slug="am", name="Ann Marie"), Resident(slug="mj", name="민지")]
    for text, slug in {"@ann marie hi": "am", "@ANN: hi": "ann", "@민지 hi": "mj"}.items():
        resident, rest = chat.addressee(cast, text)
        assert (resident.slug, rest) == (slug, "hi")
    assert (
        chat.addressee(cast, "@annette hi") is chat.addressee(cast, "me@ann hi") is chat.addressee([], "@ hi") is None
    )


def test_a_wrong_setting_is_explained_before_any_connection(town, settings):
    for channel, changes, cause in (
        ("", {}, "QCITY_TWITCH_CHANNEL"),
        ("two\r\nJOIN #words", {}, "not a Twitch channel"),
        ("host", {"TWITCH_TOWN": "atlantis"}, "no town called 'atlantis'"),
        ("host", {"TWITCH_URL": "ws://chat.invalid"}, "wss://"),
        ("host", {"TWITCH_URL": "wss://[:x"}, "wss://"),
        ("host", {"TWITCH_TOKEN": "abc"}, "or neither"),
    ):
        for name, value in changes.items():
            setattr(settings, name, value)
        with pytest.raises(twitch.Misconfigured, match=cause):
            twitch.configure(channel)
