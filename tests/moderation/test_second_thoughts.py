"""A moderator's action lands on all that it should, says who got there first, and can be taken back."""

from datetime import timedelta

import pytest
from django.utils import timezone

from agents.models import Memory
from audience.models import Reply, Viewer
from moderation import gate, review, upkeep
from moderation.models import ListedWord, Policy, Sanction, Utterance
from tests.moderation.test_review import act, listed
from tests.support.lines import HELD, line, status_of
from tests.support.towns import step
from tests.support.visitors import Visitor, everything_public, refusal

WORDS = "/admin/moderation/listedword/"


@pytest.fixture
def mo(staff):
    return staff("Moderator", "mo")


def statuses():
    return dict(Reply.objects.values_list("resident__slug", "status"))


@pytest.mark.parametrize(("stop", "waiting"), [("ban", "rejected"), ("reject", "rejected"), ("hold", "held")])
def test_a_ban_or_a_new_word_stops_replies_on_their_way(town, fake, mo, stop, waiting):
    ana, bo = Visitor().sign_up("Ana"), Visitor().sign_up("Bo")
    ana.reply("Do you like a kiwi?", to="mina")
    step(town, think=False)
    assert Reply.objects.get().message_id
    ana.reply("I have a KIWI for you", to="liam")
    bo.reply(to="sora")
    if stop == "ban":
        act(mo, "ban", authors=[Viewer.objects.earliest("pk").author])
    else:
        mo.post(f"{WORDS}add/", {"phrase": "kiwi", "action": stop, "scope": "qcity"})
    step(town, 4)
    assert statuses() == {"mina": "retracted", "liam": waiting, "sora": "heard"}
    assert "kiwi" not in f"{everything_public(bo, town)} {[*Memory.objects.values('text')]} {fake.prompts}".lower()


def test_the_second_to_ban_or_to_dismiss_is_told_who_did(mo):
    review.ban("viewer:1", by="ria")
    for action in "ban", "time_out":
        assert act(mo, action, authors=["viewer:1"]).json()["detail"] == "1 viewer had already been banned by ria."
    assert Sanction.objects.count() == len(listed(mo, "audit")) == 1
    aired = line(author="viewer:2")
    review.approve([aired.pk], by="jo")
    review.report(aired.pk, reporter="viewer:3")
    review.dismiss([aired.pk], by="ria")
    assert act(mo, "dismiss", ids=[aired.pk]).json()["detail"] == "1 line had already been handled by ria."


def test_a_held_name_outlasts_a_time_out_and_comes_back_when_a_ban_is_lifted(mo):
    name = line("ana.com", kind="name", scope="")
    for action, status in ("time_out", "held"), ("ban", "rejected"), ("lift", "held"):
        act(mo, action, authors=["viewer:1"])
        assert status_of(name) == status


def test_a_mistaken_reject_is_undone_and_the_reply_is_then_heard(town, fake, mo):
    ana = Visitor().sign_up()
    for resident in "mina", "liam":
        ana.reply(HELD, to=resident)
    ids = list(Reply.objects.order_by("created_at").values_list("utterance", flat=True))
    assert sorted(act(mo, "reject", ids=ids).json()["undo"]) == ids
    assert act(mo, "reject", ids=ids).json()["undo"] == []
    step(town)
    assert set(statuses().values()) == {"rejected"}
    ana.reply(to="liam")
    Utterance.objects.update(created_at=timezone.now() - timedelta(hours=1))
    answer = act(mo, "restore", ids=[*ids, line(kind="speech").pk]).json()["detail"]
    assert answer.startswith("Back in Held: 1 line. 2 lines could not go back.")
    assert upkeep.expire_stale() == 0
    act(mo, "approve", ids=ids)
    step(town, 4)
    assert [Reply.objects.get(utterance=number).status for number in ids] == ["heard", "rejected"]


def test_slow_mode_spaces_each_viewer_s_messages(town, mo):
    mo.post("/staff/switch/", {"town": "qcity", "slow": 600})
    ana = Visitor().sign_up()
    assert ana.reply(to="mina").status_code == Visitor().sign_up("Bo").reply(to="mina").status_code == 202
    early = ana.reply(to="liam")
    assert refusal(early) == (429, "slow_mode") and 0 < int(early["Retry-After"]) <= 600
    Reply.objects.update(created_at=timezone.now() - timedelta(seconds=600))
    assert ana.reply(to="liam").status_code == 202


def test_a_setting_that_would_do_nothing_is_refused_with_its_cause(town, mo):
    for page, form, cause in [
        (WORDS, {"phrase": "kiwi", "action": "reject", "scope": "Q City"}, "No town has the slug"),
        (WORDS, {"phrase": "kiwi, lemon", "action": "reject"}, "an entry of its own"),
        (WORDS, {"phrase": "ki*wi", "action": "reject"}, "only at the start or the end"),
        (WORDS, {"phrase": "*", "action": "reject"}, "nothing here to match"),
        ("/admin/moderation/policy/", {"scope": "Q City", "mode": "closed"}, "No town has the slug"),
        ("/admin/moderation/policy/", {"mode": "automatic", "uncovered": "rules"}, "one town at a time"),
    ]:
        assert cause in mo.post(f"{page}add/", form).text
    assert not ListedWord.objects.exists() and not Policy.objects.exists()
    mo.post("/admin/moderation/policy/add/", {"scope": "qcity", "mode": "closed"})
    assert gate.mode("qcity") == "closed"
    ListedWord.objects.create(phrase="kiwi", scope="Q City")
    assert "so this does nothing" in mo.get(WORDS).text


def test_the_admin_asks_before_a_takedown(mo):
    aired = line("a fine day", "approve")
    form = {"action": "take_down", "_selected_action": aired.pk}
    assert "a fine day" in mo.post("/admin/moderation/utterance/", form).text and status_of(aired) == "approved"
    mo.post("/admin/moderation/utterance/", form | {"confirmed": "Take down", "reason": "an advert"})
    assert (status_of(aired), listed(mo, "audit")[0]["reasons"]) == ("retracted", ["an advert"])


def test_bans_and_the_audit_log_keep_and_find_the_name_the_reason_and_the_word(mo):
    line("Zebedee", "approve", kind="name", scope="")
    act(mo, "time_out", authors=["viewer:1"])
    assert len(listed(mo, "audit", "zebedee")) == 1
    act(mo, "ban", authors=["viewer:1"], reason="sells kettles", everything=True)
    mo.post(f"{WORDS}add/", {"phrase": "turnip", "action": "reject"})
    [ban] = listed(mo, "barred", "zebedee")
    assert (ban["name"], ban["reasons"]) == ("Zebedee", ["sells kettles"])
    for search, found in ("zebedee", 3), ("kettles", 2), ("turnip", 1):
        in_admin = mo.get("/admin/moderation/auditentry/", {"q": search}).context["cl"].result_count
        assert len(listed(mo, "audit", search)) == in_admin == found
