"""Turns a checkpoint, and PEFT adapters trained on one, into GGUF. Needs no torch."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind

from agents.llm import architectures, tensors
from agents.llm.architectures import Config, read_json
from agents.llm.hub import Progress, silent
from agents.llm.seam import ModelError
from agents.llm.tensors import Floats, Stored

_BY_NAME = {name: number for number, name in gguf.MODEL_ARCH_NAMES.items()}
ARCHITECTURES = {kind: _BY_NAME[architecture.name] for kind, architecture in architectures.KNOWN.items()}
ROWS_AT_ONCE = 256


def model(folder: Path, target: Path, quantisation: str, progress: Progress = silent) -> None:
    """Write the checkpoint in `folder` to `target`, holding one tensor in memory at a time."""
    architectures.require_convertible(folder)
    config = read_config(folder)
    stored = tensors.index(sorted(folder.glob("model*.safetensors")))
    if not stored:
        raise ModelError(f"{folder} holds no model.safetensors.")
    names = _tensor_names(config)
    plan = []
    for source, tensor in stored.items():
        if name := names.get_name(source, try_suffixes=(".weight", ".bias")):
            plan.append((name, tensor, _kind(name, tensor, Kind[quantisation])))
        elif not source.endswith("inv_freq"):
            raise ModelError(f"Cannot convert the tensor {source}. {architectures.READY_MADE}")
    with _writing(target, config) as writer:
        _describe(writer, config)
        _describe_tokenizer(writer, folder, config)
        for name, tensor, kind in plan:
            size = int(np.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind)))
            writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), size, kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, (name, tensor, kind) in enumerate(plan):
            progress("Converting the model", done / len(plan))
            starts = range(0, tensor.shape[0], ROWS_AT_ONCE)
            packed = np.concatenate([gguf.quantize(tensor.rows(row, row + ROWS_AT_ONCE), kind) for row in starts])
            writer.write_tensor_data(_interleaved(name, packed, config))


def adapter(folder: Path, config: Config, target: Path) -> None:
    """Write the PEFT adapter in `folder`, trained on a model with this `config`, to `target`."""
    lora = read_json(folder / "adapter_config.json")
    names = _tensor_names(config)
    with _writing(target, config) as writer:
        writer.add_type(gguf.GGUFType.ADAPTER)
        writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
        writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, float(lora["lora_alpha"]))
        for source, tensor in tensors.index([folder / "adapter_model.safetensors"]).items():
            module, _, half = source.removeprefix("base_model.model.").removesuffix(".weight").rpartition(".")
            name, values = names.get_name(module), tensor.read()
            if name is None or half not in ("lora_A", "lora_B"):
                raise ModelError(f"Cannot convert the adapter's tensor {source}.")
            if not np.isfinite(values).all():
                raise ModelError("Training diverged: the adapter's weights are not finite.")
            if half == "lora_B":
                values = _interleaved(f"{name}.weight", values, config)
            writer.add_tensor(f"{name}.weight.{half.lower()}", values)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()


def read_config(folder: Path) -> Config:
    config = read_json(folder / "config.json")
    architectures.of(config)
    return config | {"rope_theta": architectures.rope(config).get("rope_theta") or config.get("rope_theta", 10000)}


def _tensor_names(config: Config) -> gguf.TensorNameMap:
    return gguf.get_tensor_name_map(ARCHITECTURES[config["model_type"]], config["num_hidden_layers"])


@contextmanager
def _writing(target: Path, config: Config) -> Iterator[gguf.GGUFWriter]:
    """The file appears at `target` whole or not at all."""
    partial = target.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, architectures.of(config).name)
    try:
        try:
            yield writer
        finally:
            writer.close()
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise ModelError(f"Could not write {target.name}: {error.strerror or error}") from error
    finally:
        partial.unlink(missing_ok=True)


def _kind(name: str, tensor: Stored, wanted: Kind) -> Kind:
    if len(tensor.shape) == 1:
        return Kind.F32
    if tensor.shape[1] % gguf.GGML_QUANT_SIZES[wanted][0]:
        return Kind.F16
    # Option scores are read straight off the vocabulary tables, so those keep 8 bits.
    return Kind.Q8_0 if wanted == Kind.Q4_0 and name in ("token_embd.weight", "output.weight") else wanted


def _interleaved(name: str, rows: Floats, config: Config) -> Floats:
    if not architectures.of(config).interleaved or not (".attn_q." in name or ".attn_k." in name):
        return rows
    by_half = rows.reshape(-1, 2, _head_size(config) // 2, *rows.shape[1:])
    return np.ascontiguousarray(by_half.swapaxes(1, 2)).reshape(rows.shape)


def _head_size(config: Config) -> int:
    return config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]


def _describe(writer: gguf.GGUFWriter, config: Config) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads") or config["num_attention_heads"])
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _describe_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: Config) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    tokens = [(f"[PAD{number}]", gguf.TokenType.UNUSED) for number in range(config["vocab_size"])]
    for text, number in tokenizer["model"]["vocab"].items():
        tokens[number] = text, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        control = added["special"] or added["content"].startswith("<|")
        tokens[added["id"]] = added["content"], gguf.TokenType.CONTROL if control else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_splitting_rule(json.dumps(tokenizer["pre_tokenizer"])))
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    vocabulary = gguf.SpecialVocab(folder, load_merges=True)
    vocabulary.add_special_token.setdefault("bos", False)
    vocabulary.add_to_gguf(writer, quiet=True)


def _splitting_rule(splitting: str) -> str:
    """llama.cpp knows a tokeniser's splitting rule by name. How it splits digits tells these four apart."""
    if "Digits" in splitting:
        return "smollm"
    if "Split" not in splitting:
        return "gpt-2"
    return "llama-bpe" if "{1,3}" in splitting else "qwen2"
