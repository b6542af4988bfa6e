"""Trains one adapter: `python -m agents.sleep.trainer FOLDER`. It knows no database and no town.

FOLDER holds `job.json`, and gets the PEFT adapter, its GGUF and `report.json`. Progress goes to standard output.
"""

import json
import os
import resource
import sys
import threading
import time
from pathlib import Path
from typing import Any

from agents.llm import architectures, convert, cores
from agents.llm.seam import ModelError
from agents.sleep import imitation
from agents.sleep.tokens import Tokeniser

ON_CARD = "on-card"
"""This file tells whoever finds the trainer dead that it had gone to the graphics card."""
CONTEXT = 2048


def train(job: dict[str, Any], folder: Path) -> dict[str, Any]:
    from agents.sleep import engines

    torch, base, started = engines.torch, Path(job["base"]), time.monotonic()
    torch.set_num_threads(job["threads"])
    config = convert.read_config(base)
    if torch.cuda.is_available():
        (folder / ON_CARD).touch()
    loaded, trained, losses = (_on_dreams if "dreams" in job else _on_examples)(job, base, config)
    loaded.model.save_pretrained(str(folder), save_embedding_layers=False)
    convert.adapter(folder, config, folder / "adapter.gguf")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "engine": loaded.engine,
        "device": loaded.device,
        "trained": trained,
        "steps": len(losses),
        "loss": [round(losses[0], 3), round(losses[-1], 3)],
        "seconds": round(time.monotonic() - started, 1),
        "processor_seconds": round(time.process_time(), 1),
        "peak_mb": peak >> (20 if sys.platform == "darwin" else 10),
    }


def _on_dreams(job: dict[str, Any], base: Path, config: architectures.Config) -> tuple[Any, int, list[float]]:
    from agents.sleep import engines

    loaded = engines.load(base, config["num_hidden_layers"], CONTEXT, job["seed"], all_layers=False, top=True)
    from agents.sleep import ranking  # Only now, since it imports transformers.

    parent, tokeniser = _read_parent(job["parent"]), Tokeniser(base)
    # One that imitation trained lies in other layers, and its successor starts from the base.
    if len(parent) == 2 and all(f".{config['num_hidden_layers'] - 1}.mlp.down_proj." in name for name in parent):
        _continue(loaded.model, parent)
    rankings = [ranking.encode(dream, tokeniser.answered) for dream in job["dreams"]]
    return loaded, *ranking.train(loaded.model, rankings, job, trees=not loaded.engine.startswith("unsloth"))


def _on_examples(job: dict[str, Any], base: Path, config: architectures.Config) -> tuple[Any, int, list[float]]:
    from agents.sleep import engines

    encoded, parent = imitation.encode(base, job["examples"]), _read_parent(job["parent"])
    longest, everywhere = max(len(tokens) for tokens, _ in encoded), any(".layers.0." in name for name in parent)
    layers, modules = config["num_hidden_layers"], architectures.of(config).modules
    loaded = engines.load(base, layers, longest + 8, job["seed"], all_layers=everywhere, modules=modules)
    if parent:
        _continue(loaded.model, parent)
    return loaded, *imitation.train(loaded, encoded, job)


def _continue(model: Any, parent: dict[str, Any]) -> None:
    from peft import set_peft_model_state_dict

    if unplaced := set_peft_model_state_dict(model, parent).unexpected_keys:
        raise ModelError(f"The previous adapter does not fit this model: {unplaced[0]}")


def _read_parent(path: str | None) -> dict[str, Any]:
    from safetensors.torch import load_file

    return load_file(path) if path else {}


def _leave_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


def main(folder: Path) -> None:
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    cores.give_way()
    try:
        report = train(json.loads((folder / "job.json").read_bytes()), folder)
        (folder / "report.json").write_text(json.dumps(report))
    except (ModelError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
