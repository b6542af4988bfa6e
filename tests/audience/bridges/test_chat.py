"""A bridge that signs in and answers, against Twitch's double."""

import io
import time
from itertools import pairwise
from types import SimpleNamespace
from unittest.mock import Mock, patch

import pytest
from django.core.management import CommandError, call_command
from hypothesis import example, given
from hypothesis import settings as trials
from hypothesis import strategies as st

from audience import broadcast
from audience.bridges import irc, twitch
from audience.bridges.posts import Chatter, Post
from audience.bridges.room import Room, Said
from audience.bridges.twitch import account, bridge, posting
from audience.models import Reply
from audience.polls import hosting, predicting
from audience.polls.models import Prediction, Vote
from qcity.ops import troubles
from tests.audience.bridges.twitch_double import CLIENT, Twitch
from tests.support.towns import arrange, step, told
from tests.support.visitors import TOWN, Visitor, age, staff
from world import scene


@pytest.fixture
def double(town, settings, tmp_path, monkeypatch):
    for name in ("STEP_SECONDS", "ROUND_SECONDS", "SHORTEST_WAIT", "ANSWER_SECONDS"):
        monkeypatch.setattr(bridge, name, 0.01)
    monkeypatch.setattr(bridge, "LONGEST_WAIT", 0.05)
    for name in ("WINDOW_SECONDS", "SILENCED_SECONDS"):
        monkeypatch.setattr(posting, name, 0.05)
    settings.QCITY_HOME, settings.TWITCH_CHANNEL, double = tmp_path, "host", Twitch()
    with double.serving() as (settings.TWITCH_URL, settings.TWITCH_AUTH_URL):
        yield double


def sign_in(*client):
    call_command("twitch", "--sign-in", *client, stdout=(out := io.StringIO()))
    return out.getvalue()


def play(script, **options):
    """Run a bridge, and between its steps a generator that yields what it waits for."""
    running = twitch.Bridge(twitch.configure(), (reports := []).append, **options)
    steps, own_step, deadline = script(running), running._step, time.monotonic() + 180
    awaited = [lambda: running.socket and not running.attempts]

    def both():
        own_step()
        assert time.monotonic() < deadline, (steps.gi_frame.f_lineno, reports)
        if not running.stop.is_set() and awaited[0]():
            awaited[0] = next(steps, None) or running.stop.set()

    running._step = both
    running.run()
    return reports


def alert():
    with patch("django.db.connection.close"):
        return troubles.look()["twitch"]


def test_nothing_is_lost_or_doubled_by_an_expired_token_a_reconnection_a_rate_limit_or_a_restart(double, town, minds):
    assert "ABCDEFGH" in sign_in(CLIENT) and account._file().stat().st_mode & 0o077 == 0
    double.access.clear()
    names = iter(("Ada", "Ben", "Cat", "Dan", "Eve", "Fay"))

    def write(to):
        double.say(next(names), f"{to}, good morning", message=to)

    def answered(count):
        yield lambda: Reply.objects.count() == count
        step(town, 3)
        yield lambda: Reply.objects.filter(told=["answer"]).count() == count

    def first(running):
        double.fates = ["msg_ratelimit", "msg_ratelimit"]
        write("Mina")
        yield from answered(1)

        # One line reaches only the old connection, and is then seen on the new one too.
        double.on_connect = lambda: write("Liam")
        double.send(":tmi.twitch.tv RECONNECT")
        yield lambda: len(double.logins) == 2 and not running.leaving
        double.on_connect, double.fates = lambda: write("Sora"), ["silent"]
        double.say("Ben", "Liam, good morning", message="Liam")
        yield from answered(2)

        double.lasts, running.account._due = 200, 0  # The hourly check finds the token about to expire.
        yield lambda: len(double.logins) == 3 and not running.leaving
        double.on_connect, double.fates = lambda: None, ["cut"]
        double.access.clear()
        yield from answered(3)
        write("Wren")
        yield lambda: Reply.objects.count() == 4

    play(first)
    play(lambda running: answered(4))
    assert [post.split(":")[0] for post in double.posts] == ["@Ada Mina", "@Ben Liam", "@Cat Sora", "@Dan Wren"]
    assert len(set(double.logins)) == 3 and None not in double.logins and alert() == ""


