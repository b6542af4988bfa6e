"""For imitation: the layers below the adapter read each example once, from where it departs from the last."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from transformers import DynamicCache

from agents.llm import trie

KEPT_BYTES = 300_000_000


class Given(torch.nn.Module):
    """Stands in for a layer whose output is already known."""

    def __init__(self, states: Any) -> None:
        super().__init__()
        self.states = states

    def forward(self, *arguments: Any, **options: Any) -> Any:
        return self.states


class Frozen:
    def __init__(self, model: Any, depth: int) -> None:
        """The lowest `depth` layers of this PEFT model have nothing to learn."""
        self.model, self.decoder, self.depth = model, model.get_base_model().model, depth
        self.kept: dict[trie.Tokens, Any] = {}
        self.last: trie.Tokens = ()
        self.last_states: Any = None
        self.cache = DynamicCache()

    def logits(self, tokens: Sequence[int], last: int) -> Any:
        """The whole model's logits for the `last` tokens."""
        states = self.kept.get(key := tuple(tokens))
        if states is None:
            states = self._read(key)
            if sum(kept.nbytes for kept in self.kept.values()) < KEPT_BYTES:
                self.kept[key] = states
        # The model itself is run, since architectures scale and mask in their own ways around the layers.
        layers = [*[Given(states)] * self.depth, *self.decoder.layers[self.depth :]]
        # As a plain matrix: for a slice of a batch, torch would copy the whole vocabulary's weights.
        flat = self.model.get_output_embeddings().register_forward_pre_hook(lambda _, given: given[0][0])
        with flat, self._only(layers, self.decoder.norm):
            return self.model(input_ids=torch.tensor([tokens]), logits_to_keep=last, use_cache=False).logits[None]

    def _read(self, tokens: trie.Tokens) -> Any:
        shared = min(trie.shared(self.last, tokens), len(tokens) - 1)
        if shared:
            self.cache.crop(shared - len(self.last))
        else:
            self.cache = DynamicCache()
        with torch.no_grad(), self._only(self.decoder.layers[: self.depth], torch.nn.Identity()):
            new = self.decoder(input_ids=torch.tensor([tokens[shared:]]), past_key_values=self.cache, use_cache=True)
        states = new.last_hidden_state
        self.last, self.last_states = tokens, torch.cat([self.last_states[:, :shared], states], 1) if shared else states
        return self.last_states

    @contextmanager
    def _only(self, layers: Any, norm: Any) -> Iterator[None]:
        whole = self.decoder.layers, self.decoder.norm
        self.decoder.layers, self.decoder.norm = torch.nn.ModuleList(layers), norm
        try:
            yield
        finally:
            self.decoder.layers, self.decoder.norm = whole
