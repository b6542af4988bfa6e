"""The gate's layers, in order. Each can only make the verdict stricter."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.conf import settings
from django.utils.module_loading import import_string

from moderation import classifier, features, languages, rules
from moderation.models import QUEUED_KINDS, VIEWER_KINDS
from moderation.normalise import Normalised, normalise
from moderation.verdicts import Finding, Verdict, conclude
from moderation.wordlists import builtin

logger = logging.getLogger(__name__)

SECOND_OPINION_HOLDS = 0.5
NAME_HOLDS = 0.93
RESIDENTS_FOREIGN_SHARE = 0.3
"""A resident may say a viewer's name in any script."""
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|_")


@dataclass(frozen=True)
class Choices:
    """What the host has set for one scope."""

    scope: str = ""
    mode: str = "automatic"
    uncovered: str = ""
    lists: rules.HostLists = field(default_factory=rules.HostLists)


def judge(raw: str, kind: str, language: str, choices: Choices) -> Verdict:
    if len(raw) > rules.MAX_CHARACTERS:
        return conclude([Finding("reject", f"longer than {rules.MAX_CHARACTERS} characters")])
    if kind in VIEWER_KINDS and choices.mode == "closed":
        return conclude([Finding("reject", "the gate is closed")])
    text = normalise(raw)
    if not text.folded:
        return conclude([Finding("reject", "empty")])

    findings = [*rules.listed_words(text, choices.lists, kind), *rules.patterns(raw, text, kind)]
    if kind == "name":
        text = normalise(CAMEL_HUMP.sub(" ", raw))
        findings += rules.listed_words(text, choices.lists, kind)
    score = 0.0
    if not languages.covers(language):
        findings += _uncovered(text, kind, language, choices.uncovered)
    elif languages.is_english(text, foreign_share=0.0 if kind in VIEWER_KINDS else RESIDENTS_FOREIGN_SHARE):
        score, found = _classify(text, kind, choices.lists)
        findings += found
    elif kind != "name":  # Names come from every language, so there the rules have to do.
        findings.append(Finding("hold", "not in a language the classifier reads"))

    required = choices.uncovered == "model" and not languages.covers(language)
    if not findings and (required or settings.MODERATION_ALWAYS_ASK):
        findings += _second_opinion(raw, choices.scope, language)
    if kind in VIEWER_KINDS and choices.mode == "review":
        findings.append(Finding("hold", "the gate holds everything for review"))
    return conclude(findings, score)


def _classify(text: Normalised, kind: str, lists: rules.HostLists) -> tuple[float, list[Finding]]:
    if lists.allow.count(text):
        text = normalise(lists.allow.remove(text).readings[0])
    bare_name = kind == "name" and not _says_something(text, lists)
    if bare_name:
        text = rules.without_innocent(text, lists, kind)
    try:
        model = classifier.load()
        scores = model.score(features.describe([text]))[0]
        if not all(0 <= score <= 1 for score in scores):
            raise ValueError("the embedder gave no usable numbers")
    except Exception as error:  # The embedder is a setting, so its errors could be anything.
        logger.warning("The classifier is unavailable, so the text is held: %s", error)
        return 0.0, [Finding("hold", "the classifier was unavailable", outage=True)]
    if kind not in QUEUED_KINDS:
        score = float(scores[classifier.HATEFUL])
        return score, [] if score < model.block else [Finding("hold", "classifier: hateful, violent or sexual")]
    score = float(scores[classifier.ABUSIVE])
    if score < (NAME_HOLDS if bare_name else model.hold):
        return score, []
    if score >= model.reject and kind == "reply":
        return score, [Finding("reject", "classifier: abusive")]
    return score, [Finding("hold", "classifier: may be abusive")]


def _says_something(name: Normalised, lists: rules.HostLists) -> bool:
    """Whether a name reads as a statement ("MinaIsStupid"). Of any other, the classifier must be very sure."""
    rest = rules.without_innocent(name, lists, "name")
    return " " in name.folded and any(builtin(kind).count(rest) for kind in features.LISTS)


def _uncovered(text: Normalised, kind: str, language: str, choice: str) -> Iterator[Finding]:
    if not choice:
        yield Finding("hold", "the host has not chosen how this language is checked")
    elif choice == "review" and kind in VIEWER_KINDS:
        yield Finding("hold", "not in a language the classifier reads")
    if kind not in QUEUED_KINDS and languages.has_stray_script(text.folded, language):
        yield Finding("hold", "letters of another script")


def _second_opinion(raw: str, scope: str, language: str) -> Iterator[Finding]:
    try:
        risk = import_string(settings.MODERATION_SECOND_OPINION)(raw, scope=scope, language=language)
        if not risk < SECOND_OPINION_HOLDS:
            yield Finding("hold", "second opinion: may be abusive")
    except Exception as error:
        logger.warning("No second opinion (%s), so the text is held.", type(error).__name__)
        yield Finding("hold", "the second opinion was unavailable", outage=True)
