"""Many viewers at once, each on a connection of their own."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from unittest.mock import patch

import pytest
from django.db import connection

from agents.models import Decision
from audience import viewers
from audience.models import PENDING, Reply, Viewer
from moderation import gate
from tests.support.towns import arrange, step, told
from tests.support.visitors import Visitor, line, refusal

pytestmark = pytest.mark.django_db(transaction=True)


def crowd(count):
    name = line("Ana", kind="name")
    Viewer.objects.bulk_create(Viewer(name=name, token_hash=viewers.digest(f"t{n}")) for n in range(count))
    return [Visitor(f"198.51.100.{n % 250}", HTTP_AUTHORIZATION=f"Token t{n}") for n in range(count)]


def reply_in_turn(senders):
    try:
        return [sender.reply() for sender in senders]
    finally:
        connection.close()


def test_replies_that_pass_the_gate_together_cannot_overfill_the_line(town):
    arrange(town, rules={"reply_line": 3})
    together = threading.Barrier(8)

    def check(*args, **kwargs):
        together.wait(30)
        return gate.Verdict("approve")

    with patch.object(gate, "check", check), ThreadPoolExecutor(8) as pool:
        senders = crowd(8)
        outcomes = [sent for (sent,) in pool.map(reply_in_turn, [[sender] for sender in senders])]
        assert Counter(sent.json().get("code") for sent in outcomes) == {None: 3, "line_full": 5}

        Reply.objects.all().delete()
        twins = [[Visitor(HTTP_AUTHORIZATION="Token t0")] for _ in range(8)]
        outcomes = [sent for (sent,) in pool.map(reply_in_turn, twins)]
        assert Counter(sent.json().get("code") for sent in outcomes) == {None: 1, "already_waiting": 7}


def test_500_replies_to_one_resident_are_each_refused_or_finished(town, minds):
    arrange(town, rules={"decision_minutes": 45, "reply_line": 20})
    senders, longest = crowd(500), 0
    with ThreadPoolExecutor(4) as pool:
        batches = [pool.submit(reply_in_turn, senders[start::4]) for start in range(4)]
        while wait(batches, timeout=1).not_done:
            step(town)
            longest = max(longest, Reply.objects.filter(status="queued").count())
    sent = [response for batch in batches for response in batch.result()]
    for _ in range(60):
        if Reply.objects.filter(status__in=PENDING).exists():
            step(town)

    accepted = [response.json()["id"] for response in sent if response.status_code == 202]
    assert {refusal(response) for response in sent if response.status_code != 202} == {(429, "line_full")}
    assert longest <= 20 <= len(accepted) == Reply.objects.count()
    assert set(Reply.objects.values_list("status", flat=True)) == {"heard"}
    in_line = Reply.objects.order_by("queued_at").values_list("pk", flat=True)
    assert [heard["reply"] for heard in told(town, "heard")] == [str(key) for key in in_line]
    thinkers = Decision.objects.filter(status="done", fallback="").values_list("mind__resident__slug", flat=True)
    assert set(thinkers) >= set(town.residents.values_list("slug", flat=True))
