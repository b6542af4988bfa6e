"""Speech in the viewers' other languages, where the host has given the `translate` job a model."""

from collections.abc import Sequence
from dataclasses import asdict

import regex
from django.conf import settings
from django.utils.translation import get_language_info

from agents.cognition.kinds import Kind
from agents.cognition.thinking import Effects, Thinking
from agents.llm import registry
from agents.llm.seam import ModelError, Prompt, Sampling
from agents.minds import Minds
from agents.models import Decision
from moderation import gate, languages, policy
from qcity.voices.script import SAID_ALOUD
from world.scene import Scene

JOB = "translate"
WAITING = 4
"""With this many translations unfinished, further lines keep their plain sentences."""
SAMPLING = Sampling(160, 0.1, ("\n",))


def cue(minds: Minds) -> None:
    """Only a live town has viewers to read them."""
    scene = minds.scene
    said = [event for event in scene.events if event.type in SAID_ALOUD and event.data.get("text")]
    if not (said and scene.town.live and _configured()):
        return
    others = [code for code, _name in settings.LANGUAGES if code != languages.primary(scene.town.language)]
    for event in said:
        for language in others:
            if sum(decision.kind == JOB for decision in minds.unfinished) < WAITING:
                minds.open(None, JOB, about=event.seq, language=language)


def _configured() -> bool:
    """Never the default model: a small one's guess would pass for what was said."""
    try:
        return bool(registry.configuration().jobs.get(JOB))
    except ModelError:
        return False


def translate(thinking: Thinking) -> Effects:
    town, decision = thinking.scene.town, thinking.decision
    language, event = decision.cue["language"], town.events.filter(seq=decision.cue["about"]).first()
    line = next(iter(thinking.read([event.data["text"]] if event else []).values()), "")
    if not line:
        return {}
    name = get_language_info(language)["name"]
    if not languages.covers(language) and not policy.for_scope(town.slug).uncovered:
        raise ModelError(f"The gate does not read {name}. Choose this town's `moderation` to get subtitles in it.")
    system = f"You write subtitles. Translate the line of dialogue into {name}. Answer with the translation alone."
    prompt = Prompt(system, line)
    decision.line_prompt = asdict(prompt)
    answer = thinking.model.generate(JOB, prompt, SAMPLING, cache=JOB, bare=True)
    text = answer.text.strip().strip('"“”')
    if not (answer.finished and _written_in(language, text) and text != line):
        thinking.redrew("not a translation")
        return {}
    where = {"kind": "speech", "scope": town.slug, "language": language}
    verdict = gate.check(text, **where)
    utterance = gate.record(text, verdict, author="translator", context="", sources=thinking.sources, **where)
    if utterance.status == "approved":
        decision.line = utterance.pk
    else:
        thinking.redrew("blocked by the gate")
    return {}


def _written_in(language: str, text: str) -> bool:
    """Mostly in its script. Names may stay in their own."""
    script = languages.SCRIPTS.get(language, r"\p{Latin}")
    return 3 * len(regex.findall(f"[{script}]", text)) > sum(map(str.isalpha, text))


def tell(scene: Scene, finished: Sequence[Decision]) -> None:
    for decision in finished:
        if decision.kind == JOB and decision.line:
            scene.emit("subtitle", 1, text=decision.line, **decision.cue)


KIND = Kind(JOB, translate, handicap=2)
