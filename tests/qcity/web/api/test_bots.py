"""A bot's key, and the description of the events that it reads."""

import ast
import io
from urllib.parse import quote

import jsonschema
import pytest
from django.core.management import CommandError, call_command

from audience.models import Reply, Viewer
from audience.polls import hosting
from moderation import review
from qcity.web.api import event_types
from tests import ROOT
from tests.support.towns import step
from tests.support.visitors import API, TOWN, Visitor, everything_public, refusal


def bot(*arguments):
    call_command("bot", *arguments, stdout=(out := io.StringIO()))
    return out.getvalue().strip()


def speaking(key, user=None, name="Ana"):
    named = {"HTTP_QCITY_USER": user, "HTTP_QCITY_USER_NAME": quote(name)} if user is not None else {}
    return Visitor(HTTP_AUTHORIZATION=f"Bot {key}", **named)


def test_a_bots_users_have_their_own_limits_and_bans_and_none_of_its_address(town, limit):
    once = dict.fromkeys(("viewers_per_address", "replies_per_address", "votes_per_address"), "1/hour")
    limit(**once, replies_per_viewer="1/hour", viewers_per_bot="4/hour")
    key, poll = bot("grant", "discord"), hosting.open_poll(town, ["rain", "feast"], by="test")
    users = [speaking(key, str(number), name) for number, name in enumerate(("Ana", "민지", "Bo", "Cy", "Di"))]
    for user in users[:3]:
        assert user.reply().status_code == 202
        assert user.send(f"{TOWN}/votes/", poll=poll.number, choice="rain").status_code == 201
    assert users[1].read(f"{API}/viewers/me/")["name"] == "민지"
    assert refusal(users[0].reply(to="liam")) == (429, "viewer_limit")
    assert users[3].read(f"{API}/viewers/me/replies/") == {"results": []}
    review.ban(Viewer.objects.get(external_id="bot:discord:3").author, by="test")
    assert refusal(users[3].reply()) == (403, "banned")
    assert refusal(users[4].reply()) == (429, "bot_limit")
    assert refusal(speaking(key).reply()) == (401, "not_authenticated")
    assert refusal(speaking(key, "x" * 65).reply()) == (400, "invalid")
    assert refusal(speaking(key, "new", "").reply()) == (400, "required")

    bot("revoke", "discord")
    assert refusal(users[0].reply()) == refusal(speaking("", "0").reply()) == (401, "bad_key")
    assert "revoked  users: 4, replies: 3" in bot("list")
    assert len(speaking(bot("grant", "discord"), "0").read(f"{API}/viewers/me/replies/")["results"]) == 1
    for arguments in (("grant", "a:b"), ("revoke", "nobody")):
        with pytest.raises(CommandError, match=arguments[1]):
            bot(*arguments)


def test_a_bot_retracts_its_own_messages_and_no_others(town, ana, minds):
    key, other = bot("grant", "disc"), bot("grant", "discord")
    own, page = (
        f"{API}/replies/{sender.reply(text).json()['id']}/"
        for sender, text in ((speaking(other, "1"), "Have you ever grown a pomegranate?"), (ana, "Good morning!"))
    )
    step(town, 3)
    for stranger, address in ((speaking(key), own), (speaking(other), page), (speaking(other, "2"), own), (ana, own)):
        assert refusal(stranger.delete(address)) == refusal(stranger.get(address)) == (404, "unknown_reply")
    assert refusal(ana.delete(page)) == (403, "permission_denied")
    assert speaking(other).read(own)["status"] == "heard"
    assert [speaking(other).delete(own).json()["status"] for _ in range(2)] == ["retracted"] * 2
    assert "pomegranate" not in everything_public(Visitor(), town) and Reply.objects.filter(status="heard").count() == 1

    schemas = ana.read(f"{API}/schema/?format=json")["components"]
    validator = jsonschema.Draft202012Validator({"$ref": "#/components/schemas/Frame", "components": schemas})
    events = list({event["type"]: event for event in ana.read(f"{TOWN}/events/?limit=1000")["results"]}.values())
    validator.validate({"type": "events", "events": events})
    (heard,) = (event for event in events if event["type"] == "heard")
    assert heard["data"].keys() == schemas["schemas"]["HeardData"]["properties"].keys()
    assert not validator.is_valid({"type": "events", "events": [heard | {"data": {"changed": "yes"}}]})


def test_every_type_of_event_is_in_the_schema_and_the_manual():
    places = {"emit": 0, "record": 1, "_record": 1, "_handle": 2}
    sources = (
        path.read_text() for app in ("world", "agents", "audience", "qcity") for path in (ROOT / app).rglob("*.py")
    )
    trees = (ast.parse(source) for source in sources if ".emit(" in source or "chronicle.record(" in source)
    logged = set()
    for call in (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)):
        place = places.get(getattr(call.func, "attr", getattr(call.func, "id", "")), len(call.args))
        logged |= {given.value for given in call.args[place : place + 1] if isinstance(given, ast.Constant)}
    assert logged == event_types.TYPES.keys()
    manual = (ROOT / "docs/api.md").read_text()
    assert [type for type in logged if f"`{type}`" not in manual] == []
