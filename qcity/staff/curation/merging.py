"""Joining a curator's edits to whatever else has changed since their form was opened."""

from itertools import zip_longest
from typing import Any, NamedTuple

from django import forms


class Merged(NamedTuple):
    value: Any
    clash: bool
    """Both changed it, differently. `value` is then the curator's."""


def merge(shown: Any, sent: Any, now: Any) -> Merged:
    return Merged(now, False) if sent == shown else Merged(sent, now not in (shown, sent))


def merge_tiles(shown: str, sent: str, now: str) -> Merged:
    """Maps as text, tile by tile."""
    rows = zip_longest(shown.split(), sent.split(), now.split(), fillvalue="")
    tiles = [[merge(*marks) for marks in zip_longest(*row, fillvalue="")] for row in rows]
    text = "\n".join("".join(tile.value for tile in row) for row in tiles)
    return Merged(text.strip(), any(tile.clash for row in tiles for tile in row))


def comparable(field: forms.Field, value: Any) -> Any:
    """One spelling for a value, whether it comes from a browser or from a row."""
    try:
        value = field.to_python(value)
    except forms.ValidationError:
        return value
    return value.replace("\r\n", "\n") if isinstance(value, str) else value
