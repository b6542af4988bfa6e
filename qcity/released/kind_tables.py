"""The tables that kinds of decision were once listed in, as views of `kinds.KINDS`. Nothing in Q City reads them."""

from collections.abc import Callable, Iterator, MutableMapping
from dataclasses import replace
from typing import Any

from agents.cognition import kinds

Function = Callable[..., Any]


class Column(MutableMapping[str, Function]):
    def __init__(self, field: str, shown: Callable[[Function], Function], kept: Callable[[Function], Function]) -> None:
        self.field, self.shown, self.kept = field, shown, kept

    def __getitem__(self, name: str) -> Function:
        if name not in list(self):
            raise KeyError(name)
        return self.shown(getattr(kinds.KINDS[name], self.field))

    def __setitem__(self, name: str, function: Function) -> None:
        kind = kinds.KINDS.get(name) or kinds.Kind(name, lambda thinking: {})
        kinds.register(replace(kind, **{self.field: self.kept(function)}))  # type: ignore[arg-type]

    def __delitem__(self, name: str) -> None:
        del kinds.KINDS[name]

    def __iter__(self) -> Iterator[str]:
        return iter([name for name, kind in kinds.KINDS.items() if getattr(kind, self.field)])

    def __len__(self) -> int:
        return len(list(iter(self)))


JOBS = Column("think", lambda think: think, lambda job: lambda thinking: job(thinking) or {})
ABSORBERS = Column(
    "absorb",
    lambda absorb: lambda minds, resident, decision: absorb(minds, resident, decision, decision.effects),
    lambda absorber: lambda minds, resident, decision, effects: absorber(minds, resident, decision),
)
