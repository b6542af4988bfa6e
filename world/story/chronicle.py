"""Story events: typed arguments, the names that they stood for, and the events that they rested on."""

from collections.abc import Iterable, Iterator
from dataclasses import is_dataclass
from typing import Any

from world.models import Event
from world.scene import Scene
from world.story import patterns
from world.terms import pack

NAMING = frozenset(
    {"resident", "listener", "to", "who", "whom", "what", "place", "good", "project", "law", "gathering", "winner"}
    | {"votes", "candidates"}
)
"""The arguments that hold slugs."""


def record(scene: Scene, type: str, salience: int, causes: Iterable[int] = (), **arguments: Any) -> Event:
    """Names and the town's own words are kept with the event, to tell it by after they have gone or changed."""
    data = {key: pack(value) if is_dataclass(value) else value for key, value in arguments.items()}
    if patterns.turns(type, data):
        scene.story.turned = scene.town.time
    data |= {"names": names_in(scene, data), "causes": list(dict.fromkeys(filter(None, causes)))}
    return scene.emit(type, salience, **data, **({"vernacular": own} if (own := scene.vernacular) else {}))


def names_in(scene: Scene, data: dict[str, Any]) -> dict[str, str]:
    return {slug: name for slug in _slugs(data) if (name := name_of(scene, slug))}


def _slugs(value: Any, naming: bool = False) -> Iterator[str]:
    if isinstance(value, str) and naming:
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _slugs(item, naming)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from [key] if naming else _slugs(item, key in NAMING)


def name_of(scene: Scene, slug: str) -> str:
    story = scene.story
    for index in (scene.residents, scene.places, story.goods, story.projects, story.gatherings, story.laws):
        if slug in index:
            return index[slug].name
    return ""
