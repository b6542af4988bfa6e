"""Reads a benchmark's JSON Lines file, and names the line and the cause of any fault in it."""

from pathlib import Path
from typing import TypeVar

from django.core.management import CommandError
from pydantic import BaseModel, ValidationError

from world import plaintext

Record = TypeVar("Record", bound=BaseModel)

MAX_BYTES = 50_000_000


def read(file: str | None, shape: type[Record]) -> list[Record]:
    if not file:
        raise CommandError(f"Name a JSON Lines file whose lines have: {', '.join(shape.model_fields)}.")
    records = []
    for number, line in enumerate(_text(file).replace("\r\n", "\n").replace("\r", "\n").split("\n"), start=1):
        if line := line.strip(" \t\ufeff"):
            try:
                records.append(shape.model_validate_json(line))
            except ValidationError as error:
                fault = error.errors()[0]
                where = ".".join(map(str, fault["loc"]))
                cause = fault["msg"].removeprefix("Value error, ").replace(" at line 1 column", " at column")
                raise CommandError(f"{file}, line {number}: {where + ': ' if where else ''}{cause}.") from None
    if not records:
        raise CommandError(f"{file} is empty.")
    return records


def _text(file: str) -> str:
    try:
        with Path(file).open("rb") as opened:
            raw = opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise CommandError(f"Could not read {file}: {error.strerror}.") from None
    if len(raw) > MAX_BYTES:
        raise CommandError(f"{file} is larger than {MAX_BYTES // 1_000_000} MB.")
    try:
        return plaintext.decode(raw)
    except plaintext.NotText as error:
        raise CommandError(f"{file}, line {error.line}: this is not UTF-8 or UTF-16 text.") from None
