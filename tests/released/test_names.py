"""Programs written against 4ff0a99 keep working."""

import inspect
import subprocess
import sys
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name

import pytest

from agents import worker
from agents.cognition import kinds
from moderation import gate
from qcity.celery import app
from qcity.released.names import MODULES, NAMES
from tests import ROOT
from tests.agents.cognition.test_thinking import decided, talk
from tests.support.towns import told
from world import inputs

LINES = Path(__file__).with_name("names.txt").read_text().splitlines()
RELEASED = {module: names for module, *names in map(str.split, LINES)}


def faults(module, entry):
    name, called, listed = entry.rstrip(")").partition("(")
    try:
        found = attrgetter(name)(module)
    except AttributeError:
        return ["is gone"]
    if not called:
        return []
    signature = inspect.signature(found)
    signature = signature.replace(parameters=[p for p in signature.parameters.values() if p.name != "self"])
    positional = [each.rstrip("=") for each in listed.partition("*")[0].split(",") if each]
    every = [each for each in listed.split(",") if each not in ("", "*")]
    try:
        by_position = signature.bind_partial(*positional).arguments
        signature.bind(**{each.rstrip("="): None for each in every})
        signature.bind(**{each: None for each in every if not each.endswith("=")})
    except TypeError as error:
        return [str(error)]
    return [f"takes {key} where it took {value}" for key, value in by_position.items() if key != value]


def test_every_released_name_imports_and_takes_its_arguments():
    found = [
        f"{module}.{entry} {fault}"
        for module, entries in RELEASED.items()
        for imported in [import_module(module)]
        for entry in entries
        for fault in faults(imported, entry)
    ]
    assert not found, "\n".join(found)


def test_an_old_name_is_the_very_thing_that_it_points_to():
    for old, new in MODULES.items():
        package, _, leaf = old.rpartition(".")
        assert old in RELEASED and not list(ROOT.glob(old.replace(".", "/") + ".py"))
        assert getattr(import_module(package), leaf) is import_module(old) is import_module(new)
    for old, new in NAMES.items():
        module, _, name = old.rpartition(".")
        assert getattr(import_module(module), name) is resolve_name(new)


@pytest.mark.parametrize(
    "program",
    [
        "from qcity.cli import main; from qcity.launcher import LaunchError, home; import qcity.launcher.environment",
        "from agents.llm.tensors import Tensor; from agents.memory.words import base_language",
        "import audience, django; django.setup(); from qcity.stream import frames, publish; from audience import line",
    ],
)
def test_old_names_work_in_a_fresh_process(program):
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)


def test_a_name_that_never_was_is_still_an_error():
    with pytest.raises(ModuleNotFoundError):
        import_module("qcity.api.nothing")
    with pytest.raises(AttributeError, match=r"'agents\.worker' has no attribute 'nothing'"):
        worker.nothing  # noqa: B018


def test_tasks_keep_their_names():
    app.loader.import_default_modules()
    released = "qcity.tasks.tick qcity.tasks.prune qcity.lab.tasks.work agents.tasks.think agents.sleep.tasks.sleep"
    assert {*released.split(), *(each["task"] for each in app.conf.beat_schedule.values())} <= app.tasks.keys()


def test_the_first_form_of_a_turn_and_of_a_job_still_work(town, fake, monkeypatch):
    talk(town, "mina", "sora")
    line = gate.record("Be off.", gate.check("Hello.", kind="speech"), kind="speech", author="test")
    payload = {"resident": "mina", "text": line.pk, "tone": "hostile", "turn": 0, "last": False}
    inputs.submit(town.pk, "say", payload, source="test")
    monkeypatch.setattr(kinds, "KINDS", dict(kinds.KINDS))
    worker.JOBS["muse"] = lambda thinking: thinking.decision.effects.update(feelings={"joy": 0.9})
    decided(town, "liam", "muse")
    assert (told(town, "move")[0]["act"], told(town, "speech")[0]["tone"]) == ("chat", "hostile")
    assert town.residents.get(slug="liam").feeling == "joy"
