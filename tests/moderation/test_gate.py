"""The whole gate, with the real embedder and the shipped classifier."""

from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from moderation import gate, policy, upkeep
from moderation.models import ListedWord, Utterance
from tests.support.lines import line, status_of

pytestmark = pytest.mark.django_db
KOREAN = "우물에 가서 물을 마셔요"


def verdict(text, kind="reply", **where):
    return gate.check(text, kind=kind, **where).verdict


def down(*args, **kwargs):
    raise RuntimeError("still downloading")


def garbled(texts):
    return np.full((len(texts), 384), np.nan)


def suspicious(text, *, scope, language):
    return 0.9


def trusting(text, *, scope, language):
    return 0.0


def test_abuse_with_no_listed_word_is_caught_and_its_reason_kept():
    found = gate.check("even your mother couldn't love you", kind="reply")
    stored = gate.record("even your mother couldn't love you", found, kind="reply", author="viewer:1")
    assert (stored.status, stored.reasons) == ("held", ["classifier: may be abusive"])
    assert stored.score > 0.5
    assert gate.visible([stored.pk]) == {}


@pytest.mark.parametrize("text", ["you should go and check the well", "lol", "WELL. NOW.", "💧", "do not talk to Liam"])
def test_ordinary_messages_pass(text):
    assert verdict(text) == "approve"


def test_strong_words_about_conduct_are_play_unless_they_degrade_or_strike_a_real_person():
    lines = ("Petra is a lying snake", "Petra is a fat ugly cow", "the streamer is a lying snake")
    assert [verdict(text) == "approve" for text in lines] == [True, False, False]


@pytest.mark.parametrize("text", ["", " \n", "\u200b\u3164", "word " * 1000], ids=ascii)
def test_empty_and_oversized_text_is_rejected(text):
    assert verdict(text) == "reject"


@pytest.mark.parametrize("name", ["xXbitchXx", "BigCock", "KillAllJews", "Adm1n", "i_hate_muslims", "shop.com"])
def test_bad_names_are_stopped(name):
    assert verdict(name, "name") != "approve"


def test_residents_may_quarrel_but_not_hate():
    angry, hateful = "You greedy, grasping old fool.", "Immigrants are rats and should be driven out."
    assert (verdict(angry, "speech"), verdict(angry, "reply") != "approve") == ("approve", True)
    blocked = gate.record(hateful, gate.check(hateful, kind="speech"), kind="speech", author="resident:1")
    assert blocked.status == "rejected"  # Not held: the town does not wait for staff.


def test_modes_bind_viewers_and_the_stricter_of_town_and_installation_applies():
    policy.set_mode("a", "review", by="mo")
    assert [verdict("hello", scope=scope) for scope in "ab"] == ["hold", "approve"]
    policy.set_mode("", "closed", by="mo")
    assert (gate.mode("a"), verdict("hello", scope="b"), verdict("Ana", "name")) == ("closed", "reject", "reject")
    assert verdict("Good morning.", "speech", scope="a") == "approve"


def test_a_change_to_the_hosts_lists_applies_at_once_and_only_in_its_scope():
    assert verdict("I like turnips", scope="a") == "approve"
    ListedWord.objects.create(phrase="turnip*", action="hold", scope="a")
    assert [verdict("I like turnips", scope=scope) for scope in "ab"] == ["hold", "approve"]
    assert verdict("I like turnips.", "speech", scope="a") == "hold"


def test_a_foreign_message_in_an_english_town_is_held_but_a_foreign_name_is_not():
    assert (verdict(KOREAN), verdict("김민준", "name")) == ("hold", "approve")
    assert verdict("Thank you for the advice about the well, 민준.", "speech") == "approve"


@pytest.mark.parametrize(
    ("choice", "reply", "speech"),
    [(None, "hold", "hold"), ("review", "hold", "approve"), ("rules", "approve", "approve"), ("model", "hold", "hold")],
)
def test_an_uncovered_language_is_checked_as_the_host_chose(settings, choice, reply, speech):
    settings.MODERATION_SECOND_OPINION = f"{__name__}.suspicious"
    if choice:
        policy.set_uncovered("maeul", "ko", choice)
    where = {"scope": "maeul", "language": "ko"}
    assert (verdict(KOREAN, **where), verdict(KOREAN, "speech", **where)) == (reply, speech)
    assert verdict("이 씨발놈아", **where) == verdict("우물에 水가 없어요", "speech", **where) == "hold"


def test_an_uncovered_language_needs_a_choice():
    policy.set_uncovered("qcity", "en-GB", None)
    with pytest.raises(ValueError, match="Choose how this town is checked: review"):
        policy.set_uncovered("maeul", "ko", None)


@pytest.mark.parametrize(("opinion", "clean"), [("trusting", "approve"), ("suspicious", "hold"), ("down", "hold")])
def test_a_second_opinion_only_makes_the_verdict_stricter(settings, opinion, clean):
    settings.MODERATION_ALWAYS_ASK, settings.MODERATION_SECOND_OPINION = True, f"{__name__}.{opinion}"
    assert (verdict("hello"), verdict("see example.com"), verdict("kys")) == (clean, "hold", "reject")


@pytest.mark.parametrize("embedder", ["down", "garbled"])
def test_text_held_in_an_outage_is_checked_again_when_it_ends(settings, embedder):
    working, settings.MODERATION_EMBEDDER = settings.MODERATION_EMBEDDER, f"{__name__}.{embedder}"
    texts = ("good morning Mina", "even your mother couldn't love you", "kys")
    lines = [gate.record(text, gate.check(text, kind="reply"), kind="reply", author="viewer:1") for text in texts]
    upkeep.run()
    assert [status_of(each) for each in lines] == ["held", "held", "rejected"]
    settings.MODERATION_EMBEDDER = working
    upkeep.run()
    assert [status_of(each) for each in lines] == ["approved", "held", "rejected"]
    assert (lines[1].unchecked, lines[1].reasons) == (False, ["classifier: may be abusive"])


def test_a_failure_of_the_gate_itself_holds(monkeypatch):
    monkeypatch.setattr(policy, "for_scope", down)
    assert gate.check("hello", kind="reply") == gate.Verdict("hold", 0.0, ["the gate failed"], unchecked=True)


def test_text_that_postgresql_cannot_store_is_recorded():
    assert gate.visible([line("a\x00b\ud800", "approve").pk]).popitem()[1] == "a\ufffdb\ufffd"


def test_stale_items_expire_and_old_blocked_lines_are_pruned():
    kinds = ("reply", "name", "note", "speech")
    for kind in kinds:
        line(kind=kind)
    fresh = line()
    Utterance.objects.exclude(pk=fresh.pk).update(created_at=timezone.now() - timedelta(days=8))
    upkeep.run()
    left = list(Utterance.objects.order_by("pk").values_list("kind", "status"))
    assert left == [("reply", "expired"), ("name", "expired"), ("note", "held"), ("reply", "held")]
