"""Real training and real serving, on the tiny model."""

import shutil
import sys
import types
from contextlib import closing

import numpy as np
import pytest
from django.conf import settings

from agents import worker
from agents.cognition import choosing
from agents.llm import architectures, convert, registry, weights
from agents.llm.local import LocalBackend
from agents.llm.seam import AdapterRef, Call, ModelError, Prompt
from agents.llm.server import ServerBackend
from agents.models import Night
from agents.sleep import exam, imitation, learning, tasks, trainer, training
from tests.agents.llm.programs import llama_server
from tests.agents.sleep.conftest import TINY, random_adapter
from tests.agents.sleep.test_night import do
from tests.support.towns import arrange, decide_now, step
from world import clock, scene

PROMPT = Prompt("You are Sora.", "It is raining. What now?", "I will")
OPTIONS = [" rest", " eat"]
# Run by the trainer's Python as it starts. The card is there until it is hidden.
OLD_CARD = """
import os, torch
torch.cuda.is_available = lambda: os.environ.get("CUDA_VISIBLE_DEVICES") != ""
"""
UNSLOTH = """
import sys
raise RuntimeError(f"CUDA error: no kernel image. Before Unsloth: {[*{'transformers', 'peft'} & {*sys.modules}]}")
"""


@pytest.mark.django_db(transaction=True)
def test_lived_days_go_past_a_broken_card_and_through_the_exam_to_a_changed_choice(town, minds, home, monkeypatch):
    (home / "sitecustomize.py").write_text(OLD_CARD)
    (home / "unsloth.py").write_text(UNSLOTH)
    monkeypatch.setenv("PYTHONPATH", str(home))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(learning, "_on_cpu", set())
    monkeypatch.setattr(exam, "LINES", 1)
    monkeypatch.setattr(exam, "everyday_situations", lambda: ["It is noon."])
    mind, slug, cafe = minds[0], minds[0].resident.slug, town.places.get(kind="cafe")
    with scene.hold(town.pk) as held:
        held.remove(held.residents[minds[1].resident.slug])
    quiet = dict.fromkeys(("narrator", "planning", "reflection", "memory", "weather_keeper", "stories"), False)
    settings.QCITY_PROFILE = "instinct"  # The days need no model.
    arrange(town, {slug: {"biography": "A cook.", "voice": ""}}, rules=quiet | {"decision_minutes": 1440})

    def at_the_cafe(hunger):
        hungry = {"needs": {"hunger": hunger, "thirst": 90}, "verb": "idle", "x": cafe.door_x, "y": cafe.door_y}
        arrange(town, {slug: hungry | {"walking": False, "until": town.time + clock.HOUR}})
        step(town, think=False)
        town.decisions.filter(status="open").delete()
        return decide_now(town, slug)

    for _ in range(3):
        at_the_cafe(5)
        worker.think_next(town.pk)
        step(town, 4, think=False)
        town.decisions.filter(status="open").delete()
        do(town, mind, "idle")
    Night.objects.create(mind=mind, day=1, time=town.time)
    settings.QCITY_PROFILE = "tiny"
    registry.prepare()
    tasks.sleep()
    adapter = mind.adapters.get()
    assert adapter.status == "passed", (adapter.reason, adapter.exam)
    assert adapter.training["card"].endswith("no kernel image. Before Unsloth: []")
    assert adapter.probe != adapter.bare_probe
    eating = next(one for one in worker.think(at_the_cafe(60)).decision.options if one["verb"] == "eat")
    assert eating["learned"] > 1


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
    ((tokens, labels),) = imitation.encode(base, [example])
    assert labels == [imitation.IGNORED] * (len(tokens) - 1) + tokens[-1:]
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

        def get_peft_model(
            model, r, target_modules, lora_alpha, use_gradient_checkpointing, random_state, layers_to_transform=None
        ):
            return model | {"layers": layers_to_transform}

        def for_training(model):
            model["training"] = True

    unsloth = types.ModuleType("unsloth")
    unsloth.FastLanguageModel, unsloth.__spec__ = FastLanguageModel, object()
    monkeypatch.setitem(sys.modules, "unsloth", unsloth)
    monkeypatch.setattr(engines.torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(engines.torch.cuda, "is_bf16_supported", lambda **options: True)
    loaded = engines.load(tmp_path, 36, 512, 0, all_layers=False, top=True)
    assert (loaded.model, loaded.device) == ({"4-bit": True, "layers": [35], "training": True}, "cuda")


def dream_job(base, parent=None):
    def dream(name, worths):
        prompt = {"system": "You are Sora.", "user": f"{name} asks for a loan.", "prefill": "I will"}
        return {"prompt": prompt, "options": [f" lend to {name}", " refuse"], "worths": worths, "line": None}

    dreams = [dream("Tomas", [-2, 0]), dream("Mina", [1, 0])]
    return {"base": str(base), "parent": parent, "dreams": dreams, "seed": 0, "seconds": 60, "threads": 1}


@pytest.mark.parametrize("bf16", [False, True])
def test_as_served_each_option_moves_by_its_worth_and_a_second_night_adds_nothing(tmp_path, monkeypatch, bf16):
    monkeypatch.setattr("agents.sleep.engines._has_native_bf16", lambda: bf16)
    base = small(tmp_path / "base", "granite")
    convert.model(base, tmp_path / "base.gguf", "F16")
    # What imitation left behind lies in other layers, and is no parent.
    (tmp_path / "released").mkdir()
    parent = random_adapter(tmp_path / "released").with_name(training.PEFT)
    losses = []
    with closing(LocalBackend("granite", tmp_path / "base.gguf", TINY)) as backend:
        for name in "first", "second":
            folder = tmp_path / name
            losses.append(trainer.train(job := dream_job(base, str(parent)), folder)["loss"])
            adapter = AdapterRef(folder / training.GGUF, weights.checksum(folder / training.GGUF))
            parent = folder / training.PEFT
            for dream in job["dreams"]:
                asked = Prompt(**dream["prompt"]), dream["options"]
                lend, refuse = choosing.shift(*(backend.score(*asked, Call("a", one)) for one in (None, adapter)))
                assert lend - refuse == pytest.approx(dream["worths"][0], abs=0.5)
    assert losses[1][0] == pytest.approx(losses[0][1], abs=0.02) and losses[0][0] > losses[0][1] + 0.1


def test_imitation_still_trains_as_the_baseline(tmp_path):
    example = {"system": PROMPT.system, "user": PROMPT.user, "answer": [["I will", False], [" rest", True]]}
    job = {"base": str(small(tmp_path / "base")), "parent": None, "seed": 0, "seconds": 60, "threads": 1}
    first, last = trainer.train(job | {"examples": [example] * 3}, tmp_path)["loss"]
    assert last < first and (tmp_path / training.GGUF).exists()


@pytest.mark.parametrize(("architecture", "trees"), [*((name, True) for name in SMALL), ("qwen3", False)])
def test_reading_a_tree_once_gives_the_whole_model_s_logits_under_any_adapter(tmp_path, architecture, trees):
    import torch

    from agents.sleep import engines
    from agents.sleep.treetop import Treetop

    model = engines.load(small(tmp_path, architecture), 4, 64, 0, all_layers=False, top=True).model.float().eval()
    top = Treetop(model, trees=trees)
    torch.nn.init.normal_(top.matrix.lora_B["default"].weight, std=0.3)
    # Branches, a shorter stem, a path read before, and nothing in common.
    lots = [(5, 60, 700, 8, 4), (5, 60, 700, 9), (5, 60, 11, 12)], [(5, 60, 13), (5, 60, 700, 8, 4, 3)], [(7, 8)]
    for lot in lots:
        top.read(lot)
    for tokens in (tokens for lot in lots for tokens in lot):
        states = top.states[[top.rows[tokens]]]
        change = top.matrix(states.inputs) - states.outputs
        expected = model(input_ids=torch.tensor([tokens])).logits[0, -1:]
        assert torch.allclose(top.logits(top.final(states, change), top.vocabulary), expected, atol=1e-3)
    assert len(top.rows) == 12


def test_an_adapter_on_the_last_matrix_shares_the_base_s_reading_of_a_prompt(tmp_path):
    adapter = AdapterRef(file := random_adapter(tmp_path, spread=0.5, depth=29), weights.checksum(file))
    with closing(LocalBackend("tiny", weights.gguf_file(TINY, settings.QCITY_CACHE), TINY)) as backend:
        calls = Call("", adapter), Call("a"), Call("a", adapter), Call("a")
        cold, bare, adapted, again = (backend.score(PROMPT, OPTIONS, call) for call in calls)
    assert adapted.usage.evaluated == 1 < bare.usage.evaluated
    assert adapted.logprobs == pytest.approx(cold.logprobs, abs=0.3)
    assert again.logprobs == pytest.approx(bare.logprobs, abs=0.3) != adapted.logprobs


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
