import json
import uuid
from unittest.mock import patch

import pytest
from django.db import OperationalError
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from audience.models import Reply
from audience.refusals import Refused
from audience.text import tidy
from tests.support.visitors import API, TOWN, Visitor, refusal

REPLY = f"{TOWN}/residents/mina/replies/"
HUGE = "9" * 5000

BODIES = [
    (b"", "required", "required"),
    (b"{}", "required", "required"),
    (b'{"KEY": null}', "null", "null"),
    (b'{"KEY": ""}', "empty", "empty"),
    (b'{"KEY": " \\n\\t\\u200b\\u3164"}', "empty", "empty"),
    (b'{"KEY": "' + b"a" * 281 + b'"}', "too_long", "281 characters"),
    (b'{"KEY": "' + b"a" * 3_000_000 + b'"}', "too_large", "too long"),
    (b'{"KEY": 5}', "invalid", "string"),
    (b'{"KEY": ["a"]}', "invalid", "string"),
    (b'{"KEY": "a\\u0000b"}', "invalid", "NUL"),
    (b'{"KEY": "a\\ud800b"}', "invalid", "surrogate"),
    (b'{"KEY": "a', "malformed", "not valid JSON"),
    (b'{"KEY": "caf\xe9"}', "malformed", "UTF-8"),
    (b'{"KEY": ' + HUGE.encode() + b"}", "malformed", "digits"),
    (b'["KEY"]', "malformed", "object"),
    (b"[" * 16_000, "too_deep", "nested"),
    (b'{"KEY":' * 20 + b"1" + b"}" * 20, "too_deep", "nested"),
]


@pytest.mark.parametrize(("path", "key"), [(REPLY, b"text"), (f"{API}/viewers/", b"name")])
def test_a_bad_body_is_refused_with_its_cause(ana, path, key):
    for body, code, cause in BODIES:
        response = ana.post(path, body.replace(b"KEY", key), content_type="application/json")
        assert refusal(response) == (400, code), body[:40]
        assert cause in response.json()["detail"]
    assert refusal(ana.post(path, "text=hello", content_type="text/plain")) == (415, "unsupported_media_type")
    assert refusal(ana.get(path)) == (405, "method_not_allowed")
    assert not Reply.objects.exists()


def test_a_body_reads_the_same_however_it_was_saved(ana):
    body = json.dumps({"text": "Is the cafe\u0301 open?"}, ensure_ascii=False)
    for resident, encoding in (("mina", "utf-8"), ("liam", "utf-8-sig"), ("sora", "utf-16")):
        path = f"{TOWN}/residents/{resident}/replies/"
        assert (
            ana.post(path, body.encode(encoding), content_type="application/json").json()["text"] == "Is the café open?"
        )


def test_the_limit_counts_characters_not_bytes(ana):
    assert ana.reply("🌧" * 280).status_code == 202


def test_unknown_things_are_named(ana):
    for path, code in {
        f"{API}/towns/atlantis/": "unknown_town",
        f"{API}/towns/a%00b/events/": "unknown_town",
        f"{API}/towns/{HUGE}/stats/": "unknown_town",
        f"{TOWN}/residents/nobody/": "unknown_resident",
        f"{TOWN}/residents/%ED%A0%80%0A/": "unknown_resident",
        f"{TOWN}/days/0/": "unknown_day",
        f"{TOWN}/days/{'9' * 30}/": "unknown_day",
        f"{TOWN}/days/{HUGE}/": "not_found",
        f"{TOWN}/?seq=99999": "not_yet",
        f"{API}/replies/{uuid.uuid4()}/": "unknown_reply",
        f"{API}/replies/12/": "not_found",
        f"{API}/": "not_found",
    }.items():
        assert refusal(ana.get(path)) == (404, code), path[:60]
    assert "'nobody'" in ana.reply(to="nobody").json()["detail"]
    assert refusal(ana.send(f"{API}/utterances/{'9' * 30}/reports/")) == (404, "unknown_utterance")
    assert refusal(Visitor().reply()) == (401, "not_authenticated")


def test_a_bad_number_names_its_parameter(ana):
    for path, name in (("", "seq"), ("events/", "after"), ("events/", "limit"), ("seek/", "time")):
        for value in ("-1", "abc", "1.5", "1e9", "NaN", "%00", "9" * 19, HUGE):
            response = ana.get(f"{TOWN}/{path}?{name}={value}")
            assert response.status_code == 400 and response.json()["detail"].startswith(f"{name}: "), (name, value)
    for post in (-1, 10**30, "x", [1], 1e400):
        assert ana.reply(post=post).json()["detail"].startswith("post: ")


def test_a_query_with_too_many_parameters_is_refused(ana):
    assert refusal(ana.get(f"{TOWN}/events/?{'a=1&' * 2000}"))[0] == 400


def test_a_database_that_is_away_is_not_a_server_error(ana):
    with patch("audience.broadcast.air", side_effect=OperationalError("gone")):
        assert refusal(ana.get(f"{TOWN}/")) == (503, "unavailable")


@settings(max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.text(st.characters(exclude_categories=()), max_size=40))
def test_tidy_text_is_storable_bounded_and_stays_as_it_is(raw):
    try:
        text = tidy(raw, what="message", limit=20)
    except Refused as refused:
        assert refused.code in ("empty", "too_long", "invalid")
    else:
        assert 0 < len(text) <= 20 and b"\x00" not in text.encode() and len(text.splitlines()) == 1
        assert tidy(text, what="message", limit=20) == text
