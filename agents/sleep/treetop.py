"""The one matrix that dreams change, the last layer's `down_proj`, and the cheap way to train it.

Nothing before it ever changes, so the model reads each token once, with everything that shares a start as one tree.
A step of training is then a few small products, however large the model and however long the prompts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers import DynamicCache

from agents.llm import trie
from agents.llm.trie import Tokens


@dataclass(frozen=True)
class States:
    """What the base model has at that matrix, with a row for each token."""

    inputs: Any
    outputs: Any
    stream: Any
    """The residual stream that the outputs are added to."""

    def __getitem__(self, rows: Any) -> "States":
        return States(self.inputs[rows], self.outputs[rows], self.stream[rows])


class Treetop:
    def __init__(self, model: Any, *, trees: bool = True) -> None:
        """`model` is PEFT's. One that takes no attention mask of ours has no `trees`, and reads each branch whole."""
        self.model, self.trees = model, trees
        self.base = model.get_base_model()
        self.decoder, self.config = self.base.model, self.base.config
        self.layer = self.decoder.layers[-1]
        self.matrix = self.layer.mlp.down_proj
        self.rows: dict[Tokens, int] = {}
        """The row of each token that has been read, by the whole path to it."""
        self._parts: list[tuple[Any, Any, Any]] = []
        self._stem: Tokens = ()
        self._cache = DynamicCache()

    @property
    def states(self) -> States:
        return States(*(torch.cat(column) for column in zip(*self._parts, strict=True)))

    def read(self, sequences: Sequence[Tokens]) -> None:
        """In one pass, from where they depart from the first of the last lot."""
        if not self.trees:
            for tokens in sequences:
                self._run([tokens[:end] for end in range(1, len(tokens) + 1)], use_cache=False)
            return
        kept = min(trie.shared(self._stem, tokens[:-1]) for tokens in sequences)
        if not kept:
            self._cache = DynamicCache()
        elif surplus := self._cache.get_seq_length() - kept:
            self._cache.crop(-surplus)
        paths = list(dict.fromkeys(tokens[:end] for tokens in sequences for end in range(kept + 1, len(tokens) + 1)))
        places = torch.tensor([len(path) - 1 for path in paths], device=self.base.device)
        how = {"attention_mask": self._mask(paths, places, kept), "position_ids": places[None]}
        self._run(paths, past_key_values=self._cache, use_cache=True, **how)
        self._stem = sequences[0]

    def _mask(self, paths: Sequence[Tokens], places: Any, kept: int) -> Any:
        """Each token sees the stem, and the tokens on its own path."""
        sees = torch.zeros(len(paths), kept + len(paths), dtype=torch.bool, device=places.device)
        sees[:, :kept] = True
        row_of = {path: row for row, path in enumerate(paths)}
        for row, path in enumerate(paths):
            if path[:-1] in row_of:
                sees[row] = sees[row_of[path[:-1]]]
            sees[row, kept + row] = True
        if "sliding_attention" not in (getattr(self.config, "layer_types", None) or ()):
            return sees[None, None]
        behind = places[:, None] - torch.cat([torch.arange(kept, device=places.device), places])
        near = sees & (behind < self.config.sliding_window)
        return {"full_attention": sees[None, None], "sliding_attention": near[None, None]}

    def _run(self, paths: Sequence[Tokens], **how: Any) -> None:
        caught: list[Any] = []
        tokens = torch.tensor([[path[-1] for path in paths]], device=self.base.device)
        at_matrix = self.matrix.register_forward_hook(lambda _, given, made: caught.extend((given[0], made)))
        at_end = self.layer.register_forward_hook(lambda _, given, made: caught.append(made[0]))
        with at_matrix, at_end, torch.no_grad(), self.model.disable_adapter():
            self.decoder(input_ids=tokens, **how)
            new = [row for row, path in enumerate(paths) if path not in self.rows]
            inputs, outputs, total = (states.reshape(len(paths), -1)[new].float() for states in caught)
            self._parts.append((inputs, outputs, total - self._joining(outputs)))
        self.rows |= {paths[row]: number for number, row in enumerate(new, len(self.rows))}

    def _joining(self, outputs: Any) -> Any:
        """Gemma norms the outputs before they join the stream, and Granite scales them."""
        if norm := getattr(self.layer, "post_feedforward_layernorm", None):
            outputs = norm(outputs)
        return outputs * getattr(self.config, "residual_multiplier", 1)

    def final(self, states: States, change: Any = 0) -> Any:
        """The model's last hidden states, had the matrix's outputs been changed by this much."""
        return self.decoder.norm(states.stream + self._joining(states.outputs + change)).float()

    @property
    def vocabulary(self) -> Any:
        return self.base.get_output_embeddings().weight.detach()

    def logits(self, final: Any, vectors: Any) -> Any:
        """For the tokens that have these rows of the `vocabulary`."""
        logits = final @ vectors.float().T / getattr(self.config, "logits_scaling", 1)
        cap = getattr(self.config, "final_logit_softcapping", None)
        return cap * torch.tanh(logits / cap) if cap else logits
