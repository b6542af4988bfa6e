"""From a cut to a file: voices, then the timing that they decide, then pictures."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from audience import broadcast
from qcity.episodes import editing, encoding, footage, programs, sound, studio, timing
from qcity.episodes.cut import Cut
from qcity.episodes.programs import RenderError
from qcity.voices import synthesis
from world.models import Town

VOICES_SHARE = 0.4
"""Of the time that a render takes."""


@dataclass(frozen=True)
class Film:
    video: Path
    poster: Path
    shots: list[timing.Shot]
    mute: str
    """Why nobody is heard; empty if they are."""

    @property
    def seconds(self) -> float:
        return self.shots[-1].end


@contextmanager
def render(
    town: Town,
    cut: Cut,
    *,
    vertical: bool = False,
    view: str = "2d",
    progress: Callable[[float], None] = lambda share: None,
) -> Iterator[Film]:
    """Its files last as long as the block. Raises RenderError, or whatever `progress` does in order to stop it."""
    if lacking := programs.lacking():
        raise RenderError(lacking)
    clips, lengths, mute = voice(town, cut, lambda share: progress(share * VOICES_SHARE))
    shots = timing.lay_out(cut, lengths)
    with tempfile.TemporaryDirectory(prefix="qcity-episode-") as name:
        folder = Path(name)
        sound.mix(shots, clips, folder / encoding.SOUND)
        shoot(
            town, cut, shots, folder, vertical, lambda share: progress(VOICES_SHARE + share * (1 - VOICES_SHARE)), view
        )
        yield Film(folder / encoding.VIDEO, folder / encoding.POSTER, shots, mute)


def voice(
    town: Town, cut: Cut, progress: Callable[[float], None] = lambda share: None
) -> tuple[dict[int, np.ndarray], list[float], str]:
    """The clips for `sound.mix`, the seconds of each line, and why nobody is heard if that is so."""
    try:
        recorded = sound.record(town, cut, progress)
        mute = "" if any(map(len, recorded)) else f"No voice reads the language {cut.language!r}."
    except synthesis.Unavailable as error:
        recorded, mute = [], str(error)
    clips = {id(line): clip for line, clip in zip(cut.lines, recorded, strict=False) if len(clip)}
    scripts = [(line, sound.script(scene, line, cut.language)) for scene in cut.scenes for line in scene.lines]
    lengths = [
        len(clips[id(line)]) / synthesis.RATE if id(line) in clips else editing.reading_seconds(text, cut.language)
        for line, text in scripts
    ]
    return clips, lengths, mute


def shoot(
    town: Town,
    cut: Cut,
    shots: list[timing.Shot],
    folder: Path,
    vertical: bool,
    progress: Callable[[float], None],
    view: str = "2d",
) -> None:
    frame, rate = replace(encoding.TALL if vertical else encoding.WIDE, view=view), encoding.FRAMES_A_SECOND
    count = round(shots[-1].end * rate)
    reel = footage.reel(town, cut, shots, broadcast.air(town.pk).seq)
    reel |= frame.for_reel() | {"rate": rate, "frames": count}
    with closing(studio.frames(reel)) as pixels:
        poster = int(shots[0].lines[0].start * rate)
        encoding.encode(pixels, frame, folder, poster=poster, done=lambda frames: progress(frames / count))
