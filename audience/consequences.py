"""What came of a reply: the events that rest on its being heard, followed forward by their recorded causes.

They are copied out of the log as they happen, so they outlast its pruning.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, Q
from django.utils import translation

from audience.broadcast import Air
from audience.models import Consequence, Reply
from moderation import gate
from world.models import Event
from world.scene import Scene
from world.story import plain

MINOR, MOST = 25, 50
"""How many events are followed for one reply: of any size, and then only those that are `MAJOR`."""
MAJOR = 8
SHOWN = 12
UNTOLD = ("handed", "progress")
UNFOLLOWED = ("action", "thread")


class Trail:
    """Gathers the events of one or more ticks, and looks up what they rest on in one query."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._events: list[Event] = []

    def follow(self) -> None:
        self._events += [e for e in self.scene.events if e.data.get("causes") and e.type not in UNFOLLOWED]

    def save(self) -> None:
        events, self._events, town = self._events, [], self.scene.town
        if not events:
            return
        causes = {cause for event in events for cause in event.data["causes"]}
        roots: dict[int, set[int]] = defaultdict(set)
        direct = town.replies.filter(cause__in=causes).values_list("cause", "cause")
        for seq, root in town.consequences.filter(seq__in=causes).values_list("seq", "root").union(direct):
            roots[seq].add(root)
        if not roots:
            return
        followed = town.consequences.filter(root__in=set().union(*roots.values())).values_list("root")
        counts, rows = Counter(dict(followed.annotate(Count("pk")))), []
        for event in events:
            for root in sorted(set().union(*(roots[cause] for cause in event.data["causes"]))):
                own = root in event.data["causes"]
                if own if event.type == "intention" else counts[root] < (MOST if event.salience >= MAJOR else MINOR):
                    counts[root] += 1
                    roots[event.seq].add(root)
                    rows.append(Consequence(town=town, root=root, seq=event.seq, event=_kept(event)))
        Consequence.objects.bulk_create(rows)


def _kept(event: Event) -> dict[str, Any]:
    data = {key: value for key, value in event.data.items() if key != "text"}
    return {"type": event.type, "time": event.time, "salience": event.salience, "data": data}


@dataclass
class Aftermath:
    intention: dict[str, str] | None = None
    consequences: list[dict[str, Any]] = field(default_factory=list)


def describe(replies: Sequence[Reply], airs: Mapping[int, Air], language: str = "") -> dict[object, Aftermath]:
    """For each reply that has any, as far as the broadcast has got."""
    heard = [reply for reply in replies if reply.cause and not airs[reply.town_id].off_air]
    aired = Q(pk__in=())
    for town_id in {reply.town_id for reply in heard}:
        aired |= Q(town=town_id, root__in=[r.cause for r in heard if r.town_id == town_id], seq__lte=airs[town_id].seq)
    trails: dict[tuple[int, int | None], list[Consequence]] = defaultdict(list)
    for row in Consequence.objects.filter(aired).order_by("seq"):
        trails[row.town_id, row.root].append(row)
    texts = gate.visible(filter(None, (row.event["data"].get("quote") for trail in trails.values() for row in trail)))
    described: dict[object, Aftermath] = {}
    for reply in heard:
        with translation.override(language or reply.town.language):
            described[reply.pk] = _aftermath(trails[reply.town_id, reply.cause], texts)
    return described


def _aftermath(trail: Iterable[Consequence], texts: Mapping[int, str]) -> Aftermath:
    found, weighed = Aftermath(), list[tuple[int, dict[str, Any]]]()
    for row in trail:
        type, data, time = row.event["type"], row.event["data"], row.event["time"]
        sentence = plain.sentence(type, data, time, texts)
        if type == "intention":
            found.intention = {"plain": sentence, "status": data["status"]}
        elif sentence and type not in UNTOLD:
            # What came first explains the rest, so it is kept whatever its size.
            weight = row.event["salience"] + 10 * (len(weighed) < 2)
            weighed.append((weight, {"seq": row.seq, "time": time, "plain": sentence}))
    largest = sorted(weighed, key=lambda entry: -entry[0])[:SHOWN]
    found.consequences = sorted((entry for _weight, entry in largest), key=lambda entry: entry["seq"])
    return found
