"""The part of an object's form that gives it a picture, and corrects what residents see in it."""

from typing import Any

from django import forms

from agents.llm import images, sight
from agents.llm.seam import ModelError
from moderation.gate import Verdict
from qcity.pictures import hanging
from qcity.pictures.models import Picture
from qcity.staff.curation import pictures
from qcity.staff.curation.input_form import Group, InputForm, prose_field
from world.inputs import Payload
from world.towns import values

MAX_BYTES = 1_900_000
"""With the rest of the form, this stays under the 2 MB that a request may have."""
LIMITS = {"accept": "image/*", "data-bytes": MAX_BYTES, "data-pixels": images.MAX_PIXELS, "data-side": images.SIDE}
GROUP = Group("", ("picture", "remove_picture", "description"))


class PictureForm(InputForm):
    picture = forms.FileField(
        required=False, widget=forms.FileInput(LIMITS), help_text="Viewers see it once its description has passed."
    )
    remove_picture = forms.BooleanField(label="Remove the picture", required=False)
    description = prose_field(values.MAX_NOTE, 2, label="What the picture shows", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.hung: pictures.Hung | None = None
        self.stored: Picture | None = None
        self.described: Verdict | None = None
        """The gate's verdict, if the curator has written a description."""
        super().__init__(*args, **kwargs)
        self.blind = _why_no_model()
        empty = self.blind or "Leave it empty, and a model writes it."
        self.fields["description"].help_text = f"Residents see this, and not the picture. {empty}"
        if self.hung:
            self.fields["picture"].label = "Another picture"
        else:
            del self.fields["remove_picture"]

    def present(self) -> dict[str, Any]:
        self.hung = pictures.hung_on([self.row]).get(self.row.number)
        return super().present() | {"picture": None, "description": self.hung.text if self.hung else ""}

    def clean_picture(self) -> bytes:
        if not (file := self.cleaned_data["picture"]):
            return b""
        if file.size > MAX_BYTES:
            raise forms.ValidationError(f"A picture may be at most {MAX_BYTES / 10**6:g} MB. Save a smaller copy.")
        try:
            return images.as_jpeg(file.read())
        except images.BadImage as error:
            raise forms.ValidationError(str(error)) from None

    def clean_description(self) -> str:
        try:
            text: str = values.tidy(self.cleaned_data["description"])
        except ValueError as error:
            raise forms.ValidationError(f"A description {error}.") from None
        new, written = self.cleaned_data.get("picture"), text != self.initial.get("description", "")
        if "picture" in self.errors or (self.cleaned_data.get("remove_picture") and not new):
            return ""
        if text and not (new or self.hung):
            raise forms.ValidationError("Choose the picture that this describes, or leave it empty.")
        if text and written:
            self.described = hanging.check(text, self.town, self.town.language)
            if self.described.verdict == "reject":
                reasons = "; ".join(self.described.reasons)
                raise forms.ValidationError(f"Moderation rejects this description ({reasons}).")
        elif (new or written) and self.blind:
            if not text:
                raise forms.ValidationError(f"Say what the picture shows. {self.blind}")
            self.described = hanging.check(text, self.town, self.town.language)
        return text

    def picture_input(self) -> Payload:
        if self.stored:
            return {"picture": self.stored.key}
        return {"picture": ""} if self.cleaned_data.get("remove_picture") else {}

    def submit(self) -> bool:
        if self.is_valid() and self.cleaned_data["picture"]:
            self.stored = hanging.store(self.town, self.cleaned_data["picture"], author=self.source)
        if super().submit():
            self.describe(self.stored or (self.hung.picture if self.hung and not self.picture_input() else None))
            return True
        if self.stored:
            hanging.discard(self.stored)
        return False

    def describe(self, picture: Picture | None) -> None:
        text = self.cleaned_data["description"]
        if picture and self.described:
            hanging.describe(picture, text, self.described, self.town.language, author=self.source)
            if not self.described.approved:
                reasons = "; ".join(self.described.reasons)
                self.warnings.append(f"The description is held for review ({reasons}). The picture waits for it.")
        elif picture and not self.blind and (self.stored or not text):
            hanging.ask_model(picture)

    @property
    def picture_lost(self) -> bool:
        """A browser does not keep a chosen file on a form that comes back."""
        return "picture" in self.files and "picture" not in self.errors


def _why_no_model() -> str:
    try:
        return "" if sight.model() else "No model here can describe it."
    except ModelError as error:
        return f"No model can describe it just now. {error}"
