"""An office, the ballot that fills it, and the law that its holder makes."""

from collections import Counter
from collections.abc import Iterable, Mapping

from world import clock
from world.models import Resident
from world.scene import Scene
from world.story import chronicle, commitments, goods, secrets
from world.terms import Fact

WATCHING = 4
"""How near, in tiles, someone must be to count another's buckets."""


def call(scene: Scene) -> None:
    office = scene.story.office
    if office and not office.called and scene.town.time >= clock.midnight(office.count) - office.campaign * clock.DAY:
        about = {"office": office.name, "place": office.place, "at": office.count, "to": office.holder}
        office.called = chronicle.record(scene, "election", 7, [office.seq], **about).seq


def stand(scene: Scene, slug: str, law: str, causes: Iterable[int]) -> None:
    office = scene.story.office
    if office and office.called and slug not in office.candidates:
        office.candidates[slug] = law
        chronicle.record(scene, "stands", 7, [*causes, office.called], resident=slug, office=office.name, law=law)


def due(scene: Scene) -> bool:
    office = scene.story.office
    return office is not None and bool(office.called) and scene.town.time >= office.count


def count(scene: Scene, choices: Mapping[str, str], causes: Iterable[int] = ()) -> None:
    """A show of hands, so everyone sees who kept their word. With nobody standing, the count is put off a day."""
    office = scene.story.office
    assert office is not None
    if not office.candidates:
        office.count += clock.DAY
        return
    tally = Counter(dict.fromkeys(office.candidates, 0))
    tally.update(choices.values())
    tied = [slug for slug, votes in tally.items() if votes == max(tally.values())]
    winner = scene.dice("lot").choice(tied)
    result = {"winner": winner, "votes": dict(tally), "choices": dict(choices), "by_lot": len(tied) > 1}
    ballot = chronicle.record(
        scene, "ballot", 10, [*causes, office.called], resident=winner, office=office.name, **result
    )
    for owed in [owed for owed in scene.story.commitments if owed.term.kind == "vote"]:
        commitments.settle(scene, owed, kept=choices.get(owed.debtor) == owed.creditor, causes=[ballot.seq])
    office.terms = 1 + office.terms * (winner == office.holder)
    office.holder, office.law, office.seq = winner, office.candidates[winner], ballot.seq
    if office.law:
        office.seq = chronicle.record(scene, "law", 8, [ballot.seq], resident=winner, law=office.law).seq
    today = clock.midnight(scene.town.time)
    office.called, office.candidates, office.count = 0, {}, today + office.every * clock.DAY + office.count % clock.DAY


def over_ration(scene: Scene, resident: Resident, amount: int) -> bool:
    law = scene.story.law
    return law is not None and 0 < law.ration < scene.story.drawn.get(resident.slug, 0) + amount


def watchers(scene: Scene, resident: Resident) -> list[str]:
    return [other.slug for other in scene.near(resident, WATCHING)]


def enforce(scene: Scene, resident: Resident, amount: int, cause: int) -> None:
    """After a draw. Past the ration, a toll is paid to the office holder; with no toll, the law is broken."""
    story, over = scene.story, over_ration(scene, resident, amount)
    story.drawn[resident.slug] = story.drawn.get(resident.slug, 0) + amount
    if not (over and story.office and story.law):
        return
    if not story.law.toll:
        fact = Fact("broke_law", resident.slug, what=story.office.law)
        secrets.make(scene, fact, [cause, story.office.seq], witnesses=watchers(scene, resident), days=2)
    elif amount > 1 and (holder := scene.residents.get(story.office.holder)) and holder is not resident:
        goods.pay(scene, resident, holder, 1, [cause, story.office.seq])
