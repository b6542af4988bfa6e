"""A video's lines as data to keep, and as WebVTT."""

from collections.abc import Iterable
from html import escape
from typing import Any

from qcity.episodes.timing import TimedLine


def of(timed: TimedLine) -> dict[str, Any]:
    line = timed.line
    said = {"speech": line.speech, "speaker": line.cast[0]} if line.speech else {}
    return {"start": round(timed.start, 2), "end": round(timed.end, 2), "role": line.role, "plain": line.plain, **said}


def webvtt(cues: Iterable[tuple[float, float, str]], placing: str = "") -> str:
    written = (
        f"{_stamp(start)} --> {_stamp(end)} {placing}".rstrip() + "\n" + escape(" ".join(text.split()), quote=False)
        for start, end, text in cues
    )
    return "\n\n".join(("WEBVTT", *written)) + "\n"


def _stamp(seconds: float) -> str:
    whole, thousandths = divmod(round(seconds * 1000), 1000)
    return f"{whole // 60:02}:{whole % 60:02}.{thousandths:03}"
