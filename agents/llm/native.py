"""A loaded GGUF model and its context: the few llama.cpp calls that Q City needs, with errors as exceptions."""

import ctypes
import os
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import llama_cpp as lib
import numpy as np
from numpy.typing import NDArray

from agents.llm import sampling
from agents.llm.chat import ChatFormat
from agents.llm.seam import ModelError, TimedOut
from agents.llm.tensors import Floats
from agents.llm.trie import Tokens

BATCH = 512
SEQUENCES = 33
OUTPUTS = 128
LOG_ERROR = 4

_errors: deque[str] = deque(maxlen=3)


@lib.llama_log_callback
def _keep_errors(level: int, text: bytes, _: object) -> None:
    if level == LOG_ERROR:
        _errors.append(text.decode(errors="replace").strip())


def _failure(what: str) -> ModelError:
    cause = _errors[0] if _errors else "llama.cpp gave no reason"
    _errors.clear()
    return ModelError(f"{what}: {cause[:300]}")


def reaches_a_card() -> bool:
    lib.llama_log_set(_keep_errors, ctypes.c_void_p(0))
    lib.llama_backend_init()
    return bool(lib.llama_supports_gpu_offload())


@dataclass(frozen=True, slots=True)
class Entry:
    """One token of a batch."""

    token: int
    position: int
    sequences: Sequence[int] = (0,)
    output: bool = False


