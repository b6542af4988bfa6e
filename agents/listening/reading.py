"""The decision `listen`: working out what each waiting message means. It changes nothing, and nobody stops for it."""

from dataclasses import asdict, replace

import numpy as np

from agents.cognition import choosing, kinds
from agents.cognition.hearing.meaning import Meaning, understand
from agents.cognition.kinds import Kind
from agents.cognition.thinking import Effects, Thinking
from agents.inner import Errand
from agents.llm.seam import Prompt
from agents.story import intentions
from world import options
from world.terms import pack
from world.vernacular import gettext as _

SLOT = "consent"
FURTHEST = 1.5
"""How far the model may move the odds of agreeing to a move or a deed. For an everyday errand it is half as far."""


def crowded(thinking: Thinking) -> bool:
    """A crowd is read and answered without the model, which could not keep up with it."""
    return len(thinking.decision.slotted) > thinking.scene.rules.reply_slots


def listen(thinking: Thinking) -> Effects:
    rows, caller = thinking.decision.slotted, None if crowded(thinking) else thinking.caller
    texts = thinking.read(row.text for row in rows)
    meanings: dict[str, Meaning] = {}
    for row in (row for row in rows if row.text in texts):
        text = texts[row.text]
        if text not in meanings:
            meaning = meanings[text] = understand(text, thinking.outlook, caller)
            if caller and meaning.errand and not meaning.barred:
                meanings[text] = replace(meaning, lean=_lean(thinking, meaning.errand))
        row.reading = pack(meanings[text])
    return {}


def _lean(thinking: Thinking, errand: Errand) -> float:
    me = thinking.resident
    words = {"biography": me.biography, "name": me.name, "deed": intentions.deed(thinking.outlook, errand)}
    asked = _("%(biography)s\nA friend urges %(name)s to %(deed)s. Does %(name)s agree?") % words
    if errand.shun:
        asked = _("%(biography)s\nA friend urges %(name)s not to %(deed)s. Does %(name)s agree?") % words
    prompt = Prompt(_("You judge what a character in a village drama would do."), asked, _("Answer:"))
    thinking.decision.prompt = asdict(prompt)
    answers = choosing.continuations([_("Yes"), _("No")])
    yes, no = thinking.model.score("hear", prompt, answers, cache=SLOT, bare=True).logprobs
    furthest = FURTHEST if errand.move or (errand.action and errand.action.verb in options.DEEDS) else FURTHEST / 2
    return round(float(np.clip(yes - no, -furthest, furthest)), 2)


kinds.register(Kind("listen", listen, by_instinct=True))
