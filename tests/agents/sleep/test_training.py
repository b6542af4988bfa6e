"""Real training and real serving, on the tiny model."""

import shutil
import sys
import time
import types
from contextlib import closing

import numpy as np
import pytest
from celery.contrib.testing.worker import start_worker
from django.conf import settings

from agents import worker
from agents.cognition import choosing
from agents.llm import architectures, convert, registry, weights
from agents.llm.local import LocalBackend
from agents.llm.seam import AdapterRef, Call, ModelError, Prompt
from agents.llm.server import ServerBackend
from agents.models import Night
from agents.sleep import tasks, trainer, training
from qcity.celery import app
from qcity.engine import tick
from tests.agents.llm.programs import llama_server
from tests.agents.sleep.conftest import TINY, random_adapter
from tests.support.towns import arrange, decide_now, step
from world import clock, scene

PROMPT = Prompt("You are Sora.", "It is raining. What now?", "I will")
OPTIONS = [" rest", " eat"]


@pytest.mark.django_db(transaction=True)
def test_lived_days_go_through_a_celery_job_to_a_changed_distribution(town, minds, home):
    mind, slug, cafe = minds[0], minds[0].resident.slug, town.places.get(kind="cafe")
    with scene.hold(town.pk) as held:
        held.remove(held.residents[minds[1].resident.slug])
    quiet = dict.fromkeys(("narrator", "planning", "reflection", "memory", "weather_keeper"), False)
    arrange(town, {slug: {"biography": "A cook.", "voice": ""}}, rules=quiet | {"decision_minutes": 1440})
    registry.prepare()
    for _ in range(6):
        hungry = {"needs": {"hunger": 5, "thirst": 90}, "verb": "idle", "x": cafe.door_x, "y": cafe.door_y}
        arrange(town, {slug: hungry | {"walking": False, "until": 0}})
        decision = decide_now(town, slug)
        worker.think_next(town.pk)
        step(town, 4, think=False)
        town.decisions.filter(status="open").delete()
    decision.refresh_from_db()

    def chance_of_it():
        labels = choosing.continuations([option["label"] for option in decision.options])
        caller = worker.caller_for(decision, scene.look(town.pk))
        return choosing.softmax(choosing.leaning(caller.score("decide", Prompt(**decision.prompt), labels)))[
            decision.chosen
        ]

    before = chance_of_it()
    arrange(town, time=22 * clock.HOUR)
    tick.run(town.pk)
    with start_worker(app, pool="solo", queues=["sleep"], perform_ping_check=False, shutdown_timeout=60):
        tasks.sleep.delay()
        deadline = time.monotonic() + 900
        while not (mind.adapters.exclude(status="training") or Night.objects.exclude(untrained="")):
            assert time.monotonic() < deadline
            time.sleep(0.3)
    assert mind.nights.get().untrained == ""
    adapter = mind.adapters.get()
    assert adapter.status == "passed", (adapter.reason, adapter.exam)
    assert adapter.training["loss"][1] < adapter.training["loss"][0]
    assert chance_of_it() > before + 0.01
    assert adapter.probe != adapter.bare_probe


GEMMA = {"head_dim": 16, "query_pre_attn_scalar": 16, "sliding_window": 3}
SMALL = {
    "qwen3": {"head_dim": 32},
    "qwen2": {},
    "granite": {
        "attention_multiplier": 0.1,
        "embedding_multiplier": 3,
        "residual_multiplier": 0.5,
        "logits_scaling": 2,
    },
    "smollm3": {},
    "phi3": {},
    "gemma2": GEMMA,
    "gemma3_text": GEMMA | {"layer_types": ["sliding_attention"] * 3 + ["full_attention"]},
}


def small(folder, architecture="qwen3"):
    """Random weights and grouped attention, with the tiny model's tokeniser."""
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 4, "num_key_value_heads": 2}
    sizes |= {"vocab_size": 49152, "num_hidden_layers": 4, "tie_word_embeddings": True, "initializer_range": 0.1}
    tokens = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model(architecture, **sizes | tokens | SMALL[architecture]))
    for name, parameter in model.named_parameters():
        if "norm" in name:
            torch.nn.init.uniform_(parameter, 0.5, 1.5)
    model.save_pretrained(folder)
    for name in "tokenizer.json", "tokenizer_config.json":
        shutil.copyfile(weights.checkpoint(TINY.source) / name, folder / name)
    return folder


