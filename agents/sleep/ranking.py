"""Training on dreams, in the trainer's process: each option moves against the base by what it is worth.

For each pair of a dream's options the loss is the cross-entropy between the odds that their worths give and the odds
that the adapter adds. It is least when the adapter adds just that much, so a lesson does not grow night upon night.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import torch

from agents.llm import trie
from agents.llm.seam import Prompt
from agents.llm.trie import Tokens
from agents.sleep.treetop import States, Treetop

STEPS = 80
LEARNING_RATE = 3e-3
ANCHOR = 10.0
"""The weight of leaving every other token's last hidden state as the base has it."""
LEVEL = 0.01
"""The weight of leaving a dream's options, taken together, as likely as they were."""
DECAY = 0.1
ANCHORS_A_STEP = 256
RIVALS = 12
"""How many of the likeliest tokens at each point are followed. The rest of the vocabulary is taken to stand still."""
AT_ONCE = 3
READING = 0.85
"""The share of the time that may go on reading dreams."""
BLOCK = 4096

Tokenize = Callable[[Prompt, str], Tokens]


@dataclass(frozen=True)
class Ranking:
    options: list[Tokens]
    """Each with its prompt."""
    common: int
    """How many tokens they all begin with."""
    worths: list[float]
    line: list[Tokens]


def encode(dream: dict[str, Any], tokenize: Tokenize) -> Ranking:
    prompt = Prompt(**dream["prompt"])
    options = [tokenize(prompt, option) for option in dream["options"]]
    common = min(trie.shared(tokenize(prompt, ""), whole[:-1]) for whole in options)
    line = [tokenize(Prompt(**dream["line"][0]), dream["line"][1])] if dream["line"] else []
    return Ranking(options, common, dream["worths"], line)


def read(top: Treetop, rankings: Sequence[Ranking], spent: Callable[[], float]) -> list[Ranking]:
    """As many as there is time for. `spent` gives the share of it that has gone."""
    done: list[Ranking] = []
    for start in range(0, len(rankings), AT_ONCE):
        lot = rankings[start : start + AT_ONCE]
        top.read([whole[:-1] for one in lot for whole in one.options] + _lines(lot, own=True))
        done += lot
        print(min(READING, max(spent(), READING * len(done) / len(rankings))), flush=True)
        if spent() * (len(done) + AT_ONCE) / len(done) > READING:
            break
    if briefs := _lines(done, own=False)[:1]:  # One is enough, and each is a whole prompt more to read.
        top.read(briefs)
    return done


def _lines(rankings: Sequence[Ranking], *, own: bool) -> list[Tokens]:
    """The lines that go on from their dream's `own` prompt, or those that do not."""
    return [line for one in rankings for line in one.line if (trie.shared(line, one.options[0]) >= one.common) == own]


class Options:
    """Every option of every dream, and how far a change to the matrix moves its log-probability."""

    def __init__(self, top: Treetop, states: States, rankings: Sequence[Ranking]) -> None:
        wholes = [(whole, one.common) for one in rankings for whole in one.options]
        steps = [
            (option, top.rows[whole[:at]], whole[at])
            for option, (whole, common) in enumerate(wholes)
            for at in range(common, len(whole))
        ]
        self.option, rows, tokens = torch.tensor(steps, device=states.inputs.device).T
        self.rows, self.row = rows.unique(return_inverse=True)
        self.top, self.states, self.count = top, states[self.rows], len(wholes)
        final = top.final(self.states)
        logits = torch.cat([top.logits(final, block) for block in top.vocabulary.split(BLOCK)], -1)
        followed = torch.cat([tokens, logits.topk(RIVALS).indices.flatten()]).unique()
        self.token, self.vectors = torch.searchsorted(followed, tokens.contiguous()), top.vocabulary[followed].float()
        self.bare = logits.log_softmax(-1)[self.row, tokens]
        self.rest = logits.index_fill(-1, followed, -torch.inf).logsumexp(-1)

    def shifts(self, change: Callable[[Any], Any]) -> Any:
        logits = self.top.logits(self.top.final(self.states, change(self.states.inputs)), self.vectors)
        moved = logits[self.row, self.token] - logits.logsumexp(-1).logaddexp(self.rest)[self.row] - self.bare
        return moved.new_zeros(self.count).index_add(0, self.option, moved)


def fit(top: Treetop, rankings: Sequence[Ranking], seed: int) -> list[float]:
    """Train the adapter's two halves in place. Returns the loss of the ranking at each step."""
    states, halves = top.states, (top.matrix.lora_A["default"].weight, top.matrix.lora_B["default"].weight)
    device, dice = states.inputs.device, torch.Generator().manual_seed(seed)
    with torch.no_grad():
        options = Options(top, states, rankings)
        others = torch.ones(len(top.rows), dtype=torch.bool, device=device).index_fill(0, options.rows, False)
        anchors = states[others]
        anchored = top.final(anchors)
        # The halves are trained in units of what they read and of what they are added to, which differ a
        # thousandfold between models, and between one input and the next.
        spread = states.inputs.square().mean(0).sqrt()
        reads = (spread + spread.median()) * len(spread) ** 0.5 / 8
        writes = (states.outputs.square().mean(-1).sqrt().median() / top.matrix.scaling["default"]).item()
    down, up = (
        (halves[0].detach().float() * reads).requires_grad_(),
        (halves[1].detach() / writes).float().requires_grad_(),
    )
    if not up.any():
        down.data = torch.randn(down.shape, generator=dice).to(device) / 8

    def change(inputs: Any) -> Any:
        return inputs @ (down / reads).T @ up.T * (writes * top.matrix.scaling["default"])

    worths = torch.tensor([worth for one in rankings for worth in one.worths], device=device)
    places = torch.arange(options.count).split([len(one.worths) for one in rankings])
    pairs = [(a, b, 1 / (len(own) - 1)) for own in places for a, b in combinations(own.tolist(), 2)]
    first, second, weights = (torch.tensor(column, device=device) for column in zip(*pairs, strict=True))
    odds = (worths[first] - worths[second]).sigmoid()
    optimiser, losses = torch.optim.AdamW([down, up], lr=LEARNING_RATE, weight_decay=DECAY), []
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.05, STEPS)
    for _ in range(STEPS):
        shifts = options.shifts(change)
        each = torch.nn.functional.binary_cross_entropy_with_logits(
            shifts[first] - shifts[second], odds, reduction="none"
        )
        loss = (each * weights).sum() / weights.sum()
        some = torch.randint(len(anchored), (ANCHORS_A_STEP,), generator=dice).to(device)
        held = anchors[some]
        strayed = (top.final(held, change(held.inputs)) - anchored[some]).square().sum() / anchored[some].square().sum()
        (loss + ANCHOR * strayed + LEVEL * (shifts - worths).square().mean()).backward()
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
    with torch.no_grad():
        halves[0].copy_(down / reads)
        halves[1].copy_(up * writes)
    return losses


def train(model: Any, rankings: Sequence[Ranking], job: dict[str, Any], *, trees: bool) -> tuple[int, list[float]]:
    """How many dreams it was trained on, and the losses."""
    top, before = Treetop(model.eval(), trees=trees), time.process_time()
    # Processor time, so that a trainer giving way to the town still gets its share of work done.
    done = read(top, rankings, lambda: (time.process_time() - before) / job["threads"] / job["seconds"])
    return len(done), fit(top, done, job["seed"])
