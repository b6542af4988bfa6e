"""Forms for goods and turns of fortune, and the fields for a newcomer's wants."""

from typing import Any, get_args

from django import forms

from qcity.staff.curation.input_form import Group, InputForm, slug_field
from world import plot_curation, scene
from world.inputs import Payload
from world.models import Town
from world.story import dealing

FORTUNES: tuple[str, ...] = get_args(plot_curation.Fortune.model_fields["fortune"].annotation)
WANTS = ("want_1", "want_2", "want_3")
FEELINGS = {"love": "win the heart of", "befriend": "befriend", "grudge": "get even with", "amends": "make it up to"}
SAVINGS = 10


def buckets_field(initial: int, help_text: str) -> forms.IntegerField:
    return forms.IntegerField(min_value=0, max_value=1000, initial=initial, help_text=help_text)


class FortuneForm(InputForm):
    fortune = forms.ChoiceField(choices=[(kind, kind) for kind in FORTUNES])

    def as_input(self) -> tuple[str, Payload]:
        return "fortune", self.cleaned_data


class GoodForm(InputForm):
    name = forms.CharField(max_length=60, help_text='As residents say it: "a silver cup".')
    slug = slug_field()
    lies = forms.ChoiceField(
        label="It is", choices=[("open", "in the open"), ("hidden", "hidden"), ("for_sale", "for sale")]
    )
    worth = buckets_field(3, "Its price, in buckets of water.")
    water = buckets_field(0, "The buckets that it holds.")
    meals = buckets_field(0, "The meals that it holds.")
    days = forms.IntegerField(min_value=1, max_value=365, initial=2, required=False)
    groups = (
        Group("", ("name", "slug")),
        Group("Where", ("lies", "place", "owner"), narrow=True),
        Group("Value", ("worth", "water", "meals"), narrow=True),
        Group(
            "How long it lasts",
            ("days",),
            "Residents vie for a good that lasts some days and has no owner. Leave it empty for one that stays, "
            "which only someone who wants it goes after.",
            narrow=True,
        ),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        places = sorted(self.town.places.all(), key=lambda place: (place.kind != "plaza", place.kind == "home"))
        owners = self.town.residents.filter(retired=False).order_by("name").values_list("slug", "name")
        self.fields["place"] = forms.ChoiceField(label="At", choices=[(place.slug, place.name) for place in places])
        self.fields["owner"] = forms.ChoiceField(choices=[("", "nobody"), *owners], required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("lies") == "for_sale" and self.cleaned_data.get("owner"):
            self.add_error("owner", "A good for sale is a pedlar's, so it has no owner.")

    def as_input(self) -> tuple[str, Payload]:
        lies, place = self.cleaned_data["lies"], self.cleaned_data["place"]
        where = {"hidden_at" if lies == "hidden" else "at": place, "for_sale": lies == "for_sale"}
        return "place_good", self.given("slug", "name", "owner", "worth", "water", "meals", "days") | where


def want_fields(town: Town) -> dict[str, forms.Field]:
    """Each offers what can still be wanted in the town as it stands. A value is `aim:target`."""
    present = scene.look(town.pk)
    story, plots = present.story, dealing.written(present)
    unfinished = {slug for slug, project in story.projects.items() if project.status != "finished" and project.odds}
    standing = story.office and story.office.called
    unsolved = [s for s in plots.secrets if s.clue and dealing.fact_of(s, plots).key in story.secrets]
    pursuits = [
        *((f"own:{good.slug}", f"get {good.name}") for good in plots.goods if good.slug in story.goods),
        *((f"build:{work.slug}", f"finish {work.name}") for work in plots.projects if work.slug in unfinished),
        *((f"uncover:{secret.slug}", f"get to the bottom of {secret.clue}") for secret in unsolved),
        *((f"stand_for:{law.slug}", f"stand for office, promising {law.name}") for law in plots.laws if standing),
        (f"save:{SAVINGS}", f"put by {SAVINGS} buckets"),
    ]
    people = [
        (f"{aim}:{slug}", f"{words} {resident.name}")
        for aim, words in FEELINGS.items()
        for slug, resident in present.residents.items()
    ]
    choices = [("", "nothing"), ("Pursuits", pursuits), ("People", people)]
    return {name: forms.ChoiceField(label="Wants to", choices=choices, required=False) for name in WANTS}
