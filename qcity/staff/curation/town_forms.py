"""Forms for the town as a whole, and for its ground."""

from typing import Any, get_args

from django import forms
from pydantic.fields import FieldInfo

from qcity.staff.curation import merging
from qcity.staff.curation.input_form import Group, InputForm, prose_field, slug_field, tile_field
from world import curation, population, weather
from world.inputs import Payload
from world.models import Place
from world.rules import Rules
from world.towns import layout
from world.towns.schema import Nouns, PlaceLook
from world.towns.values import MAX_SIDE

WORDS = tuple(Nouns.model_fields)
LONGEST_MAP = (MAX_SIDE + 2) * MAX_SIDE


class PauseForm(InputForm):
    paused = forms.BooleanField(required=False)

    def as_input(self) -> tuple[str, Payload]:
        return "pause", self.cleaned_data


class SpeedForm(InputForm):
    speed = forms.FloatField(min_value=curation.SLOWEST, max_value=curation.FASTEST)

    def as_input(self) -> tuple[str, Payload]:
        return "speed", self.cleaned_data


class WeatherForm(InputForm):
    weather = forms.ChoiceField(choices=[(kind, kind) for kind in weather.KINDS])

    def as_input(self) -> tuple[str, Payload]:
        return "weather", self.cleaned_data


class WellForm(InputForm):
    level = forms.IntegerField(min_value=0)

    def as_input(self) -> tuple[str, Payload]:
        return "well_level", self.cleaned_data


def rule_field(rule: FieldInfo) -> forms.Field:
    if rule.annotation is bool:
        return forms.BooleanField(required=False, help_text=rule.description or "")
    default = f"{rule.default:.4g}" if isinstance(rule.default, float) else rule.default
    help_text = f"{rule.description} Default: {default}."
    if words := get_args(rule.annotation):
        return forms.ChoiceField(choices=[(word, word) for word in words], help_text=help_text)
    limits = {key: getattr(limit, key) for limit in rule.metadata for key in ("ge", "le") if hasattr(limit, key)}
    number = forms.IntegerField if rule.annotation is int else forms.FloatField
    return number(min_value=limits.get("ge"), max_value=limits.get("le"), help_text=help_text)


class RulesForm(InputForm):
    name = forms.CharField(max_length=80, label="The town's name")
    premise = prose_field(300, 2, required=False, help_text="What sort of place it is. Residents and viewers are told.")
    accept = forms.BooleanField(required=False, label="Spill it")
    concerns_title = "The well would overflow"
    groups = (
        Group("", ("name", "premise")),
        Group("Its own words", WORDS, 'Such as "rum" for water. The well goes by the name of its place.', narrow=True),
        Group("Switches", tuple(n for n, rule in Rules.model_fields.items() if rule.annotation is bool), narrow=True),
        Group("Numbers", tuple(n for n, r in Rules.model_fields.items() if r.annotation is not bool), narrow=True),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields.update({name: rule_field(rule) for name, rule in Rules.model_fields.items()})
        self.fields.update({word: forms.CharField(max_length=30, required=False) for word in WORDS})

    def present(self) -> dict[str, Any]:
        return {
            "name": self.town.name,
            "premise": self.town.premise,
            **self.town.words,
            **dict(Rules(**self.town.rules)),
        }

    def as_input(self) -> tuple[str, Payload]:
        changed = {name: self.cleaned_data[name] for name in self.changed_data if name in Rules.model_fields}
        told = {"premise": self.cleaned_data["premise"], "words": {word: self.cleaned_data[word] for word in WORDS}}
        return "rules", {"name": self.cleaned_data["name"], "rules": changed, **told}

    def clean(self) -> None:
        if self.errors:
            return
        rules = Rules(well_capacity_each=self.cleaned_data["well_capacity_each"])
        if spilt := population.spill(self.town, rules, self.town.residents.filter(retired=False).count()):
            level = int(self.town.well_level)
            self.concerns = [f"It has {level} and could hold only {level - spilt}, so {spilt} would be lost for good."]
            if not self.cleaned_data["accept"]:
                raise forms.ValidationError("Nothing is saved yet: the well would overflow. See the end of the form.")


class GroundForm(InputForm):
    map_tool = "paint"
    brushes = layout.MARKS
    map = forms.CharField(
        label="The map as text",
        max_length=LONGEST_MAP,
        widget=forms.Textarea({"rows": 16, "wrap": "off", "spellcheck": "false"}),
        help_text="One character a tile. Add rows and columns here to make the town larger.",
    )

    def present(self) -> dict[str, Any]:
        return {"map": "\n".join(self.town.map)}

    def merge(self, shown: tuple[str, ...], sent: tuple[str, ...], now: tuple[str, ...]) -> merging.Merged:
        if shown == now or max(len(shown[0]), len(sent[0])) > LONGEST_MAP:
            return super().merge(shown, sent, now)
        text, clash = merging.merge_tiles(shown[0], sent[0], now[0])
        return merging.Merged((text,), clash)

    def explain_clash(self, now: tuple[Any, ...]) -> str:
        return "Some tiles that you painted were changed while your form was open. Apply again to paint over them."

    def as_input(self) -> tuple[str, Payload]:
        return "map", {"map": self.cleaned_data["map"].split()}


class PlaceForm(InputForm):
    map_tool = "plot"
    together = ("x", "y", "w", "h", "door_x", "door_y")
    name = forms.CharField(max_length=60, help_text='As residents say it: "the cafe".')
    slug = slug_field()
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in Place.KINDS])
    look = forms.ChoiceField(
        choices=[(look, look or "as its kind") for look in get_args(PlaceLook)],
        required=False,
        help_text="A tavern is a cafe with this look, and a ship is a home. Only the well can be a barrel.",
    )
    x = tile_field("x")
    y = tile_field("y")
    w = tile_field("Width", 1)
    h = tile_field("Height", 1)
    door_x = tile_field("Door x")
    door_y = tile_field("Door y")
    groups = (
        Group("", ("name", "slug", "kind", "look")),
        Group(
            "Ground",
            ("x", "y", "w", "h", "door_x", "door_y"),
            "Drag on the map to mark it out, then click to move its door. A building's door is below its south wall.",
            narrow=True,
        ),
    )

    def as_input(self) -> tuple[str, Payload]:
        door = [self.cleaned_data["door_x"], self.cleaned_data["door_y"]]
        place = self.given("slug", "name", "kind", "look", "x", "y", "w", "h") | {"door": door}
        return "edit_place" if self.row else "add_place", place
