"""Conversion that goes wrong. That it is right is checked against PEFT, with the adapters in tests/sleep."""

import errno
import json

import gguf
import pytest

from agents.llm import convert, hub, weights
from agents.llm.config import Spec
from agents.llm.seam import ModelError
from tests.agents.llm.conftest import TINY


def test_a_conversion_that_fails_leaves_no_file_to_be_mistaken_for_a_model(tmp_path, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(gguf.GGUFWriter, "write_tensor_data", full)
    with pytest.raises(ModelError, match="No space left on device"):
        weights.gguf_file(TINY, tmp_path)
    assert {path.suffix for path in (tmp_path / "models").iterdir()} <= {".lock"}


@pytest.mark.parametrize(
    ("config", "reason"),
    [({"model_type": "gpt2"}, "Only llama, granite"), ({"model_type": "llama"}, "not a readable safetensors file")],
)
def test_checkpoints_that_cannot_be_converted_are_explained(tmp_path, config, reason):
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "tokenizer.json").write_text(json.dumps({"model": {"type": "BPE"}, "pre_tokenizer": "ByteLevel"}))
    (tmp_path / "model.safetensors").write_bytes(b"version https://git-lfs")
    with pytest.raises(ModelError, match=reason):
        convert.model(tmp_path, tmp_path / "out.gguf", "Q8_0")


@pytest.mark.parametrize(
    ("config", "ready_made", "reason"),
    [
        ({"model_type": "gpt_oss"}, True, "this is 'gpt_oss'"),
        ({"model_type": "qwen2", "quantization_config": {"bits": 4}}, True, "quantised"),
        ({"model_type": "gemma2"}, False, "can be trained on, but not converted"),
        ({"model_type": "llama", "rope_scaling": {"rope_type": "llama3"}}, False, "rope scaling can be trained on"),
    ],
)
def test_a_source_that_is_of_no_use_is_refused_before_its_weights_are_fetched(
    tmp_path, monkeypatch, config, ready_made, reason
):
    fetched = []
    monkeypatch.setattr(hub, "fetch", lambda repo, name, progress=None: fetched.append(name) or tmp_path / name)
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match=reason):
        weights.checkpoint("some/model") if ready_made else weights.gguf_file(Spec(source="some/model"), tmp_path)
    assert {*fetched} <= {"config.json", "tokenizer.json"}


def test_llama_3_s_rope_scaling_is_no_bar_to_training(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "llama", "rope_scaling": {"rope_type": "llama3"}}))
    assert convert.read_config(weights.checkpoint(str(tmp_path)))["model_type"] == "llama"
