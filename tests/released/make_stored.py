"""Makes the files in stored/ with the released code:

    git worktree add ../released 4ff0a99
    .venv/bin/python tests/released/make_stored.py ../released

It lives a morning in the default town, partly on the `tiny` model, and stops with thoughts and replies in flight.
"""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import hollow
import numpy as np

RELEASE = "4ff0a99"
STORED = Path(__file__).with_name("stored")
SECRETS = {name: f"made-up-{name}-secret-for-a-test-fixture" for name in ("django", "postgres", "redis")}
MODELS = '# Café models\n[jobs]\nnarrate = "tiny"\n'
EXPERIMENT = b"""
name: A rest
town: qcity
residents: [mina, liam]
hours: 0.25
seeds: [1]
rules: {tick_seconds: 60}
arms:
  - name: nothing
  - name: advice
    perturbations: [{at: "07:05", message: {to: mina, text: Go and rest in the grove.}}]
measures: {divergence: true}
"""
ASKED = {"system": "You are Mina.", "user": "I am hungry.", "prefill": "I will"}
OPTIONS = (" eat at the cafe", " rest in the grove", " go to the market")
SENTENCES = {"en": "The well has run dry.", "ko": "우물이 말랐어요."}


def live_a_morning():
    from django.conf import settings

    from agents import worker
    from agents.llm import registry
    from agents.models import Mind
    from agents.sleep import night
    from audience import replies, reports, viewers
    from moderation import review
    from moderation.models import ListedWord
    from qcity import headless, takedown, tick
    from qcity.lab import accepting, jobs, reading, researchers
    from world import towns

    researchers.grant("kim")
    experiment = accepting.accept(reading.read_bytes(EXPERIMENT, "rest.yaml"))
    while jobs.work(experiment):
        pass

    town = towns.load_default()
    list(headless.run(town, town.time + 3600))
    night.now(list(Mind.objects.filter(resident__town=town)))
    ListedWord.objects.create(scope=town.slug, phrase="turnip")
    (zoe, token), (troll, _) = viewers.sign_up("Zoë"), viewers.sign_up("Rex")

    def write(viewer, to, text):
        return replies.submit(viewer, town.residents.get(slug=to), text)

    settings.QCITY_PROFILE = "tiny"
    registry.prepare()
    heard, regretted = write(zoe, "mina", "Go and rest in the grove."), write(troll, "liam", "Sora hid your spade.")
    while town.replies.filter(status="queued").exists():
        headless.step(town.pk)
    write(troll, "bea", "You stupid turnip.")
    reports.submit(zoe, regretted.utterance_id, "It is not true.")
    takedown.retract([regretted.utterance_id], by="host", reason="A lie.")
    review.ban(troll.author, by="host")

    # One is answered but not yet on air, one waits in a thought that is still open, and one has no slot.
    write(zoe, "sora", "Go and eat at the cafe."), write(zoe, "wren", "Go and draw some water.")
    while town.replies.filter(status="queued", message=None).exists():
        tick.run(town.pk)
    assert worker.think_next(town.pk, only_replies=True)
    write(zoe, "idris", "Lovely weather today.")
    return town, {"token": token, "heard": str(heard.pk)}


def train(town, folder):
    """The trainer's own files, with the pattern in place of what it learned. Returns how the adapter then scores."""
    from safetensors import safe_open
    from safetensors.numpy import load_file, save_file

    from agents.llm import convert, registry, weights
    from agents.llm.seam import Call, Prompt
    from agents.models import Mind
    from agents.sleep import adapters, files, training
    from agents.sleep.examples import Example

    mind = Mind.objects.get(resident__town=town, resident__slug="mina")
    base = adapters.base_of(mind.resident)
    checkpoint, peft = weights.checkpoint(base.spec.source), folder / training.PEFT
    report = training.train(folder, checkpoint, [Example(0, 1, Prompt(**ASKED), ("eat at the cafe",), 0)], threads=1)
    with safe_open(peft, "numpy") as file:
        metadata = file.metadata()
    save_file({name: np.resize(hollow.PATTERN, each.shape) for name, each in load_file(peft).items()}, peft, metadata)
    convert.adapter(folder, convert.read_config(checkpoint), folder / training.GGUF)
    fields = {"version": 1, "day": 1, "through": 0, "base": base.identity, "status": "passed", "training": report}
    for field, name in ("", training.GGUF), ("peft_", training.PEFT):
        fields[f"{field}file"], fields[f"{field}checksum"] = files.store(folder / name)
    mind.adapters.create(night=mind.nights.get(), **fields)
    backend = registry.backend(base.name, base.spec)
    scores = (backend.score(Prompt(**ASKED), OPTIONS, Call(adapter=each)) for each in (adapters.serving(mind), None))
    served, bare = (found.logprobs for found in scores)
    return {"prompt": ASKED, "options": OPTIONS, "served": served, "bare": bare}


def pack_home(home, target):
    """Its database as a dump, and every other file that outlives a run."""
    from django.db import connection

    from qcity.launcher import programs

    database = connection.settings_dict
    login = [f"--{key}={database[key.upper()]}" for key in ("host", "port", "user")]
    command = [programs.find("pg_dump"), *login, "--no-owner", database["NAME"]]
    with zipfile.ZipFile(target, "w") as archive:
        archive.writestr("database.sql", subprocess.check_output(command, env={"PGPASSWORD": database["PASSWORD"]}))
        archive.write(home / "postgres/PG_VERSION", "postgres/PG_VERSION")
        for path in sorted(path.relative_to(home) for path in home.rglob("*") if path.is_file()):
            if path.parts[0] not in ("postgres", "redis", "logs", "run"):
                archive.write(home / path, path)


def main(checkout, scratch):
    assert subprocess.check_output(["git", "-C", checkout, "rev-parse", "HEAD"], text=True).startswith(RELEASE)
    (home := scratch / "home").mkdir()
    (home / "secrets.json").write_text(json.dumps(SECRETS))
    (home / "models.toml").write_text(MODELS, encoding="utf-16")
    sys.path.insert(0, checkout)
    os.environ.update(QCITY_HOME=str(home), QCITY_PROFILE="instinct", DJANGO_SETTINGS_MODULE="qcity.settings")

    import django

    django.setup()

    from django.core.management import call_command
    from qcity.launcher.home import Home

    from agents.llm import embedder
    from qcity.launcher import database, staff

    assert database.__file__.startswith(checkout)
    with database.available():
        embedder.prepare_english()
        staff.create_first(Home(home))
        town, facts = live_a_morning()
        facts["adapter"] = train(town, scratch)
        facts["vectors"] = {
            language: [text, embedder.for_language(language).embed([text])[0].astype(float).round(5).tolist()]
            for language, text in SENTENCES.items()
        }
        call_command("backup", scratch / "backup.zip")
        call_command("town", "save", town.slug, "--output", scratch / "town.qcity")
        pack_home(home, scratch / "home.zip")
    STORED.mkdir(exist_ok=True)
    for name in ("backup.zip", "town.qcity", "home.zip"):
        hollow.empty(scratch / name, STORED / name)
    (STORED / "facts.json").write_text(json.dumps(facts, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)  # Under root, PostgreSQL runs as another user.
        main(os.path.abspath(sys.argv[1]), Path(folder))
