"""Forms for object types, and for objects with their notes and pictures."""

from typing import Any

from django import forms

from moderation.gate import Verdict
from moderation.models import Utterance
from qcity.engine import notes
from qcity.staff.curation import picture_form
from qcity.staff.curation.input_form import Group, InputForm, prose_field, slug_field, tile_field
from world import needs
from world.inputs import Payload
from world.models import ThingType
from world.towns import values

REACH = {
    "sight": "Seen from some way off.",
    "hearing": "Heard within earshot.",
    "touch": "Felt when holding it or standing on it.",
    "warmth": "Felt from close by.",
    "taste": "Tasted while using it.",
}


class ObjectTypeForm(InputForm):
    name = forms.CharField(max_length=60, help_text='Without an article: "paper lantern".')
    slug = slug_field()
    portable = forms.BooleanField(required=False, initial=True, help_text="Residents may pick it up.")
    use = forms.CharField(max_length=80, required=False, help_text='What one does with it: "play the fiddle".')
    groups = (
        Group("", ("name", "slug", "portable")),
        Group("Senses", ThingType.SENSES, "A whole sentence for each, as a resident would notice it."),
        Group("Use", ("use",)),
        Group("Effects", needs.NAMES, "The points, from -100 to 100, that one use adds to each need.", narrow=True),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for sense in ThingType.SENSES:
            self.fields[sense] = forms.CharField(max_length=200, required=False, help_text=REACH[sense])
        for need in needs.NAMES:
            self.fields[need] = forms.FloatField(min_value=-100, max_value=100, required=False)

    def present(self) -> dict[str, Any]:
        return {**super().present(), **self.row.senses, **self.row.effects}

    def as_input(self) -> tuple[str, Payload]:
        kind = self.given("slug", "name", "portable", "use")
        kind |= {"senses": self.given(*ThingType.SENSES), "effects": self.given(*needs.NAMES)}
        return "edit_object_type" if self.row else "add_object_type", kind


class ObjectForm(picture_form.PictureForm):
    map_tool = "tile"
    together = ("x", "y")
    type = forms.ChoiceField(label="Object")
    x = tile_field("x")
    y = tile_field("y")
    note = prose_field(values.MAX_NOTE, 3, required=False, help_text="Residents can read it once it passes moderation.")
    groups = (
        Group("", ("type",)),
        Group("", ("x", "y"), "Click a tile on the map.", narrow=True),
        Group("", ("note",)),
        picture_form.GROUP,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.written: Utterance | None = None
        self.verdict: Verdict | None = None
        super().__init__(*args, **kwargs)
        choices = self.town.thing_types.order_by("name").values_list("slug", "name")
        self.fields["type"] = kind = forms.ChoiceField(label="Object", choices=list(choices), disabled=bool(self.row))
        kind.widget.attrs["data-live"] = not self.row

    def present(self) -> dict[str, Any]:
        self.written = notes.standing([self.row]).get(self.row.note)
        return super().present() | {"type": self.row.type.slug, "note": self.written.text if self.written else ""}

    def clean_note(self) -> str:
        try:
            text: str = values.tidy(self.cleaned_data["note"])
        except ValueError as error:
            raise forms.ValidationError(f"A note {error}.") from None
        if not text or text != self.initial.get("note"):
            self.written = None
            self.verdict = notes.check(text, self.town.slug, self.town.language) if text else None
        if self.verdict and self.verdict.verdict == "reject":
            raise forms.ValidationError(notes.explain(self.verdict))
        return text

    def submit(self) -> bool:
        if not (self.is_valid() and self.verdict):
            return super().submit()
        town = self.town
        self.written = notes.record(
            self.cleaned_data["note"], self.verdict, town.slug, town.language, author=self.source
        )
        if not super().submit():
            notes.discard([self.written])
            return False
        if not self.verdict.approved:
            self.warnings.append(notes.explain(self.verdict))
        return True

    def as_input(self) -> tuple[str, Payload]:
        carried = {"note": self.written.pk if self.written else None} | self.picture_input()
        if not self.row:
            return "place_object", self.given("type", "x", "y") | carried
        moved = self.given("x", "y") if {"x", "y"} & set(self.changed_data) else {}
        return "edit_object", {"object": self.row.number} | moved | carried
