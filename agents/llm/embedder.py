"""Sentence embeddings for recall, hearing and the gate, without torch."""

import logging
import threading
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from agents.llm import hub
from agents.llm.bert import Bert
from agents.llm.seam import ModelError, plain
from agents.llm.tensors import Floats
from moderation import languages

DIMENSIONS = 384
ENGLISH = "all-MiniLM-L6-v2"
ENGLISH_REPO, ONNX = f"Xenova/{ENGLISH}", "onnx/model.onnx"
MULTILINGUAL = "paraphrase-multilingual-MiniLM-L12-v2"
MAX_TOKENS = 256
MAX_CHARACTERS = 4000
BATCH_TOKENS = 1024

Encoder = Callable[[NDArray[np.int64], NDArray[np.int64]], Floats]
"""Token ids and their mask in, one vector a token out."""


class Embedder:
    """Loads its model on first use, so asking for `name` costs nothing."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._loading = threading.Lock()
        self._loaded: tuple[Tokenizer, Encoder] | None = None

    def prepare(self) -> None:
        """Download and load the model now, waiting as long as that takes."""
        self._load()

    def embed(self, texts: Sequence[str]) -> Floats:
        """One unit-length row for each text."""
        vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
        if not len(texts):
            return vectors
        tokenizer, encode = self._load()
        tokens = [tokenizer.encode(plain(text[:MAX_CHARACTERS])).ids for text in texts]
        # Longest first, so that a batch holds texts of like length and little of it is padding.
        waiting = sorted(range(len(texts)), key=lambda row: -len(tokens[row]))
        while waiting:
            width = len(tokens[waiting[0]])
            batch, waiting = waiting[: BATCH_TOKENS // width], waiting[BATCH_TOKENS // width :]
            ids, mask = np.zeros((2, len(batch), width), np.int64)
            for line, row in enumerate(batch):
                ids[line, : len(tokens[row])] = tokens[row]
                mask[line, : len(tokens[row])] = 1
            vectors[batch] = (encode(ids, mask) * mask[:, :, None]).sum(axis=1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _load(self) -> tuple[Tokenizer, Encoder]:
        with self._loading:
            if self._loaded is None:
                try:
                    tokenizer, encode = _english() if self.name == ENGLISH else _multilingual()
                except ModelError:
                    raise
                except Exception as error:  # onnxruntime and tokenizers raise bare exceptions for damaged files.
                    raise ModelError(f"Could not load the embedding model {self.name}: {error}") from error
                tokenizer.no_padding()
                tokenizer.enable_truncation(MAX_TOKENS)
                self._loaded = tokenizer, encode
            return self._loaded


def _english() -> tuple[Tokenizer, Encoder]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # One thread leaves the cores to the language model; without the arena, a large batch's memory is given back.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(hub.fetch(ENGLISH_REPO, ONNX), options, ["CPUExecutionProvider"])

    def encode(ids: NDArray[np.int64], mask: NDArray[np.int64]) -> Floats:
        return session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)})[0]

    return Tokenizer.from_file(str(hub.fetch(ENGLISH_REPO, "tokenizer.json"))), encode


def _multilingual() -> tuple[Tokenizer, Encoder]:
    repo = f"sentence-transformers/{MULTILINGUAL}"
    bert = Bert(hub.fetch(repo, "config.json"), hub.fetch(repo, "model.safetensors"))
    return Tokenizer.from_file(str(hub.fetch(repo, "tokenizer.json"))), bert.encode


@cache
def named(name: str) -> Embedder:
    return Embedder(name)


def for_language(language: str) -> Embedder:
    """The embedder for a town whose language has this code, such as `en`, `en-GB` or `ko`."""
    return named(ENGLISH if languages.primary(language or "en") == "en" else MULTILINGUAL)


def embed_english(texts: Sequence[str]) -> Floats:
    """For web requests, which cannot wait: if the model is not on disk yet, this starts its download and raises."""
    english = named(ENGLISH)
    if english._loaded is None and not english_is_on_disk():
        if not english._loading.locked():
            threading.Thread(target=_download_english, daemon=True).start()
        raise ModelError("The embedding model is still being downloaded.")
    return english.embed(texts)


def english_is_on_disk() -> bool:
    return bool(hub.cached(ENGLISH_REPO, ONNX) and hub.cached(ENGLISH_REPO, "tokenizer.json"))


def prepare_english() -> None:
    """Wait until `embed_english` can answer."""
    named(ENGLISH).prepare()


def _download_english() -> None:
    try:
        prepare_english()
    except ModelError as error:
        logging.getLogger(__name__).warning("%s", error)
