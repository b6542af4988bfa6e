"""The form that takes a town file: it founds a town, or shows what would change in one and asks."""

import base64
import hashlib
from typing import Any

from django import forms
from django.contrib.auth.models import AnonymousUser, PermissionsMixin

from moderation import policy
from qcity.engine import townfiles
from world.models import Town
from world.towns import decoding, reading, values
from world.towns.problems import TownFileError
from world.towns.reading import TownFile


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Town file",
        required=False,
        allow_empty_file=True,
        widget=forms.FileInput({"accept": ".yaml,.yml,.txt"}),
        help_text=f"YAML, up to {decoding.MAX_BYTES >> 20} MB. Export a town for one to start from.",
    )
    slug = forms.CharField(
        max_length=50,
        required=False,
        help_text="Leave it empty to use the file's. If a town has that slug, you are shown what would change in it.",
    )
    name = forms.CharField(max_length=80, required=False, help_text="Leave it empty to use the file's.")
    # A browser never fills in a file field, so the page carries the file from one step to the next.
    kept = forms.CharField(required=False, widget=forms.HiddenInput)
    kept_name = forms.CharField(required=False, widget=forms.HiddenInput)
    accept = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, files: Any, **options: Any) -> None:
        super().__init__(data, files, label_suffix="", **options)
        self.data = dict(self.data.items())
        self.changes: list[str] = []
        self.warnings: list[str] = []
        self.town: Town | None = None

    def clean_slug(self) -> str:
        try:
            return str(values.as_optional_slug(self.cleaned_data["slug"]))
        except ValueError as error:
            raise forms.ValidationError(f"A slug {error}.") from None

    def clean_name(self) -> str:
        try:
            return str(values.tidy(self.cleaned_data["name"]))
        except ValueError as error:
            raise forms.ValidationError(f"A name {error}.") from None

    def clean_kept(self) -> bytes:
        try:
            return base64.b64decode(self.cleaned_data["kept"])
        except ValueError:
            return b""

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["file"] or self.cleaned_data["kept"]):
            self.add_error("file", "Choose a file.")

    def submit(self, user: PermissionsMixin | AnonymousUser, source: str) -> str:
        """What was done, or nothing if the form has errors to show or `changes` to ask about."""
        if not self.is_valid():
            return ""
        try:
            return self.load(self.read(), user, source)
        except TownFileError as error:
            self.add_error(None, forms.ValidationError(list(str(error).splitlines())))
        except forms.ValidationError as error:
            self.add_error(None, error)
        return ""

    def read(self) -> TownFile:
        given = self.cleaned_data
        raw, name = given["kept"], given["kept_name"]
        if given["file"]:
            raw, name = given["file"].read(decoding.MAX_BYTES + 1), given["file"].name
        self.data = {**self.data, "kept": "", "kept_name": ""}
        file = reading.read_bytes(raw, name)
        self.data |= {"kept": base64.b64encode(raw).decode(), "kept_name": name}
        return townfiles.adapted(file, slug=given["slug"], name=given["name"])

    def load(self, file: TownFile, user: PermissionsMixin | AnonymousUser, source: str) -> str:
        wanted = file.definition
        self.town = Town.objects.filter(slug=wanted.slug).first()
        kept = policy.uncovered(wanted.slug)
        if (wanted.moderation or (kept if self.town else "")) != kept and not user.has_perm("moderation.change_policy"):
            raise forms.ValidationError(
                "The file's `moderation` line would change how the town's text is checked, which needs a moderator."
            )
        if self.town:
            if not user.has_perm("world.change_town"):
                raise forms.ValidationError(f"You may add a town, but not change {self.town}. Choose another slug.")
            if intrusions := townfiles.intrusions(self.town, wanted):
                raise file.source.error(intrusions)
            changes = townfiles.changes(self.town, wanted)
            self.data = {**self.data, "accept": hashlib.sha256(repr((wanted.slug, changes)).encode()).hexdigest()}
            if changes and self.cleaned_data["accept"] != self.data["accept"]:
                self.changes = changes
                return ""
        loaded = townfiles.update(file, by=source) if self.town else townfiles.create(file)
        verb, self.town = "update" if self.town else "load", loaded.town
        self.warnings = [file.source.locate(warning).describe(file.source.name) for warning in loaded.warnings]
        return f"{verb} {wanted.name} from {file.source.name}"
