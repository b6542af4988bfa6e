from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from audience import replies, viewers
from moderation import gate, review
from moderation.models import AuditEntry, Sanction, Utterance
from tests.support.lines import HELD, line, status_of
from tests.support.towns import step


@pytest.fixture
def mo(staff):
    return staff("Moderator", "mo")


def act(client, action, **body):
    return client.post("/staff/review/act/", {"action": action, **body}, content_type="application/json")


def listed(client, name, search=""):
    return client.get("/staff/review/items/", {"list": name, "search": search}).json()["items"]


def test_the_queue_is_oldest_first_with_context_name_and_history(mo):
    line("Ana", "approve", kind="name", scope="")
    line("earlier", "reject")
    first, second = line("one", context="To Mina"), line("two", author="viewer:2")
    items = listed(mo, "held")
    assert [item["id"] for item in items] == [first.pk, second.pk]
    assert (items[0]["name"], items[0]["context"], items[0]["reasons"]) == ("Ana", "To Mina", ["link"])
    assert [item["text"] for item in listed(mo, "held", "TW")] == ["two"]
    assert listed(mo, "held", "%") == listed(mo, "audit", "\x00") == []
    history = mo.get("/staff/review/history/", {"author": "viewer:1"}).json()
    assert history["totals"] == {"held": 1, "rejected": 1}
    assert [each["text"] for each in history["lines"]] == ["one", "earlier", "Ana"]


def test_a_bulk_decision_skips_what_another_moderator_handled(mo):
    lines = [line(str(number)) for number in range(3)]
    review.reject([lines[0].pk], by="ria")
    answer = act(mo, "approve", ids=[each.pk for each in lines]).json()["detail"]
    assert answer == "Approved: 2 lines. 1 line had already been handled by ria."
    assert [status_of(each) for each in lines] == ["rejected", "approved", "approved"]
    assert [entry["context"] for entry in listed(mo, "audit")] == ["mo: approved", "mo: approved", "ria: rejected"]


def test_two_moderators_at_the_same_moment_handle_each_line_once(transactional_db):
    ids, together = [line(str(number)).pk for number in range(20)], Barrier(2)

    def decide(decision, order):
        together.wait()
        try:
            return decision(order, by=decision.__name__)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        approved, rejected = pool.map(decide, (review.approve, review.reject), (ids, ids[::-1]))
    assert sorted(approved + rejected) == ids
    assert sorted(gate.visible(ids)) == approved
    assert AuditEntry.objects.count() == 20


def test_a_claim_shows_to_others_until_it_moves_or_lapses(mo):
    one, two = line(), line()
    assert review.claim(one.pk, by="ria")
    assert act(mo, "claim", ids=[one.pk]).json()["detail"] == "Another moderator has this one."
    review.claim(two.pk, by="ria")
    assert [item["claimed_by"] for item in listed(mo, "held")] == ["", "ria"]
    Utterance.objects.update(claimed_until=timezone.now() - timedelta(seconds=1))
    assert review.claim(two.pk, by="mo")


def test_a_time_out_ends_by_itself_and_a_ban_only_when_lifted(mo):
    waiting, other = line(), line(author="viewer:2")
    act(mo, "time_out", authors=["viewer:1"])
    assert "again in 10 minutes" in gate.standing("viewer:1")
    assert (status_of(waiting), status_of(other), gate.standing("viewer:2")) == ("rejected", "held", None)
    Sanction.objects.update(until=timezone.now())
    assert gate.standing("viewer:1") is None
    act(mo, "ban", authors=["viewer:1"], reason="spam\x00")
    act(mo, "time_out", authors=["viewer:1"])
    assert "banned" in gate.standing("viewer:1")
    assert [item["text"] for item in listed(mo, "barred")] == ["Banned by mo"]
    act(mo, "lift", authors=["viewer:1"])
    assert (gate.standing("viewer:1"), listed(mo, "barred")) == (None, [])


def test_a_ban_can_take_everything_by_that_viewer_off_air(mo):
    mine, theirs = line("mine", "approve"), line("theirs", "approve", author="viewer:2")
    act(mo, "ban", authors=["viewer:1"], everything=True)
    assert gate.visible([mine.pk, theirs.pk]) == {theirs.pk: "theirs"}


def test_reports_count_once_a_viewer_and_leave_the_line_on_air(mo):
    aired = line("hello", "approve")
    for reporter in ("viewer:2", "viewer:2", "viewer:3"):
        assert review.report(aired.pk, reporter=reporter, reason="rude")
    assert not any(review.report(number, reporter="viewer:2") for number in (line().pk, 10**30))
    assert [item["reports"] for item in listed(mo, "reported")] == [["rude", "rude"]]
    act(mo, "dismiss", ids=[aired.pk])
    assert (listed(mo, "reported"), status_of(aired)) == ([], "approved")
    review.report(aired.pk, reporter="viewer:2", reason="still rude")
    assert [item["reports"] for item in listed(mo, "reported")] == [["still rude"]]


@pytest.mark.parametrize(
    "body",
    ["", "[" * 5000, '{"action": "burn"}', '{"action": "ban", "authors": ["narrator"]}',
     '{"action": "approve", "ids": [99999999999999999999]}'],
    ids=range(5),
)  # fmt: skip
def test_a_malformed_action_is_refused_with_its_cause(mo, body):
    response = mo.post("/staff/review/act/", body, content_type="application/json")
    assert response.status_code == 400
    assert response.json()["detail"].startswith(("body: ", "action: ", "authors.0: ", "ids.0: "))


def test_a_held_reply_approved_in_the_admin_is_heard(town, mo):
    reply = replies.submit(viewers.sign_up("Ana")[0], town.residents.get(slug="mina"), HELD)
    assert HELD in mo.get("/admin/moderation/utterance/?status__exact=held").text
    mo.post("/admin/moderation/utterance/", {"action": "approve", "_selected_action": reply.utterance_id})
    step(town, 5)
    reply.refresh_from_db()
    assert reply.status == "heard"


def test_word_lists_are_edited_in_the_admin_and_audited(mo):
    mo.post("/admin/moderation/listedword/add/", {"phrase": "turnip", "action": "reject"})
    assert gate.check("a turnip", kind="reply", scope="qcity").verdict == "reject"
    assert AuditEntry.objects.values_list("by", "reason").get() == ("mo", "phrase: turnip, action: reject")
