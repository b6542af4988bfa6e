"""A viewer's question, with all that a resident may draw on to answer it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from agents.cognition import lines
from agents.cognition.hearing import phrasing, purposes
from agents.cognition.hearing.mentions import Mentions
from agents.cognition.thinking import Thinking
from agents.inner import Belief
from agents.memory import words
from world.particles import fill
from world.story.phrases import Phrases

COURTESY = re.compile(
    r"(?i)\b(?:(?:may|can|could) i (?:ask|know)|if i may(?: ask)?|if you don.?t mind (?:me|my) asking|sorry if i"
    r"|i(?: was|.?m| am)? (?:just )?(?:wonder(?:ing|ed)?|curious|forg[eo]t|missed it|new here)"
    r"|i(?:.?d| would)? (?:like|love|want|need) to know|i (?:gotta|have to) ask)\b"
)
"""Turns of phrase that say "I" in a question that is not about the viewer."""
WORD = 0.17
"""What each word that an answer shares with the question adds to the likeness of their meanings."""
EMPTY = "remember know called tell told say said name think want like get go anyone anything really again"


@dataclass
class Question:
    thinking: Thinking
    text: str
    viewer: str
    told: Sequence[int]
    """What this viewer has said to the resident: of themselves first, and then the newest first."""

    def __post_init__(self) -> None:
        self.text = COURTESY.sub("", self.text) or self.text
        self.view, self.scene, self.me = self.thinking.outlook, self.thinking.scene, self.thinking.resident
        typed = Mentions(self.view, phrasing.tidy(self.text))
        self.said = Mentions(self.view, purposes.respelt(typed.text, typed.names))

    @cached_property
    def phrases(self) -> Phrases:
        story = self.view.story
        known = (self.scene.residents, self.scene.places, story.goods, story.projects, story.gatherings, story.laws)
        return Phrases({slug: entry.name for index in known for slug, entry in index.items()}, self.view.now)

    def name(self, slug: str) -> str:
        return self.phrases.name(slug)

    def believed(self, belief: Belief) -> str:
        lead = _("I know that %(fact)s.") if belief.first_hand else _("I suspect that %(fact)s.")
        self.thinking.read([belief.quote])
        return fill(lead, {"fact": self.phrases.fact(belief.fact)})

    def bearing(self, answers: Sequence[str]) -> list[float]:
        """How much each of these has to do with the question."""
        language = self.thinking.language
        topic = {*words.stems(self.text, language)} - {*words.stems(EMPTY, "en")}
        alike = lines.similarities(self.text, answers, language)
        shared = (len(topic.intersection(words.stems(answer, language))) for answer in answers)
        return [likeness + WORD * count for likeness, count in zip(alike, shared, strict=True)]
