"""The in-process llama.cpp back end.

Reading the prompt is most of the cost on a CPU, so a request reads only what its slot has not read before,
and all its options ride in the same batch as the end of the prompt.
"""

import time
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from agents.llm import cores, trie, weights
from agents.llm.completion import CompletionBackend
from agents.llm.config import Spec
from agents.llm.native import BATCH, OUTPUTS, SEQUENCES, Engine, Entry
from agents.llm.sampling import ended
from agents.llm.seam import AdapterRef, Call, ModelError, Sampling, Text, Unavailable, Usage
from agents.llm.slots import Saved, SlotKey, Slots
from agents.llm.trie import Tokens

ADAPTERS_LOADED = 16


class LocalBackend(CompletionBackend):
    def __init__(self, name: str, path: Path, spec: Spec) -> None:
        super().__init__(name)
        threads = spec.threads or cores.usable()
        self.engine = Engine(path, context=spec.context, threads=threads, gpu_layers=spec.gpu_layers)
        try:
            self.chat = self.engine.chat_format()
        except ModelError:
            self.engine.close()
            raise
        self.slots = Slots(spec.cache_mb * 2**20)
        self._key = SlotKey("")
        self._read: Tokens = ()
        self._last_batch = 0
        self._adapters: OrderedDict[str, Any] = OrderedDict()
        self._shallow: set[str] = set()
        """The adapters that change only the last feed-forward layer, which no cached state depends on."""
        self._applied = ("", 0.0)
        self._closed = False

    def close(self) -> None:
        with self._busy:
            if not self._closed:
                self._closed = True
                self.slots = Slots(0)
                self.engine.close()

    def count(self, text: str) -> int:
        with self.turn(Call()):
            return len(self.engine.tokenize(self.chat.defuse(text)))

    def tokenize(self, text: str) -> Tokens:
        return self.engine.tokenize(text, add_bos=not text.startswith(self.chat.bos))

    @contextmanager
    def turn(self, call: Call) -> Iterator[float]:
        with super().turn(call) as started:
            if self._closed:
                raise Unavailable(f"{self.name} has been unloaded.")
            yield started

    def steps(self, prompt: Tokens, options: Sequence[Tokens], call: Call) -> tuple[dict[Tokens, float], Usage]:
        steps: dict[Tokens, float] = {}
        usage = Usage()
        with self.slot(call):
            for group in self._groups(prompt, options):
                following = trie.branches(group)
                paths = [path for path in following if path]
                parents = {path[:-1] for path in paths}
                leaves = [path for path in paths if path not in parents]
                tree = [
                    Entry(path[-1], len(prompt) + len(path) - 1, _sequences_through(path, leaves), output=True)
                    for path in paths
                ]
                read = self.read(prompt, tree, len(leaves))
                usage += Usage(read.evaluated) if steps else read
                for row, (path, tokens) in enumerate(following.items(), start=self._last_batch - len(following)):
                    logits = self.engine.logits(row)
                    peak = logits.max()
                    total = float(peak + np.log(np.exp(logits - peak).sum(dtype=np.float64)))
                    steps |= {(*path, token): float(logits[token]) - total for token in tokens}
        if not np.isfinite(list(steps.values())).all():
            raise ModelError(f"{self.name} gave scores that are not numbers.")
        return steps, usage

    def complete(self, prompt: Tokens, sampling: Sampling, call: Call) -> Text:
        self._check_room(len(prompt) + 1)
        written, text, count = b"", None, 0
        marks = [stop for stop in sampling.stop if self.chat.marks and stop == self.chat.marks.close]
        with self.slot(call), self.engine.sampler(sampling.temperature, call.seed) as sampler:
            usage = self.read(prompt)
            limit = min(sampling.max_tokens, self.engine.size - len(prompt))
            while text is None and count < limit:
                token = self.engine.sample(sampler)
                # A template token has no text, but the one that closes a thought may be what is waited for.
                piece = None if self.engine.spelling(token) in marks else self.engine.piece(token)
                written, count = written + (piece or b""), count + 1
                so_far = written.decode(errors="ignore")
                text = so_far if piece is None else ended(so_far, sampling)
                if text is None and count < limit:
                    self.append(token)
        usage += Usage(generated=count)
        return Text(written.decode(errors="ignore") if text is None else text, text is not None, usage)

    def read(self, prompt: Tokens, tree: Sequence[Entry] = (), branches: int = 0) -> Usage:
        """Evaluate what is new in `prompt`, and `tree` after it. The prompt's last token always gives an output."""
        cached = min(trie.shared(self._read, prompt), len(prompt) - 1)
        self.engine.keep(cached)
        self._read = prompt[:cached]
        sequences = range(branches + 1)
        for sequence in sequences[1:]:
            self.engine.branch(sequence)
        entries = [Entry(prompt[at], at, sequences, at == len(prompt) - 1) for at in range(cached, len(prompt))]
        entries += tree
        # The odd-sized batch goes first, so that every output falls in the last one.
        for end in reversed(range(len(entries), 0, -BATCH)):
            batch = entries[max(0, end - BATCH) : end]
            self.engine.decode(batch)
            self._read, self._last_batch = prompt[: cached + end], len(batch)
        return Usage(evaluated=len(entries), cached=cached)

    def append(self, token: int) -> None:
        self.engine.decode([Entry(token, len(self._read), output=True)])
        self._read += (token,)

    @contextmanager
    def slot(self, call: Call) -> Iterator[None]:
        """Put the call's adapter and cached prompt in the context. A call that names no slot starts cold."""
        adapter = call.adapter if call.adapter and call.adapter.scale else None
        applied = (adapter.checksum, adapter.scale) if adapter else ("", 0.0)
        if applied != self._applied:
            self.engine.use_adapter(self._adapter(adapter) if adapter else None, applied[1])
            self._applied = applied
            while len(self._adapters) > ADAPTERS_LOADED:
                self.engine.free_adapter(self._adapters.popitem(last=False)[1])
        key = SlotKey(call.cache) if applied[0] in self._shallow else SlotKey(call.cache, *applied)
        if key != self._key or not key.name:
            saved = self.slots.take(key)
            if self._key.name and self._read:
                self.engine.keep(len(self._read))
                self.slots.put(self._key, Saved(self._read, self.engine.save()))
            restored = self.engine.restore(saved.state if saved else None)
            self._key, self._read = key, saved.tokens if saved and restored else ()
        with self.engine.limited(self.deadline - time.monotonic()):
            yield

    def _adapter(self, adapter: AdapterRef) -> Any:
        if adapter.checksum not in self._adapters:
            weights.verify(adapter)
            self._adapters[adapter.checksum] = self.engine.load_adapter(adapter.path)
            last = f"blk.{self.engine.layers - 1}.ffn_"
            if all(tensor.name.startswith(last) for tensor in gguf.GGUFReader(adapter.path).tensors):
                self._shallow.add(adapter.checksum)
        self._adapters.move_to_end(adapter.checksum)
        return self._adapters[adapter.checksum]

    def _groups(self, prompt: Tokens, options: Sequence[Tokens]) -> Iterator[list[Tokens]]:
        """The options, in as few batches as their number and length allow: nearly always one."""
        room = min(OUTPUTS, self.engine.size - len(prompt))
        group: list[Tokens] = []
        for option in sorted(set(options)):
            self._check_room(len(prompt) + len(option))
            if len(option) > OUTPUTS:
                raise ModelError(f"An option is {len(option)} tokens long; the most is {OUTPUTS}.")
            if len(group) == SEQUENCES - 1 or len(trie.branches([*group, option])) > room:
                yield group
                group = []
            group.append(option)
        yield group

    def _check_room(self, tokens: int) -> None:
        if tokens > self.engine.size:
            raise ModelError(
                f"The prompt needs {tokens:,} tokens, and {self.name}'s context holds {self.engine.size:,}."
            )


def _sequences_through(path: Tokens, leaves: list[Tokens]) -> list[int]:
    """Each leaf of the tree is a llama.cpp sequence; a token belongs to all those that pass through it."""
    return [number for number, leaf in enumerate(leaves, start=1) if leaf[: len(path)] == path]
