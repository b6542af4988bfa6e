"""A form that saves nothing itself: it becomes an input, and the input's outcome becomes its result."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms

from qcity.engine import curating
from qcity.staff.curation import merging
from world.inputs import Payload
from world.models import Town
from world.towns.values import MAX_SIDE


@dataclass(frozen=True)
class Group:
    legend: str
    fields: tuple[str, ...]
    help: str = ""
    narrow: bool = False
    """Short fields, several to a row."""


class InputForm(forms.Form):
    groups: tuple[Group, ...] = ()
    map_tool = ""
    """What a click on the map does beside this form; empty for no map."""
    together: tuple[str, ...] = ()
    """Fields that make sense only as a whole, such as x and y."""
    concerns_title = ""

    def __init__(
        self, data: Mapping[str, Any] | None, town: Town, row: Any = None, *, source: str, files: Any = None
    ) -> None:
        self.town, self.row, self.source = town, row, source
        self.warnings: list[str] = []
        self.concerns: list[str] = []
        """What the curator must tick `accept` to go ahead with."""
        super().__init__(
            None if data is None else dict(data.items()), files, initial=self.present() if row else {}, label_suffix=""
        )
        if row and "slug" in self.fields:
            self.fields["slug"].disabled = True

    def present(self) -> dict[str, Any]:
        """The fields' values for the row as it stands."""
        return {name: getattr(self.row, name) for name in self.base_fields if hasattr(self.row, name)}

    def full_clean(self) -> None:
        clashes = self.catch_up() if self.is_bound and self.row else {}
        super().full_clean()
        for name, now in clashes.items():
            self.add_error(name, self.explain_clash(now))

    def catch_up(self) -> dict[str, Any]:
        """Take the row's present value for whatever the curator left as it was shown. Returns what both changed."""
        names = [field.name for _, fields in self.sections() for field in fields if not field.field.disabled]
        data, clashes = dict(self.data), {}
        for unit in filter(None, [self.together, *((name,) for name in names if name not in self.together)]):
            shown, sent, now = zip(*map(self.versions, unit), strict=True)
            merged = self.merge(shown, sent, now)
            data |= dict(zip(unit, merged.value, strict=True))
            data |= {self.add_initial_prefix(name): value for name, value in zip(unit, now, strict=True)}
            if merged.clash:
                clashes[unit[0]] = now
        self.data = data
        return clashes

    def versions(self, name: str) -> list[Any]:
        """A field's value as it was shown, as it was sent, and as it now is."""
        field = self[name]
        shown = self.data.get(field.html_initial_name, field.initial)
        return [merging.comparable(field.field, value) for value in (shown, field.data, field.initial)]

    def merge(self, shown: tuple[Any, ...], sent: tuple[Any, ...], now: tuple[Any, ...]) -> merging.Merged:
        return merging.merge(shown, sent, now)

    def explain_clash(self, now: tuple[Any, ...]) -> str:
        value = ", ".join("empty" if part in (None, "") else str(part) for part in now)
        return f"This was changed while your form was open. It is now: {value}. Apply again to replace that."

    def as_input(self) -> tuple[str, Payload]:
        raise NotImplementedError

    def given(self, *names: str, prefix: str = "") -> dict[str, Any]:
        """The named fields that were filled in."""
        values = {name: self.cleaned_data[prefix + name] for name in names}
        return {name: value for name, value in values.items() if value is not None and value != ""}

    def submit(self) -> bool:
        """Whether the town took it. If not, the reason is among the form's errors."""
        if not self.is_valid():
            return False
        outcome = curating.ask(self.town, *self.as_input(), source=self.source)
        if outcome.status == "refused":
            self.add_error(None, f"Refused: {outcome.reason}")
        return outcome.status == "applied"

    def sections(self) -> Iterator[tuple[Group, list[forms.BoundField]]]:
        for group in self.groups or (Group("", tuple(self.fields)),):
            if shown := [self[name] for name in group.fields if name in self.fields]:
                for field in shown:
                    field.field.show_hidden_initial = bool(self.row)  # Sent back, for `catch_up`.
                yield group, shown


def slug_field() -> forms.CharField:
    return forms.CharField(max_length=50, help_text="Latin letters, digits and hyphens. It cannot change later.")


def tile_field(label: str, least: int = 0, *, required: bool = True) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=MAX_SIDE, required=required)


def prose_field(longest: int, rows: int, **options: Any) -> forms.CharField:
    return forms.CharField(max_length=longest, widget=forms.Textarea({"rows": rows, "dir": "auto"}), **options)
