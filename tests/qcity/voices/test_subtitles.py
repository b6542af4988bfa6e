"""Speech translated by the `translate` job."""

import pytest

from agents import worker
from agents.minds import Minds
from agents.models import Decision
from moderation import gate, policy
from moderation.models import ListedWord
from qcity.engine import takedown
from qcity.voices import subtitles
from tests.support.towns import step, told
from tests.support.visitors import line
from world import scene


@pytest.fixture
def translating(town, fake, settings, tmp_path):
    settings.QCITY_HOME = tmp_path
    (tmp_path / "models.toml").write_text('[jobs]\ntranslate = "fast"\n')
    policy.set_uncovered(town.slug, "en", "rules")


def speak(town, text="Good morning, Liam."):
    """Returns the speech, once any translation of it has been thought through."""
    with scene.hold(town.pk) as held:
        speech, minds = held.emit("speech", resident="mina", to=None, text=line(text).pk), Minds(held)
        subtitles.cue(minds)
        minds.save()
    while worker.think_next(town.pk):
        pass
    return speech


def test_speech_is_translated_once_and_goes_with_its_original_in_a_takedown(town, fake, translating):
    fake.lines = ['"좋은 아침이에요, Liam."']
    speech = speak(town)
    step(town, 2, think=False)
    [subtitle] = told(town, "subtitle")
    assert (subtitle["about"], subtitle["language"]) == (speech.seq, "ko")
    assert gate.visible([subtitle["text"]]) == {subtitle["text"]: "좋은 아침이에요, Liam."}
    assert [prompt.user for prompt in fake.prompts] == ["Good morning, Liam."]
    takedown.retract([speech.data["text"]], by="staff:1", reason="test")
    assert gate.visible([subtitle["text"]]) == {}
    assert subtitle["text"] in told(town, "retracted")[0]["utterances"]


def test_what_is_no_translation_or_fails_the_gate_does_not_air(town, fake, translating):
    ListedWord.objects.create(phrase="순무")
    fake.lines = ["Sure! Here is the translation: 안녕", "", "순무 같으니"]
    for _ in range(3):
        speak(town)
    policy.set_uncovered(town.slug, "en", "")
    speak(town)
    step(town, think=False)
    assert told(town, "subtitle") == [] and len(fake.calls) == 3
    assert "Choose this town's `moderation`" in Decision.objects.filter(kind="translate").latest("pk").fallback


def test_the_default_model_is_never_asked_to_translate(town, fake):
    speak(town)
    assert fake.calls == []


def test_a_live_tick_asks_for_the_translation_of_what_is_said(town, fake, translating):
    while not town.events.filter(type="speech").exists():
        step(town)
        assert town.tick < 60
    asked = {decision.cue["about"] for decision in Decision.objects.filter(kind="translate")}
    assert town.events.filter(type="speech").earliest("seq").seq in asked