class Engine:
    def __init__(self, path: Path, *, context: int, threads: int, gpu_layers: int) -> None:
        lib.llama_log_set(_keep_errors, ctypes.c_void_p(0))
        lib.llama_backend_init()
        _errors.clear()
        loading = lib.llama_model_default_params()
        loading.n_gpu_layers = gpu_layers
        # Weights are repacked for the CPU's vector unit; mapping the file as well would hold them twice.
        loading.load_mode = lib.LLAMA_LOAD_MODE_NONE
        self.model: Any = lib.llama_model_load_from_file(os.fsencode(path), loading)
        if not self.model:
            raise _failure(f"Could not load {path.name}")
        self.vocab: Any = lib.llama_model_get_vocab(self.model)
        self.layers = lib.llama_model_n_layer(self.model)
        self.vocabulary_size = lib.llama_vocab_n_tokens(self.vocab)
        # Recurrent state can be neither cut back to a prefix nor branched cheaply.
        if lib.llama_model_is_recurrent(self.model) or lib.llama_model_is_hybrid(self.model):
            lib.llama_model_free(self.model)
            raise ModelError(f'{path.name} has recurrent layers. Run it with backend = "llama-server".')
        self.context: Any = lib.llama_init_from_model(self.model, _context_parameters(context, threads))
        if not self.context:
            lib.llama_model_free(self.model)
            raise _failure(f"Could not make room for {context} tokens")
        self.size = lib.llama_n_ctx(self.context)
        self.memory: Any = lib.llama_get_memory(self.context)
        self._batch = lib.llama_batch_init(BATCH, 0, SEQUENCES)
        # llama.cpp asks whether to abort after each of a token's hundreds of operations. A Python callback would
        # take the interpreter lock each time; `strlen` of a one-byte flag answers the same question without it.
        self._overdue = ctypes.create_string_buffer(2)
        ask = ctypes.cast(ctypes.CDLL(None).strlen, lib.ggml_abort_callback)
        lib.llama_set_abort_callback(self.context, ask, ctypes.cast(self._overdue, ctypes.c_void_p))

    def close(self) -> None:
        lib.llama_batch_free(self._batch)
        lib.llama_free(self.context)
        lib.llama_model_free(self.model)

    def chat_format(self) -> ChatFormat:
        marked = lib.LLAMA_TOKEN_ATTR_CONTROL | lib.LLAMA_TOKEN_ATTR_USER_DEFINED | lib.LLAMA_TOKEN_ATTR_UNKNOWN
        special = [
            token for token in range(self.vocabulary_size) if lib.llama_vocab_get_attr(self.vocab, token) & marked
        ]
        return ChatFormat(
            (lib.llama_model_chat_template(self.model, None) or b"").decode(errors="replace"),
            bos=self.spelling(lib.llama_vocab_bos(self.vocab)),
            eos=self.spelling(lib.llama_vocab_eos(self.vocab)),
            special=map(self.spelling, special),
        )

    def spelling(self, token: int) -> str:
        return lib.llama_vocab_get_text(self.vocab, token).decode(errors="replace") if token >= 0 else ""

    def tokenize(self, text: str, *, add_bos: bool = False) -> Tokens:
        data = text.encode()
        tokens = (lib.llama_token * (len(data) + 4))()
        return tuple(tokens[: lib.llama_tokenize(self.vocab, data, len(data), tokens, len(tokens), add_bos, True)])

    def piece(self, token: int) -> bytes | None:
        """The token's text, or None if it ends the model's turn."""
        if lib.llama_vocab_is_eog(self.vocab, token):
            return None
        text = ctypes.create_string_buffer(512)
        length = lib.llama_token_to_piece(self.vocab, token, text, len(text), 0, False)
        return text.raw[: max(0, length)]

    @contextmanager
    def limited(self, seconds: float) -> Iterator[None]:
        """Abort whatever is being evaluated once this much time has passed."""
        self._overdue.value = b"" if seconds > 0 else b"!"
        timer = threading.Timer(seconds, setattr, (self._overdue, "value", b"!"))
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()

    def decode(self, entries: Sequence[Entry]) -> None:
        batch = self._batch
        batch.n_tokens = len(entries)
        for row, entry in enumerate(entries):
            batch.token[row], batch.pos[row], batch.logits[row] = entry.token, entry.position, entry.output
            batch.n_seq_id[row] = len(entry.sequences)
            for column, sequence in enumerate(entry.sequences):
                batch.seq_id[row][column] = sequence
        outcome = lib.llama_decode(self.context, batch)
        if self._overdue.value:
            raise TimedOut("The model did not answer in time.")
        if outcome != 0:
            raise _failure("The model could not read the prompt")

    def logits(self, row: int) -> Floats:
        """A view of one output of the last batch, valid until the next."""
        return np.ctypeslib.as_array(lib.llama_get_logits_ith(self.context, row), (self.vocabulary_size,))

    def keep(self, length: int) -> None:
        """Forget everything but the first `length` tokens of sequence 0."""
        lib.llama_memory_seq_keep(self.memory, 0)
        lib.llama_memory_seq_rm(self.memory, 0, length, -1)

    def branch(self, sequence: int) -> None:
        lib.llama_memory_seq_cp(self.memory, 0, sequence, -1, -1)

    def save(self) -> NDArray[np.uint8]:
        state = np.empty(lib.llama_state_seq_get_size(self.context, 0), np.uint8)
        lib.llama_state_seq_get_data(self.context, _pointer(state), len(state), 0)
        return state

    def restore(self, state: NDArray[np.uint8] | None) -> bool:
        lib.llama_memory_clear(self.memory, False)
        return state is not None and lib.llama_state_seq_set_data(self.context, _pointer(state), len(state), 0) > 0

    def load_adapter(self, path: Path) -> Any:
        if handle := lib.llama_adapter_lora_init(self.model, os.fsencode(path)):
            return handle
        raise _failure("Could not load the adapter")

    def free_adapter(self, handle: Any) -> None:
        lib.llama_adapter_lora_free(handle)

    def use_adapter(self, handle: Any, scale: float) -> None:
        handles = (lib.llama_adapter_lora_p_ctypes * 1)(*([handle] if handle else []))
        lib.llama_set_adapters_lora(self.context, handles, 1 if handle else 0, (ctypes.c_float * 1)(scale))

    @contextmanager
    def sampler(self, temperature: float, seed: int, grammar: str = "") -> Iterator[Any]:
        chain = lib.llama_sampler_chain_init(lib.llama_sampler_chain_default_params())
        if grammar:
            if not (constraint := lib.llama_sampler_init_grammar(self.vocab, grammar.encode(), b"root")):
                raise _failure("Could not read the grammar")
            lib.llama_sampler_chain_add(chain, constraint)
        for link in (
            lib.llama_sampler_init_top_k(sampling.TOP_K),
            lib.llama_sampler_init_penalties(
                self.vocabulary_size, sampling.REPEAT_WINDOW, sampling.REPEAT_PENALTY, 0.0, 0.0
            ),
            lib.llama_sampler_init_min_p(sampling.MIN_P, 1),
            lib.llama_sampler_init_temp(temperature),
            lib.llama_sampler_init_dist(seed % 0xFFFFFFFF),  # 0xFFFFFFFF itself would mean "unseeded".
        ):
            lib.llama_sampler_chain_add(chain, link)
        try:
            yield chain
        finally:
            lib.llama_sampler_free(chain)

    def sample(self, sampler: Any) -> int:
        return lib.llama_sampler_sample(sampler, self.context, -1)


def _pointer(state: NDArray[np.uint8]) -> Any:
    return state.ctypes.data_as(ctypes.POINTER(ctypes.c_uint8))


def _context_parameters(size: int, threads: int) -> lib.llama_context_params:
    parameters = lib.llama_context_default_params()
    parameters.n_ctx = size
    parameters.n_batch = parameters.n_ubatch = BATCH
    parameters.n_seq_max, parameters.n_outputs_max = SEQUENCES, OUTPUTS
    parameters.n_threads = parameters.n_threads_batch = threads
    parameters.kv_unified = parameters.swa_full = True
    # The cache stays F16: in 8 bits it is half the size, but prompts are read a fifth to a third more slowly.
    parameters.flash_attn_type = lib.LLAMA_FLASH_ATTN_TYPE_AUTO
    return parameters
