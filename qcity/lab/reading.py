"""From an experiment file to a checked design."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from qcity.lab.design import MAX_DAYS, Design, Measures
from world import clock
from world.towns.problems import Location, Problem, quote, suggest
from world.towns.source import Source, contents

SHIPPED = Path(__file__).with_name("experiments")
SHAPE = "An experiment file is a block of `key: value` lines, with at least name, town, hours and arms."


@dataclass(frozen=True)
class ExperimentFile:
    design: Design
    source: Source
    text: str
    folder: Path | None = None
    """Where paths in it start. A file that was not read from this machine may name none."""


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("*.yaml"))}


def read(path: Path) -> ExperimentFile:
    raw = contents(path, if_missing=f"The shipped experiments are: {', '.join(shipped())}.")
    return read_bytes(raw, str(path), path.parent)


def read_bytes(raw: bytes, name: str, folder: Path | None = None) -> ExperimentFile:
    source = Source.parse(raw, name, if_empty=f"The file is empty. {SHAPE}")
    if not isinstance(source.root.value, dict):
        raise source.error([Problem((), SHAPE)])
    return ExperimentFile(source.read_as(Design, _problems), source, source.text, folder)


def design_of(text: str) -> Design:
    return read_bytes(text.encode(), "the experiment").design


def _problems(design: Design) -> Iterator[Problem]:
    if bool(design.town) == bool(design.fork):
        cause = 'Give either "town", for a shipped town or a file, or "fork", for a town of this installation.'
        yield Problem(("fork",), cause)
    if not clock.MINUTE <= design.seconds <= MAX_DAYS * clock.DAY:
        cause = f'Say how long a run lasts with "hours" or "days": from a minute to {MAX_DAYS} days.'
        yield Problem(("hours" if design.hours else "days",), cause)
    if design.measures == Measures():
        yield Problem(("measures",), f"Ask for at least one measure. {suggest('', Measures.model_fields)}")
    news = [entry.name for entry in design.measures.news]
    yield from _repeats(("arms",), [arm.name for arm in design.arms], "arm")
    yield from _repeats(("seeds",), design.seeds, "seed")
    yield from _repeats(("residents",), design.residents, "resident")
    yield from _repeats(("measures", "news"), news, "news")
    yield from _repeats(("measures", "gatherings"), [entry.news for entry in design.measures.gatherings], "gathering")
    for index, gathering in enumerate(design.measures.gatherings):
        yield from unknown(("measures", "gatherings", index, "news"), gathering.news, news, "news")


def _repeats(at: Location, names: Sequence[object], what: str) -> Iterator[Problem]:
    for index, name in enumerate(names):
        if name in names[:index]:
            yield Problem((*at, index), f"The {what} {quote(name)} is given twice.")


def unknown(at: Location, name: str, known: Iterable[str], what: str) -> Iterator[Problem]:
    if name not in (names := list(known)):
        yield Problem(at, f"There is no {what} {quote(name)}. {suggest(name, names)}")
