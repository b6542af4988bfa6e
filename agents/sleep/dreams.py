"""Dreams: going back to the choices that mattered, and ranking every option by how it would have gone.

A dream knows a decision only by its prompt and options, and the world only by the dreamer's own experiences. So it
rests on no secret and no tip, and a new kind of move or decision needs nothing here.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.utils.translation import gettext as _

from agents import traits
from agents.cognition.choosing import ROOM
from agents.llm.seam import Prompt
from agents.models import Decision, Experience, Mind
from agents.sleep import foresight
from agents.sleep.experiences import counterpart
from agents.sleep.foresight import Hindsight
from moderation import gate
from moderation.models import Utterance

MATTERS = 0.5
"""The least gap, in nats, between a choice's best and worst option."""
FEWEST, MOST = 3, 18
LOOKED_BACK = 300
"""How many of its latest decisions a resident goes through."""
RANKED = 6
EXAMINED = 3
SHOWN = 3


@dataclass(frozen=True)
class Branch:
    """One option, played forward."""

    label: str
    whom: str
    worth: float
    """In nats, against doing nothing."""
    because: str
    """The largest part of that, or empty for a deed never done."""
    p: float
    learned: float
    """Its chance on the day, and the adapter's part of its logit then."""


@dataclass(frozen=True)
class Dream:
    experience: int
    time: int
    prompt: Prompt
    """The moment, without memories, so that the lesson has to go into the weights."""
    waking: Prompt
    """As it really was. The exam asks this."""
    branches: tuple[Branch, ...]
    chosen: int
    line: tuple[Prompt, str] | None = None
    """What the resident then said, after its prompt. Training must leave that as likely as it was."""
    sources: tuple[int, ...] = ()

    @property
    def ranked(self) -> list[Branch]:
        """The options to train on, best first: the extremes, and the likeliest of the rest to measure them by."""
        distinct = {branch.label: branch for branch in self.branches}.values()
        telling = sorted(distinct, key=lambda branch: -abs(branch.worth))[: RANKED - 2]
        likely = sorted((branch for branch in distinct if branch not in telling), key=lambda branch: -branch.p)[:2]
        return sorted([*telling, *likely], key=lambda branch: -branch.worth)

    @property
    def crux(self) -> Branch:
        """The option that most wants changing: a bad one that was likely, or a good one that was not."""
        return max(self.branches, key=lambda b: abs(b.worth) * (b.p * (1 - b.p) + 1e-6) ** 0.25)


def dream(mind: Mind, *, after: int, since: int = 0, now: int, with_replies: bool = False) -> list[Dream]:
    """Of this mind's choices with an experience above `after`, by what those above `since` showed. Oldest first."""
    lived = list(Experience.objects.filter(mind=mind, pk__gt=since, reward__isnull=False).order_by("id"))
    hindsight, sociability = Hindsight(lived, now), traits.of(mind.resident).sociability
    rows = [row for row in lived if row.pk > after and row.decision_id and row.before][-LOOKED_BACK:]
    usable = Decision.objects.filter(mind=mind, prompt__isnull=False, chosen__isnull=False)
    decisions = (usable if with_replies else usable.filter(replies=False)).in_bulk([row.decision_id for row in rows])
    said = Utterance.objects.filter(pk__in={source for one in decisions.values() for source in one.sources})
    retracted = set(said.filter(status="retracted").values_list("pk", flat=True))
    viewers = set(said.filter(kind__in=("reply", "name")).values_list("pk", flat=True))
    lines = gate.visible(one.line for one in decisions.values() if one.line)
    dreams = []
    for row in rows:
        decision = decisions.get(row.decision_id)
        if not decision or not decision.prompt or decision.chosen is None or retracted & {*decision.sources}:
            continue
        branches = tuple(_branch(option, row, hindsight, sociability) for option in decision.options)
        worths = {branch.label: branch.worth for branch in branches}.values()
        if max(worths) - min(worths) < MATTERS:
            continue
        waking, overheard = Prompt(**decision.prompt), bool(viewers & {*decision.sources})
        prompt, line = _moment(waking, decision.voice, overheard), None
        if decision.line_prompt and decision.line in lines and not overheard:
            lead = Prompt(**decision.line_prompt)
            lead = replace(prompt, prefill=lead.prefill) if lead.user == waking.user else lead
            line = lead, lines[decision.line].removeprefix(lead.prefill)
        dreams.append(Dream(row.pk, row.time, prompt, waking, branches, decision.chosen, line, tuple(decision.sources)))
    return dreams


def _branch(option: dict[str, Any], row: Experience, hindsight: Hindsight, sociability: float) -> Branch:
    whom = counterpart(option["verb"], option["target"])
    prospect = hindsight.expect(option["label"], whom)
    parts = foresight.worth(row.before, prospect, serves=option.get("serves", 0), sociability=sociability)
    worth = round(max(ROOM[0], min(ROOM[1], sum(parts.values()))), 2)
    because = max(parts, key=lambda part: parts[part] * worth) if worth else ""
    return Branch(option["label"], whom, worth, because, option["p"], option.get("learned", 0))


def _moment(waking: Prompt, voice: str, overheard: bool) -> Prompt:
    """A viewer's words may be anywhere in a prompt that rests on them, so of that only the question is kept."""
    *told, question = (waking.user.replace(voice, "") if voice else waking.user).split("\n")
    kept = [line for line in told if line and not line.startswith("- ") and line != _("What I remember:")]
    return replace(waking, user="\n".join([question] if overheard else [*kept, question]))


def choose(dreams: Sequence[Dream]) -> tuple[list[Dream], list[Dream]]:
    """Those to train on, weightiest first, since a slow machine may not reach the last; and a few for the exam.

    An option counts for less each time that it has come up, so that one lesson does not fill the night. A dream is
    left out only once its crux has been taught in another.
    """
    waiting, taught, left_out = list(reversed(dreams)), list[Dream](), list[Dream]()
    seen: Counter[str] = Counter()
    while waiting and len(taught) < MOST:
        one = max(waiting, key=lambda dream: sum(b.worth**2 / (1 + seen[b.label]) ** 2 for b in dream.ranked))
        waiting.remove(one)
        fresh = all(other.crux.label != one.crux.label for other in left_out)
        if seen[one.crux.label] and fresh and len(left_out) < min(EXAMINED, len(dreams) // FEWEST):
            left_out.append(one)
        else:
            taught.append(one)
            seen.update(branch.label for branch in one.ranked)
    return (taught, left_out) if left_out else (taught[:-1], taught[-1:])


def shown(dream: Dream) -> dict[str, Any]:
    """For viewers: its crux first, then the best and the worst of the other options that it knows. No prompt."""
    others = [branch for branch in dream.ranked if branch.because and branch.label != dream.crux.label]
    branches = list(dict.fromkeys([dream.crux, *others[:1], *others[-1:]]))[:SHOWN]
    chosen = dream.branches[dream.chosen].label
    ways = [
        {"deed": b.label, "to": b.whom, "gain": b.worth, "because": b.because, "chosen": b.label == chosen}
        for b in branches
    ]
    return {"at": dream.time, "ways": ways}
