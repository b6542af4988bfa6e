"""The `transformers` back end, for SmolVLM. Each picture gets a process, so no worker holds PyTorch or the weights."""

import base64
import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from agents.llm import architectures, cores, hub
from agents.llm.config import Spec
from agents.llm.hub import Progress
from agents.llm.sampling import ended
from agents.llm.seam import Call, ModelError, Prompt, Sampling, Text, TimedOut, Usage, excerpt

FILES = (
    *("generation_config.json", "preprocessor_config.json", "processor_config.json", "chat_template.json"),
    *("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "model.safetensors"),
)
OFFLINE = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1", "TRANSFORMERS_VERBOSITY": "error"}


def fetch(source: str, progress: Progress) -> Path:
    """The model's folder. A model of another family is refused before its weights are fetched."""
    local = Path(source).is_absolute()
    about = Path(source, "config.json") if local else hub.fetch(source, "config.json", progress)
    if not about.is_file():
        raise ModelError(f"{source} is not a model's folder: it has no config.json.")
    if architectures.read_json(about).get("model_type") != "idefics3":
        raise ModelError(f'{source} is not a SmolVLM (idefics3) model. Serve it, and use backend = "openai".')
    for name in () if local else FILES:
        hub.fetch(source, name, progress)
    return about.parent


def is_fetched(source: str) -> bool:
    return Path(source).is_absolute() or all(hub.cached(source, name) for name in FILES)


class VisionBackend:
    def __init__(self, name: str, folder: Path, spec: Spec) -> None:
        self.name, self.folder, self.spec = name, folder, spec

    def see(self, prompt: Prompt, jpeg: bytes, sampling: Sampling, call: Call) -> Text:
        """The likeliest words, whatever the temperature. SmolVLM was not trained with a system text, and gets none."""
        job = {"folder": str(self.folder), "question": prompt.user, "jpeg": base64.b64encode(jpeg).decode()}
        numbers = {"tokens": sampling.max_tokens, "threads": self.spec.threads or cores.usable()}
        started = time.monotonic()
        answer = json.loads(self._run(json.dumps(job | numbers), call.timeout))
        usage = Usage(answer["read"], 0, answer["written"], time.monotonic() - started)
        whole = ended(answer["text"], sampling)
        return Text(whole or answer["text"], whole is not None or usage.generated < sampling.max_tokens, usage)

    def _run(self, job: str, timeout: float) -> str:
        command = [sys.executable, "-P", "-m", "agents.llm.vision_process"]
        # The checkout may not be installed.
        paths = os.pathsep.join(filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]))
        variables = os.environ | OFFLINE | {"PYTHONPATH": paths}
        try:
            done = subprocess.run(
                command, input=job, env=variables, timeout=timeout, capture_output=True, text=True, errors="replace"
            )
        except subprocess.TimeoutExpired:
            raise TimedOut(f"{self.name} had not finished looking after {timeout:g} s.") from None
        if done.returncode < 0:
            raise ModelError(f"{self.name} was killed by signal {-done.returncode}. It may have run out of memory.")
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2]
            raise ModelError(f"{self.name} failed: {excerpt(cause, 300)}")
        return done.stdout.splitlines()[-1]

    def score(self, prompt: Prompt, options: Sequence[str], call: Call) -> NoReturn:
        self._refuse()

    def generate(self, prompt: Prompt, sampling: Sampling, call: Call) -> NoReturn:
        self._refuse()

    def count(self, text: str) -> NoReturn:
        self._refuse()

    def _refuse(self) -> NoReturn:
        raise ModelError(f"{self.name} only describes pictures.")