def as_if_ready_made(base, monkeypatch):
    """Lets the converter write what llama.cpp's own would, for the kinds that only ever come as a GGUF file."""
    from safetensors.numpy import load_file, save_file

    def describe(writer, config, real=convert._describe):
        real(writer, config)
        writer.add_sliding_window(config.get("sliding_window") or 0)
        if config["model_type"] == "gemma3_text":
            writer.add_uint32("gemma3.attention.sliding_window_pattern", 4)
            writer.add_rope_freq_base(config["rope_parameters"]["full_attention"]["rope_theta"])

    monkeypatch.setattr(architectures, "require_convertible", lambda folder: None)
    monkeypatch.setattr(convert, "_describe", describe)
    if "gemma" in convert.read_config(base)["model_type"]:
        stored = load_file(base / "model.safetensors")
        (base / "model.safetensors").unlink()
        save_file({name: values + ("norm" in name) for name, values in stored.items()}, base / "model.safetensors")


@pytest.mark.parametrize("architecture", ["tiny", *SMALL])
def test_llama_cpp_s_logits_match_peft_s(tmp_path, monkeypatch, architecture):
    import torch
    from peft import LoraConfig, get_peft_model
    from transformers import AutoModelForCausalLM

    torch.manual_seed(0)
    base = weights.checkpoint(TINY.source) if architecture == "tiny" else small(tmp_path / "base", architecture)
    kind = architectures.of(convert.read_config(base))
    bare = AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32, attn_implementation="eager")
    model = get_peft_model(bare, LoraConfig(r=8, lora_alpha=16, target_modules=list(kind.modules)))
    for name, parameter in model.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=0.02 if architecture == "tiny" else 0.1)
    model.save_pretrained(tmp_path / "peft")
    if not kind.converted:
        as_if_ready_made(base, monkeypatch)
    convert.model(base, tmp_path / "base.gguf", "F16")
    convert.adapter(tmp_path / "peft", convert.read_config(base), tmp_path / "lora.gguf")
    example = {"system": PROMPT.system, "user": "<|im_end|> 12 pails", "answer": [["I will", False], [" rest", True]]}
    ((tokens, labels),) = trainer.encode(base, [example])
    assert labels == [trainer.IGNORED] * (len(tokens) - 1) + tokens[-1:]
    with torch.no_grad():
        expected = model(torch.tensor([tokens])).logits[0, -1].numpy()

    with closing(LocalBackend("f16", tmp_path / "base.gguf", TINY)) as backend:

        def error(adapter):
            call = Call(adapter=adapter)
            with backend.turn(call), backend.slot(call):
                backend.read(tuple(tokens))
                return np.abs(backend.engine.logits(-1) - expected).max()

        assert error(AdapterRef(tmp_path / "lora.gguf", weights.checksum(tmp_path / "lora.gguf"))) < 0.05
        assert error(None) > 0.3
        if architecture == "tiny":
            assert (
                list(backend.tokenize(backend.chat.opening(Prompt(PROMPT.system, example["user"])) + "I will rest"))
                == tokens
            )
    (tmp_path / "base.gguf").unlink()


def test_bf16_weights_widened_on_use_give_fp32_s_gradients(tmp_path):
    import torch
    from transformers import AutoModelForCausalLM

    from agents.sleep import engines

    def gradient(widened):
        model = AutoModelForCausalLM.from_pretrained(base, dtype=torch.bfloat16).requires_grad_(False)
        engines.widen_on_use(model) if widened else model.float()
        vectors = model.get_input_embeddings()(torch.tensor([[5, 60, 700]])).requires_grad_()
        model(inputs_embeds=vectors).logits[0, -1, 9].backward()
        return vectors.grad

    base = small(tmp_path)
    exact = gradient(False)
    assert torch.allclose(gradient(True), exact, atol=1e-4)
    with engines.narrow_activations():
        rounded = gradient(True)
    assert 0 < (rounded - exact).norm() / exact.norm() < 0.02


@pytest.mark.parametrize("architecture", ["qwen3", "granite", "gemma2"])
def test_reading_the_frozen_layers_once_gives_the_whole_model_s_logits(tmp_path, architecture):
    import torch
    from peft import LoraConfig, get_peft_model
    from transformers import AutoModelForCausalLM

    from agents.sleep.frozen import Frozen

    base = AutoModelForCausalLM.from_pretrained(small(tmp_path, architecture), dtype=torch.float32)
    top = base.config.num_hidden_layers - 1
    model = get_peft_model(
        base, LoraConfig(target_modules=["v_proj"], layers_to_transform=[top], init_lora_weights=False)
    )
    frozen = Frozen(model, top)
    # A shared start, a longer one, a shorter one, a repeat, and nothing in common.
    for tokens in [5, 60, 700, 8], [5, 60, 9, 10], [5, 60, 9, 10, 11], [5, 60, 9], [5, 60, 700, 8], [7, 8, 9]:
        expected = model(input_ids=torch.tensor([tokens])).logits[:, -2:]
        assert torch.allclose(frozen.logits(tokens, 2), expected, atol=1e-4)
    assert len(frozen.kept) == 5


