"""Which model answers what: the built-in profiles, and the host's `models.toml`."""

import os
import tomllib
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from agents.llm.seam import ModelError
from world import plaintext

Job = Literal["decide", "speak", "voice", "hear", "plan", "reflect", "narrate", "moderate", "translate", "see"]
SIGHT = "smolvlm"
"""The model that sees, unless the host names another."""
FILE_NAME = "models.toml"
MAX_FILE_BYTES = 100_000
EXAMPLE = Path(__file__).with_name("models.example.toml")


class Spec(BaseModel):
    """One `[models.NAME]` table. docs/models.md describes each key."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, hide_input_in_errors=True)

    backend: Literal["local", "llama-server", "openai", "transformers"] = "local"
    source: str = Field(default="", pattern=r"^[^\x00]*$")
    quantisation: Literal["Q4_0", "Q8_0", "F16", "F32"] = "Q8_0"
    gguf: str = Field(default="", pattern=r"^[^\x00]*$")
    context: int = Field(default=1536, ge=256, le=131072)
    threads: int = Field(default=0, ge=0, le=512)
    gpu_layers: int = Field(default=-1, ge=-1, le=1000)
    cache_mb: int = Field(default=1200, ge=0, le=1_000_000)
    program: str = Field(default="llama-server", pattern=r"^[^\x00]+$")
    url: str = Field(default="", pattern=r"^(https?://[^\s@]+)?$")
    model: str = ""
    api_key_env: str = Field(default="", pattern=r"^([A-Z_][A-Z0-9_]*)?$")
    thinking_switch: Literal["", "chat_template_kwargs", "enable_thinking", "reasoning_effort"] = ""
    thinking: bool = True
    train_on: Literal["auto", "cpu"] = "auto"
    timeout: float = Field(default=60, gt=0, le=3600)
    retries: int = Field(default=2, ge=0, le=10)
    daily_tokens: int = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.backend == "openai" and not (self.url and self.model):
            raise ValueError("an openai model needs `url` and `model`")
        if self.only_sees and (self.gguf or not self.source):
            raise ValueError("a transformers model needs `source`, and takes no `gguf`")
        if self.backend in ("local", "transformers") and self.url:
            raise ValueError('a `url` needs backend = "openai" or "llama-server"')
        if not (self.url or self.source or self.gguf):
            raise ValueError("give `gguf` (a file), `source` (a hub repository or a folder) or `url`")
        if self.gguf.startswith("hf:") and self.gguf.count("/") < 2:
            raise ValueError("a file on the hub is written hf:OWNER/REPOSITORY/FILE.gguf")
        return self

    @property
    def only_sees(self) -> bool:
        return self.backend == "transformers"

    @property
    def no_adapters(self) -> str:
        """Why this model cannot be trained and served with adapters; empty if it can."""
        if self.url:
            return "it runs on a server that Q City does not start"
        return "" if self.source else "it names no `source` weights to train on"


PROFILES = {
    "standard": Spec(source="HuggingFaceTB/SmolLM2-1.7B-Instruct", quantisation="Q4_0"),
    "fast": Spec(source="HuggingFaceTB/SmolLM2-360M-Instruct"),
    "tiny": Spec(source="HuggingFaceTB/SmolLM2-135M-Instruct", threads=1),
    "gpu": Spec(
        source="Qwen/Qwen3-8B", gguf="hf:Qwen/Qwen3-8B-GGUF/Qwen3-8B-Q4_K_M.gguf", context=4096, gpu_layers=999
    ),
    "granite": Spec(source="ibm-granite/granite-3.3-2b-instruct", quantisation="Q4_0", context=2048),
    SIGHT: Spec(backend="transformers", source="HuggingFaceTB/SmolVLM-256M-Instruct", timeout=300),
}


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, hide_input_in_errors=True)

    default: str = ""
    daily_tokens: int = Field(default=0, ge=0)
    jobs: dict[Job, str] = {}
    models: dict[str, Spec] = {}


@dataclass(frozen=True)
class Config:
    default: str
    models: dict[str, Spec]
    jobs: dict[str, str] = field(default_factory=dict)
    daily_tokens: int = 0
    sight: str = SIGHT
    """The `see` job's model, or empty for none. It is not among `jobs`, whose models the minds worker keeps loaded."""

    @property
    def writers(self) -> list[str]:
        """The models that can think and speak."""
        return [name for name, spec in self.models.items() if not spec.only_sees]

    def choose(self, job: str, own: str = "") -> str:
        """The name of the model for this job: the job's, else the resident's own, else the default."""
        name = own or self.sight if job == "see" else self.jobs.get(job) or own or self.default
        if not name:
            raise ModelError(f"No model sees: {FILE_NAME} has turned the job off.")
        if name not in self.models:
            raise ModelError(f"No model is called {name[:60]!r}. There are: {', '.join(self.models)}.")
        return name


def load(home: Path, profile: str) -> Config:
    """The configuration as the file now stands. It is parsed again only when it changes."""
    try:
        with (home / FILE_NAME).open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raw = b""
    except OSError as error:
        raise ModelError(f"Could not read {FILE_NAME}: {error.strerror}") from error
    return _parse(raw, home, profile)


@lru_cache(maxsize=4)
def _parse(raw: bytes, home: Path, profile: str) -> Config:
    if len(raw) > MAX_FILE_BYTES:
        raise ModelError(f"{FILE_NAME} is larger than {MAX_FILE_BYTES:,} bytes.")
    try:
        file = _File.model_validate(tomllib.loads(plaintext.decode(raw)) if raw else {})
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {_explain(fault['msg'])}" for fault in error.errors()[:5])
        raise ModelError(f"{FILE_NAME}: {'; '.join(faults)}") from None
    except plaintext.NotText as error:
        raise ModelError(f"{FILE_NAME}, line {error.line}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise ModelError(f"{FILE_NAME} is not valid TOML: {error}") from None
    models = PROFILES | {name: _anchored(spec, home) for name, spec in file.models.items()}
    for key, name in [("default", file.default), *((f"jobs.{job}", name) for job, name in file.jobs.items())]:
        if name and name not in models:
            raise ModelError(f"{FILE_NAME}: {key} is {name[:60]!r}, but the models are: {', '.join(models)}.")
        if name and key == "jobs.see" and models[name].backend not in ("transformers", "openai"):
            raise ModelError(f'{FILE_NAME}: {key} is {name!r}, which cannot see. Use "{SIGHT}" or an openai model.')
        if name and key != "jobs.see" and models[name].only_sees:
            raise ModelError(f"{FILE_NAME}: {key} is {name!r}, which only describes pictures.")
    jobs = {str(job): name for job, name in file.jobs.items() if job != "see"}
    return Config(file.default or profile, models, jobs, file.daily_tokens, file.jobs.get("see", SIGHT))


def _explain(message: str) -> str:
    if "A-Z_" in message:
        return "give the name of the environment variable that holds the key, not the key"
    if "https?" in message:
        return "give an http:// or https:// address with no password in it"
    return message.removeprefix("Value error, ").replace("Extra inputs are not permitted", "no such key")


def _anchored(spec: Spec, home: Path) -> Spec:
    """Relative paths start at the file's own folder, wherever the process was started."""
    paths = {}
    if spec.gguf and not spec.gguf.startswith("hf:"):
        paths["gguf"] = spec.gguf
    if spec.source.startswith((".", "~")) or (spec.source and (home / spec.source).is_dir()):
        paths["source"] = spec.source
    return spec.model_copy(update={key: str(home.absolute() / os.path.expanduser(path)) for key, path in paths.items()})
