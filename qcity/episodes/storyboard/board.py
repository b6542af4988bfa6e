"""A storyboard as plain data, and the folder that holds it with its pictures and sound."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from django.utils import translation
from django.utils.translation import gettext as _
from pydantic import BaseModel

from audience import broadcast
from qcity.episodes import encoding, footage, programs, rendering, sound, studio, subtitles, timing
from qcity.episodes.cut import Cut, Words, in_language
from qcity.episodes.material import Day
from qcity.episodes.programs import RenderError
from qcity.episodes.storyboard import prompts
from world import snapshots
from world.models import Town

MOST_SHOTS = 4
LINGER = 0.4
"""Seconds added to each line, since each has a picture of its own to take in."""
INDEX, SUBTITLES = "storyboard.json", "subtitles.vtt"
FIRST_FRAME, WORDS = "shot-%d.png", "words-%d.png"


class Panel(BaseModel):
    """One shot, which has one line."""

    number: int
    seq: int
    """The event that it shows."""
    start: float
    end: float
    prompt: str
    """The action, the cast's likenesses, the setting, the camera and the style, joined."""
    action: str
    cast: list[str]
    setting: str
    camera: str
    line: dict[str, Any]
    first_frame: str
    words: str
    """The question and the subtitle on a clear ground, to lay over the shot."""


class Storyboard(BaseModel):
    format: Literal[1] = 1
    town: str
    day: int
    thread: int
    language: str
    question: Words
    width: int
    height: int
    style: str
    avoid: str = prompts.AVOID
    cast: dict[str, str]
    shots: list[Panel]
    sound: str = encoding.SOUND
    mute: str
    """Why nobody is heard; empty if they are."""


def write(town: Town, day: Day, cut: Cut, folder: Path, *, vertical: bool = False, view: str = "2d") -> Storyboard:
    """`cut` is an excerpt of `day`. Raises RenderError."""
    if lacking := programs.lacking():
        raise RenderError(lacking)
    clips, lengths, mute = rendering.voice(town, cut)
    shots = timing.in_a_row([(scene, [length]) for scene, length in zip(cut.scenes, lengths, strict=True)], LINGER)
    sound.mix(shots, clips, folder / encoding.SOUND)
    frame = replace(encoding.TALL if vertical else encoding.WIDE, view=view)
    _draw(town, cut, shots, frame, folder)

    beats = day.events | {beat["seq"]: beat for story in day.stories for beat in story.beats}
    panels, cast = list[Panel](), dict[str, str]()
    for number, shot in enumerate(shots, 1):
        line = shot.lines[0].line
        direction = prompts.direct(
            line, beats[line.seq], snapshots.at(town, line.seq), close=_is_close(number), view=view
        )
        cast |= direction.cast
        panels.append(_panel(number, shot, direction))
    board = Storyboard(
        town=town.name,
        day=cut.day,
        thread=cut.threads[0],
        language=cut.language,
        question=cut.title,
        width=frame.width * encoding.ENLARGED,
        height=frame.height * encoding.ENLARGED,
        style=prompts.STYLES[view],
        cast=cast,
        shots=panels,
        mute=mute,
    )
    said = (
        (each.line["start"], each.line["end"], each.line.get("speech") or in_language(each.line["plain"], cut.language))
        for each in panels
    )
    (folder / SUBTITLES).write_text(subtitles.webvtt(said), "utf-8")
    (folder / INDEX).write_text(board.model_dump_json(indent=1), "utf-8")
    return board


def read(folder: Path) -> Storyboard:
    return Storyboard.model_validate_json((folder / INDEX).read_bytes())


def _is_close(number: int) -> bool:
    """Far and close by turns. Two shots from one spot would jump back to their first frame."""
    return number % 2 == 0


def _panel(number: int, shot: timing.Shot, direction: prompts.Direction) -> Panel:
    return Panel(
        number=number,
        seq=shot.scene.seq,
        start=round(shot.start, 2),
        end=round(shot.end, 2),
        prompt=direction.prompt,
        action=direction.action,
        cast=list(direction.cast),
        setting=direction.setting,
        camera=direction.camera,
        line=subtitles.of(shot.lines[0]),
        first_frame=FIRST_FRAME % number,
        words=WORDS % number,
    )


def _draw(town: Town, cut: Cut, shots: list[timing.Shot], frame: encoding.Frame, folder: Path) -> None:
    """static/film/stills.js gives two frames for each shot: its picture, and then its words."""
    reel = footage.reel(town, cut, shots, broadcast.air(town.pk).seq)
    with translation.override(cut.language):
        label = _("Made by a video model")
    for number, shot in enumerate(reel["shots"], 1):
        shot |= {"when": label, "close": _is_close(number)}
    reel |= frame.for_reel() | {"rate": encoding.FRAMES_A_SECOND}
    with closing(studio.frames(reel | {"frames": 2 * len(shots), "stills": True})) as drawn:
        pixels = b"".join(drawn)
    size, enlarge = frame.size, frame.enlarging
    # Wan refuses a first frame that has an alpha channel.
    programs.ffmpeg(
        [
            *("-f", "rawvideo", "-pixel_format", "rgba", "-video_size", size, "-i", "pipe:"),
            *("-vf", f"select=not(mod(n\\,2)),format=rgb24,{enlarge}", "-vsync", "0", FIRST_FRAME),
            *("-vf", f"select=mod(n\\,2),{enlarge}", "-vsync", "0", WORDS),
        ],
        folder,
        feed=pixels,
    )
