"""The minds of one town, loaded for a tick and written back in a few queries."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Q, TextField
from django.db.models.functions import Cast

from agents import appointments, emotions
from agents.emotions import Feelings
from agents.inner import Evidence, Inner
from agents.memory import store
from agents.memory.store import Note
from agents.models import Decision, Memory, Mind, Relationship
from agents.outlook import Outlook
from moderation.models import Utterance
from world import chance
from world.models import Resident
from world.needs import Constitution
from world.rows import Query, Watched, write
from world.scene import Scene
from world.terms import Fact, adapter, pack

STRIKING = 6
"""The importance at which a memory is taken to the inner voices."""
NEWS_KEPT = 4
NEWSWORTHY = 5
"""The importance at which words from outside the story are worth passing on."""
WRITTEN_BY_TICK = [
    field.attname
    for field in Mind._meta.concrete_fields
    if field.name not in ("id", "resident", "story", *Mind.BASELINES)
]  # fmt: skip
LIVING = Query(lambda town: Mind.objects.filter(resident__town=town, resident__retired=False).defer("story"))
UNFINISHED = Query(
    lambda town: Decision.objects.filter(town=town).exclude(status="done").defer("prompt", "line_prompt").order_by("id")
)


class Minds:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.notes: list[Note] = []
        self.perceived = 0
        """How many of this tick's events have been taken in."""
        self._opened: list[Decision] = []
        self._regards: dict[tuple[int, int], dict[str, Any]] = {}
        self._faded: dict[tuple[int, int], float] = {}
        self._saved_regards: dict[int, dict[int, float]] | None = None
        self._stored: dict[int, str] | None = None
        self._inner: dict[int, tuple[Inner, Any]] = {}
        self._minds = {mind.resident_id: mind for mind in LIVING(scene.town.pk)}
        self._watched = Watched(Mind, self._minds.values(), WRITTEN_BY_TICK)
        self.unfinished = UNFINISHED.of(scene.town)
        self._pending = {decision.mind_id: decision for decision in self.unfinished if decision.mind_id}

    def __getitem__(self, resident: Resident) -> Mind:
        if resident.id not in self._minds:
            # A resident who has come back from retirement during this tick still has its mind.
            mind = self._minds[resident.id] = Mind.objects.filter(resident=resident).first() or self._awaken(resident)
            self._watched.add(mind)
        return self._minds[resident.id]

    def _awaken(self, resident: Resident) -> Mind:
        """Make the mind of a new resident. This is the only time that the town file reaches into it."""
        nature, scene = resident.nature, self.scene
        start = {"felt_at": scene.town.time, "noticed": list(scene.things)} | nature.get("baselines", {})
        inner = Inner()
        for number, text in enumerate(nature.get("memories", ())):
            inner.weigh(Fact("said", resident.slug, what=str(number), words=text), Evidence("did", 1), scene.town.time)
        mind = Mind.objects.create(resident=resident, **start)
        self._inner[mind.pk] = inner, {}
        for slug, regard in nature.get("regards", {}).items():
            if slug in scene.residents:
                self._regards[mind.pk, scene.residents[slug].pk] = {"regard": regard, "talks": 0, "told": []}
        for number, text in enumerate(nature.get("memories", ())):
            about = next((slug for slug, other in scene.residents.items() if other.name in text), "")
            fact = f"{resident.slug}:{number}"
            self.notes.append(Note(mind.pk, "thought", text, scene.town.time, 8, about=about, fact=fact))
        return mind

    def inner(self, resident: Resident) -> Inner:
        """Beliefs and wants. Most ticks need nobody's, so they are fetched when asked for and parsed one by one."""
        number = self[resident].pk
        if number not in self._inner:
            if self._stored is None:
                living = Mind.objects.filter(resident__town=self.scene.town)
                self._stored = dict(living.values_list("pk", Cast("story", TextField())))
            inner = adapter(Inner).validate_json(self._stored.get(number, "{}"))
            self._inner[number] = inner, pack(inner)
        return self._inner[number][0]

    def outlook(self, resident: Resident) -> Outlook:
        if self._saved_regards is None:
            self._saved_regards = {}
            known = Relationship.objects.filter(mind__resident__town=self.scene.town)
            for mind, other, regard in known.values_list("mind", "other", "regard"):
                self._saved_regards.setdefault(mind, {})[other] = regard
        number = self[resident].pk
        before, changes = self._saved_regards.get(number, {}), self._regards
        regards = {
            slug: before.get(other.id, 0)
            + (changes[number, other.id]["regard"] if (number, other.id) in changes else 0)
            for slug, other in self.scene.residents.items()
        }
        return Outlook(self.scene, resident, self.inner(resident), regards, self.feelings(resident))

    def constitutions(self) -> dict[str, Constitution]:
        return {slug: Constitution(self[r].energy, self[r].social_need) for slug, r in self.scene.residents.items()}

    def pending(self, resident: Resident) -> Decision | None:
        return self._pending.get(self[resident].pk)

    def open(self, resident: Resident | None, kind: str, **cue: Any) -> Decision:
        """Ask for a thought. `resident` is None for a job that is nobody's, such as narration."""
        town = self.scene.town
        decision = Decision(town=town, kind=kind, cue=cue, tick=town.tick, time=town.time)
        if resident is None:
            decision.seed = chance.number(town.seed, kind, town.tick)
        else:
            mind = decision.mind = self[resident]
            mind.decisions += 1
            decision.seed = chance.number(town.seed, resident.slug, mind.decisions)
            self._pending[mind.pk] = decision
        self._opened.append(decision)
        self.unfinished.append(decision)
        return decision

    def recast(self, decision: Decision, kind: str, *, replies: bool = False, **cue: Any) -> bool:
        """Turn a decision that is still waiting into a more pressing one. False if a worker has taken it up.

        Success locks the row, so no worker can claim it before this tick commits.
        """
        fields = {"kind": kind, "cue": cue, "replies": replies}
        if decision.pk and not Decision.objects.filter(pk=decision.pk, status="open").update(**fields):
            return False
        decision.kind, decision.cue, decision.replies = kind, cue, replies
        return True

    def close(self, decision: Decision) -> None:
        """Forget a decision that is done, so that its resident may have another."""
        self.unfinished.remove(decision)
        self._pending.pop(decision.mind_id or 0, None)

    def feelings(self, resident: Resident) -> dict[str, float]:
        mind = self[resident]
        return emotions.fade(mind.emotions, self.scene.town.time - mind.felt_at)

    def feel(self, resident: Resident, stirred: Feelings) -> None:
        if stirred:
            mind = self[resident]
            mind.emotions, mind.felt_at = emotions.stir(self.feelings(resident), stirred), self.scene.town.time

    def relate(
        self, resident: Resident, other: Resident, regard: float, *, talks: int = 0, told: str = "", earned: bool = True
    ) -> None:
        """A change that is not `earned` is none of the other's doing, and no part of its reward."""
        if not earned:
            self._faded[self[resident].pk, other.pk] = regard
        change = self._regards.setdefault((self[resident].pk, other.pk), {"regard": 0, "talks": 0, "told": []})
        change["regard"] += regard
        change["talks"] += talks
        change["told"] += [told] if told else []

    def regard_change(self, resident: Resident, other: Resident) -> float:
        """How far this tick has moved `resident`'s regard for `other`."""
        change = self._regards.get(pair := (self[resident].id, other.id))
        return float(change["regard"] - self._faded.get(pair, 0)) if change else 0.0

    def remember(self, resident: Resident, kind: str, text: str, importance: int | None = None, **more: Any) -> None:
        self.notes.append(Note(self[resident].pk, kind, text, self.scene.town.time, importance, **more))

    def store(self, notes: Iterable[Note]) -> list[Memory]:
        """Write memories now, and let each mind notice what it has taken in."""
        minds = {mind.id: mind for mind in self._minds.values()}
        notes = [appointments.dated(note, self.scene) for note in notes]
        memories = store.remember(notes)
        for note, memory in zip(notes, memories, strict=True):
            mind = minds[memory.mind_id]
            if note.fact and note.sources and note.kind != "reply" and memory.importance >= NEWSWORTHY:
                self._take_as_word(mind, note)
            if memory.kind not in ("reflection", "plan"):
                mind.unreflected += memory.importance
                if memory.importance >= STRIKING and memory.kind != "thought":
                    mind.stir = memory.pk
                if memory.fact.startswith("dry:") or appointments.find(memory.text, memory.time, self.scene):
                    mind.news = [*mind.news, memory.pk][-NEWS_KEPT:]
        return memories

    def _take_as_word(self, mind: Mind, note: Note) -> None:
        """A note or a rumour can be passed on as it was worded."""
        resident = next(resident for resident in self.scene.residents.values() if resident.pk == mind.resident_id)
        fact, evidence = (
            Fact("word", what=str(chance.number(note.text))),
            Evidence("read", 0.9, "", note.seq or 0, note.sources[0]),
        )
        self.inner(resident).weigh(fact, evidence, note.time)

    def store_opened(self) -> None:
        Decision.objects.bulk_create(self._opened)
        self._opened = []

    def save(self) -> None:
        self.end_tick()
        self._watched.save()
        changed = {number: now for number, (inner, was) in self._inner.items() if (now := pack(inner)) != was}
        gone = _retracted(source for number in changed for source in self._inner[number][0].sources)
        for number in changed if gone else ():
            self._inner[number][0].withdraw(gone)
            changed[number] = pack(self._inner[number][0])
        write(Mind, {number: {"story": story} for number, story in changed.items()})

    def end_tick(self) -> None:
        """Write what the next tick, or a worker, may look up."""
        for resident in self.scene.residents.values():
            resident.feeling = emotions.dominant(self.feelings(resident))
        if self.notes:
            self.store(_unknown(_standing(self.notes)))
        self.store_opened()
        self._save_regards()
        self.notes, self._regards, self._faded, self.perceived = [], {}, {}, 0

    def _save_regards(self) -> None:
        if not self._regards:
            return
        minds, others = zip(*self._regards, strict=True)
        known = {(r.mind_id, r.other_id): r for r in Relationship.objects.filter(mind__in=minds, other__in=others)}
        rows = []
        for (mind, other), change in self._regards.items():
            old = known.get((mind, other)) or Relationship()
            regard = round(min(100.0, max(-100.0, old.regard + change["regard"])), 2)
            talks, told = old.talks + change["talks"], [*old.told, *change["told"]][-Relationship.TOLD_KEPT :]
            if self._saved_regards is not None:
                self._saved_regards.setdefault(mind, {})[other] = regard
            rows.append(Relationship(mind_id=mind, other_id=other, regard=regard, talks=talks, told=told))
        Relationship.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["mind", "other"], update_fields=["regard", "talks", "told"]
        )


def _retracted(utterances: Iterable[int]) -> set[int]:
    """A takedown holds the town's lock, so none can slip between this look and the tick's commit."""
    return {*Utterance.objects.filter(pk__in={*utterances}, status="retracted").values_list("pk", flat=True)}


def _standing(notes: Sequence[Note]) -> list[Note]:
    """Less those made from text that was taken down."""
    gone = _retracted(source for note in notes for source in note.sources)
    return [note for note in notes if gone.isdisjoint(note.sources)]


def _unknown(notes: Sequence[Note]) -> list[Note]:
    """The notes, less news that their minds already hold."""
    facts = [note for note in notes if note.fact]
    held = Q(mind__in={note.mind_id for note in facts}, fact__in={note.fact for note in facts})
    known = set(Memory.objects.filter(held).exclude(fact="").values_list("mind_id", "fact")) if facts else set()
    fresh = []
    for note in notes:
        if not note.fact or (note.mind_id, note.fact) not in known:
            known.add((note.mind_id, note.fact))
            fresh.append(note)
    return fresh
