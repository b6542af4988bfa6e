"""Works that need goods, hours and helpers, change the town when they are finished, and wear out."""

from collections.abc import Iterable

from world import chance, clock, farm
from world.ledger import Project
from world.models import Resident
from world.scene import Scene
from world.story import chronicle, commitments, goods

UNEQUIPPED = 0.5
"""The share of the work that can be done without the goods that it needs."""
UNAIDED = 0.85
"""And without its helpers and water."""
STAGES = 4


def numbered(scene: Scene, number: int) -> tuple[str, Project] | None:
    return next(((slug, work) for slug, work in scene.story.projects.items() if work.number == number), None)


def take_up(scene: Scene, slug: str, lead: str, cause: int) -> None:
    project = scene.story.projects[slug]
    project.status, project.lead, project.hands, project.seq = "planned", lead, [], cause


def under_way(project: Project) -> bool:
    return bool(project.lead) and project.status in ("planned", "begun")


def missing_goods(scene: Scene, project: Project) -> list[str]:
    held = goods.held_by(scene, scene.residents[project.lead])
    return [] if project.repair else [slug for slug in (*project.needs, *project.tools) if slug not in held]


def missing_helpers(scene: Scene, project: Project) -> int:
    wanted = min(1 if project.repair else project.helpers, len(scene.residents) - 1)
    return max(0, wanted - len({*project.hands} - {project.lead}))


def reach(scene: Scene, project: Project) -> float:
    """How many of its hours can be worked as things stand."""
    if missing_goods(scene, project):
        return UNEQUIPPED * project.effort
    short = missing_helpers(scene, project) or goods.purse(scene, scene.residents[project.lead]) < project.water
    return project.effort * (UNAIDED if short else 1)


def join(scene: Scene, slug: str, worker: Resident, causes: Iterable[int]) -> None:
    """The worker has arrived."""
    project = scene.story.projects[slug]
    if project.status == "planned":
        project.status = "begun"
        project.seq = _record(scene, slug, "begun", 6, [*causes, project.seq])
    if worker.slug != project.lead:
        who = {"resident": worker.slug, "to": project.lead, "project": slug}
        event = chronicle.record(scene, "helped", 5, [*causes, project.seq], **who)
        project.hands, project.seq = sorted({*project.hands, worker.slug}), event.seq
        for owed in commitments.of(scene, worker.slug, "work", slug):
            commitments.settle(scene, owed, kept=True, causes=[event.seq])


def work(scene: Scene, slug: str, worker: Resident, seconds: int) -> None:
    project = scene.story.projects[slug]
    total, before = project.effort, project.worked
    project.worked = round(max(before, min(reach(scene, project), before + seconds / clock.HOUR)), 4)
    causes = [*scene.story.errands.get(worker.slug, ()), project.seq]
    if project.worked >= round(total, 4):
        _finish(scene, slug, causes)
    elif (stage := int(STAGES * project.worked / total)) > int(STAGES * before / total):
        who = {"resident": project.lead, "project": slug, "repair": project.repair}
        project.seq = chronicle.record(scene, "progress", 4, causes, stage=stage, **who).seq


def _finish(scene: Scene, slug: str, causes: Iterable[int]) -> None:
    """Whether a gamble pays is drawn once, from the town's seed: digging again finds what the first dig found."""
    story, project = scene.story, scene.story.projects[slug]
    used = {"amount": goods.spend(scene, scene.residents[project.lead], project.water)}
    if project.repair or chance.dice(scene.town.seed, "odds", project.number).random() < project.odds:
        project.status, project.seq = "finished", _record(scene, slug, "finished", 9, causes, **used)
        for part in [] if project.repair else project.needs:
            goods.receive(scene, scene.residents[project.lead], story.goods.pop(part).water)
    else:
        project.odds = 0
        project.status, project.seq = "abandoned", _record(scene, slug, "abandoned", 9, causes, failed=True, **used)
    project.since = scene.town.time
    commitments.void(scene, "work", slug)


def abandon(scene: Scene, slug: str, causes: Iterable[int] = ()) -> None:
    project = scene.story.projects[slug]
    project.seq = _record(scene, slug, "abandoned", 8, [*causes, project.seq])
    project.status, project.since = "worn" if project.repair else "abandoned", scene.town.time
    commitments.void(scene, "work", slug)


def water_a_day(scene: Scene) -> float:
    return sum(project.gives_water for project in scene.story.projects.values() if project.status == "finished")


def each_morning(scene: Scene) -> None:
    town = scene.town
    for slug, project in scene.story.projects.items():
        if project.status != "finished":
            continue
        if project.gives_meals:
            town.food = max(town.food, min(town.food + project.gives_meals, farm.PANTRY_EACH * len(scene.residents)))
        if project.lasts and town.time - project.since >= project.lasts * clock.DAY:
            project.status, project.repair, project.worked, project.since = "worn", True, 0, town.time
            project.seq = chronicle.record(scene, "worn", 7, [project.seq], project=slug, place=project.place).seq


def _record(scene: Scene, slug: str, status: str, salience: int, causes: Iterable[int], **more: object) -> int:
    project = scene.story.projects[slug]
    who = {"resident": project.lead, "project": slug, "place": project.place, "repair": project.repair}
    return chronicle.record(scene, "project", salience, causes, status=status, **who, **more).seq
