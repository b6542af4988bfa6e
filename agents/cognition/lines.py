"""Getting one fit line out of a model: drawn, checked, passed through the gate, and redrawn if need be."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from agents.cognition import claims, faults
from agents.cognition.thinking import Thinking
from agents.llm import embedder
from agents.llm.seam import ModelError, Prompt, Sampling
from moderation import gate
from moderation.models import Utterance
from world.terms import Move

TRIES = 3
RECENT = 10
AIRED = 2000
"""How many of the town's last lines a new one may not be, word for word."""
TOKENS = 44
WIDE_TOKENS = 72
"""For scripts such as Korean, where a model may spend a token or more on each character."""
LEAST = 28
TEMPERATURE = 0.7
HOTTER = 0.15
PARROTING = 0.85
"""How like another's words a line may be. An answer that stays on the subject is often past the bar for boredom."""
BLAMELESS = ("the gate is down", "cannot be checked")
"""Faults that say nothing of the model."""


@dataclass(frozen=True)
class Line:
    id: int
    text: str
    repetition: float
    """Its greatest similarity to one of the speaker's recent lines."""


def author(thinking: Thinking) -> str:
    return f"resident:{thinking.resident.pk}" if thinking.decision.mind_id else "narrator"


def similarities(text: str, others: Sequence[str], language: str) -> list[float]:
    """The cosine of `text` with each of `others`; all 0 while the embedder is away."""
    try:
        vectors = embedder.for_language(language).embed([text, *others]) if others else np.zeros((1, 1))
    except ModelError:
        return [0.0] * len(others)
    return [float(value) for value in vectors[1:] @ vectors[0]]


def _recent(thinking: Thinking) -> list[str]:
    said = Utterance.objects.filter(author=author(thinking), scope=thinking.scene.town.slug, status="approved")
    return list(said.order_by("-id").values_list("text", flat=True)[:RECENT])


def _aired(thinking: Thinking, text: str) -> bool:
    lately = Utterance.objects.filter(scope=thinking.scene.town.slug).order_by("-id").values("pk")[:AIRED]
    return Utterance.objects.filter(pk__in=lately, status="approved", text__iexact=text).exists()


def draw(
    thinking: Thinking,
    job: str,
    prompt: Prompt,
    kind: str,
    *,
    opening: str = "",
    allowed: Sequence[str] = (),
    unlike: Sequence[str] = (),
    sentences: int = 2,
    tries: int = TRIES,
    cache: str | None = None,
    owed: bool = False,
    apt: Callable[[str], bool] = lambda line: True,
    check: Callable[[str], str] = lambda line: "",
    move: Move | None = None,
    second_openings: Sequence[str] = (),
) -> Line | None:
    """A recorded, approved line, or None if every try was unfit.

    `opening` is the end of the prefill that belongs to the line. `allowed` is text that it may repeat, and `unlike`
    is what others have just said, which it must not parrot. A line that is `owed` to someone may, after one
    redraw, repeat an earlier one: the same question twice deserves an answer twice. One that is not `apt` has
    strayed from its subject, and `check` names any other fault. Only the `move` that it words may be a lie.
    Each try after the first begins with one of `second_openings`, if there are any.
    """
    town = thinking.scene.town
    speaker = thinking.resident.name if thinking.decision.mind_id else ""
    recent, names = _recent(thinking), [resident.name for resident in thinking.scene.residents.values()]
    told, alone = f"{prompt.system} {prompt.user}", kind != "speech"
    tokens = WIDE_TOKENS if len(told.encode()) > 1.5 * len(told) else TOKENS
    first, fault, sample = prompt, "", ""
    for attempt in range(tries):
        if attempt and second_openings:
            opening = second_openings[(thinking.decision.seed + attempt) % len(second_openings)]
            prompt = replace(first, prefill=first.prefill + opening)
        sampling = Sampling(tokens, TEMPERATURE + HOTTER * attempt, ("\n", '"', "”"), sentences, LEAST - len(opening))
        answer = thinking.model.generate(job, prompt, sampling, cache=cache, bare=job == "voice")
        written = faults.spelt(faults.tidy(answer.text, finished=answer.finished, speaker=speaker, names=names), names)
        text = f"{opening} {written}".strip() if answer.text[:1].isspace() else f"{opening}{written}"
        fault = faults.find(
            written, told, town.language, speaker=speaker, allowed=allowed, alone=alone, prefill=prompt.prefill
        )
        fault = (
            fault
            or check(text)
            or (claims.fault(written, thinking.outlook, f"{told} {prompt.prefill}", move) if speaker else "")
        )
        if not fault and not (owed and attempt > 0) and _aired(thinking, text):
            fault = "repeated itself"
        likeness = [] if fault else similarities(text, [*recent, *unlike], town.language)
        repetition, parroting = max(likeness[: len(recent)], default=0.0), max(likeness[len(recent) :], default=0.0)
        stale = repetition > thinking.scene.rules.boredom_similarity or parroting > PARROTING
        if stale and not (owed and attempt > 0):
            fault = "repeated itself"
        elif not fault and not apt(text):
            fault = "strayed"
        if not fault:
            verdict = gate.check(text, kind=kind, scope=town.slug, language=town.language)
            where = {"scope": town.slug, "language": town.language, "sources": thinking.sources}
            utterance = gate.record(text, verdict, kind=kind, author=author(thinking), **where)  # type: ignore[arg-type]
            if utterance.status == "approved":
                thinking.sources.add(utterance.pk)
                thinking.model.aired(job)
                return Line(utterance.pk, utterance.text, max(0.0, round(repetition, 3)))
            fault = "the gate is down" if verdict.unchecked else "blocked by the gate"
        thinking.redrew(fault)
        if fault == "the gate is down":
            break
        # A sample is stored where no takedown reaches, so it must owe nothing to anyone's words.
        sample = "" if thinking.sources or fault == "blocked by the gate" else answer.text
    if fault and fault not in BLAMELESS:
        thinking.model.discarded(job, fault, sample)
    return None
