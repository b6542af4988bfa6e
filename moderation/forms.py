"""The admin's forms for word lists and policies. They refuse a setting that would be saved and then do nothing."""

import re
from typing import Any

from django import forms
from django.conf import settings
from django.utils.module_loading import import_string

from moderation.wordlists import WordList

SEPARATOR = re.compile(r"[,;|、，；]\s*\S|\s/\s")


def scopes() -> dict[str, str]:
    """What each scope that exists is called."""
    return {"": "All towns", **import_string(settings.MODERATION_SCOPES)()}


class ScopedForm(forms.ModelForm):
    scope = forms.ChoiceField(
        label="Town",
        required=False,
        choices=lambda: scopes().items(),
        error_messages={"invalid_choice": "No town has the slug “%(value)s”. Choose one from the list."},
    )


class ListedWordForm(ScopedForm):
    def clean_phrase(self) -> str:
        phrase = self.cleaned_data["phrase"]
        if SEPARATOR.search(phrase):
            raise forms.ValidationError(
                "This would match only all of these words in a row. Add each as an entry of its own, "
                "or leave out the punctuation if you mean one phrase."
            )
        if "*" in phrase.strip("*"):
            raise forms.ValidationError("A * counts only at the start or the end.")
        if not (listed := WordList([phrase])).stems and not listed.symbols:
            raise forms.ValidationError("There is nothing here to match.")
        return phrase


class PolicyForm(ScopedForm):
    def clean_slow(self) -> int:
        return self.cleaned_data["slow"] or 0

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("uncovered") and self.cleaned_data.get("scope") == "":
            self.add_error("uncovered", "This is chosen for one town at a time.")
        return super().clean() or {}
