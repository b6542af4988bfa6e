"""Who has which voice, and what a voice sounds like."""

import io
import wave

import numpy as np
import pytest
from pydantic import ValidationError

from qcity.voices import synthesis
from qcity.voices.casting import JOHN, LJSPEECH, NARRATOR, Voice, deal, voice_of
from world.loading import rows
from world.models import Resident
from world.towns.schema import ResidentSpec, Sound


def test_each_resident_has_a_voice_of_their_own_that_outlasts_a_neighbour(town):
    voices = {resident.slug: voice_of(resident) for resident in town.residents.all()}
    assert len({(voice.model, voice.pitch) for voice in voices.values()} | {(NARRATOR.model, 0)}) == len(voices) + 1
    assert {slug for slug, voice in voices.items() if voice.model == JOHN} == {"liam", "tomas", "idris"}
    town.residents.filter(slug="mina").update(retired=True)
    assert voice_of(town.residents.get(slug="wren")) == voices["wren"]


def test_the_largest_town_has_no_two_alike():
    voices = deal(Resident(slug=f"r{n}", biography="She digs.") for n in range(200)).values()
    assert len(set(voices)) == 200
    assert all(abs(voice.pitch) < 7 for voice in voices)


def test_a_town_file_chooses_a_voice_and_the_rest_make_way():
    spec = ResidentSpec(slug="a", name="A", home="h", biography="He digs.", sound={"model": LJSPEECH, "pace": 1.05})
    chosen = Resident(**rows.resident_fields(spec))
    voices = deal([chosen, Resident(slug="b", biography="She sings.")])
    assert voices == {"a": Voice(LJSPEECH, 0, 1.05), "b": Voice(LJSPEECH, -3, 0.95)}
    assert rows.resident_spec(chosen) == spec
    with pytest.raises(ValidationError, match="name of a Piper voice"):
        Sound(model="../../secrets")


def test_only_words_reach_the_voice():
    assert synthesis.pronounceable("*Hello* [[there]] 순자 😀", NARRATOR) == "Hello there SunJa"
    assert synthesis.pronounceable("... 😀", NARRATOR) == ""
    assert NARRATOR.reads("en-gb") and not NARRATOR.reads("ko")


def pitch_and_length(sound):
    with wave.open(io.BytesIO(sound)) as wav:
        assert (wav.getnchannels(), wav.getframerate()) == (1, synthesis.RATE)
        samples = np.frombuffer(wav.readframes(wav.getnframes()), "<i2") / 32768
    frames = samples[: len(samples) // 1024 * 1024].reshape(-1, 1024)
    echoes = np.fft.irfft(abs(np.fft.rfft(frames[frames.std(axis=1) > 0.08], 2048)) ** 2)
    return synthesis.RATE / np.median(70 + echoes[:, 70:400].argmax(axis=1)), len(samples)


def test_pitch_moves_a_voice_and_leaves_its_pace():
    line = "I will bring you nine buckets in the morning."
    (low, slow), (high, fast) = (pitch_and_length(synthesis.speak(line, Voice(JOHN, pitch))) for pitch in (-4, 4))
    assert 1.25 < high / low < 2
    assert 0.7 < slow / fast < 1.45


def test_a_machine_without_piper_is_told_what_to_install(monkeypatch):
    monkeypatch.setattr(synthesis, "find_spec", lambda name: None)
    with pytest.raises(synthesis.Unavailable, match="qcity install voices"):
        synthesis.speak("Hello.", Voice("en_US-other-low"))
