"""Any OpenAI-compatible chat endpoint: Ollama, vLLM, DashScope and the like.

These cannot score a given text, so the model picks from a JSON enum of whole options. Where the server
reports log-probabilities, the alternatives at each token of that answer give the other options theirs.
"""

import base64
import json
import math
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from agents.llm import prefill, thoughts, wishes
from agents.llm.chat import THINKING_TOKENS, Defuser
from agents.llm.config import Spec
from agents.llm.dialect import Dialect, Fields, Wish
from agents.llm.http import Endpoint, Rejected, api_key
from agents.llm.sampling import ended
from agents.llm.seam import Call, ModelError, Prompt, Sampling, Scores, Text, Usage, plain

UNSEEN = -12.0
"""The log-probability of an option that the server gave none for."""
PICTURE_TOKENS = 1000
"""What a picture is charged where the server reports no usage."""
ROOM_TO_THINK = 4 * THINKING_TOKENS
# OpenAI answers 400 when reasoning takes the whole limit, and DashScope when it is left on without streaming.
REFUSED_OVER_THINKING = re.compile("output limit was reached|enable_thinking")


@dataclass(frozen=True)
class Reply:
    text: str
    finished: bool
    tokens: list[dict[str, Any]]
    usage: Usage
    thought: str = ""
    reasoned: bool = False
    """Some servers show no reasoning, and only count it."""

    @property
    def crowded_out(self) -> bool:
        """Whether reasoning seems to have taken the answer's place."""
        return not (self.text and self.finished) if self.reasoned else not (self.text or self.finished)


class _CrowdedOut(Exception):
    """A refusal that is about the model's reasoning, and not about any field that was sent."""


class OpenAIBackend:
    def __init__(self, name: str, spec: Spec) -> None:
        self.name, self.spec = name, spec
        self._endpoint = Endpoint(name, spec.url, api_key(spec))
        self._defuse = Defuser()
        self.dialect = Dialect()
        self._hears_no_think = "qwen3" in spec.model.lower() and not spec.thinking_switch
        self.reasons = bool(spec.thinking_switch) or self._hears_no_think
        """Whether the model is known to reason. Until then, no switch is sent."""
        self.always_reasons = False
        """Whether it has reasoned when told not to, and so needs room for that in every request."""

    def close(self) -> None:
        self._endpoint.close()

    def count(self, text: str) -> int:
        """An estimate: the protocol has no tokeniser. It errs high for English and is near for Korean."""
        return math.ceil(len(plain(text).encode()) / 3.5)

    def score(self, prompt: Prompt, options: Sequence[str], call: Call) -> Scores:
        labels = [self._defuse(option).strip() for option in options]
        lead = f'Finish "{self._defuse(prompt.prefill)} ..." with' if prompt.prefill else "Choose"
        listed = json.dumps(labels, ensure_ascii=False)
        request = f'{lead} one of {listed}. Answer in JSON only: {{"choice": "..."}}'
        asking = [wishes.log_probabilities(), wishes.one_of(labels)]
        reply = self._converse(prompt, request, 24 + max(map(self.count, labels)) * 2, asking, call)
        try:
            chosen = labels.index(json.loads(reply.text[reply.text.index("{") : reply.text.rindex("}") + 1])["choice"])
        except (ValueError, KeyError, TypeError, RecursionError):
            raise ModelError(f"{self.name} did not name one of the options.", reply.usage, sample=reply.text) from None
        try:
            estimates = _estimate(labels, chosen, reply.tokens)
        except (KeyError, TypeError, ValueError):
            estimates = None
        logprobs = estimates or tuple(0.0 if number == chosen else UNSEEN for number in range(len(labels)))
        return Scores(logprobs, (1,) * len(labels), reply.usage, exact=estimates is not None)

    def generate(self, prompt: Prompt, sampling: Sampling, call: Call) -> Text:
        # Not every server continues a begun answer, so the model is asked to begin that way itself.
        start = self._defuse(prompt.prefill).strip()
        request = f"Begin your answer with exactly: {start}" if start else ""
        asking = [wishes.field("temperature", sampling.temperature)]
        reply = self._converse(prompt, request, sampling.max_tokens + self.count(start), asking, call)
        text = prefill.continuation(reply.text, start)
        whole = ended(text, sampling)
        return Text(text if whole is None else whole, reply.finished or whole is not None, reply.usage)

    def see(self, prompt: Prompt, jpeg: bytes, sampling: Sampling, call: Call) -> Text:
        asking = [wishes.field("temperature", sampling.temperature)]
        reply = self._converse(prompt, "", sampling.max_tokens, asking, call, jpeg)
        whole = ended(reply.text, sampling)
        return Text(whole or reply.text, reply.finished or whole is not None, reply.usage)

    def _converse(
        self, prompt: Prompt, request: str, tokens: int, asking: Sequence[Wish], call: Call, jpeg: bytes = b""
    ) -> Reply:
        """Where reasoning crowds the answer out, ask again with it switched off, and then with room for it."""
        deadline, spent, think = time.monotonic() + call.timeout, Usage(), call.think and self.reasons
        while True:
            room = ROOM_TO_THINK if think or self.always_reasons else 0
            switches = wishes.thinking(think, self.spec.thinking_switch) if self.reasons else []
            wished = [*asking, *switches, wishes.field("seed", call.seed % 2**31), wishes.limit(tokens + room)]
            send = partial(self._send, self._messages(prompt, request, think), jpeg, deadline)
            try:
                reply = self.dialect.ask(wished, send)
            except _CrowdedOut:
                reply = Reply("", False, [], Usage(), reasoned=True)
            except ModelError as error:
                error.usage += spent
                raise
            spent += reply.usage
            suspect = reply.crowded_out or not (reply.text or self.reasons)
            if not suspect or (self.always_reasons and not think):
                break
            self.always_reasons = self.always_reasons or (self.reasons and not think)
            self.reasons, think = True, False
        self.reasons = self.reasons or reply.reasoned
        if reply.crowded_out and not reply.text:
            wrote = "only reasoning, and no answer" if reply.reasoned else "nothing"
            raise ModelError(f"{self.name} wrote {wrote}.", spent, sample=reply.thought)
        return replace(reply, usage=spent)

    def _messages(self, prompt: Prompt, request: str, think: bool) -> list[dict[str, str]]:
        user = f"{self._defuse(prompt.user)}\n\n{request}".strip()
        if self._hears_no_think:  # For servers that have no switch at all.
            user += " /think" if think else " /no_think"
        return [{"role": "system", "content": self._defuse(prompt.system)}, {"role": "user", "content": user}]

    def _send(self, messages: list[dict[str, str]], jpeg: bytes, deadline: float, fields: Fields) -> Reply:
        sent = [*messages[:-1], _illustrated(messages[-1], jpeg)] if jpeg else messages
        started, body = time.monotonic(), {"model": self.spec.model, "messages": sent} | fields
        try:
            answer = self._endpoint.ask("chat/completions", body, deadline)
        except Rejected as error:
            hint = REFUSED_OVER_THINKING.search(error.said)
            if hint and hint[0] not in fields:
                raise _CrowdedOut from None
            raise
        try:
            choice, spent = answer["choices"][0], answer.get("usage") or {}
            thought, text = _parts(choice.get("message") or {})
            # A server that reports no usage is charged by estimate, so that the cap still holds.
            estimate = sum(self.count(turn["content"]) for turn in messages) + PICTURE_TOKENS * bool(jpeg)
            asked = _amount(spent.get("prompt_tokens")) or estimate
            cached = min(asked, _amount((spent.get("prompt_tokens_details") or {}).get("cached_tokens")))
            generated = _amount(spent.get("completion_tokens")) or self.count(thought + text)
            # Gemini counts reasoning in the total alone.
            unlisted = max(0, _amount(spent.get("total_tokens")) - asked - generated)
            hidden = unlisted + _amount((spent.get("completion_tokens_details") or {}).get("reasoning_tokens"))
            return Reply(
                text,
                choice.get("finish_reason") != "length",
                (choice.get("logprobs") or {}).get("content") or [],
                Usage(asked - cached, cached, generated + unlisted, time.monotonic() - started),
                thought,
                bool(thought or hidden),
            )
        except (KeyError, IndexError, TypeError, AttributeError):
            raise ModelError(f"{self.name}'s answer is not a chat completion.") from None


