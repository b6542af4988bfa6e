"""The words by which a line shows which act it is. They are listed in cues.toml."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from world.terms import Move

NEGATED = r"\b(?:not|never|no)\b|n't\b|cannot|아니|않|없|안 "


@dataclass(frozen=True)
class Cue:
    needs: Sequence[str] = ()
    bars: Sequence[str] = ()
    openings: Sequence[str] = ()

    def fault(self, line: str) -> str:
        if self.bars and re.search("|".join(self.bars), line, re.IGNORECASE):
            return "said the opposite"
        return "" if re.search("|".join(self.needs), line, re.IGNORECASE) else "missed the act"


_LISTED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
ACTS, SUBJECTS = ({name: Cue(**cue) for name, cue in _LISTED[part].items()} for part in ("acts", "subjects"))


def of(move: Move) -> Cue:
    if move.act == "chat":
        return SUBJECTS.get(move.subject, ACTS["chat"])
    friendly = move.act == "declare" and move.topic is not None and move.topic.kind == "befriend"
    return ACTS["befriend" if friendly else move.act]
