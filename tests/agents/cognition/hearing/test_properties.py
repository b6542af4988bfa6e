"""Everything that reads a viewer's message, on any text at all."""

import math

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from agents import appointments
from agents.cognition import hearing
from agents.memory import importance, words
from audience import replies
from audience.models import Reply
from audience.refusals import Refused
from audience.text import tidy
from moderation import gate
from tests.support.towns import step
from tests.support.visitors import Visitor
from world import scene

OPTIONS = {
    "en": ["go to the well", "work in the fields", "talk to Mina", "give water to Liam"],
    "ko": ["우물에 가기", "미나와 이야기하기"],
    "tr": ["kuyuya git", "Mina ile konuş"],
}
MEANINGFUL = [
    "hi",
    "don't",
    "go to",
    "the well",
    "Mina",
    "but",
    "at 7",
    "pm",
    "tomorrow",
    "우물",
    "말고",
    "?",
    ",",
    ":",
]
PIECES = st.one_of(
    st.sampled_from([*MEANINGFUL, " ", "\u034f", "\u0301", "\u200d", "\ufe0f", "\U000e0000", "İ", "ﷺ", "٧", "²"]),
    st.characters(categories=["M", "N", "C", "Z"]),
    st.text(st.characters(), max_size=4),
)
MESSAGES = st.tuples(st.sampled_from(["", " "]), st.lists(PIECES, max_size=8)).map(
    lambda drawn: drawn[0].join(drawn[1])
)
QUICKLY = settings(
    max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


@QUICKLY
@given(MESSAGES, st.sampled_from(list(OPTIONS)))
@example("hi \u034f", "en")
def test_any_text_is_read_as_a_finite_shift_of_each_option(message, language):
    options = OPTIONS[language]
    reading = hearing.read(message, options, caller=None, language=language, contrast=None)
    assert len(reading.shift) == len(options) and all(map(math.isfinite, reading.shift))
    assert reading.target in (None, *range(len(options)))
    assert all(words.stems(message, language))
    assert 1 <= importance.rate("reply", message) <= 10


def test_any_text_is_tidied_or_refused_and_names_only_a_real_appointment(town):
    @QUICKLY
    @given(MESSAGES)
    def read(message):
        found = appointments.find(message, town.time, held)
        assert found is None or found.place in held.places
        try:
            assert gate.storable(text := tidy(message, what="message", limit=replies.TEXT_LIMIT)) == text != ""
        except Refused as refusal:
            assert refusal.code in ("invalid", "empty", "too_long")

    with scene.hold(town.pk) as held:
        read()


def test_a_reply_that_ends_in_a_chat_extension_s_invisible_mark_is_heard(town, fake):
    Visitor().sign_up().reply("hi \u034f")
    step(town, 4)
    assert Reply.objects.get().status == "heard"
    assert not town.decisions.exclude(fallback="").exists()
