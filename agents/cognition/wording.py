"""Putting a move into the speaker's own words, from a writer's brief.

The brief holds no biography, memory or transcript: with those, a small model talks about them instead.
"""

from dataclasses import asdict
from typing import Any

from agents.cognition import cues, fidelity, lines, prompts, pronouns
from agents.cognition.thinking import Thinking
from agents.llm.seam import Prompt
from moderation import languages
from world.models import Conversation
from world.story import captions, chronicle
from world.story.phrases import Phrases
from world.terms import Move, pack
from world.vernacular import gettext as _

SLOT = "brief"
EVERYONE = "*"


def phrases(thinking: Thinking, move: Move) -> Phrases:
    scene = thinking.scene
    names = {slug: resident.name for slug, resident in scene.residents.items()} | {EVERYONE: _("the whole village")}
    quote = thinking.peek(move.quote) if move.fact and move.fact.is_quote else ""
    return Phrases(names | chronicle.names_in(scene, pack(move)), scene.town.time, quote)


def plain(thinking: Thinking, move: Move, speaker: str, listener: str) -> str:
    """For a prompt."""
    thinking.read([move.quote])
    return captions.sentence(move, speaker, listener, phrases(thinking, move))


def speak(thinking: Thinking, move: Move, talk: Conversation) -> lines.Line | None:
    """A line that says the move and follows on from the last, or None if no try did."""
    previous = talk.lines[-1][1] if talk.lines else None
    return _word(thinking, move, talk.listener, "speech", thinking.read([previous]).get(previous or 0, ""))


def post(thinking: Thinking, move: Move) -> lines.Line | None:
    return _word(thinking, move, EVERYONE, "post", "")


def _word(thinking: Thinking, move: Move, listener: str, kind: str, previous: str) -> lines.Line | None:
    me, said = thinking.resident, phrases(thinking, move)
    sentence = plain(thinking, move, me.slug, listener)
    people = thinking.scene.residents
    concerned = (listener, *((move.fact.who, move.fact.whom) if move.fact else ()), move.topic and move.topic.whom)
    reminder = pronouns.reminder(people[slug] for slug in concerned if slug in people and slug != me.slug)
    prompt = brief(
        me.name, f"{me.voice} {reminder}".strip(), said.name(listener), sentence, previous, thinking.language
    )
    cast = {slug: resident.name for slug, resident in thinking.scene.residents.items()}
    test = fidelity.Test(move, me.slug, listener, said, sentence, cast, thinking.language)
    unlike = [previous] if previous else []
    # A word or two such as "No," keeps a small model on the right side of the move, at some cost in variety.
    openings = cues.of(move).openings if languages.primary(thinking.language) == "en" else ()
    how: dict[str, Any] = {"allowed": [sentence], "unlike": unlike, "cache": SLOT, "second_openings": openings}
    line = lines.draw(thinking, "speak", prompt, kind, check=test.fault, move=move, **how)
    thinking.decision.line, thinking.decision.line_prompt = line.id if line else None, asdict(prompt)
    return line


def writer(language: str) -> str:
    system = _("You write one short line of dialogue for a village drama. Plain spoken words, in the first person.")
    return f"{system} {prompts.in_language(language)}".strip()


def brief(speaker: str, voice: str, listener: str, sentence: str, previous: str, language: str) -> Prompt:
    words = {"name": speaker, "other": listener, "line": prompts.quoted(previous), "sentence": sentence}
    parts = (
        voice,
        _('%(other)s has just said: "%(line)s"') % words if previous else "",
        _("In this line: %(sentence)s") % words,
        _("Write what %(name)s says to %(other)s, in at most 20 words.") % words,
    )
    return Prompt(writer(language), "\n".join(filter(None, parts)), f'{speaker}: "')
