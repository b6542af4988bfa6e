"""The form that takes a card: it shows who would move in and what is left out, and asks."""

from typing import Any

from django import forms
from pydantic import ValidationError

from qcity.staff.curation.cards import casting, files
from qcity.staff.curation.cards.casting import Casting
from qcity.staff.curation.cards.files import Card, CardError
from world.models import Town


class CardForm(forms.Form):
    card = forms.FileField(
        required=False,
        allow_empty_file=True,
        widget=forms.FileInput({"accept": ".png,.json"}),
        help_text="A Character Card, V2 or V3, as PNG or JSON.",
    )
    name = forms.CharField(max_length=casting.NAME, required=False, help_text="Leave it empty to use the card's.")
    user = forms.CharField(
        label="{{user}} becomes", max_length=casting.NAME, required=False, help_text='Empty for "the visitor".'
    )
    # A browser never fills in a file field, so the page carries what was read from one step to the next.
    kept = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, files: Any, town: Town) -> None:
        super().__init__(data, files, label_suffix="")
        self.town, self.data = town, dict(self.data.items())
        self.casting: Casting | None = None
        homes = town.places.filter(kind="home").order_by("name").values_list("slug", "name")
        self.fields["home"] = forms.ChoiceField(choices=[("", "one of their own"), *homes], required=False)

    def submit(self, source: str) -> bool:
        """Whether they have moved in. A card that has only just been chosen is shown first."""
        if not self.is_valid():
            return False
        given = self.cleaned_data
        try:
            self.data = {**self.data, "kept": ""}
            card = files.read(given["card"].read(files.MAX_BYTES + 1)) if given["card"] else self.remembered()
            self.data |= {"kept": card.model_dump_json()}
            self.casting = casting.cast(card, self.town, **{key: given[key] for key in ("name", "user", "home")})
            if given["card"] or "confirm" not in self.data:
                return False
            casting.move_in(self.town, self.casting, source=source)
        except CardError as error:
            self.add_error(None, str(error))
        return not self.errors

    def remembered(self) -> Card:
        try:
            return Card.model_validate_json(self.cleaned_data["kept"])
        except ValidationError:
            raise CardError("Choose a file.") from None
