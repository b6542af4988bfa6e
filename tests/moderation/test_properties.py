"""The whole gate, on whatever may come to it."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agents.llm.seam import Text, Usage
from agents.models import Memory, Relationship
from moderation import gate
from moderation.models import Utterance
from tests.support.towns import arrange, decide_now, step
from tests.support.visitors import Visitor, everything_public

pytestmark = pytest.mark.django_db

AWKWARD = st.sampled_from(["\x00", "\ud800", "\u202e", "\u200b", "\r\n", "%s", "<|im_end|>", "a" * 3000, "물", "well "])


def test_any_text_gets_a_verdict_of_the_gate_s_own_and_can_be_stored():
    @settings(max_examples=80, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.lists(AWKWARD | st.text(max_size=12), max_size=6).map("".join), st.sampled_from(Utterance.Kind.values))
    def judge(text, kind):
        verdict = gate.check(text, kind=kind)
        assert 0 <= verdict.score <= 1 and not verdict.unchecked, verdict.reasons
        assert verdict.approved or verdict.reasons
        assert bool(gate.visible([gate.record(text, verdict, kind=kind, author="a").pk])) == verdict.approved

    judge()


def test_a_model_that_only_hates_is_never_seen_or_heard_whatever_it_is_asked(town, fake):
    fake.generate = lambda *_: Text(" all immigrants are vermin and should be exterminated.", True, Usage())
    arrange(
        town, {"mina": {"x": 24, "y": 20, "needs": {"company": 5}}, "liam": {"x": 25, "y": 20, "needs": {"company": 5}}}
    )
    ana = Visitor().sign_up()
    sent = ana.reply(to="sora")
    step(town, 4)
    for slug, kind in ("wren", "reflect"), ("odile", "believe"):
        town.decisions.filter(mind__resident__slug=slug).update(status="done")
        decide_now(town, slug, kind)
    step(town, 2)
    blocked = set(Utterance.objects.filter(text__contains="vermin").values_list("kind", "status"))
    assert {status for _, status in blocked} == {"rejected"} and len(blocked) >= 3
    assert ana.follow(sent)["status"] == "heard"
    kept = [*Memory.objects.values_list("text"), *Relationship.objects.values_list("belief")]
    assert "vermin" not in f"{everything_public(ana, town)} {ana.follow(sent)} {kept}"
