"""The story's share of a tick: what comes into play, what falls due, and who or what has gone."""

from world import chance, clock, keepers
from world.scene import Scene
from world.story import commitments, dealing, elections, fortune, gatherings, goods, projects, secrets


def advance(scene: Scene, before: int) -> None:
    story, time = scene.story, scene.town.time
    if (roll := chance.number(*scene.residents, *scene.places)) != story.roll:
        story.roll = roll
        _part_with_the_gone(scene)
    if scene.rules.stories:
        dealing.deal(scene)
    while story.coming:
        fortune.turn(scene, story.coming.pop(0))
    gatherings.hold(scene)
    if clock.block(time) == "morning" != clock.block(before):
        story.drawn, story.turned = {}, time
        goods.overnight(scene)
        projects.each_morning(scene)
        if scene.rules.stories and scene.rules.fortune_keeper:
            keepers.run(scene, fortune.keep_fortune)
    if scene.rules.stories and scene.rules.fortune_keeper and fortune.becalmed(scene):
        keepers.run(scene, fortune.break_the_calm)
    if time // clock.HOUR != before // clock.HOUR and not clock.is_night(time):
        commitments.fall_due(scene)
        secrets.lapse(scene)
        goods.expire(scene)
        elections.call(scene)


def _part_with_the_gone(scene: Scene) -> None:
    """Someone who leaves takes their water and lets their debtors off. Their goods stay, and are nobody's."""
    story, here, anywhere = scene.story, scene.residents, next(iter(scene.places))
    for owed in [owed for owed in story.commitments if not {owed.debtor, owed.creditor} <= here.keys()]:
        commitments.pardon(scene, owed, status="void")
    for key in [key for key, secret in story.secrets.items() if secret.fact.who not in here]:
        secrets.close(scene, key, "kept")
    for good in story.goods.values():
        good.owner, good.holder = (slug if slug in here else "" for slug in (good.owner, good.holder))
        good.at = good.at if good.at in scene.places else anywhere
    for slug, project in story.projects.items():
        project.place = project.place if project.place in scene.places else anywhere
        if projects.under_way(project) and project.lead not in here:
            projects.abandon(scene, slug)
    for slug, gathering in list(story.gatherings.items()):
        if gathering.host not in here or gathering.place not in scene.places:
            gatherings.cancel(scene, slug)
    if office := story.office:
        office.candidates = {slug: law for slug, law in office.candidates.items() if slug in here}
        office.holder = office.holder if office.holder in here else ""
        office.place = office.place if office.place in scene.places else anywhere
