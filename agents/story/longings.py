"""New wants, from what has happened. Each hour residents take stock, and each morning old feelings fade."""

import random

from django.utils.translation import gettext as _

from agents.minds import Minds
from agents.outlook import Outlook
from agents.story import voting, wants
from world import clock, well
from world.ledger import Gathering
from world.models import Resident
from world.story import elections, gatherings, projects
from world.terms import Aim

FADES = 0.07
"""The share of every regard that is lost each night, so that neither grudges nor fondness last unfed."""
REMEMBERED_DAYS = 7
STOCKTAKING = (7, 13)
"""The hours at which new wants may form."""
FOND, ESTRANGED = 28, 8
FALLOW_DAYS = 8
CANDIDATES = 3


def take_stock(minds: Minds) -> None:
    scene, story = minds.scene, minds.scene.story
    hour = scene.town.time // clock.HOUR
    if hour == story.reviewed or clock.is_night(scene.town.time):
        return
    new_day, story.reviewed = 0 < story.reviewed < hour - hour % 24, hour
    for resident in scene.in_turn():
        if new_day:
            _sleep_on_it(minds, resident)
        wants.review(minds, resident)
        if scene.rules.stories and hour % 24 in STOCKTAKING and clock.day(scene.town.time) > 1:
            _long(minds, minds.outlook(resident), scene.hourly_dice("longing", resident.slug))
    if scene.rules.stories and hour % 24 in STOCKTAKING:
        _find_builders(minds)
        _find_candidates(minds)
    if elections.due(scene):
        views = {slug: minds.outlook(resident) for slug, resident in scene.residents.items()}
        choices = {slug: voting.favourite(view) for slug, view in views.items()}
        elections.count(scene, choices, [seq for view in views.values() for seq in voting.grounds(view)])


def _sleep_on_it(minds: Minds, resident: Resident) -> None:
    view, scene = minds.outlook(resident), minds.scene
    for slug, regard in view.regards.items():
        if abs(regard) > 3 and slug in scene.residents:
            minds.relate(resident, scene.residents[slug], -FADES * regard, earned=False)
    inner, old = view.inner, view.now - REMEMBERED_DAYS * clock.DAY
    inner.beliefs = [b for b in inner.beliefs if b.time > old or b.fact.key in scene.story.secrets]
    inner.tried = {key: time for key, time in inner.tried.items() if time > view.now - 4 * clock.DAY}
    inner.friends = [slug for slug in inner.friends if view.regard(slug) > ESTRANGED]


def _long(minds: Minds, view: Outlook, dice: random.Random) -> None:
    """Chances are for one stocktaking in a town of eight. A larger town shares them out, and idleness doubles them."""
    scene, me, character = view.scene, view.me, view.traits
    share = min(1.0, 8 / len(scene.residents)) * (1 if view.inner.wants else 2)
    fond = [o.slug for o in view.circle if view.regard(o.slug) > FOND and o.slug not in view.inner.friends]
    # Only fondness that has grown since the town file: an old tie, such as kinship, needs no asking.
    fond = [
        s
        for s in fond
        if view.regard(s) > me.nature.get("regards", {}).get(s, 0) + 8 and view.since(f"declare {s}") > 95
    ]
    if fond and dice.random() < 0.15 * share:
        wants.form(minds, me, Aim("befriend", max(fond, key=view.regard)), 0.4, 2)
    foe = min((other.slug for other in view.circle), key=view.regard, default="")
    if view.regard(foe) < -25 and view.since(f"grudge {foe}") > 95 and dice.random() < 0.12 * character.temper * share:
        wants.form(minds, me, Aim("grudge", foe), 0.5, 3, [seq for b in view.against(foe)[:1] for seq in b.causes])
    plenty = scene.town.well_level > well.capacity(scene.rules, len(scene.residents)) / 6
    if plenty and view.purse < 6 and dice.random() < 0.25 * (1 - character.generosity) ** 2 * share:
        wants.form(minds, me, Aim("save", amount=8), 0.4, 2)
    envied = [slug for slug, good in view.story.goods.items() if good.until and not good.hidden and good.worth]
    envied = [slug for slug in envied if view.story.goods[slug].holder != me.slug and view.since(f"own {slug}") > 95]
    if envied and dice.random() < 0.04 * share:
        wants.form(minds, me, Aim("own", what=dice.choice(envied)), 0.4, 2)
    if not view.story.gatherings and dice.random() < 0.1 * character.sociability**2 * share:
        _host(view, dice)


def _host(view: Outlook, dice: random.Random) -> None:
    occasions = {"cafe": _("the supper"), "grove": _("the picnic"), "plaza": _("the dance")}
    if venues := [place for place in view.scene.places.values() if place.kind in occasions]:
        place, start = dice.choice(venues), clock.midnight(view.now) + clock.DAY + 19 * clock.HOUR
        gathering = Gathering(occasions[place.kind], view.me.slug, place.slug, start)
        gatherings.plan(view.scene, f"gathering_{view.story.number()}", gathering)


def _find_builders(minds: Minds) -> None:
    """A broken work soon finds someone to mend it. One that was given up lies fallow first."""
    scene = minds.scene
    for slug, project in scene.story.projects.items():
        idle = (scene.town.time - project.since) / clock.DAY
        fresh_break = project.status == "worn" and not project.worked
        obtainable = project.repair or all(part in scene.story.goods for part in (*project.needs, *project.tools))
        if project.status == "finished" or projects.under_way(project) or not (project.odds and obtainable):
            continue
        dice = scene.hourly_dice("builder", project.number)
        if (fresh_break or idle > FALLOW_DAYS / (1 + project.repair)) and dice.random() < 0.5:

            def keenness(resident: Resident, lead: str = project.lead, dice: random.Random = dice) -> float:
                return minds.outlook(resident).traits.diligence + 0.4 * (resident.slug == lead) + dice.random()

            builder = max(scene.residents.values(), key=keenness)
            wants.form(minds, builder, Aim("build", what=slug), 0.7, 5, [project.seq], repair=project.repair)


def _find_candidates(minds: Minds) -> None:
    """The holder stands again, and whoever thinks least of the field challenges it."""
    scene, office = minds.scene, minds.scene.story.office
    if office is None or not office.called or len(office.candidates) >= CANDIDATES:
        return
    dice = scene.hourly_dice("candidates")
    views = [minds.outlook(r) for slug, r in scene.residents.items() if slug not in office.candidates]

    def ambition(view: Outlook) -> float:
        field = max(map(view.regard, office.candidates), default=0.0)
        drive = 2 * view.traits.sociability - 0.5 + view.traits.temper + 0.8 * view.whim("ambition", office.count)
        return drive - field / 25 + 3 * (view.me.slug == office.holder)

    keenest = max(views, key=ambition, default=None)
    early = office.count - scene.town.time > clock.DAY
    if keenest and (len(office.candidates) < 2 or (early and dice.random() < 0.07 * (ambition(keenest) - 1.2))):
        laws, taken = scene.story.laws, office.candidates.values()
        law = max(
            laws, key=lambda slug: voting.fit(keenest, laws[slug]) + dice.random() - 2 * (slug in taken), default=""
        )
        wants.form(minds, keenest.me, Aim("office", what=law, words=office.name), 0.7, office.campaign, [office.called])
