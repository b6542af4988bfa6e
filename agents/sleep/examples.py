"""A resident's rewarded decisions, as text to imitate. It is the baseline of `qcity bench sleep`."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.llm.seam import Prompt
from agents.models import Decision, Experience, Mind
from agents.sleep import reward
from moderation import gate
from moderation.models import Utterance
from world import clock

THRESHOLDS = (0.2, 0.1, 0.05, 0.0)
FEWEST = 5
MOST = 200


@dataclass(frozen=True)
class Example:
    experience: int
    reward: float
    prompt: Prompt
    options: tuple[str, ...]
    chosen: int
    bridge: str = ""
    """What the prompt put between the choice and the words."""
    words: str = ""
    sources: tuple[int, ...] = ()

    @property
    def answer(self) -> list[tuple[str, bool]]:
        """The answer in pieces, each with whether it is the resident's own, and so to be learned."""
        pieces = [(self.prompt.prefill, False), (f" {self.options[self.chosen]}", True)]
        return [*pieces, (self.bridge, False), (self.words, True)] if self.words else pieces


def gather(mind: Mind, *, after: int, now: int, with_replies: bool = False) -> list[Example]:
    """Every usable experience of this mind, and of no other, with an id above `after`."""
    lived = Experience.objects.filter(mind=mind, pk__gt=after, reward__isnull=False, decision__mind=mind)
    lived = lived.filter(decision__prompt__isnull=False, decision__chosen__isnull=False, decision__fallback="")
    if not with_replies:
        lived = lived.filter(decision__replies=False)
    pairs = [(row, row.decision) for row in lived.select_related("decision").order_by("id") if row.decision]
    said = Utterance.objects.filter(pk__in={source for _, decision in pairs for source in decision.sources})
    retracted = set(said.filter(status="retracted").values_list("pk", flat=True))
    viewers = set(said.filter(kind__in=("reply", "name")).values_list("pk", flat=True))
    lines = gate.visible(decision.line for _, decision in pairs if decision.line)
    examples = []
    for row, decision in pairs:
        if not decision.prompt or decision.chosen is None or not decision.model or retracted & {*decision.sources}:
            continue
        prompt, labels = Prompt(**decision.prompt), tuple(option["label"] for option in decision.options)
        words = lines.get(decision.line or 0, "")
        if viewers & {*decision.sources}:
            # The line may repeat what a viewer wrote, so only the choice is learned.
            prompt, words = prompt if with_replies else _without_viewers(prompt, decision, viewers), ""
        chosen = f"{prompt.prefill} {labels[decision.chosen]}"
        bridge, words = _spoken(chosen, decision.line_prompt["prefill"], words) if decision.line_prompt else ("", "")
        worth = reward.aged(row.reward or 0, (now - row.time) / clock.DAY)
        examples.append(Example(row.pk, worth, prompt, labels, decision.chosen, bridge, words, tuple(decision.sources)))
    return examples


def _spoken(chosen: str, lead: str, line: str) -> tuple[str, str]:
    """What the prompt put after the choice, and what the resident then wrote. A reason repeats its lead."""
    bridge = lead.removeprefix(chosen) if lead.startswith(chosen) else f". {lead}"
    if line and bridge.endswith('"'):
        return bridge, f'{line}"'
    return (bridge, line.removeprefix(lead)) if line.startswith(lead) else ("", "")


def _without_viewers(prompt: Prompt, decision: Decision, viewers: set[int]) -> Prompt:
    """Keep only the memories known to owe nothing to a viewer, and drop the inner voice, which may quote one."""
    assert decision.mind is not None
    recalled = decision.mind.memories.filter(pk__in=decision.recalled)
    clean = {f"- {memory.text}" for memory in recalled if viewers.isdisjoint(memory.sources)}
    user = prompt.user
    for text in (decision.voice, *(memory.text for memory in recalled if viewers & {*memory.sources})):
        user = user.replace(text, "") if text else user
    kept = [line for line in user.split("\n") if line and (line in clean or not line.startswith("- "))]
    return Prompt(prompt.system, "\n".join(kept), prompt.prefill)


def rewarded(examples: Sequence[Example]) -> list[Example]:
    """The well-rewarded ones, best first, lowering the bar while there are too few. Empty if there still are."""
    ranked = sorted(examples, key=lambda example: -example.reward)
    for threshold in THRESHOLDS:
        if len(good := [example for example in ranked if example.reward >= threshold]) >= FEWEST:
            return good[:MOST]
    return []