def test_a_lapsed_sign_in_raises_an_alert_and_chat_is_heard_until_it_is_mended(double, town, minds):
    assert "not running" in alert() and "not running" in staff("Moderator").get("/staff/notices/").text
    with pytest.raises(CommandError, match=r"invalid client.*Public"):
        sign_in("other")
    sign_in(CLIENT)

    def script(running):
        double.auth_down, running.account._due = True, 0
        yield lambda: "not answering" in alert()
        assert running.login.token
        double.auth_down, double.access, double.refresh, running.account._due = False, {}, set(), 0
        yield lambda: double.logins[-1] is None and not running.attempts
        assert "Invalid refresh token" in alert() and "--sign-in" in alert()
        double.say("Ada", "@Mina good morning")
        yield Reply.objects.exists
        step(town, 3)
        double.fates = ["msg_followersonly_zero"] * 1000
        sign_in()
        yield lambda: "msg_followersonly_zero" in alert()
        double.fates = []
        yield lambda: double.posts and alert() == ""

    assert not any("access" in line or "refresh/" in line for line in play(script))
    assert len(double.posts) == 1


def test_a_given_token_is_validated_and_posts_only_if_it_may(double, town, settings):
    settings.TWITCH_LOGIN, settings.TWITCH_TOKEN = "townbot", double.issue(["chat:read"])["access_token"]
    settings.TWITCH_IGNORE = ["@OwnBot"]
    settings.TWITCH_CHEERS, settings.TWITCH_REWARDS = "100 = rain, 500=feast", "AB-12=drought"

    def script(running):
        for name in ("Nightbot", "ownbot"):
            double.say(name, "@Mina follow the channel")
        double.say("Ada", "Cheer99", ";bits=99")
        double.say("Ada", "dry", ";custom-reward-id=other")
        for _ in range(2):
            double.say("Ada", "dry", ";custom-reward-id=ab-12", message="paid")
        double.say("Ben", "Cheer600 Liam, good morning", ";bits=600")
        yield Reply.objects.exists
        double.access, running.account._due = {}, 0
        yield lambda: "QCITY_TWITCH_TOKEN" in alert() and double.logins[-1] is None

    assert any("QCITY_TWITCH_REWARDS=other=" in line for line in play(script, stay=True))
    assert list(Reply.objects.values_list("utterance__text", "room")) == [("good morning", "")] and not double.posts
    Room("twitch", "host").hear(town, [], Said("dry", "twitch:1", "Ada", "twitch:paid", "drought"))
    step(town)
    assert [event["kind"] for event in told(town, "fortune")] == ["drought", "feast"]
    settings.TWITCH_CHEERS = "100=earthquake"
    with pytest.raises(twitch.Misconfigured, match="one of: rain"):
        twitch.configure()
    settings.TWITCH_CHEERS = settings.TWITCH_AUTH_URL = ""
    assert twitch.configure().auth_url == ""


class Chat:
    """A room with no service behind it."""

    def __init__(self, town):
        self.town, self.room, self.said = town, Room("twitch", "host"), 0
        self.room.answered = True

    def say(self, name, text):
        self.said += 1
        said = Said(text, f"twitch:{name}", name, f"twitch:{self.said}")
        self.room.hear(self.town, list(self.town.residents.all()), said)

    def read(self):
        self.town.refresh_from_db()
        posts = []
        while post := self.room.next_post(self.town):
            posts.append(post.text)
            self.room.posted(post)
        return posts


def test_chat_is_told_where_a_message_stands_and_what_came_of_it(town):
    chat = Chat(town)
    for name in ("Ada", "Ben"):
        chat.say(name, "@Mina go to the well")
    for name, text in (("Ada", "@Mina hello?"), ("Ada", "@Mina hello??"), ("Ben", "!mina hey"), ("Cat", "@Liam")):
        chat.say(name, text)
    chat.say("Dan", "@Wren visit www.example.com now")
    assert sorted(chat.read()) == [
        "@Ada @Ben Mina has yet to answer your last message.",
        "@Cat Add your message for Liam after the name.",
        "@Dan A moderator will read your message before Wren hears it.",
    ]
    broadcast.set_delay(town, 60, by="test")
    step(town, 4)
    assert Reply.objects.filter(status="heard").count() == 2 and chat.read() == []
    age(town, 61)
    broadcast.set_off_air(town, True, by="test")
    chat.say("Eve", "!story")
    assert chat.read() == ["@Eve The town is off air just now."]
    broadcast.set_off_air(town, False, by="test")
    broadcast.set_delay(town, 0, by="test")
    (receipt,) = chat.read()
    assert receipt.startswith("@Ada @Ben Mina") and "Without you: " in receipt and receipt.endswith("(instinct)")
    step(town, 30)
    (outcome,) = chat.read()
    assert outcome.startswith("@Ada @Ben Because of you: ") and Chat(town).read() == []
    arrange(town, paused=True)
    chat.say("Fay", "@Sora good morning")
    arrange(town, language="ko")
    assert chat.read()[0].startswith("@Fay 마을이 멈춰")


