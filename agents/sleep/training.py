"""Runs the trainer in a process of its own, so that its memory is given back and its death harms nobody."""

import json
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from agents.cognition.choosing import continuations
from agents.llm import cores
from agents.llm.seam import ModelError
from agents.sleep.dreams import Dream
from agents.sleep.examples import Example
from agents.sleep.trainer import ON_CARD

GGUF, PEFT = "adapter.gguf", "adapter_model.safetensors"
WATCH_SECONDS = 0.5
PATIENCE = 20
"""How many times its budget a trainer may take by the clock, giving way to the town, before it is thought hung."""
QUIET = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1", "TRANSFORMERS_VERBOSITY": "error"}
NO_CARD = {"CUDA_VISIBLE_DEVICES": ""}

log = logging.getLogger(__name__)


class Died(ModelError):
    """The trainer ended by itself, with no adapter."""


def rank(
    folder: Path,
    base: Path,
    dreams: Sequence[Dream],
    *,
    parent: Path | None = None,
    seed: int = 0,
    seconds: float = 60,
    threads: int = 0,
    card: bool = True,
    watch: Callable[[float], None] = lambda done: None,
) -> dict[str, Any]:
    """Leave a trained adapter in `folder`, and return the trainer's report. Raises ModelError or OSError.

    `watch` is told the progress twice a second, and may raise to stop the trainer. If it dies on a graphics card,
    which may be too old or too small, it starts again on the CPU.
    """
    texts = [
        {
            "prompt": asdict(dream.prompt),
            "options": continuations([branch.label for branch in dream.ranked]),
            "worths": [branch.worth for branch in dream.ranked],
            "line": dream.line and [asdict(dream.line[0]), dream.line[1]],
        }
        for dream in dreams
    ]
    return _launch(folder, _job(base, parent, seed, seconds, threads) | {"dreams": texts}, card, watch)


def train(
    folder: Path,
    base: Path,
    examples: Sequence[Example],
    *,
    parent: Path | None = None,
    seed: int = 0,
    seconds: float = 60,
    threads: int = 0,
    card: bool = True,
    watch: Callable[[float], None] = lambda done: None,
) -> dict[str, Any]:
    """As `rank`, but by imitation, which is the benchmark's baseline."""
    texts = [{"system": e.prompt.system, "user": e.prompt.user, "answer": e.answer} for e in examples]
    return _launch(folder, _job(base, parent, seed, seconds, threads) | {"examples": texts}, card, watch)


def _job(base: Path, parent: Path | None, seed: int, seconds: float, threads: int) -> dict[str, Any]:
    files = {"base": str(base), "parent": parent and str(parent)}
    return files | {"seed": seed, "seconds": seconds, "threads": threads or cores.usable()}


def _launch(folder: Path, job: dict[str, Any], card: bool, watch: Callable[[float], None]) -> dict[str, Any]:
    (folder / "job.json").write_text(json.dumps(job))
    seconds = job["seconds"]
    try:
        return _run(folder, {} if card else NO_CARD, seconds, watch)
    except Died as error:
        if not (folder / ON_CARD).exists():
            raise
        log.warning("Training goes to the CPU, since it did not work on the graphics card. %s", error)
        return _run(folder, NO_CARD, seconds, watch) | {"card": str(error)}


def _run(folder: Path, variables: dict[str, str], seconds: float, watch: Callable[[float], None]) -> dict[str, Any]:
    command = [sys.executable, "-P", "-m", "agents.sleep.trainer", str(folder)]
    # The checkout may not be installed, and Unsloth writes a cache into the working directory.
    paths = os.pathsep.join(filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]))
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    deadline, said, done = time.monotonic() + 300 + PATIENCE * seconds, deque([""], maxlen=1), [0.0]
    environment = os.environ | QUIET | variables | {"PYTHONPATH": paths}
    with subprocess.Popen(command, cwd=folder, env=environment, **pipes) as trainer:
        listener = threading.Thread(target=_listen, args=(trainer, said, done))
        listener.start()
        try:
            while trainer.poll() is None:
                if time.monotonic() > deadline:
                    raise ModelError("The trainer ran far past its time, and was stopped.")
                watch(done[0])
                with suppress(subprocess.TimeoutExpired):
                    trainer.wait(WATCH_SECONDS)
        finally:
            trainer.kill()
            listener.join()
    if trainer.returncode < 0:
        hint = " It may have run out of memory." if trainer.returncode == -signal.SIGKILL else ""
        raise Died(f"The trainer was killed by {signal.Signals(-trainer.returncode).name}.{hint}")
    if trainer.returncode:
        raise Died(f"The trainer failed: {said[0][:300]}")
    return json.loads((folder / "report.json").read_bytes())


def _listen(trainer: subprocess.Popen[bytes], said: deque[str], done: list[float]) -> None:
    for line in trainer.stdout or ():
        try:
            done[0] = float(line)
        except ValueError:
            said.append(line.decode(errors="replace").replace("\0", "").strip() or said[0])