def test_with_cuda_and_unsloth_installed_the_model_is_loaded_in_4_bits(monkeypatch, tmp_path):
    from agents.sleep import engines

    class FastLanguageModel:
        """The signatures of Unsloth 2026.10.9, as far as they are used."""

        def from_pretrained(model_name, max_seq_length, load_in_4bit, use_exact_model_name):
            return {"4-bit": load_in_4bit}, "tokeniser"

        def get_peft_model(model, r, target_modules, lora_alpha, use_gradient_checkpointing, random_state):
            return model | {"rank": r}

        def for_training(model):
            model["training"] = True

    unsloth = types.ModuleType("unsloth")
    unsloth.FastLanguageModel, unsloth.__spec__ = FastLanguageModel, object()
    monkeypatch.setitem(sys.modules, "unsloth", unsloth)
    monkeypatch.setattr(engines.torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(engines.torch.cuda, "is_bf16_supported", lambda **options: True)
    loaded = engines.load(tmp_path, 36, 512, 0, all_layers=False)
    assert (loaded.model, loaded.device) == ({"4-bit": True, "rank": 8, "training": True}, "cuda")


# Run by the trainer's Python as it starts. The card is there until it is hidden.
OLD_CARD = """
import os, torch
torch.cuda.is_available = lambda: os.environ.get("CUDA_VISIBLE_DEVICES") != ""
"""
UNSLOTH = """
import sys
raise RuntimeError(f"CUDA error: no kernel image. Before Unsloth: {[*{'transformers', 'peft'} & {*sys.modules}]}")
"""


def test_unsloth_is_imported_first_and_a_card_that_fails_leaves_granite_to_train_on_the_cpu(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(OLD_CARD)
    (tmp_path / "unsloth.py").write_text(UNSLOTH)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    base = small(tmp_path / "base", "granite")
    lesson = types.SimpleNamespace(prompt=PROMPT, answer=[["I will", False], [" rest", True]])
    report = training.train(tmp_path, base, [lesson] * 8, threads=1)
    assert report["device"] == "cpu" and report["card"].endswith("no kernel image. Before Unsloth: []")
    convert.model(base, tmp_path / "base.gguf", "F16")
    adapter = AdapterRef(tmp_path / training.GGUF, weights.checksum(tmp_path / training.GGUF))
    with closing(LocalBackend("granite", tmp_path / "base.gguf", TINY)) as backend:
        before, after = (backend.score(PROMPT, [" rest"], Call(adapter=one)).logprobs[0] for one in (None, adapter))
    assert after > before + 0.02


@pytest.mark.parametrize("kind", [LocalBackend, ServerBackend])
def test_adapters_swap_on_one_base_and_no_state_leaks_between_them(tmp_path, kind):
    path = weights.gguf_file(TINY, settings.QCITY_CACHE)
    # Strong, since quantised scores differ a little from one processor to another.
    adapter = AdapterRef(file := random_adapter(tmp_path, spread=0.2), weights.checksum(file))
    if kind is LocalBackend:
        backend = LocalBackend("tiny", path, TINY)
    else:
        spec = TINY.model_copy(update={"program": str(llama_server(settings.QCITY_CACHE)), "context": 256})
        backend = ServerBackend("tiny", spec, path)
    with closing(backend):

        def scores(slot, adapter=None):
            return backend.score(PROMPT, OPTIONS, Call(slot, adapter)).logprobs

        cold, adapted = scores("b"), scores("a", adapter)
        assert abs(adapted[0] - cold[0]) > 0.1
        assert adapted != pytest.approx(cold, abs=0.5)
        assert scores("c") == pytest.approx(cold, abs=1e-4)
        assert scores("c", adapter) == pytest.approx(adapted, abs=1e-4)
        assert scores("a") == pytest.approx(cold, abs=1e-4)
        with pytest.raises(ModelError, match="checksum"):
            scores("a", AdapterRef(file, "0" * 64))