def test_chat_can_ask_vote_and_predict(town):
    chat = Chat(town)
    step(town, 2)
    assert chat.read() == []
    for text in ("!story", "!STORY", "!who", "!who @tomas", "!vote 1", "!lurk"):
        chat.say("Ada", text)
    story, everyone, tomas, no_poll = chat.read()
    assert "?" in story and all(resident.name in everyone for resident in town.residents.all())
    assert tomas.startswith("Tomas (") and no_poll == "@Ada No poll is open just now."

    poll = hosting.open_poll(town, ["rain", "feast"], by="test")
    assert chat.read() == ["What happens next? !vote 1 = Rain on the fields · !vote 2 = A feast for everyone"]
    for name, text in (("Ada", "!vote 2"), ("Ben", "！Vote FEAST \u034f"), ("Cat", "!vote1"), ("Ada", "!vote rain")):
        chat.say(name, text)
    assert chat.read() == ["@Ada @Ben @Cat Your vote is in.", "@Ada You have already chosen."]
    assert sorted(Vote.objects.values_list("choice", flat=True)) == ["feast", "feast", "rain"]
    assert Visitor().read(f"{TOWN}/polls/")["chat"] is False
    hosting.end_now(town, poll.number, cancel=False, by="test")
    step(town)
    assert chat.read() == ["The vote is over: A feast for everyone"]

    offered = predicting.overview(town, broadcast.air(town.pk), None)
    secret = next(each["thread"] for each in offered if each["choices"][0]["choice"] == "exposed")
    for name, text in (("Ada", f"!predict {secret}"), ("Ada", f"!predict {secret} 1"), ("Ben", f"!predict {secret} 3")):
        chat.say(name, text)
    assert f"!predict {secret} 1 = It is found out" in chat.read()[0]
    assert list(Prediction.objects.order_by("pk").values_list("choice", flat=True)) == ["exposed", "kept"]
    with scene.hold(town.pk) as held:
        ending = held.emit("thread", thread=secret, status="closed")
        town.threads.filter(number=secret).update(closed=ending.seq, outcome="exposed")
    chat.say("Ben", "!score")
    score, called = chat.read()
    assert called.startswith("@Ada You called it!") and score == "@Ben Rank 2. Points: -1. Right: 0 of 1."


@trials(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.text(max_size=700), st.sampled_from(["", "Ada"]))
@example("/ban host\r\nPRIVMSG #other :hi", "")
@example(" \u200b.clear\u2028!so", "Ada")
@example("\x01ACTION " + "긴" * 600, "")
def test_a_post_is_one_line_and_never_a_command(body, name):
    socket = Mock()
    posting.Poster("host").send(socket, Post(body, [Chatter("twitch:1", "twitch:a", name)], Mock()))
    (sent,) = socket.send.call_args.args
    (line,) = irc.parse(sent)
    assert len(sent.splitlines()) == 1 and line.parameters[0] == "#host" and len(line.last) <= 500
    first = line.last.removeprefix("@Ada ")[0]
    assert (
        (first.isalnum() or not first.isascii())
        and first != "\u200b"
        and line.tags == ({} if name else {"reply-parent-msg-id": "a"})
    )


@pytest.mark.parametrize(
    ("badges", "slow", "gap"),
    [("", 0, 30 / 20), ("", 10, 10), ("moderator/1", 10, 30 / 100), ("broadcaster/1", 0, 0.3)],
)
def test_posts_keep_within_the_rate_for_the_account(badges, slow, gap, monkeypatch):
    poster, socket, clock, sent = posting.Poster("host"), Mock(), SimpleNamespace(monotonic=None), []
    monkeypatch.setattr(posting, "time", clock)
    for line in irc.parse(f"@slow={slow} :tmi ROOMSTATE #host"):
        poster.take(socket, line)
    (taken,) = irc.parse(f"@badges={badges} :tmi USERSTATE #host")
    for now in (hundredth / 100 for hundredth in range(3000)):
        clock.monotonic = now.__float__
        poster.take(socket, taken)
        poster.landed = None
        if poster.due(socket):
            poster.send(socket, Post("hello", [], Mock()))
            sent.append(now)
    assert len(sent) > 2 and all(gap < later - earlier < 1.2 * gap for earlier, later in pairwise(sent))
