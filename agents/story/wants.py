"""Taking on a want, and its end: fulfilled, or given up."""

from collections.abc import Iterable

from agents.inner import Evidence, Want
from agents.minds import Minds
from world.models import Resident
from world.story import chronicle, dealing, elections, projects
from world.terms import Aim, Fact

MOST = 4
GIVEN_UP = {"love": "unspoken", "befriend": "unspoken", "grudge": "faded"}


def form(
    minds: Minds, resident: Resident, aim: Aim, weight: float, days: int, causes: Iterable[int] = (), **more: object
) -> None:
    """A want that grew from what happened. There is room for a few, and for one of each kind."""
    inner, scene = minds.inner(resident), minds.scene
    crowded = len(inner.wants) >= MOST or inner.want(aim.kind) is not None
    if not scene.rules.stories or (crowded and aim.kind != "office"):
        return
    want = Want(aim, round(weight, 2), scene.town.time, dealing.deadline(scene, days))
    want.seq = _announce(minds, resident, want, causes, **more)
    take_on(minds, resident, want)


def _announce(minds: Minds, resident: Resident, want: Want, causes: Iterable[int], **more: object) -> int:
    told = {"resident": resident.slug, "aim": want.aim, "weight": want.weight, "until": want.until}
    return chronicle.record(
        minds.scene, "want", 2 if more.get("passing") else 5, causes, status="new", **told, **more
    ).seq


def take_on(minds: Minds, resident: Resident, want: Want) -> None:
    inner, scene, aim = minds.inner(resident), minds.scene, want.aim
    if any(known.aim == aim for known in inner.wants):
        return
    inner.wants.append(want)
    if aim.kind == "love":
        inner.weigh(Fact("loves", resident.slug, aim.whom), Evidence("did", 1, seq=want.seq), scene.town.time)
    elif aim.kind == "build":
        project = scene.story.projects[aim.what]
        if project.status != "finished" and not projects.under_way(project):
            projects.take_up(scene, aim.what, resident.slug, want.seq)
    review(minds, resident)


def end(minds: Minds, resident: Resident, want: Want, outcome: str, causes: Iterable[int] = (), *, done: bool) -> None:
    inner = minds.inner(resident)
    inner.wants.remove(want)
    told = {"status": "done" if done else "dropped", "resident": resident.slug, "aim": want.aim, "outcome": outcome}
    salience = 8 if want.aim.kind in ("love", "befriend", "grudge") else 3
    seq = chronicle.record(minds.scene, "want", salience, [*causes, want.seq], **told).seq
    minds.feel(resident, {"pride" if done else "sadness": 0.5 * want.weight})
    for part in [part for part in inner.wants if want.aim in part.serves]:
        end(minds, resident, part, "given-up", [seq], done=False)


def end_any(minds: Minds, slug: str, kind: str, target: str | None, outcome: str, cause: int, *, done: bool) -> None:
    resident = minds.scene.residents.get(slug)
    if resident and (want := minds.inner(resident).want(kind, target)):
        end(minds, resident, want, outcome, [cause], done=done)


def review(minds: Minds, resident: Resident) -> None:
    """End the wants that are met, moot or out of time, and see to what the others need."""
    scene, inner = minds.scene, minds.inner(resident)
    for want in list(inner.wants):
        if want not in inner.wants:
            continue
        aim, story = want.aim, scene.story
        good, project = story.goods.get(aim.what), story.projects.get(aim.what)
        gone = (aim.kind == "own" and good is None) or (aim.whom and aim.whom not in scene.residents)
        if aim.kind == "own" and good and good.holder == resident.slug:
            end(minds, resident, want, "got-it", done=True)
        elif aim.kind == "save" and minds.outlook(resident).purse >= aim.amount:
            end(minds, resident, want, "saved", done=True)
        elif gone or (aim.kind == "uncover" and aim.what not in story.secrets):
            end(minds, resident, want, "too-late", done=False)
        elif aim.kind == "build" and project and not projects.under_way(project):
            end(minds, resident, want, "moot", done=False)
        elif aim.kind == "office":
            elections.stand(scene, resident.slug, aim.what, [want.seq])
        elif want.until <= scene.town.time:
            if aim.kind == "build" and project and project.lead == resident.slug:
                projects.abandon(scene, aim.what, [want.seq])
            end(minds, resident, want, GIVEN_UP.get(aim.kind, "given-up"), done=False)
        elif aim.kind == "build" and project and project.lead == resident.slug:
            for slug in projects.missing_goods(scene, project):
                if slug in story.goods and not inner.want("own", slug):
                    part = Want(Aim("own", what=slug), want.weight, scene.town.time, want.until, serves=want.why)
                    part.ruthless, part.seq = want.ruthless, _announce(minds, resident, part, [want.seq])
                    inner.wants.append(part)
