"""Loads a base model with a fresh LoRA, in the best way this machine has. Runs in the trainer's process only."""

import ctypes
import importlib.util
import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agents.llm import architectures

# Asking whether there is a GPU must not start CUDA before Unsloth has set it up.
os.environ.setdefault("PYTORCH_NVML_BASED_CUDA_CHECK", "1")

import torch

RANK, ALPHA = 8, 16
TOP_RANK = 16
"""For an adapter that changes one matrix."""
MODULES = list(architectures.PROJECTIONS)
FP32_BYTES = 1_000_000_000
"""A checkpoint up to this size is simply widened to fp32."""
BLOCK_ROWS = 512
"""A larger one is widened this many rows at a time. Its output layer alone would be 400 MB."""


@dataclass(frozen=True)
class Loaded:
    model: Any
    engine: str
    device: str
    dtype: Any
    """What to compute in."""
    frozen: int = 0
    """How many layers lie below the adapter."""
    sparing: Callable[[], AbstractContextManager[Any]] = nullcontext
    """Wraps each forward pass."""


def load(
    folder: Path,
    layers: int,
    context: int,
    seed: int,
    *,
    all_layers: bool,
    modules: Sequence[str] = MODULES,
    top: bool = False,
) -> Loaded:
    """Nothing may import transformers or peft before this does: Unsloth patches them as they load.

    With `top`, the adapter is on the last layer's `down_proj` alone, as dreams train it.
    """
    cuda = torch.cuda.is_available()
    shape: dict[str, Any] = {"r": RANK, "lora_alpha": ALPHA, "target_modules": list(modules)}
    if top:
        shape |= {"r": TOP_RANK, "target_modules": ["down_proj"], "layers_to_transform": [layers - 1]}
    if cuda and importlib.util.find_spec("unsloth"):
        return _unsloth(folder, context, seed, shape)

    from peft import LoraConfig, get_peft_model
    from transformers import AutoModelForCausalLM

    large = False
    if cuda:
        dtype, engine = _gpu_dtype(), "peft, cuda"
        model = AutoModelForCausalLM.from_pretrained(folder, dtype=dtype, device_map={"": 0})
        model.gradient_checkpointing_enable({"use_reentrant": False})
    elif _has_native_bf16():
        dtype, engine = torch.bfloat16, "peft, cpu, bf16"
        model = AutoModelForCausalLM.from_pretrained(folder, dtype=dtype)
    else:
        dtype, engine = torch.float32, "peft, cpu, fp32"
        large = sum(file.stat().st_size for file in folder.glob("*.safetensors")) > FP32_BYTES
        model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.bfloat16 if large else dtype)
        if large:
            widen_on_use(model)
            _trim_after_layers(model)
    # On a CPU only the top third learns, which spares two thirds of the backward pass and of the activations.
    frozen = layers - 1 if top else 0 if cuda or all_layers else layers - max(1, layers // 3)
    learning = list(range(frozen, layers)) if frozen else None
    torch.manual_seed(seed)
    config = LoraConfig(**shape | {"layers_to_transform": learning})
    config.task_type = "CAUSAL_LM"
    sparing = narrow_activations if large else nullcontext
    return Loaded(get_peft_model(model, config), engine, "cuda" if cuda else "cpu", dtype, frozen, sparing)


def _unsloth(folder: Path, context: int, seed: int, shape: dict[str, Any]) -> Loaded:
    from unsloth import FastLanguageModel

    model, _ = FastLanguageModel.from_pretrained(
        model_name=str(folder), max_seq_length=context, load_in_4bit=True, use_exact_model_name=True
    )
    model = FastLanguageModel.get_peft_model(model, **shape, use_gradient_checkpointing="unsloth", random_state=seed)
    FastLanguageModel.for_training(model)
    return Loaded(model, "unsloth, 4-bit", "cuda", _gpu_dtype())


def _gpu_dtype() -> Any:
    return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16


def _has_native_bf16() -> bool:
    try:
        flags = set(Path("/proc/cpuinfo").read_text().split())
    except OSError:
        return False
    return bool(flags & {"avx512_bf16", "amx_bf16", "bf16"})


class _WidenedProduct(torch.autograd.Function):
    """`x @ weight.T` in fp32 for a frozen bf16 weight, which is widened again for the backward pass, not kept."""

    @staticmethod
    def forward(context: Any, x: Any, weight: Any) -> Any:
        context.weight = weight
        return torch.cat([x @ block.float().T for block in weight.split(BLOCK_ROWS)], -1)

    @staticmethod
    def backward(context: Any, gradient: Any) -> tuple[Any, None]:
        blocks = zip(gradient.split(BLOCK_ROWS, -1), context.weight.split(BLOCK_ROWS), strict=True)
        return sum(part @ block.float() for part, block in blocks), None


def widen_on_use(model: Any) -> None:
    """Compute in fp32 while the weights stay bf16: emulated bf16 is very slow, and 1.7B in fp32 is 7 GB."""
    for module in model.modules():
        if isinstance(module, torch.nn.Linear):
            module.forward = lambda x, layer=module: (
                _WidenedProduct.apply(x, layer.weight) + (0 if layer.bias is None else layer.bias)
            )
    model.get_input_embeddings().register_forward_hook(lambda module, tokens, vectors: vectors.float())


def _trim_after_layers(model: Any) -> None:
    """glibc keeps the holes between a layer's saved activations, and they come to a gigabyte."""
    trim = getattr(ctypes.CDLL(None), "malloc_trim", None)

    def give_back(*_: Any) -> None:
        if trim and torch.is_grad_enabled():
            trim(0)

    for layer in model.model.layers:
        layer.register_forward_hook(give_back)


def narrow_activations() -> AbstractContextManager[Any]:
    """Inside this, the activations that wait for the backward pass do so in bf16, which halves their memory."""

    def pack(tensor: Any) -> tuple[Any, Any]:
        activation = tensor.dtype == torch.float32 and tensor.grad_fn is not None
        return (tensor.detach().bfloat16() if activation else tensor.detach()), tensor.dtype

    return torch.autograd.graph.saved_tensors_hooks(pack, lambda packed: packed[0].to(packed[1]))
