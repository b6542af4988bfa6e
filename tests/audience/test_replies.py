from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from audience import replies
from audience.models import Reply, Viewer
from moderation import gate, policy, review
from moderation.models import Report, Utterance
from qcity.web.api import shapes
from tests.support.towns import arrange, step, told
from tests.support.visitors import API, FRIENDLY, TOWN, Visitor, everything_public, line, refusal, say, staff


def held():
    return list(Utterance.objects.filter(status="held", kind="reply").order_by("pk").values_list("pk", flat=True))


def crowd(count):
    return [Visitor().sign_up("Ben") for _ in range(count)]


def test_a_reply_waits_in_line_and_comes_back_with_its_receipt(town, ana, minds):
    (ben,) = crowd(1)
    first, second = ana.reply("  you should go and\r\ncheck the well "), ben.reply()
    assert (first.status_code, first.json()["status"]) == (202, "queued")
    assert first.json()["text"] == "you should go and check the well"
    assert (ana.follow(first)["position"], ben.follow(second)["position"]) == (1, 2)

    step(town, 3)

    heard = shapes.Reply(**ana.follow(first))
    assert (heard.status, heard.position) == ("heard", None)
    assert heard.influence.changed == (heard.influence.chosen != heard.influence.without)
    (event,) = ben.read(f"{TOWN}/events/?after={heard.seq - 1}&limit=1")["results"]
    assert event["type"] == "heard"
    assert set(event["texts"].values()) == {"Ana", heard.text, heard.answer}
    assert ana.read(f"{API}/viewers/me/replies/")["results"] == [ana.follow(first)]


def test_the_token_is_not_stored(ana):
    assert ana.token not in str(list(Viewer.objects.values()))
    assert ana.read(f"{API}/viewers/me/") == {"name": "Ana", "name_status": "approved", "barred": None}


def test_a_reply_is_read_by_its_sender_and_moderators_only(town, ana):
    path = f"{API}/replies/{ana.reply().json()['id']}/"
    assert refusal(Visitor().get(path)) == (401, "not_authenticated")
    assert refusal(Visitor(HTTP_AUTHORIZATION="Token wrong").get(path)) == (401, "bad_token")
    assert refusal(crowd(1)[0].get(path)) == (404, "unknown_reply")
    assert staff("Curator").get(path).status_code == 401
    assert staff("Moderator").read(path)["text"] == FRIENDLY


def test_a_host_who_is_logged_in_can_write_like_anyone(town):
    host = staff("Moderator")
    host.handler.enforce_csrf_checks = True
    assert host.sign_up("Host").reply().status_code == 202


def test_cheap_refusals_come_before_the_gate(town, ana):
    arrange(town, rules={"reply_line": 2})
    ben, cai, banned = crowd(3)
    review.ban(Viewer.objects.latest("pk").author, by="test")
    ana.reply(), ben.reply()
    with patch.object(gate, "check", side_effect=AssertionError):
        assert refusal(ana.reply()) == (429, "already_waiting")
        assert refusal(full := cai.reply()) == (429, "line_full")
        assert refusal(banned.reply(to="liam")) == (403, "banned")
        assert refusal(cai.reply("x" * 281, to="liam")) == (400, "too_long")
        policy.set_mode("qcity", "closed", by="test")
        assert refusal(cai.reply(to="liam")) == (403, "closed")
    assert int(full["Retry-After"]) > 0 and "Mina" in full.json()["detail"]
    assert Reply.objects.count() == 2


def test_review_moves_held_replies_on(town):
    senders = crowd(3)
    policy.set_mode("qcity", "review", by="test")
    sent = [sender.reply() for sender in senders]
    assert {response.json()["status"] for response in sent} == {"held"}
    approved, rejected, expired = held()
    review.approve([approved], by="test")
    review.reject([rejected], by="test")
    Utterance.objects.filter(pk=expired).update(status="expired")

    # The sender need not wait for a tick to learn of a refusal, or to write again.
    assert senders[1].follow(sent[1])["status"] == "rejected"
    assert senders[1].reply().status_code == 202
    replies.follow_review(town)

    assert [Reply.objects.get(pk=each.json()["id"]).status for each in sent] == ["queued", "rejected", "failed"]
    assert "in time" in senders[2].follow(sent[2])["reason"]


def test_approvals_never_overfill_the_line_and_keep_their_turn(town, ana):
    arrange(town, rules={"reply_line": 2})
    ben, cai, dee, eve = crowd(4)
    policy.set_mode("qcity", "review", by="test")
    older, newer = ben.reply(), cai.reply()
    assert refusal(dee.reply()) == (429, "review_full")
    policy.set_mode("qcity", "automatic", by="test")
    assert ana.reply().json()["status"] == "queued"

    review.approve(held(), by="test")
    replies.follow_review(town)

    assert ben.follow(older)["position"] == 2
    assert (cai.follow(newer)["status"], cai.follow(newer)["reason"]) == ("held", replies.AWAITING_ROOM)
    Reply.objects.filter(pk=older.json()["id"]).update(status="heard")
    assert refusal(eve.reply()) == (429, "line_full")
    replies.follow_review(town)
    assert cai.follow(newer)["position"] == 2


