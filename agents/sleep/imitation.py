"""Imitating rewarded choices, in the trainer's process. It is the baseline of `qcity bench sleep`: no night uses it."""

import random
import time
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from agents.llm.seam import Prompt
from agents.sleep.tokens import Tokeniser

LEARNING_RATE = 4e-4
EPOCHS = 2
IGNORED = -100

Encoded = tuple[list[int], list[int]]
"""Tokens, and for each the token itself where it is to be learned, else IGNORED."""


def encode(folder: Path, examples: list[dict[str, Any]]) -> list[Encoded]:
    tokeniser, encoded = Tokeniser(folder), []
    for example in examples:
        text, own = tokeniser.chat.opening(Prompt(example["system"], example["user"])), []
        for piece, learned in example["answer"]:
            start, text = len(text), text + tokeniser.chat.defuse(piece)
            own += [(start, len(text))] if learned else []
        tokens = tokeniser.split(text)
        labels = [
            token if any(start < end <= stop for start, stop in own) else IGNORED
            for token, (_, end) in zip(tokens.ids, tokens.offsets, strict=True)
        ]
        encoded.append((tokens.ids, labels))
    return encoded


def train(loaded: Any, encoded: Sequence[Encoded], job: dict[str, Any]) -> tuple[int, list[float]]:
    """How many examples it was trained on, and the losses."""
    import torch

    from agents.sleep.frozen import Frozen

    model, half = loaded.model, loaded.dtype != torch.float32
    model.train()

    def whole(tokens: Sequence[int], last: int) -> Any:
        inputs = torch.tensor([tokens], device=loaded.device)
        return model(input_ids=inputs, logits_to_keep=last, use_cache=False).logits

    logits = Frozen(model, loaded.frozen).logits if loaded.frozen else whole
    learning = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(learning, lr=LEARNING_RATE, weight_decay=0)
    scaler = torch.amp.GradScaler(loaded.device, enabled=loaded.dtype == torch.float16)

    # The best examples come first, since a slow machine may not reach the last. Further epochs are shuffled.
    dice, everything = random.Random(job["seed"]), range(len(encoded))
    order = [*everything, *(number for _ in range(EPOCHS - 1) for number in dice.sample(everything, len(encoded)))]
    losses, spent_before = [], time.process_time()
    for step, number in enumerate(order, start=1):
        with torch.autocast(loaded.device, loaded.dtype if half else torch.bfloat16, enabled=half), loaded.sparing():
            loss = _loss(torch, logits, encoded[number])
        scaler.scale(loss).backward()
        scaler.unscale_(optimiser)
        torch.nn.utils.clip_grad_norm_(learning, 1.0)
        scaler.step(optimiser)
        scaler.update()
        optimiser.zero_grad()
        losses.append(loss.item())
        # Processor time, so that a trainer giving way to the town still gets its share of work done.
        spent = (time.process_time() - spent_before) / job["threads"]
        print(max(step / len(order), min(1.0, spent / job["seconds"])), flush=True)
        if spent * (step + 1) / step > job["seconds"]:
            break
    return min(len(losses), len(encoded)), losses


def _loss(torch: Any, logits: Callable[[Sequence[int], int], Any], example: Encoded) -> Any:
    """Logits are made only from the first learned token on: the vocabulary is wide, and the prompt long."""
    tokens, labels = example
    wanted = labels[next(at for at, label in enumerate(labels) if label != IGNORED) :]
    found = logits(tokens[:-1], len(wanted))[0, -len(wanted) :].float()
    targets = torch.tensor(wanted, device=found.device)
    losses = torch.nn.functional.cross_entropy(found, targets, ignore_index=IGNORED, reduction="none")
    return (losses * torch.tensor(shares(wanted), device=found.device)).sum()


def shares(labels: Sequence[int]) -> list[float]:
    """Each token's part of the loss. The choice counts as much as the words, which by their number would drown it."""
    runs = [(learned, len(list(run))) for learned, run in groupby(label != IGNORED for label in labels)]
    pieces = sum(learned for learned, _ in runs)
    return [learned / length / pieces for learned, length in runs for _ in range(length)]
