"""Trying a model as the town would use it: on a choice, and on moves that a scratch town has really made."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.test.utils import override_settings
from django.utils import translation

from agents.cognition import acting, choosing, wording
from agents.cognition.thinking import Thinking
from agents.llm import embedder, registry
from agents.llm.caller import Caller
from agents.llm.config import Config
from agents.llm.seam import ModelError, Prompt, Sampling, Text, Usage
from agents.models import Decision, Mind
from qcity.bench._town import scratch_tables
from qcity.engine import headless, townfiles
from world import clock, options, scene
from world.models import Conversation, Event, Town
from world.terms import Move, unpack
from world.towns import reading

SPREAD = 4
"""Moves are drawn from this many times as many, since a town's first are all greetings."""
LONGEST = 5 * clock.DAY


@dataclass(frozen=True)
class Stage:
    town: Town
    moves: list[Event]


@dataclass(frozen=True)
class Chosen:
    resident: str
    ranked: list[tuple[float, str]]
    """The options with the model's probability for each, likeliest first."""
    exact: bool
    usage: Usage


@dataclass(frozen=True)
class Worded:
    sentence: str
    """The move, in plain words."""
    line: str
    """Empty if every try was discarded."""
    discarded: list[tuple[str, str]]
    """What the model wrote, and its fault."""
    usage: Usage


class Pinned(Caller):
    """Sends every job to one model, and keeps what it writes."""

    def __init__(self, model: str, seed: int) -> None:
        super().__init__(None, None, model=model, seed=seed)
        self.written: list[str] = []

    def _choose(self, job: str) -> tuple[Config, str]:
        return registry.configuration(), self.own_model

    def generate(self, job: str, prompt: Prompt, sampling: Sampling, **how: Any) -> Text:
        text = super().generate(job, prompt, sampling, **how)
        self.written.append(text.text)
        return text


@contextmanager
def stage(path: Path, moves: int) -> Iterator[Stage]:
    """The town of this file, once it has lived by instinct long enough to have made the moves."""
    file = reading.read(path)
    rules = file.definition.rules.model_copy(update={"training": False})
    embedder.prepare_english()
    with scratch_tables():
        town = townfiles.create(reading.TownFile(file.definition.model_copy(update={"rules": rules}), file.source)).town
        made: list[Event] = []
        with override_settings(QCITY_PROFILE="instinct"):
            last = town.time + LONGEST
            while len(made) < SPREAD * moves and town.time < last and not town.paused:
                made += [event for event in headless.run(town, town.time + clock.HOUR) if event.type == "move"]
        if not made:
            raise ModelError(f"Nobody in {town.name} talks, so there is no line to try.")
        with translation.override(town.language):
            yield Stage(town, sorted(random.Random(0).sample(made, min(moves, len(made))), key=lambda move: move.seq))


def choose(stage: Stage, model: str) -> Chosen:
    thinking = _thinking(stage.town, stage.moves[0], model)
    labels = [option.label for option in options.legal(thinking.scene, thinking.resident)]
    scores = thinking.model.score("decide", choosing.question(acting.frame(thinking)), choosing.continuations(labels))
    ranked = sorted(zip(choosing.softmax(choosing.leaning(scores)), labels, strict=True), reverse=True)
    return Chosen(thinking.resident.name, ranked, scores.exact, scores.usage)


def word(stage: Stage, event: Event, model: str) -> Worded:
    thinking, move = _thinking(stage.town, event, model), unpack(Move, event.data)
    speaker, listener = event.data["resident"], event.data["listener"]
    line = wording.speak(thinking, move, Conversation(speaker=speaker, listener=listener))
    assert isinstance(thinking.caller, Pinned)
    discarded = list(zip(thinking.caller.written, thinking.effects.get("redraws", []), strict=False))
    sentence = wording.plain(thinking, move, speaker, listener)
    return Worded(sentence, line.text if line else "", discarded, thinking.caller.usage)


def _thinking(town: Town, event: Event, model: str) -> Thinking:
    mind = Mind.objects.get(resident__town=town, resident__slug=event.data["resident"])
    decision = Decision(town=town, mind=mind, kind="turn", tick=town.tick, time=town.time, seed=event.seq)
    return Thinking(decision, scene.look(town.pk), Pinned(model, event.seq))
