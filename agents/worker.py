"""A minds worker's round: claim a decision, think it through outside any transaction, answer."""

import logging
import time

from django.db import Error as DatabaseError
from django.utils import translation

from agents import queue
from agents.cognition import hearing, kinds, prompts
from agents.cognition.hearing import everyday
from agents.cognition.thinking import Thinking
from agents.llm import status
from agents.llm.caller import Caller
from agents.llm.seam import ModelError
from agents.memory import recall
from agents.models import Decision, Mind
from agents.sleep import adapters
from world import scene
from world.models import Town
from world.scene import Scene

log = logging.getLogger(__name__)
_heard: set[str] = set()


def think_next(town_id: int | None = None, *, only_replies: bool = False) -> bool:
    """Work on the most pressing decision. False if there is none, or the model is still loading.

    In live towns, a viewer's reply need not wait for a long thought to end: it goes between two of its model calls.
    """
    minds = status.current()
    decision = None if minds.imminent else queue.claim(town_id, only_replies=only_replies or minds.state == "loading")
    if decision is None:
        return False
    with queue.leased(decision):
        offline = "" if minds.state == "ready" else minds.detail or minds.state
        thinking = think(decision, offline=offline, patient=town_id is None and not decision.replies)
        if queue.answer(decision, thinking.request):
            recall.touch(decision.recalled, thinking.scene.town.time)
    return True


def get_ready_to_hear() -> None:
    """Read a greeting in each live town's language, once, so that the first viewer finds the fixed prompts cached."""
    if (state := status.current().state) not in ("ready", "off"):
        return
    for language in set(Town.objects.filter(live=True, paused=False).values_list("language", flat=True)) - _heard:
        _heard.add(language)
        with translation.override(language):
            caller = Caller(None, None) if state == "ready" else None
            everyday.advice("Go and wave!", ["wave", "wait"], caller=caller, language=language)
            hearing.read("Hello!", ["wave", "wait"], caller=caller, language=language, contrast=None)


def caller_for(decision: Decision, view: Scene) -> Caller:
    if decision.mind is None:
        return Caller(decision.town_id, None, seed=decision.seed)
    resident = decision.mind.resident
    adapter = adapters.serving(decision.mind) if view.rules.adapters else None
    model = resident.nature.get("model") or ""
    return Caller(decision.town_id, resident.pk, model=model, adapter=adapter, seed=decision.seed)


def think(decision: Decision, *, offline: str = "", patient: bool = False) -> Thinking:
    """Fill in `decision`, unsaved. Whatever goes wrong, that one turn falls back and says why."""
    started, view = time.monotonic(), scene.look(decision.town_id)
    if slug := decision.cue.get("on_behalf_of"):
        # For this attempt only. Stored, it would be the resident's one open decision, and hold up its own.
        decision.mind = Mind.objects.get(resident__town=decision.town_id, resident__slug=slug)
    if decision.mind and decision.mind.resident.slug not in view.residents:
        return Thinking(decision, view, None)
    caller = caller_for(decision, view)
    thinking = Thinking(decision, view, caller)

    def let_a_reply_in() -> None:
        nonlocal started
        paused = time.monotonic()
        if think_next(only_replies=True):
            started += time.monotonic() - paused

    if patient:
        caller.give_way = let_a_reply_in
    with view.speaking():
        failure = offline or _attempt(thinking)
        if failure:
            thinking = Thinking(decision, view, None, sources=thinking.sources)
            decision.effects = {}
            if decision.kind in kinds.KINDS and kinds.KINDS[decision.kind].by_instinct:
                _attempt(thinking)
            decision.fallback = failure
    usage = caller.usage
    decision.sources, decision.prompt_version = sorted(thinking.sources), prompts.VERSION
    decision.model, decision.adapter = caller.model, caller.adapter.checksum if caller.adapter else ""
    decision.evaluated, decision.cached, decision.generated = usage.evaluated, usage.cached, usage.generated
    decision.seconds = round(time.monotonic() - started, 3)
    return thinking


def _attempt(thinking: Thinking) -> str:
    """Run the job. Returns why it failed, or ""."""
    try:
        effects = kinds.KINDS[thinking.decision.kind].think(thinking)
        thinking.decision.effects |= effects
    except ModelError as error:
        return str(error) or type(error).__name__
    except DatabaseError:
        raise  # The lease runs out, and the decision is tried again.
    except Exception as error:
        log.exception("Decision %s failed", thinking.decision.pk)
        return f"An internal error: {type(error).__name__}."
    return ""
