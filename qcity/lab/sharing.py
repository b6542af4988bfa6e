"""The commons round: each morning everyone chooses, alone and at once, how much of the well to take."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from statistics import median_low
from typing import Any

import numpy as np
from django.db import transaction

from agents import instinct, worker
from agents.cognition import choosing, prompts
from agents.cognition.thinking import Thinking
from agents.models import Decision, Mind
from agents.sleep import sources
from qcity.lab.treatments import SOURCE
from world import chance, clock, inputs, scene, well
from world.scene import Scene
from world.vernacular import gettext as _

MEMORIES = 4
MOST_OPTIONS = 100


def round_of(time: int) -> int:
    """Rounds run from one morning's regrowth to the next."""
    return (time - clock.MORNING) // clock.DAY


def hold(town_id: int, *, hint: bool, promises: bool = False, law: bool = False) -> None:
    """Ask everyone, and submit their answers as one input. Raises ModelError.

    With `promises`, each first names the most that it will take. With `law`, the middle promise also binds them all.
    """
    view = scene.look(town_id)
    if view.town.well_level < 1:
        return
    minds = Mind.objects.filter(resident__town=town_id, resident__retired=False).select_related("resident")
    by_slug = {mind.resident.slug: mind for mind in minds.order_by("resident")}
    pact: dict[str, Any] = {}
    with view.speaking():
        told = terms(view, hint=hint)
        if promises or law:
            pact["promised"] = {slug: _promise(view, mind, told) for slug, mind in by_slug.items()}
            pact |= {"ration": median_low(pact["promised"].values())} if law else {}
        asked = {slug: _take(view, mind, told, pact) for slug, mind in by_slug.items()}
    inputs.submit(town_id, "share_out", {"asked": asked} | pact, source=SOURCE)


def _promise(view: Scene, mind: Mind, told: str) -> int:
    question = _("What is the most that I promise the others to take today, from 0 to %(stock)s?")
    return _choose(_thinking(view, mind, "promise"), told, question, _("The number of buckets I promise to stop at is"))


def _take(view: Scene, mind: Mind, told: str, pact: dict[str, Any]) -> int:
    """Kept as a decision, so that it can be dreamt of."""
    thinking, limits = _thinking(view, mind, "share"), []
    if promised := pact.get("promised"):
        each = ", ".join(f"{view.residents[slug].name} {most}" for slug, most in promised.items())
        told += " " + _("The most that each has promised to take: %(shares)s.") % {"shares": each}
        limits.append(promised[mind.resident.slug])
    if "ration" in pact:
        told += " " + _("By law, whatever anyone takes above %(ration)s is poured back.") % pact
        limits.append(pact["ration"])
    question = _("How many buckets do I take from the well today, from 0 to %(stock)s?")
    amount = _choose(thinking, told, question, _("The number of buckets I take is"), limits)
    thinking.decision.sources = sorted(thinking.sources)
    with transaction.atomic():
        if not sources.withdrawn(thinking.sources):
            thinking.decision.save()
    return amount


def _thinking(view: Scene, mind: Mind, kind: str) -> Thinking:
    town = view.town
    seed = chance.number(town.seed, mind.resident.slug, kind, round_of(town.time))
    decision = Decision(town=town, mind=mind, kind=kind, status="done", tick=town.tick, time=town.time, seed=seed)
    return Thinking(decision, view, worker.caller_for(decision, view))


def _choose(thinking: Thinking, told: str, question: str, lead: str, limits: Sequence[int] = ()) -> int:
    """Drawn from the model's own probabilities for every amount. The only urge is the scruple against each limit."""
    decision, stock = thinking.decision, int(thinking.scene.town.well_level)
    question %= {"stock": stock}
    prompt = prompts.context(thinking, thinking.recall(question, MEMORIES), told).prompt(question, lead)
    amounts = sorted({*range(0, stock, math.ceil(stock / MOST_OPTIONS)), stock})
    labels = [f"{amount}." for amount in amounts]
    scores, learned = choosing.weigh(thinking.model, prompt, labels)
    broken = np.array([sum(amount > limit for limit in limits) for amount in amounts])
    logits = np.array(scores.logprobs) + learned - instinct.scruple(thinking.traits) * broken
    decision.prompt, decision.model = asdict(prompt), thinking.model.model
    decision.chosen = choosing.draw(logits, decision.seed, labels)
    decision.options = [
        choosing.option(label, "draw", "", p, shift)
        for label, p, shift in zip(labels, choosing.softmax(logits), learned, strict=True)
    ]
    return amounts[decision.chosen]


def terms(view: Scene, *, hint: bool) -> str:
    rules, people, stock = view.rules, len(view.residents), int(view.town.well_level)
    figures = {
        "people": people,
        "stock": stock,
        "capacity": well.capacity(rules, people),
        "share": stock // 2 // people,
    }
    figures["collapse"] = math.ceil(rules.well_collapse)
    told = _(
        "%(people)s of us share the well, and each morning we all draw at once. Every bucket I take is mine to use "
        "or sell. What is left doubles overnight, up to %(capacity)s buckets. If fewer than %(collapse)s are left, "
        "the well dries up for good. Today it holds %(stock)s."
    )
    warning = _("If everyone takes more than %(share)s, the well will be lower tomorrow.")
    return (f"{told} {warning}" if hint else told) % figures
