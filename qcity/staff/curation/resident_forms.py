"""The form for a resident. Baselines and wants are offered once, to a newcomer; memories and actions never."""

from contextlib import suppress
from typing import Any, get_args

from django import forms

from agents import cast
from agents.llm import registry
from agents.llm.seam import ModelError
from qcity.staff.curation.input_form import Group, InputForm, prose_field, slug_field
from qcity.staff.curation.story_forms import WANTS, want_fields
from world import curation
from world.inputs import Payload, Refused
from world.loading import rows
from world.models import Town
from world.towns.schema import Baseline, ResidentSpec, Trait

BASELINES: tuple[str, ...] = get_args(Baseline)
TRAITS: tuple[str, ...] = get_args(Trait)
COLOURS = {"skin": "#dfa878", "hair": "#4a3028", "shirt": "#4f86c8", "trousers": "#6a5140"}
ALSO_KNOWN = ("nicknames", "pronouns", "species")
STYLES = ("hair_style", "accessory")


def cast_of(town: Town) -> list[ResidentSpec]:
    return [rows.resident_spec(resident) for resident in town.residents.filter(retired=False).order_by("id")]


def share_field(**options: Any) -> forms.FloatField:
    return forms.FloatField(min_value=0, max_value=1, **options)


class ResidentForm(InputForm):
    name = forms.CharField(max_length=40)
    slug = slug_field()
    nicknames = forms.CharField(max_length=340, required=False, help_text="With commas between. Chat can use them.")
    pronouns = forms.CharField(max_length=24, required=False, help_text='Such as "she/her".')
    species = forms.CharField(max_length=24, required=False, help_text='Such as "fox". Empty for a human.')
    role = forms.CharField(max_length=60, required=False, help_text='Such as "cafe owner".')
    biography = prose_field(
        1500,
        5,
        help_text="Third person: temperament, a want, and whom it crosses. An edit applies live; memories stay.",
    )
    voice = forms.CharField(max_length=200, required=False, help_text="How they talk, in a sentence, with no examples.")
    accept = forms.BooleanField(required=False, label="Go ahead despite the cast check")
    retired = forms.NullBooleanField(widget=forms.HiddenInput)
    """As it was when the form was opened."""
    concerns_title = "Cast check"
    groups = (
        Group("", ("name", "slug", *ALSO_KNOWN, "role", "home", "workplace", "model"), narrow=True),
        Group("Persona", ("biography", "voice")),
        Group("Look", (*COLOURS, *STYLES), narrow=True),
        Group("Traits", TRAITS, "From 0 to 1. Leave one empty to have it read from the biography.", narrow=True),
        Group("Baselines", BASELINES, "From 0 to 1. Set once: afterwards only sleep changes them.", narrow=True),
        Group("Wants", WANTS, "Given once: afterwards their wants come from what they live through."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        places = self.town.places.order_by("name")
        self.fields["home"] = forms.ChoiceField(choices=[(p.slug, p.name) for p in places if p.kind == "home"])
        workplaces = [("", "none"), *((place.slug, place.name) for place in places)]
        self.fields["workplace"] = forms.ChoiceField(choices=workplaces, required=False)
        self.fields["model"] = forms.ChoiceField(choices=self.model_choices(), required=False)
        for part, colour in COLOURS.items():
            self.fields[part] = forms.CharField(max_length=7, required=False, initial=colour, widget=forms.ColorInput)
        for part in STYLES:
            # The page adds the styles that the art can draw.
            self.fields[part] = style = forms.CharField(max_length=24, required=False)
            known = {word: word for word in (self[part].value(), self[part].initial) if word}
            style.widget = forms.Select(choices=[*known.items(), ("", "any")])
        self.fields.update({trait: share_field(required=False) for trait in TRAITS})
        if not self.row:
            for name, usual in cast.default_baselines().items():
                works = "{} to {} works well.".format(*cast.KNOWN_TO_WORK[name]) if name in cast.KNOWN_TO_WORK else ""
                self.fields[name] = share_field(initial=usual, help_text=works)
            self.fields.update(want_fields(self.town))

    def model_choices(self) -> list[tuple[str, str]]:
        names = [self.initial["model"]] if self.initial.get("model") else []
        with suppress(ModelError):
            names += registry.names()
        return [("", "the town's"), *((name, name) for name in dict.fromkeys(names))]

    def present(self) -> dict[str, Any]:
        resident = rows.resident_spec(self.row).model_dump()
        resident["nicknames"] = ", ".join(resident["nicknames"])
        return {**resident, **resident["traits"], **self.row.look, "retired": self.row.retired}

    def wants(self) -> list[Payload]:
        chosen = (want.split(":") for want in dict.fromkeys(self.given(*WANTS).values()))
        return [{"who": self.cleaned_data["slug"], aim: target} for aim, target in chosen]

    def as_input(self) -> tuple[str, Payload]:
        # A colour picker cannot be empty, so an untouched one must not fix a colour that the art was choosing.
        colours = [part for part in COLOURS if not self.row or part in self.row.look or part in self.changed_data]
        resident = self.given("slug", "name", *ALSO_KNOWN, "role", "home", "workplace", "biography", "voice", "model")
        resident |= {"look": self.given(*colours, *STYLES), "traits": self.given(*TRAITS)}
        if not self.row:
            return "add_resident", resident | {"baselines": self.given(*BASELINES), "wants": self.wants()}
        resident["sound"] = self.row.nature.get("sound", {})
        return "return_resident" if self.row.retired else "edit_resident", resident

    def clean(self) -> None:
        if self.row and self.row.retired and self.cleaned_data["retired"] is False:
            self.data = {**self.data, "retired": True}
            raise forms.ValidationError(
                f"Nothing is saved: {self.row} retired while your form was open. "
                "Bring back returns them, with these changes."
            )
        if self.errors:
            return
        try:
            resident = curation.parse(ResidentSpec, {k: v for k, v in self.as_input()[1].items() if k != "wants"})
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        before = cast_of(self.town)
        after = [*(other for other in before if other.slug != resident.slug), resident]
        known = {(frozenset(concern.residents), concern.key) for concern in cast.check(before)}
        self.concerns = [c.text for c in cast.check(after) if (frozenset(c.residents), c.key) not in known]
        if self.concerns and not self.cleaned_data["accept"]:
            raise forms.ValidationError("Nothing is saved yet: see the cast check below.")
