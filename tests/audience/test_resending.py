"""A reply that is sent again under the same Idempotency-Key is taken once."""

import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
from django.db import connection

from audience.models import Reply
from moderation import gate, policy, review
from moderation.models import Utterance
from tests.support.towns import step, told
from tests.support.visitors import FRIENDLY, TOWN, Visitor, refusal


def send(visitor, key, text=FRIENDLY, to="mina"):
    path = f"{TOWN}/residents/{to}/replies/"
    return visitor.post(path, {"text": text}, content_type="application/json", headers={"Idempotency-Key": key})


def test_a_repeat_gets_the_first_reply_whatever_has_happened_since(town, ana, minds, limit):
    limit(replies_per_viewer="1/hour")
    first = send(ana, "one").json()

    def repeated():
        response = send(ana, "one")
        assert (response.status_code, response.json()["id"], response.json()["key"]) == (202, first["id"], "one")
        return response.json()["status"]

    assert repeated() == "queued"
    step(town, 3)
    assert repeated() == "heard"
    policy.set_mode("qcity", "closed", by="test")
    review.take_down([Reply.objects.get().utterance_id], by="test", reason="")
    assert repeated() == "retracted"
    assert len(told(town, "heard")) == Utterance.objects.filter(kind="reply").count() == 1


def test_a_key_stands_for_one_message_of_one_viewer(ana):
    assert refusal(send(ana, "one", "x" * 281)) == (400, "too_long")
    first = send(ana, "one").json()["id"]
    assert refusal(send(ana, "one", "Something else")) == refusal(send(ana, "one", to="liam")) == (422, "key_reused")
    assert send(Visitor().sign_up("Ben"), "one").json()["id"] != first
    for key in ("k" * 256, "caf\xe9", "a\x00b"):
        response = send(ana, key, to="liam")
        assert refusal(response) == (400, "invalid") and response.json()["detail"].startswith("Idempotency-Key: ")
    assert Reply.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_repeats_that_pass_the_gate_together_are_one_reply(ana):
    together = threading.Barrier(4)

    def check(text, **kwargs):
        together.wait(30)
        return gate.Verdict(text)

    def repeat(verdict):
        try:
            return send(Visitor(HTTP_AUTHORIZATION=f"Token {ana.token}"), verdict, verdict).json()["id"]
        finally:
            connection.close()

    with patch.object(gate, "check", check), ThreadPoolExecutor(4) as pool:
        for verdict in ("reject", "approve"):  # A rejected reply takes no place in the line, so only its key stops it.
            assert len(set(pool.map(repeat, [verdict] * 4))) == 1
    assert Reply.objects.count() == Utterance.objects.filter(kind="reply").count() == 2
