"""Notes on objects. Like all text that residents take in, they pass the gate."""

from collections.abc import Iterable

from moderation import gate
from moderation.models import Utterance
from world.models import Thing


def standing(things: Iterable[Thing]) -> dict[int, Utterance]:
    """The objects' notes that are approved or may yet be. For staff only: held text is among them."""
    ids = [thing.note for thing in things if thing.note is not None]
    return Utterance.objects.filter(status__in=("approved", "held")).in_bulk(ids)


def check(text: str, slug: str, language: str) -> gate.Verdict:
    return gate.check(text, kind="note", scope=slug, language=language)


def record(text: str, verdict: gate.Verdict, slug: str, language: str, *, author: str) -> Utterance:
    context = "A note for residents to read"
    return gate.record(text, verdict, kind="note", author=author, scope=slug, language=language, context=context)


def discard(unused: Iterable[Utterance]) -> None:
    """Forget notes whose input was refused, so that staff are not asked to review them."""
    Utterance.objects.filter(pk__in=[note.pk for note in unused]).delete()


def explain(verdict: gate.Verdict) -> str:
    reasons = "; ".join(verdict.reasons)
    if verdict.verdict == "reject":
        return f"Moderation rejects this note ({reasons})."
    return f"This note is held for review ({reasons}). Residents can read it once it is approved."