def test_following_review_costs_the_same_for_one_reply_or_many(town):
    senders = crowd(2)
    policy.set_mode("qcity", "review", by="test")

    def queries():
        review.approve(held(), by="test")
        with CaptureQueriesContext(connection) as captured:
            replies.follow_review(town)
        return len(captured)

    assert queries() == 1
    senders[0].reply()
    for_one = queries()
    for resident in town.residents.all():
        senders[1].reply(to=resident.slug)
    assert queries() == for_one
    assert Reply.objects.filter(status="queued").count() == 9


def test_replies_to_a_resident_who_leaves_fail_visibly(town, ana):
    sent = ana.reply()
    town.residents.filter(slug="mina").update(retired=True)
    replies.follow_review(town)
    assert (ana.follow(sent)["status"], ana.follow(sent)["reason"]) == ("failed", replies.GONE)
    assert refusal(ana.reply()) == (400, "retired")


def test_a_sleeper_is_reported_asleep(town, ana):
    arrange(town, {"mina": {"verb": "sleep", "walking": False}})
    assert ana.reply().json()["asleep"] is True


def test_a_post_can_be_answered_only_through_its_author(town, ana, minds):
    post, speech = say(town, "Soup at noon, all welcome.", "post"), say(town, "Hello.")
    for wrong in ({"post": post.seq, "to": "liam"}, {"post": speech.seq}, {"post": 2**53 - 1}):
        assert refusal(ana.reply(**wrong)) == (400, "unknown_post")
    ana.reply(post=post.seq)
    step(town, 3)
    assert told(town, "heard")[0]["post"] == post.seq
    review.take_down([post.data["text"]], by="test", reason="")
    assert refusal(ana.reply(post=post.seq)) == (400, "unknown_post")


def test_a_held_name_is_anonymous_to_everyone_else(town, minds):
    policy.set_mode("", "review", by="test")
    viewer = Visitor().sign_up("Zebedee")
    policy.set_mode("", "automatic", by="test")
    assert viewer.read(f"{API}/viewers/me/") == {"name": "Zebedee", "name_status": "held", "barred": None}
    sent = viewer.reply()
    step(town, 3)
    assert viewer.follow(sent)["status"] == "heard"
    assert "Zebedee" not in everything_public(Visitor(), town) + str(minds.prompts)


@pytest.mark.parametrize("fate", ["held", "rejected", "retracted"])
def test_text_that_is_not_approved_reaches_no_other_viewer(town, ana, minds, fate):
    (ben,) = crowd(1)
    policy.set_mode("qcity", "review", by="test")
    sent = ana.reply("Have you ever grown a pomegranate?")
    (utterance,) = held()
    if fate == "rejected":
        review.reject([utterance], by="test")
    if fate == "retracted":
        review.approve([utterance], by="test")
        step(town, 3)
        assert "pomegranate" in everything_public(ben, town)
        review.take_down([utterance], by="test", reason="")
    step(town, 2)

    assert "pomegranate" not in everything_public(ben, town) + str(ben.read(f"{API}/viewers/me/replies/"))
    assert refusal(ben.send(f"{API}/utterances/{utterance}/reports/")) == (404, "unknown_utterance")
    mine = ana.follow(sent)
    assert (mine["status"], mine["influence"], mine["answer"]) == (fate, None, None)
    assert (mine["text"] is None) == (fate == "retracted")


def test_a_line_on_air_can_be_reported(town, ana):
    path = f"{API}/utterances/{line('Hello.').pk}/reports/"
    assert Visitor().send(path, reason="rude").status_code == 401
    assert refusal(ana.send(path, reason="x" * 201)) == (400, "too_long")
    assert [ana.send(path, reason="rude").status_code for _ in range(2)] == [202, 202]
    assert Report.objects.get().reason == "rude"


def test_signing_up_again_does_not_escape_a_ban(town):
    housemate, stranger = Visitor().sign_up(), Visitor("203.0.113.2")
    Visitor().sign_up()
    review.ban(Viewer.objects.latest("pk").author, by="test", minutes=10)
    assert Visitor().sign_up().reply().json()["status"] == "held"
    assert housemate.reply().json()["status"] == stranger.sign_up().reply().json()["status"] == "queued"

    sanction = review.in_force().get()
    review.in_force().update(until=sanction.until - timedelta(minutes=11))
    assert Visitor().sign_up().reply().json()["status"] == "queued"
