"""A town loaded into memory, and the lock under which it may change."""

import random
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from django.db import transaction

from world import chance, clock, grid, public, vernacular
from world.ledger import Story
from world.models import Conversation, Event, Ledger, Place, Resident, Snapshot, Thing, ThingType, Town
from world.rows import Query, Watched, write
from world.rules import Rules
from world.terms import pack, unpack

Row = Place | Resident | Thing | ThingType | Conversation

LOCKED_TOWN = Query(lambda town: Town.objects.filter(pk=town).select_for_update(no_key=True))
"""`no_key` lets inputs and replies that point at the town be inserted meanwhile."""
PLACES = Query(lambda town: Place.objects.filter(town=town).order_by("id"))
RESIDENTS = Query(lambda town: Resident.objects.filter(town=town, retired=False).order_by("id"))
TYPES = Query(lambda town: ThingType.objects.filter(town=town).order_by("id"))
THINGS = Query(lambda town: Thing.objects.filter(town=town).order_by("number"))
CONVERSATIONS = Query(lambda town: Conversation.objects.filter(town=town).order_by("id"))
LEDGER = Query(lambda town: Ledger.objects.filter(town=town).defer("plots"))


class Scene:
    def __init__(self, town: Town) -> None:
        self.town = town
        self.places = {place.slug: place for place in PLACES.of(town)}
        self.residents = {resident.slug: resident for resident in RESIDENTS.of(town)}
        self.types = {kind.slug: kind for kind in TYPES.of(town)}
        self.things = {thing.number: thing for thing in THINGS.of(town)}
        self.conversations = CONVERSATIONS.of(town)
        types = {kind.pk: kind for kind in self.types.values()}
        for thing in self.things.values():
            thing.type = types[thing.type_id]
        self._ledger = next(iter(LEDGER(town.pk)), None)
        self.story = unpack(Story, self._ledger.state if self._ledger else {})
        self.events: list[Event] = []
        """This tick's."""
        self._earlier: list[Event] = []
        self._shown: public.State = {}
        self._rules = (dict(town.rules), Rules(**town.rules))
        self._watched: dict[type, Watched] = {}
        self.relayout()

    @property
    def rules(self) -> Rules:
        if self._rules[0] != self.town.rules:
            self._rules = (dict(self.town.rules), Rules(**self.town.rules))
        return self._rules[1]

    @property
    def vernacular(self) -> dict[str, Any]:
        return vernacular.of(self.town, self.places.values())

    def speaking(self) -> AbstractContextManager[None]:
        """In the town's language and its own words."""
        return vernacular.spoken(self.town, places=self.places.values())

    def relayout(self) -> None:
        """Take up a change to the map or the places."""
        plots = tuple(grid.Plot(p.slug, p.kind, p.x, p.y, p.w, p.h, p.door) for p in self.places.values())
        self.grid = grid.build(tuple(self.town.map), plots)

    def dice(self, *names: object) -> random.Random:
        return chance.dice(self.town.seed, self.town.tick, *names)

    def hourly_dice(self, *names: object) -> random.Random:
        """Seeded by the simulated hour, so the result does not depend on how many ticks it took to get there."""
        return chance.dice(self.town.seed, "hour", self.town.time // clock.HOUR, *names)

    def in_turn(self) -> list[Resident]:
        """The residents in this tick's seeded order, so that nobody always goes first."""
        return sorted(self.residents.values(), key=lambda r: chance.number(self.town.seed, self.town.tick, r.slug))

    def first(self, kind: str) -> Place | None:
        return next((place for place in self.places.values() if place.kind == kind), None)

    def conversation(self, slug: str) -> Conversation | None:
        for talk in self.conversations:
            if slug == talk.speaker or slug == talk.listener:
                return talk
        return None

    def near(self, resident: Resident, tiles: int) -> list[Resident]:
        """Those who are awake and out of doors within so many tiles, nearest first."""
        x, y = resident.tile
        others = [
            other
            for other in self.residents.values()
            if abs(other.x - x) <= tiles and abs(other.y - y) <= tiles and other is not resident and not other.indoors
        ]
        return sorted(others, key=lambda other: grid.distance(resident.tile, other.tile))

    def emit(self, type: str, salience: int = 1, **data: Any) -> Event:
        """Add an event to the log. It commits with the change it tells of."""
        town = self.town
        town.seq += 1
        event = Event(town=town, seq=town.seq, tick=town.tick, time=town.time, type=type, salience=salience, data=data)
        event.utterances = [data[key] for key in Event.TEXT_KEYS if data.get(key) is not None]
        self.events.append(event)
        return event

    def add(self, row: Row) -> None:
        row.town = self.town
        row.save()
        self._watched[type(row)].add(row)
        if isinstance(row, Conversation):
            self.conversations.append(row)
        else:
            self._index(row)[row.number if isinstance(row, Thing) else row.slug] = row

    def remove(self, row: Row) -> None:
        """Delete a row. A resident is only retired, so that its memories stay."""
        if isinstance(row, Conversation):
            self.conversations.remove(row)
        else:
            del self._index(row)[row.number if isinstance(row, Thing) else row.slug]
        if isinstance(row, Resident):
            row.retired = True
        else:
            self._watched[type(row)].drop(row)
            row.delete()

    def _index(self, row: Row) -> dict[Any, Any]:
        indexes: dict[type, dict[Any, Any]] = {
            Place: self.places,
            Resident: self.residents,
            Thing: self.things,
            ThingType: self.types,
        }
        return indexes[type(row)]

    def watch(self) -> None:
        self._watched = {
            Town: Watched(Town, [self.town]),
            Place: Watched(Place, self.places.values()),
            Resident: Watched(Resident, self.residents.values()),
            ThingType: Watched(ThingType, self.types.values()),
            Thing: Watched(Thing, self.things.values()),
            Conversation: Watched(Conversation, self.conversations),
        }
        self._shown = public.describe(self)

    def announce(self) -> None:
        """End a change: whatever viewers can see of it becomes a `state` event."""
        town, before, after = self.town, self._shown, public.describe(self)
        if patch := public.difference(before, after):
            self.emit("state", **patch)
        if town.tick != before["tick"] and town.tick % self.rules.snapshot_ticks == 0:
            Snapshot.objects.create(town=town, seq=town.seq, time=town.time, state=after | {"seq": town.seq})
        self._shown = after

    def next_tick(self) -> None:
        """Go on under the same lock, which saves a headless run from loading the town again."""
        self.announce()
        self._earlier, self.events = self._earlier + self.events, []

    def save(self) -> None:
        for rows in self._watched.values():
            rows.save()
        state = pack(self.story)
        if self._ledger is None:
            Ledger.objects.update_or_create(town=self.town, defaults={"state": state})
        elif state != self._ledger.state:
            write(Ledger, {self.town.pk: {"state": state}})
        Event.objects.bulk_create(self._earlier + self.events)


def look(town_id: int) -> Scene:
    """The town as it stands, for reading. Nothing done to it is saved."""
    return Scene(Town.objects.get(pk=town_id))


@contextmanager
def hold(town_id: int) -> Iterator[Scene]:
    """Lock the town and let the caller change it. Whatever viewers can see of the change becomes a `state` event."""
    with transaction.atomic():
        if not (locked := LOCKED_TOWN(town_id)):
            raise Town.DoesNotExist(f"There is no town {town_id}.")
        scene = Scene(locked[0])
        scene.watch()
        yield scene
        scene.announce()
        scene.save()
