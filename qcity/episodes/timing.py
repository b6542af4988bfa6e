"""When each scene and line of a cut begins and ends, given how long its lines take to say."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from qcity.episodes.cut import LONGEST_SECONDS, SHORTEST_SECONDS, Cut, Line, Scene

LEAD_IN = {"card": 0.4, "flashback": 0.7, "action": 0.7}
"""Seconds in which to take in a new picture, before anything is said."""
JINGLE = 1.3
"""Before the title and the cliffhanger, in place of that."""
PAUSE = {"title": 1.2, "outcome": 1.2}
BREATH = 0.45
BRIEFEST = 1.8
LAST_LOOK = 2.0


@dataclass(frozen=True)
class TimedLine:
    line: Line
    start: float
    said: float
    """When the voice stops."""
    end: float


@dataclass(frozen=True)
class Shot:
    scene: Scene
    start: float
    lines: tuple[TimedLine, ...]

    @property
    def end(self) -> float:
        return self.lines[-1].end


def lay_out(cut: Cut, spoken: Iterable[float]) -> list[Shot]:
    """`spoken` is the seconds of each line in turn. The whole lasts one to three minutes, whatever they are."""
    lengths = iter(spoken)
    scenes = [(scene, [next(lengths) for _ in scene.lines]) for scene in cut.scenes]
    shots = in_a_row(scenes, 0)
    # Slow voices. The story before the last scene goes, whole.
    while shots[-1].end > LONGEST_SECONDS and len(scenes) > 2:
        cards = [place for place, (scene, _) in enumerate(scenes[:-1]) if scene.kind == "card"]
        del scenes[cards[-1] if len(cards) > 2 else -2 : -1]
        shots = in_a_row(scenes, 0)
    lines = sum(len(scene.lines) for scene, _ in scenes)
    return in_a_row(scenes, max(0, SHORTEST_SECONDS + 0.1 - shots[-1].end) / lines)


def in_a_row(scenes: list[tuple[Scene, list[float]]], slack: float) -> list[Shot]:
    """Each scene comes with the seconds of its lines. `slack` is added to every line."""
    shots, now = [], 0.0
    for scene, lengths in scenes:
        start, timed = now, []
        now += JINGLE if scene.lines[0].role in ("title", "cliffhanger") else LEAD_IN[scene.kind]
        for line, length in zip(scene.lines, lengths, strict=True):
            timed.append(
                TimedLine(line, now, now + length, now + max(BRIEFEST, length) + PAUSE.get(line.role, BREATH) + slack)
            )
            now = timed[-1].end
        shots.append(Shot(scene, start, tuple(timed)))
    *before, last = shots[-1].lines
    return [*shots[:-1], replace(shots[-1], lines=(*before, replace(last, end=last.end + LAST_LOOK)))]
