"""An episode in words for one reader: for its page, its link preview, its subtitles and the feed."""

from dataclasses import dataclass
from typing import Any

from django.utils import translation

from qcity.episodes import subtitles, titles
from qcity.episodes.cut import Words, in_language
from qcity.episodes.models import AnimatedScene, Episode


@dataclass(frozen=True)
class Entry:
    """In the active language."""

    episode: Episode
    names: dict[str, str]

    @property
    def title(self) -> str:
        return _read(self.episode.title)

    @property
    def dateline(self) -> str:
        episode = self.episode
        return titles.dateline(episode.town.name, episode.day, self.names.get(episode.follow, episode.follow))

    @property
    def blurb(self) -> str:
        return " ".join(map(_read, self.episode.questions))

    @property
    def transcript(self) -> list[dict[str, Any]]:
        return _transcript(self.episode.subtitles, self.names)

    def webvtt(self) -> str:
        """The plain sentences, above the ones in the picture."""
        return _webvtt(self.transcript)


@dataclass(frozen=True)
class SceneEntry:
    """The same for a scene by a video model."""

    scene: AnimatedScene
    names: dict[str, str]

    @property
    def title(self) -> str:
        return _read(self.scene.title)

    @property
    def dateline(self) -> str:
        return titles.dateline(self.scene.town.name, self.scene.day, "")

    @property
    def transcript(self) -> list[dict[str, Any]]:
        return _transcript(self.scene.subtitles, self.names)

    def webvtt(self) -> str:
        return _webvtt(self.transcript)


def _transcript(lines: list[dict[str, Any]], names: dict[str, str]) -> list[dict[str, Any]]:
    return [line | {"plain": _read(line["plain"]), "speaker": names.get(line.get("speaker", ""), "")} for line in lines]


def _webvtt(transcript: list[dict[str, Any]]) -> str:
    return subtitles.webvtt(((line["start"], line["end"], line["plain"]) for line in transcript), "line:3")


def _read(sentence: Words) -> str:
    return in_language(sentence, translation.get_language() or "")
