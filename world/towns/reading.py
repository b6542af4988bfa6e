"""From a town file to a checked definition."""

from dataclasses import dataclass
from pathlib import Path

from world.towns import coherence
from world.towns.problems import Problem, quote
from world.towns.schema import FORMAT, Definition
from world.towns.source import Source, contents


@dataclass(frozen=True)
class TownFile:
    definition: Definition
    source: Source


def read(path: Path) -> TownFile:
    return read_bytes(contents(path), str(path))


def read_bytes(raw: bytes, name: str) -> TownFile:
    source = Source.parse(raw, name)
    data = source.root.value
    # Before all else: a later format's keys would otherwise be reported as mistakes.
    if isinstance(data, dict) and data.get("format") not in (None, str(FORMAT), f"{FORMAT}.0"):
        cause = f"This version of Q City reads format {FORMAT}, not {quote(data['format'])}."
        raise source.error([Problem(("format",), cause)])
    return TownFile(source.read_as(Definition, coherence.check), source)
