"""Whether a line conveys a memory. In Q City, facts travel by moves."""

import re
from collections.abc import Sequence
from dataclasses import replace

from agents.cognition import lines
from agents.cognition.thinking import Thinking
from agents.llm.seam import Prompt
from agents.models import Memory

PRESSING = 7
"""News of this importance is not left half told. Nor is an invitation."""
CONVEYS, PLAINLY = 0.35, 0.5
"""How like the news a line must be for the listener to have been told it: any news, and pressing news."""
FIRST_WORDS = 3
QUOTATION = re.compile(r'([^"]*: )"([^"]+)"')


def presses(thinking: Thinking, news: Memory) -> bool:
    return news.importance >= PRESSING or thinking.invites(news)


def _parts(news: Memory) -> tuple[str, str]:
    """Whose word it is, such as `Mina says: `, and the news itself."""
    match = QUOTATION.match(news.text)
    return (match[1], match[2]) if match else ("", news.text.replace('"', ""))


def conveys(thinking: Thinking, line: str, news: Memory) -> bool:
    """Naming its source is not telling it, so that part counts on neither side."""
    source, substance = _parts(news)
    likeness = lines.similarities(line.removeprefix(source), [substance], thinking.language)[0]
    return likeness >= (PLAINLY if presses(thinking, news) else CONVEYS)


def insist(thinking: Thinking, prompt: Prompt, news: Memory, unlike: Sequence[str]) -> tuple[lines.Line | None, Prompt]:
    """A line about `news`, and its prompt. A speaker who strays begins again with the first words of the memory."""
    free = lines.draw(
        thinking,
        "speak",
        prompt,
        "speech",
        allowed=[news.text],
        unlike=unlike,
        tries=1,
        apt=lambda line: conveys(thinking, line, news),
    )
    if free:
        return free, prompt
    source, substance = _parts(news)
    words = substance.split()
    opening = (source + " ".join(words[: min(FIRST_WORDS, len(words) // 2)])).strip()
    prompt = replace(prompt, prefill=prompt.prefill + opening)
    # Owed, since each new listener gets much the same words.
    line = lines.draw(
        thinking, "speak", prompt, "speech", opening=opening, allowed=[news.text], sentences=1, tries=2, owed=True
    )
    return line, prompt