def _illustrated(turn: dict[str, str], jpeg: bytes) -> dict[str, Any]:
    picture = {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"}}
    return {"role": turn["role"], "content": [picture, {"type": "text", "text": turn["content"]}]}


def _parts(message: dict[str, Any]) -> tuple[str, str]:
    """The reasoning and the answer, whether the server has told them apart or not."""
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part["type"] == "text")
    inline, text = thoughts.split(plain(content))
    return plain(message.get("reasoning_content") or message.get("reasoning") or inline).strip(), text.strip()


def _amount(value: object) -> int:
    return value if isinstance(value, int) and 0 <= value < 10**8 else 0


def _estimate(labels: list[str], chosen: int, tokens: list[dict[str, Any]]) -> tuple[float, ...] | None:
    """Each option gets the probability of the token at which it parts from the answer. Ties share it."""
    written = "".join(token["token"] for token in tokens)
    endings = [json.dumps(label, ensure_ascii=False)[1:] for label in labels]
    start = written.rfind(f'"{endings[chosen]}') + 1
    if not start:
        return None
    rivals = {number: written[:start] + ending for number, ending in enumerate(endings) if number != chosen}
    mass, path, position = [0.0] * len(labels), 1.0, 0
    for token in tokens:
        end = position + len(token["token"])
        if end > start and rivals:
            parting = {number: text for number, text in rivals.items() if text[:end] != written[:end]}
            for other in token["top_logprobs"] or ():
                spelling = other["token"]
                takers = [n for n, text in parting.items() if spelling and text.startswith(spelling, position)]
                for number in takers:
                    mass[number] += path * _probability(other) / len(takers)
            rivals = {number: text for number, text in rivals.items() if number not in parting}
            path *= _probability(token)
        position = end
    mass[chosen] = path
    if not (total := sum(mass)):
        return None
    return tuple(max(UNSEEN, math.log(share / total)) if share else UNSEEN for share in mass)


def _probability(token: dict[str, Any]) -> float:
    return math.exp(min(0.0, float(token["logprob"])))
