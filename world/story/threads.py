"""The observer that follows stories through the log. It reads events alone, and no resident perceives it."""

from typing import Any

from world import rows
from world.models import Event, Thread
from world.scene import Scene
from world.story import patterns

OPEN = rows.Query(lambda town: Thread.objects.filter(town=town, closed=None).order_by("number"))
BEATS_KEPT = 40
FIRST_BEATS = 5
LAST_BEATS = 10
CAST = 5
LEADING = 6
"""The salience at which a beat brings its people into the cast."""


class Observer:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._open: dict[str, Thread] | None = None
        self._changed: dict[int, Thread] = {}

    @property
    def open(self) -> dict[str, Thread]:
        if self._open is None:
            self._open = {thread.subject: thread for thread in OPEN(self.scene.town.pk)}
        return self._open

    def follow(self) -> None:
        for event in list(self.scene.events):
            if "names" in event.data and event.type not in patterns.UNTOLD:
                self._read(event)
        for thread in [thread for thread in self.open.values() if self._orphaned(thread)] if self._left() else ():
            self._announce(thread, "closed", (), "abandoned")

    def _left(self) -> bool:
        return any(event.type == "retired" for event in self.scene.events)

    def _orphaned(self, thread: Thread) -> bool:
        """Whether it followed the want of someone who has left the town."""
        first = thread.beats[0]
        return bool(first["type"] == "want" and first["data"]["resident"] not in self.scene.residents)

    def _read(self, event: Event) -> None:
        data = event.data
        opening, ending = patterns.opening(event.type, data), patterns.ending(event.type, data)
        about = {*patterns.subjects(event.type, data), *(ending or ())[:1]}
        # An answer, and the outcome of a search, belong wherever what led to them did.
        led = data["causes"][:1] if data.get("re") or event.type in ("searched", "forfeit") else []
        for subject, thread in list(self.open.items()):
            if subject in about or any(beat["seq"] in led for beat in thread.beats):
                self._add(thread, event)
                outcome = ending[1] if ending and ending[0] == subject else ""
                self._announce(thread, "closed" if outcome else "advanced", [event.seq], outcome)
        if opening and opening[1] not in self.open:
            kind, subject = opening
            thread = self.open[subject] = Thread(
                town=self.scene.town, number=self.scene.story.number(), kind=kind, subject=subject
            )
            self._add(thread, event)
            self._announce(thread, "open", [event.seq])

    def _add(self, thread: Thread, event: Event) -> None:
        leads = event.type == "stands" if thread.kind == "election" else not thread.beats or event.salience >= LEADING
        if leads:
            thread.cast = list(dict.fromkeys([*thread.cast, *patterns.cast(event.type, event.data)]))[:CAST]
        beats = [*thread.beats, event.public()]
        if len(beats) > BEATS_KEPT:  # Each day's recap needs that day's turns, so the dullest goes and not the oldest.
            beats.remove(min(beats[FIRST_BEATS:-LAST_BEATS], key=lambda beat: beat["salience"]))
        thread.beats = beats

    def _announce(self, thread: Thread, status: str, causes: Any, outcome: str = "") -> None:
        told = {"thread": thread.number, "kind": thread.kind, "cast": thread.cast, "status": status}
        told |= {"opening": thread.beats[0]["data"], "causes": list(causes)} | ({"outcome": outcome} if outcome else {})
        seq = self.scene.emit("thread", 2, **told).seq
        if status == "open":
            thread.opened = seq
        elif status == "closed":
            thread.closed, thread.outcome = seq, outcome
            del self.open[thread.subject]
        self._changed[thread.number] = thread

    def save(self) -> None:
        fields = ("cast", "beats", "closed", "outcome")
        stored = [thread for thread in self._changed.values() if thread.pk]
        rows.write(Thread, {thread.pk: {name: getattr(thread, name) for name in fields} for thread in stored})
        Thread.objects.bulk_create(thread for thread in self._changed.values() if not thread.pk)
        self._changed = {}
