"""One attempt at one decision: a frozen view of the town, and the means to think about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypedDict, cast

from agents import appointments, emotions, traits
from agents.inner import Inner
from agents.llm.caller import Caller
from agents.memory import recall
from agents.memory.recall import Weights
from agents.minds import NEWSWORTHY
from agents.models import Decision, Memory, Mind, Relationship
from agents.outlook import Outlook
from agents.traits import Traits
from moderation import gate
from world import clock
from world.inputs import Payload
from world.models import Resident
from world.scene import Scene
from world.terms import unpack

NEWS_DAYS = 3


class Effects(TypedDict, total=False):
    """What any thought may leave for the tick. A kind adds its own keys. Ids, never text."""

    feelings: dict[str, float]
    redraws: list[str]
    in_mind: list[int]


@dataclass
class Thinking:
    """Nothing here writes to the database but the lines it records. `queue.answer` stores the rest, or none of it."""

    decision: Decision
    scene: Scene
    caller: Caller | None
    """None when no model is there to ask."""
    request: tuple[str, Payload] | None = None
    """The input to submit."""
    sources: set[int] = field(default_factory=set)

    @property
    def language(self) -> str:
        return self.scene.town.language

    @property
    def model(self) -> Caller:
        assert self.caller is not None
        return self.caller

    @cached_property
    def mind(self) -> Mind:
        assert self.decision.mind is not None
        return self.decision.mind

    @cached_property
    def resident(self) -> Resident:
        return self.scene.residents[self.mind.resident.slug]

    @cached_property
    def traits(self) -> Traits:
        return traits.of(self.resident)

    @property
    def feelings(self) -> dict[str, float]:
        felt = emotions.fade(self.mind.emotions, self.scene.town.time - self.mind.felt_at)
        return emotions.stir(felt, self.effects.get("feelings", {}))

    @property
    def effects(self) -> Effects:
        """What every kind of thought shares. A kind's own effects are what its `think` returns."""
        return cast(Effects, self.decision.effects)

    def redrew(self, why: str) -> None:
        self.effects["redraws"] = [*self.effects.get("redraws", []), why]

    @cached_property
    def outlook(self) -> Outlook:
        regards = {slug: self.relationship(other).regard for slug, other in self.scene.residents.items()}
        return Outlook(self.scene, self.resident, unpack(Inner, self.mind.story), regards, self.feelings)

    @cached_property
    def _relationships(self) -> dict[int, Relationship]:
        return {row.other_id: row for row in self.mind.relationships.all()}

    def relationship(self, other: Resident) -> Relationship:
        return self._relationships.get(other.pk) or Relationship(mind=self.mind, other=other)

    @cached_property
    def news(self) -> list[Memory]:
        """What the resident has lately learned that is worth telling, oldest first."""
        lately = self.mind.memories.filter(time__gt=self.scene.town.time - NEWS_DAYS * clock.DAY)
        worth_telling = lately.filter(importance__gte=NEWSWORTHY).exclude(fact="").exclude(pk__in=self.unheard)
        return list(worth_telling.order_by("id")) if self.scene.rules.memory else []

    def news_for(self, other: Resident) -> list[Memory]:
        """The news that has not passed between these two."""
        told = self.relationship(other).told
        fresh = (memory for memory in self.news if memory.fact not in told and memory.teller != other.slug)
        return [memory for memory in fresh if not memory.fact.startswith(f"{other.slug}:")]

    def invites(self, news: Memory) -> bool:
        """Whether this news is of a gathering that is still to come."""
        gathering = appointments.find(news.text, news.time, self.scene)
        return gathering is not None and gathering.start > self.scene.town.time

    def recall(self, query: str, limit: int | None = None, exclude: Iterable[int] = ()) -> list[Memory]:
        """The memories that `query` brings to mind, best first. A reply waiting to be heard is never among them."""
        rules = self.scene.rules
        if not rules.memory:
            return []
        return recall.recall(
            self.mind.pk,
            query,
            now=self.scene.town.time,
            language=self.language,
            limit=limit or rules.recall_limit,
            exclude=[*exclude, *self.unheard],
            touch=False,
            weights=Weights(rules.recency_weight, rules.relevance_weight, rules.importance_weight, rules.recency_decay),
        )

    def in_mind(self) -> list[Memory]:
        """The memories in the resident's last prompt today, in the order they were told."""
        earlier = Decision.objects.filter(mind=self.mind, time__gte=clock.midnight(self.scene.town.time), status="done")
        last = (
            earlier.filter(effects__has_key="in_mind").order_by("time", "id").values_list("effects", flat=True).last()
        )
        numbers = last["in_mind"] if last and self.scene.rules.memory else []
        memories = self.mind.memories.in_bulk(numbers)
        return [memories[number] for number in numbers if number in memories]

    @property
    def unheard(self) -> list[int]:
        return [message.memory_id for message in self.decision.slotted if message.memory_id]

    def uses(self, memories: Sequence[Memory]) -> None:
        """Record that these memories went into a prompt."""
        self.decision.recalled = list(dict.fromkeys([*self.decision.recalled, *(memory.pk for memory in memories)]))
        self.sources.update(source for memory in memories for source in memory.sources)

    def peek(self, utterance: int | None) -> str:
        """Its approved text, for something that may never reach a prompt."""
        return gate.visible([utterance]).get(utterance, "") if utterance else ""

    def read(self, utterances: Iterable[int | None]) -> dict[int, str]:
        """The approved text of these utterances, recorded as going into a prompt."""
        texts = gate.visible(number for number in utterances if number)
        self.sources.update(texts)
        return texts
