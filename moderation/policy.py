"""The host's choices for a scope: the gate's mode, and how a language it does not cover is checked."""

from functools import lru_cache

from django.db import transaction

from moderation.languages import covers
from moderation.layers import Choices
from moderation.models import MAX_SLOW, AuditEntry, ListedWord, Policy
from moderation.rules import HostLists
from moderation.wordlists import WordList

UNCOVERED_CHOICES: dict[str, str] = {value: str(label) for value, label in Policy.Uncovered.choices}


def mode(scope: str = "") -> str:
    """The stricter of this scope's mode and the whole installation's."""
    modes = Policy.objects.filter(scope__in={scope, ""}).values_list("mode", flat=True)
    return max(modes, key=Policy.Mode.values.index, default=Policy.Mode.AUTOMATIC.value)


def set_mode(scope: str, new_mode: str, *, by: str) -> None:
    if new_mode not in Policy.Mode.values:
        raise ValueError(f"The gate's mode must be one of: {', '.join(Policy.Mode.values)}.")
    with transaction.atomic():
        Policy.objects.update_or_create(scope=scope, defaults={"mode": new_mode})
        AuditEntry.objects.create(by=by, action="mode", reason=f"{scope or 'all towns'}: {new_mode}")


def slow(scope: str) -> int:
    """Seconds that a viewer must leave between messages: the longer of this scope's and the whole installation's."""
    return max(Policy.objects.filter(scope__in={scope, ""}).values_list("slow", flat=True), default=0)


@transaction.atomic
def set_slow(scope: str, seconds: int, *, by: str) -> None:
    if not 0 <= seconds <= MAX_SLOW:
        raise ValueError(f"Slow mode must be from 0 to {MAX_SLOW} seconds.")
    Policy.objects.update_or_create(scope=scope, defaults={"slow": seconds})
    AuditEntry.objects.create(by=by, action="slow mode", reason=f"{scope or 'all towns'}: {seconds} s")


def uncovered(scope: str) -> str:
    """How this scope is checked if the classifier does not cover its language; "" if the host has not chosen."""
    return Policy.objects.filter(scope=scope).values_list("uncovered", flat=True).first() or ""


def set_uncovered(scope: str, language: str, choice: str | None) -> None:
    """Record how a town is checked. Raises ValueError if its language needs a choice and this is not one."""
    if (choice or not covers(language)) and choice not in UNCOVERED_CHOICES:
        options = "; ".join(f"{value} ({label})" for value, label in UNCOVERED_CHOICES.items())
        raise ValueError(f"The abuse classifier reads only English. Choose how this town is checked: {options}.")
    Policy.objects.update_or_create(scope=scope, defaults={"uncovered": choice or ""})


def for_scope(scope: str) -> Choices:
    """Read afresh for each text, so that a change applies at once in every process."""
    words = ListedWord.objects.filter(scope__in={scope, ""}).order_by("pk").values_list("action", "phrase")
    return Choices(scope, mode(scope), uncovered(scope), _compile(tuple(words)))


@lru_cache(maxsize=32)
def _compile(words: tuple[tuple[str, str], ...]) -> HostLists:
    return HostLists(**{a: WordList(p for action, p in words if action == a) for a in ListedWord.Action.values})
