import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from agents.llm import config, convert, registry, weights
from agents.models import Decision, Experience, Mind
from agents.sleep import learning, training
from tests.support.towns import step
from world import needs, scene

TINY = config.PROFILES["tiny"]
OPTIONS = [
    {"label": label, "verb": "go", "target": "", "p": 0.33}
    for label in ("eat at the cafe", "rest in the grove", "go to the market")
]


@pytest.fixture
def home(settings, tmp_path, monkeypatch):
    """A fresh home with the tiny profile, in a process that holds no model yet."""
    settings.QCITY_HOME, settings.QCITY_PROFILE = tmp_path, "tiny"
    storage = {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": {"location": tmp_path}}
    settings.STORAGES = settings.STORAGES | {"default": storage}
    monkeypatch.setattr(registry, "held", registry.Held())
    yield tmp_path
    registry.unload(*registry.held.backends)


@pytest.fixture
def minds(town):
    """The town's first two residents, with the others gone."""
    with scene.hold(town.pk) as held:
        for resident in list(held.residents.values())[2:]:
            held.remove(resident)
    step(town)
    return list(Mind.objects.filter(resident__retired=False).order_by("id"))


@pytest.fixture
def mind(minds):
    return minds[0]


def live(mind, count=6, *, reward=0.5, user="I am hungry.", **fields):
    """Decisions that `mind` made, and the experiences that came of them: a meal each time, and a welcome one."""
    meal = {"deed": "eat at the cafe", "before": needs.START | {"hunger": 20, "water": 0}, "outcome": {"hunger": 55}}
    town = mind.resident.town
    prompt = {"system": f"You are {mind.resident.name}.", "user": user, "prefill": "I will"}
    made = {"town": town, "mind": mind, "kind": "act", "status": "done", "tick": 0, "time": town.time, "seed": 0}
    made |= {"prompt": prompt, "options": OPTIONS, "chosen": 0, "model": "tiny"} | fields
    return [
        Experience.objects.create(
            mind=mind, decision=Decision.objects.create(**made), time=0, verb="eat", environmental=reward, **meal
        )
        for _ in range(count)
    ]


def random_adapter(folder, seed=0, spread=0.05, depth=20):
    """A real adapter for the tiny model, with random weights."""
    dice, layer = np.random.default_rng(seed), f"base_model.model.model.layers.{depth}.mlp.down_proj"
    shapes = {"lora_A": (8, 1536), "lora_B": (576, 8)}
    tensors = {f"{layer}.{half}.weight": dice.normal(0, spread, size).astype("f4") for half, size in shapes.items()}
    save_file(tensors, folder / training.PEFT)
    (folder / "adapter_config.json").write_text(json.dumps({"lora_alpha": 16}))
    convert.adapter(folder, convert.read_config(weights.checkpoint(TINY.source)), folder / training.GGUF)
    return folder / training.GGUF


class Shortcut:
    """Stands in for the trainer and the exam, for tests of everything around them."""

    def __init__(self):
        self.jobs, self.meanwhile, self.real_train = [], lambda: None, training.rank
        self.cards = []

    def train(self, folder, base, examples, *, parent, watch, card, **options):
        self.cards.append(card)
        self.jobs.append((examples, parent))
        self.meanwhile()
        watch(0.5)
        random_adapter(folder, len(self.jobs))
        return {"trained": len(examples), "seconds": 1, "device": "cpu"}

    def examine(self, lesson, path):
        lean = 0.1 * len(self.jobs) % 0.5
        change = {"deed": "eat at the cafe", "to": "", "was": 0.33, "now": 0.8}
        return {"changes": [change], "untold": True} | {
            "status": "passed",
            "probe": [[0.5 + lean, 0.5 - lean]],
            "bare_probe": [[0.5, 0.5]],
        }


@pytest.fixture
def shortcut(minds, home, monkeypatch):
    stand_in = Shortcut()
    monkeypatch.setattr(training, "rank", stand_in.train)
    monkeypatch.setattr(learning, "_examine", stand_in.examine)
    return stand_in
