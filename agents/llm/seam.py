"""The two calls every language-model back end answers, `score` and `generate`, and `see` for those that can."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self, runtime_checkable


class ModelError(Exception):
    """The model gave no usable answer. The message says why, for staff."""

    def __init__(self, message: str = "", usage: "Usage | None" = None, *, sample: str = "") -> None:
        super().__init__(message)
        self.sample = sample
        """What the model wrote. It may quote a viewer, so it stays out of the message, which is stored."""
        self.retry_after = 0.0
        """The least number of seconds before the model is asked again."""
        self.usage = usage or Usage()
        """What the unusable answer cost, which still counts towards the daily cap."""

    def with_sample(self) -> Self:
        """Put the sample in the message, where the prompt is known to have held nobody's words."""
        if self.sample:
            self.args = (f"{self} It wrote: {excerpt(self.sample)}",)
        return self


class Unavailable(ModelError):
    """The back end could not be reached, or is overloaded. Trying again may work."""


class TimedOut(Unavailable):
    pass


def plain(text: str) -> str:
    """`text` without the NUL bytes and lone surrogates that tokenisers and JSON encoders choke on."""
    return text.replace("\0", "").encode(errors="replace").decode()


def excerpt(text: str, length: int = 160) -> str:
    """The start of `text`, on one line that is safe to print."""
    line = "".join(filter(str.isprintable, " ".join(text[: 4 * length].split())))
    return line if len(line) <= length else f"{line[:length]}…"


@dataclass(frozen=True)
class Prompt:
    """A chat prompt. All of it is plain text: chat-template tokens in it mean nothing."""

    system: str
    user: str
    prefill: str = ""
    """The start of the model's own answer, which options and generated text continue."""


@dataclass(frozen=True)
class AdapterRef:
    """A resident's LoRA adapter, as a GGUF file on this machine."""

    path: Path
    checksum: str
    scale: float = 1.0
    base: str = ""
    """The weights it was trained on. It is left off when a job goes to any other model."""


@dataclass(frozen=True)
class Call:
    """How one request is run."""

    cache: str = ""
    """Requests with the same name share the evaluated start of their prompts."""
    adapter: AdapterRef | None = None
    seed: int = 0
    think: bool = False
    """Whether a reasoning model may think before it answers."""
    timeout: float = 60.0


@dataclass(frozen=True)
class Sampling:
    max_tokens: int = 48
    temperature: float = 0.8
    stop: tuple[str, ...] = ("\n",)
    sentences: int = 0
    """Stop at the end of this many sentences; 0 for no limit."""
    least: int = 0
    """But not before this many characters: "Well, my dear friends." is no line."""


@dataclass(frozen=True)
class Usage:
    evaluated: int = 0
    """Prompt and option tokens the model had to read."""
    cached: int = 0
    generated: int = 0
    seconds: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.evaluated + other.evaluated,
            self.cached + other.cached,
            self.generated + other.generated,
            self.seconds + other.seconds,
        )


@dataclass(frozen=True)
class Scores:
    logprobs: tuple[float, ...]
    """For each option, the summed log-probability of its tokens after the prefill."""
    lengths: tuple[int, ...]
    usage: Usage
    exact: bool = True
    """False where the back end could only name one option, which then holds nearly all the mass."""


@dataclass(frozen=True)
class Text:
    text: str
    """What follows the prefill, without the stop string."""
    finished: bool
    """False if `max_tokens` cut it short."""
    usage: Usage


class Backend(Protocol):
    name: str

    def score(self, prompt: Prompt, options: Sequence[str], call: Call) -> Scores:
        """Score each option as the continuation of `prompt.prefill`. Options bring their own leading space."""

    def generate(self, prompt: Prompt, sampling: Sampling, call: Call) -> Text: ...

    def count(self, text: str) -> int:
        """The number of tokens in `text`."""


@runtime_checkable
class Sighted(Protocol):
    def see(self, prompt: Prompt, jpeg: bytes, sampling: Sampling, call: Call) -> Text:
        """Answer a prompt about a picture."""
