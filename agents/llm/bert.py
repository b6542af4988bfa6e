"""A BERT encoder in numpy.

The multilingual embedder's vocabulary table is 380 MB, and here a text reads only its own rows. That takes 90 MB
and 0.3 s of processor time to load. Transformers takes 470 MB and 9 s, and needs PyTorch, which arrives last.
onnxruntime would hold the whole table in every process, and need a second download of 470 MB.
"""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from agents.llm import tensors
from agents.llm.tensors import Floats


class Bert:
    def __init__(self, config: Path, weights: Path) -> None:
        self.config = json.loads(config.read_text(encoding="utf-8"))
        stored = tensors.index([weights])
        self.words = stored.pop("embeddings.word_embeddings.weight")
        self.weights = {name: tensor.read() for name, tensor in stored.items()}
        self.threads = ThreadpoolController()

    def encode(self, ids: NDArray[np.int64], mask: NDArray[np.int64]) -> Floats:
        distinct, positions = np.unique(ids, return_inverse=True)
        x = np.concatenate([self.words.rows(word, word + 1) for word in distinct.tolist()])[positions]
        x += self.weights["embeddings.position_embeddings.weight"][: ids.shape[1]]
        x += self.weights["embeddings.token_type_embeddings.weight"][0]
        x = self._norm("embeddings", x)
        padding = np.where(mask, 0, -1e9).astype(np.float32)[:, None, None, :]
        with self.threads.limit(limits=1, user_api="blas"):
            for number in range(self.config["num_hidden_layers"]):
                x = self._layer(f"encoder.layer.{number}", x, padding)
        return x

    def _layer(self, name: str, x: Floats, padding: Floats) -> Floats:
        by_head = (*x.shape[:2], self.config["num_attention_heads"], -1)
        query, key, value = (
            self._linear(f"{name}.attention.self.{part}", x).reshape(by_head).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5 + padding
        attention = np.exp(scores - scores.max(axis=-1, keepdims=True))
        attended = (attention / attention.sum(axis=-1, keepdims=True) @ value).swapaxes(1, 2).reshape(x.shape)
        x = self._norm(f"{name}.attention.output", x + self._linear(f"{name}.attention.output.dense", attended))
        wide = self._linear(f"{name}.intermediate.dense", x)
        gelu = 0.5 * wide * (1 + np.tanh(0.7978846 * (wide + 0.044715 * wide * wide * wide)))
        return self._norm(f"{name}.output", x + self._linear(f"{name}.output.dense", gelu))

    def _linear(self, name: str, x: Floats) -> Floats:
        flat = x.reshape(-1, x.shape[-1]) @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]
        return flat.reshape(*x.shape[:-1], -1)

    def _norm(self, name: str, x: Floats) -> Floats:
        x = (x - x.mean(axis=-1, keepdims=True)) / np.sqrt(x.var(axis=-1, keepdims=True) + 1e-12)
        return x * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]
