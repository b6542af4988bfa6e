import threading

import numpy as np
import pytest

from agents.llm import embedder, hub
from agents.llm.seam import ModelError


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("en-GB", ["The well has run dry.", "There is no water left.", "She plays the fiddle."]),
        ("ko", ["물이 없어요.", "There is no water left.", "그녀는 바이올린을 켠다."]),
    ],
)
def test_like_meanings_lie_close_whatever_they_are_batched_with(language, texts):
    model = embedder.for_language(language)
    vectors = model.embed([*texts, "", "\0\ud800", "word " * 5000])
    assert vectors.shape == (6, 384) and vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.15
    assert model.embed(texts[:1])[0] == pytest.approx(vectors[0], abs=1e-5)


def test_the_gate_does_not_wait_for_a_download(monkeypatch):
    started = threading.Event()
    monkeypatch.setattr(embedder, "named", embedder.Embedder)
    monkeypatch.setattr(hub, "cached", lambda *arguments: None)
    monkeypatch.setattr(embedder, "prepare_english", started.set)
    with pytest.raises(ModelError, match="still being downloaded"):
        embedder.embed_english(["hello"])
    assert started.wait(30)
