"""From a listener's request to the sound, and back out again in a takedown."""

import io
from datetime import timedelta

import numpy as np
import pytest
import soundfile
from django.test import Client

from agents.models import Decision
from audience import broadcast, wire
from qcity.engine import takedown
from qcity.voices import booth, recordings, synthesis
from qcity.voices.casting import NARRATOR, voice_of
from qcity.web.api import sounds
from tests.support.towns import arrange
from tests.support.visitors import TOWN, line, say
from world import scene
from world.models import Event
from world.story import chronicle
from world.terms import Fact, Move, pack


@pytest.fixture
def spoken(town, monkeypatch):
    """What the voices were given to read. Each gives a second of tone."""
    said = []

    def speak(text, voice):
        said.append((text, voice))
        return synthesis.as_wav(0.2 * np.sin(np.arange(synthesis.RATE) / 20))

    monkeypatch.setattr(synthesis, "speak", speak)
    monkeypatch.setattr(synthesis, "load", lambda model: None)
    booth._spent.clear()
    return said


def ask(event):
    sounds.aired.cache_clear()
    return Client().get(f"{TOWN}/events/{event.seq}/sound/")


def refusal(event):
    return ask(event).json()["code"]


def work():
    while booth.record_next():
        pass


def kept():
    return wire.client().keys("qcity:voices:sound:*")


def emit(town, type, salience=5, **data):
    with scene.hold(town.pk) as held:
        return held.emit(type, salience, **data)


def move(town, move, salience, text=None):
    with scene.hold(town.pk) as held:
        return chronicle.record(held, "move", salience, resident="bea", listener="liam", text=text, **pack(move))


def test_a_line_is_made_once_for_everyone_and_only_while_someone_waits(town, spoken, monkeypatch):
    _unasked, asked, abandoned = (say(town, text) for text in ("Nobody hears this.", "Good morning.", "Too late."))
    assert [ask(asked).status_code for _ in range(3)] == [202] * 3
    work()
    sound = ask(asked)
    assert sound["Content-Type"] == "audio/mpeg" and "no-store" in sound["Cache-Control"]
    assert soundfile.info(io.BytesIO(sound.content)).duration == pytest.approx(1, abs=0.15)
    assert 0 < wire.client().ttl(*kept()) <= recordings.KEPT_SECONDS

    ask(abandoned)
    monkeypatch.setattr(recordings, "PATIENCE", 0)
    work()
    assert spoken == [("Good morning.", voice_of(town.residents.get(slug="mina")))]


def test_the_narrator_reads_captions_and_nobody_reads_what_was_not_said_aloud(town, spoken):
    ask(move(town, Move("mock"), 5))
    work()
    ask(emit(town, "heard", resident="liam", message=line("Say this.", kind="reply").pk, text=line("No.").pk))
    work()
    assert spoken == [("Bea makes fun of Liam.", NARRATOR), ("No.", voice_of(town.residents.get(slug="liam")))]
    silent = [
        move(town, Move("chat"), 3),
        move(town, Move("mock"), 5, text=line("You turnip.").pk),
        say(town, "I wonder.", "thought"),
        emit(town, "speech", resident="mina", text=line("Blocked.", "reject").pk),
        emit(town, "heard", resident="liam", message=line("Say this.", kind="reply").pk, text=None),
    ]
    assert {refusal(event) for event in silent} == {"silent"}


def test_nothing_is_heard_before_it_airs_or_in_a_language_that_its_voice_does_not_read(town, spoken):
    greeting = say(town, "안녕하세요.")
    arrange(town, language="ko")
    assert refusal(greeting) == "no_voice"
    arrange(town, {"mina": {"nature": {"sound": {"model": "ko_KR-other-medium"}}}})
    assert ask(greeting).status_code == 202
    broadcast.set_delay(town, 60, by="host")
    assert refusal(say(town, "아직이요.")) == "unknown_event"
    broadcast.set_off_air(town, True, by="host")
    assert refusal(greeting) == "off_air"


def test_a_takedown_deletes_the_sound_even_while_it_is_being_made(
    town, spoken, monkeypatch, django_capture_on_commit_callbacks
):
    def take_down(utterance):
        with django_capture_on_commit_callbacks(execute=True):
            takedown.retract([utterance], by="staff:1", reason="test")

    tip, speech = line("The moon is a cheese.", kind="reply").pk, say(town, "Good morning.")
    rumour = move(town, Move("tell", fact=Fact("word", what="1"), quote=tip), 5)
    ask(speech), ask(rumour)
    work()
    assert len(kept()) == 2
    take_down(tip), take_down(speech.data["text"])
    assert kept() == [] and refusal(speech) == "silent"
    assert ask(rumour).status_code == 202
    work()
    assert "cheese" in spoken[0][0] and "cheese" not in spoken[-1][0]

    wire.client().flushall()
    ask(late := say(town, "Good evening."))
    speak = synthesis.speak
    monkeypatch.setattr(synthesis, "speak", lambda *cue: take_down(late.data["text"]) or speak(*cue))
    work()
    assert spoken[-1][0] == "Good evening." and kept() == []


def test_voices_give_way_to_a_viewers_message_and_keep_within_their_allowance(town, spoken, fake):
    old, new = say(town, "In a replay."), say(town, "Live.")
    Event.objects.filter(pk=old.pk).update(created_at=old.created_at - timedelta(hours=1))
    message = Decision.objects.create(town=town, kind="read", replies=True, tick=0, time=0, seed=0)
    ask(old), ask(new)
    assert not booth.record_next()
    message.delete()
    booth._spent.append((float("inf"), booth.ALLOWANCE * 0.6))
    work()
    assert [text for text, _voice in spoken] == ["Live."]
    booth._spent.append((float("inf"), booth.ALLOWANCE))
    ask(say(town, "Live again."))
    assert not booth.record_next()


def test_listeners_are_told_when_a_voice_cannot_be_made(town, monkeypatch, caplog):
    monkeypatch.setattr(synthesis, "find_spec", lambda name: None)
    synthesis.load.cache_clear()
    ask(speech := say(town, "Good morning."))
    work()
    assert refusal(speech) == "voice_unavailable" and "qcity install voices" in caplog.text
