"""In the tick: an intention from the moment it is agreed to until it is done or dropped."""

from collections.abc import Iterable, Sequence

from agents.inner import Errand, Intention
from agents.minds import Minds
from agents.story import intentions
from world import clock
from world.actions import Action
from world.models import Resident
from world.story import chronicle

MOST = 4
LASTS = clock.DAY
WARNING_LASTS = 3 * clock.HOUR
PASSING = ("weak", "waterless")
"""Obstacles that the resident's own routine removes."""
KEPT = 12
"""How many of those who ask for one thing it is remembered for."""
SALIENCE = {"open": 3, "done": 2, "dropped": 4, "refused": 3}


def announce(minds: Minds, resident: Resident, status: str, deed: str, causes: Iterable[int], **more: object) -> None:
    about = {"status": status, "resident": resident.slug, "deed": deed}
    chronicle.record(minds.scene, "intention", SALIENCE[status], causes, **about, **more)


def make(minds: Minds, resident: Resident, errand: Errand, deed: str, cause: int, sources: Sequence[int]) -> None:
    until = minds.scene.town.time + (WARNING_LASTS if errand.shun else LASTS)
    minds.inner(resident).intentions.append(Intention(errand, deed, until, [cause], list(sources[:KEPT])))
    minds[resident].intends = True
    announce(minds, resident, "open", deed, [cause], shun=errand.shun)


def join(minds: Minds, resident: Resident, errand: Errand, cause: int, sources: Sequence[int]) -> bool:
    """Whoever asks for what is already intended shares in how it ends. False if it is not."""
    intention = next((known for known in minds.inner(resident).intentions if known.errand == errand), None)
    if intention is None:
        return False
    intention.causes.append(cause)
    intention.sources = [*intention.sources, *sources][:KEPT]
    announce(minds, resident, "open", intention.deed, [cause], shun=errand.shun, again=True)
    return True


def review(minds: Minds) -> None:
    """End those that this tick has seen done, and those that no longer can be."""
    for resident in minds.scene.residents.values():
        if not minds[resident].intends:
            continue
        inner = minds.inner(resident)
        for intention in list(inner.intentions):
            if ending := _ending(minds, resident, intention):
                inner.intentions.remove(intention)
                why = {} if ending == "done" else {"reason": ending}
                status, shun = "dropped" if why else "done", intention.errand.shun
                announce(minds, resident, status, intention.deed, intention.causes, shun=shun, **why)
        minds[resident].intends = bool(inner.intentions)


def _ending(minds: Minds, resident: Resident, intention: Intention) -> str:
    """The word `done`, the reason for dropping it, or nothing."""
    errand, over = intention.errand, minds.scene.town.time >= intention.until
    doing = Action(resident.verb, resident.target, resident.amount)
    there = errand.action is not None and intentions.covers(errand.action, doing) and not resident.walking
    if errand.shun:
        return "done" * over
    if there or _made_the_move(minds, resident, intention):
        return "done"
    obstacle = intentions.obstacle(minds.outlook(resident), errand)
    if over:
        return obstacle or "late"
    return "" if obstacle in PASSING else obstacle


def _made_the_move(minds: Minds, resident: Resident, intention: Intention) -> bool:
    move, made = intention.errand.move, (event.data for event in minds.scene.events if event.type == "move")
    own = (data for data in made if data["resident"] == resident.slug and intention.causes[0] in data["causes"])
    return move is not None and any(data["act"] == move.act for data in own)
