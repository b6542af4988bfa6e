"""Which rows make up a town, and every place in them that names another row.

Foreign keys are found from the models, and utterances from `qcity.engine.references`. Other ids kept in plain columns,
arrays and JSON are listed here, and a test fails if a fork still holds any id of its source.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import Model

from agents.models import Adapter, Decision, Experience, Memory, Message, Mind, Night, Relationship, Remark, Tally
from audience.models import Broadcast, Consequence, Reply, Viewer
from audience.polls.models import Poll, PollTimer, Prediction, Vote
from moderation.models import ListedWord, Policy, Utterance
from qcity.engine.references import REFERENCES
from qcity.pictures.models import Picture
from world.models import Conversation, Event, Input, Ledger, Place, Resident, Snapshot, Thing, ThingType, Thread, Town

Row = dict[str, Any]
Renumber = Callable[[str, Any], Any]
"""Given a table's name and an id in it, the id to write instead."""

LABEL = "label"
"""Not a table: text with an id inside it, such as the author `resident:7` or the fact `note:12`."""
LABELS = re.compile(r"(resident|viewer|note):(\d{1,18})|reply:([0-9a-f]{32})")


@dataclass(frozen=True)
class Table:
    model: type[Model]
    owner: str
    """The lookup from a row to its town; empty where the town is named some other way."""
    ids: Mapping[str, str] = field(default_factory=dict)
    """For each table, the paths that hold its ids. `*` is every entry of a list or a dict."""

    @property
    def name(self) -> str:
        return str(self.model._meta.model_name)

    @cached_property
    def references(self) -> list[tuple[list[str], str]]:
        found = [(path.split("."), target) for target, paths in self.ids.items() for path in paths.split()]
        # An utterance's own sources are left behind: a copy counts as made from its original.
        if self.model is not Utterance and (reference := REFERENCES.get(self.model._meta.label)):
            found += [(path, "utterance") for path in reference.paths]
        for column in self.model._meta.concrete_fields:
            if isinstance(column.related_model, type):
                found.append(([column.attname], str(column.related_model._meta.model_name)))
            elif column.primary_key:
                found.append(([column.attname], self.name))
        return found

    def renumbered(self, row: Row, renumber: Renumber) -> Row:
        """A copy of the row with every id in it passed through `renumber`. The row itself is left alone."""
        for path, target in self.references:
            row = _along(row, path, target, renumber)
        return row


def _along(value: Any, path: Sequence[str], target: str, renumber: Renumber) -> Any:
    if value is None:
        return None
    if not path:
        return _relabelled(value, renumber) if target == LABEL else renumber(target, value)
    step, rest = path[0], path[1:]
    if isinstance(value, list):
        return [_along(item, rest, target, renumber) if step in ("*", str(n)) else item for n, item in enumerate(value)]
    keys = value if step == "*" else value.keys() & {step}
    return value | {key: _along(value[key], rest, target, renumber) for key in keys} if keys else value


def _relabelled(label: str, renumber: Renumber) -> str:
    if not (match := LABELS.fullmatch(label)):
        return label
    if match[3]:
        return f"reply:{UUID(renumber('reply', str(UUID(match[3])))).hex}"
    return f"{match[1]}:{renumber('utterance' if match[1] == 'note' else match[1], int(match[2]))}"


_MIND = "mind__resident__town"

TABLES = {
    table.name: table
    for table in (
        Table(Town, "pk"),
        Table(Place, "town"),
        Table(Resident, "town"),
        Table(ThingType, "town"),
        Table(Thing, "town"),
        Table(Picture, "town"),
        Table(Conversation, "town"),
        Table(Input, "town"),
        Table(Ledger, "town"),
        Table(Thread, "town"),
        Table(Event, "town", {"reply": "data.reply"}),
        Table(Snapshot, "town"),
        Table(Mind, "resident__town", {"memory": "stir news.*"}),
        Table(Relationship, _MIND, {LABEL: "told.*"}),
        Table(Memory, _MIND, {"memory": "evidence.*", LABEL: "fact"}),
        Table(
            Decision,
            "town",
            {
                "memory": """recalled.* cue.memory effects.stir effects.told effects.in_mind.*
                    effects.insights.*.evidence.*""",
                "resident": "effects.about",
            },
        ),
        Table(Message, "decision__town", {LABEL: "author"}),
        Table(Remark, _MIND, {LABEL: "author"}),
        Table(Tally, "town", {"decision": "episodes.*.decision"}),
        Table(Experience, _MIND),
        Table(Night, _MIND),
        Table(Adapter, _MIND, {"experience": "through examples.* left_out.*"}),
        Table(Reply, "town"),
        Table(Consequence, "town"),
        Table(Broadcast, "town"),
        Table(Poll, "town"),
        Table(Vote, "poll__town"),
        Table(PollTimer, "town"),
        Table(Prediction, "thread__town"),
        Table(Viewer, ""),
        Table(Utterance, "", {LABEL: "author"}),
        Table(Policy, ""),
        Table(ListedWord, ""),
    )
}
