"""The reader of YAML files, for towns and experiments alike. Each mistake is reported with its line and its cause."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeVar

from pydantic import BaseModel, ValidationError

from world.towns import decoding, document, wording
from world.towns.problems import Problem, TownFileError, Unreadable

Shape = TypeVar("Shape", bound=BaseModel)


@dataclass(frozen=True)
class Source:
    """A parsed file, kept so that later checks can name lines too."""

    name: str
    root: document.Node
    text: str = ""

    @classmethod
    def parse(cls, raw: bytes, name: str, *, if_empty: str = document.NO_TOWN) -> Self:
        try:
            text = decoding.decode(raw)
            return cls(name, document.parse(text, if_empty=if_empty), text)
        except Unreadable as error:
            raise TownFileError(name, [error.problem]) from None

    def read_as(self, shape: type[Shape], check: Callable[[Shape], Iterable[Problem]]) -> Shape:
        """`check` finds what is wrong between values that are each right by themselves."""
        try:
            found = shape.model_validate(self.root.value)
        except ValidationError as error:
            raise self.error(wording.problems_in(error, shape)) from None
        if problems := list(check(found)):
            raise self.error(problems)
        return found

    def locate(self, problem: Problem) -> Problem:
        return replace(problem, line=self.root.line_of(problem.at))

    def error(self, problems: Iterable[Problem]) -> TownFileError:
        return TownFileError(self.name, [self.locate(problem) for problem in problems])


def contents(path: Path, *, if_missing: str = "") -> bytes:
    """One byte more than a file may have is read, so that a larger one can be refused."""
    try:
        with path.open("rb") as file:
            return file.read(decoding.MAX_BYTES + 1)
    except OSError as error:
        hint = if_missing * isinstance(error, FileNotFoundError)
        raise TownFileError(str(path), [Problem((), f"Cannot read it: {error.strerror}. {hint}".strip())]) from None
