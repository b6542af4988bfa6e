"""Promises, debts and appointments. Each has a deadline, and is kept, broken or pardoned."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from world.ledger import Commitment
from world.scene import Scene
from world.story import chronicle
from world.terms import Term

SALIENCE = {"made": 3, "kept": 5, "broken": 7}


def make(scene: Scene, debtor: str, creditor: str, term: Term, causes: Iterable[int], name: str = "") -> None:
    owed = Commitment(scene.story.number(), debtor, creditor, term, name)
    scene.story.commitments.append(owed)
    owed.seq = _record(scene, "commitment", owed, SALIENCE["made"], causes, status="made")


def of(scene: Scene, debtor: str, kind: str, what: str | None = None) -> Iterator[Commitment]:
    for owed in list(scene.story.commitments):
        if owed.debtor == debtor and owed.term.kind == kind and what in (None, owed.term.what):
            yield owed


def settle(scene: Scene, owed: Commitment, *, kept: bool, causes: Iterable[int] = ()) -> None:
    scene.story.commitments.remove(owed)
    status = "kept" if kept else "broken"
    _record(scene, "commitment", owed, SALIENCE[status], [*causes, owed.seq], status=status)
    if not kept and (good := scene.story.goods.get(owed.term.what)) and good.holder == owed.debtor:
        good.owner = owed.debtor


def pay(scene: Scene, owed: Commitment, amount: int, cause: int) -> None:
    if amount >= owed.term.amount:
        settle(scene, owed, kept=True, causes=[cause])
    else:
        owed.term = replace(owed.term, amount=owed.term.amount - amount)


def pardon(scene: Scene, owed: Commitment, causes: Iterable[int] = (), *, status: str = "forgiven") -> None:
    """Neither kept nor broken: `forgiven` by the creditor, or `void` because there is nothing left to keep."""
    scene.story.commitments.remove(owed)
    _record(scene, "pardon", owed, 7 if status == "forgiven" else 1, [*causes, owed.seq], status=status)


def void(scene: Scene, kind: str, what: str) -> None:
    for owed in [owed for owed in scene.story.commitments if (owed.term.kind, owed.term.what) == (kind, what)]:
        pardon(scene, owed, status="void")


def fall_due(scene: Scene) -> None:
    """Silence is kept by lasting. Votes and appointments are settled by the count and the gathering."""
    for owed in list(scene.story.commitments):
        if owed.term.by <= scene.town.time and owed.term.kind not in ("vote", "attend"):
            settle(scene, owed, kept=owed.term.kind == "silence")


def _record(scene: Scene, type: str, owed: Commitment, salience: int, causes: Iterable[int], *, status: str) -> int:
    who = {"resident": owed.debtor, "to": owed.creditor, "name": owed.name}
    return chronicle.record(
        scene, type, salience, causes, status=status, commitment=owed.number, term=owed.term, **who
    ).seq
