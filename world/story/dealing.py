"""Bringing the entries of a town's plots into play, each once, on its day."""

from typing import Any

from world import clock
from world.ledger import Gathering, Good, Law, Office, Project
from world.models import Ledger
from world.scene import Scene
from world.story import chronicle, commitments, elections, fortune, gatherings, secrets
from world.terms import Aim, Fact, Term
from world.towns.plots import (
    DebtSpec,
    ElectionSpec,
    Entry,
    GatheringSpec,
    GoodSpec,
    LawSpec,
    Plots,
    ProjectSpec,
    SecretSpec,
    WantSpec,
)

DEADLINE = 20 * clock.HOUR
"""Deadlines fall in the evening, when there is someone awake to miss them."""


def written(scene: Scene) -> Plots:
    """The town's plots, less whatever names someone or somewhere that has gone."""
    stored = Ledger.objects.filter(town=scene.town).values_list("plots", flat=True).first()
    return Plots.model_validate(stored or {}).among(scene.residents, scene.places)


def write(scene: Scene, plots: Plots) -> None:
    """Entries that are already in play stay as they stand. New ones are dealt in the next tick."""
    days, waiting, moved = {entry.key: entry.day for entry in plots.entries()}, scene.story.waiting, set[str]()
    for entry in written(scene).entries():
        # One that has only been waiting for another is timed afresh when that one is.
        if waiting.get(entry.key) and (days.get(entry.key) != entry.day or moved & {*entry.rests_on()}):
            moved.add(entry.key)
            del waiting[entry.key]
    Ledger.objects.update_or_create(town=scene.town, defaults={"plots": plots.stored()})
    scene.story.deal_at = 0


def deadline(scene: Scene, days: int) -> int:
    return clock.midnight(scene.town.time) + days * clock.DAY + DEADLINE


def deal(scene: Scene) -> None:
    story, time = scene.story, scene.town.time
    if story.deal_at is None or story.deal_at > time:
        return
    plots = written(scene)
    for entry in plots.entries():
        first = clock.midnight(time) + (entry.day - 1) * clock.DAY + clock.OPENING
        if due := story.waiting.setdefault(entry.key, time if entry.day == 1 else first):
            story.waiting[entry.key] = max([due, *(story.waiting[key] for key in entry.rests_on())])
        if 0 < story.waiting[entry.key] <= time:
            story.waiting[entry.key] = 0
            _bring_in(scene, entry, plots)
    story.deal_at = min(filter(None, (story.waiting[entry.key] for entry in plots.entries())), default=None)


def _bring_in(scene: Scene, entry: Entry, plots: Plots) -> None:
    story, today = scene.story, clock.midnight(scene.town.time)
    match entry:
        case GoodSpec():
            fortune.bring(scene, entry.slug, _good(scene, entry))
        case LawSpec():
            story.laws[entry.slug] = Law(entry.name, entry.ration, entry.toll, entry.fine)
        case ProjectSpec():
            story.projects[entry.slug] = Project(
                story.number(), **entry.model_dump(exclude={"slug", "day"}), since=today
            )
        case ElectionSpec():
            count = today + entry.days * clock.DAY + entry.hour * clock.HOUR
            story.office = Office(entry.office, entry.place, entry.every, min(entry.days, entry.every - 1), count)
            elections.call(scene)
        case SecretSpec():
            days = (deadline(scene, entry.days) - scene.town.time) / clock.DAY
            secrets.make(
                scene, fact_of(entry, plots), witnesses=entry.known_by, suspecting=entry.suspected_by, days=days
            )
        case DebtSpec():
            term = Term("water", amount=entry.water, by=deadline(scene, entry.days))
            commitments.make(scene, entry.who, entry.to, term, (), entry.name)
        case GatheringSpec():
            start = today + entry.days * clock.DAY + entry.hour * clock.HOUR
            start += clock.DAY * (start <= scene.town.time)
            gatherings.plan(scene, entry.slug, Gathering(entry.name, entry.host, entry.place, start))
        case WantSpec():
            more: dict[str, Any] = {
                "weight": entry.weight,
                "until": deadline(scene, entry.days),
                "ruthless": entry.ruthless,
            }
            chronicle.record(scene, "want", 5, status="new", resident=entry.who, aim=_aim(entry, plots), **more)


def _good(scene: Scene, spec: GoodSpec) -> Good:
    owner = scene.residents.get(spec.owner)
    at = spec.hidden_at or spec.at or (owner.workplace or owner.home if owner else "")
    kept = spec.model_dump(include={"worth", "water", "meals", "for_sale", "owner"})
    kept["until"] = deadline(scene, spec.days) if spec.days else 0
    return Good(scene.story.number(), spec.name, at, holder=spec.owner, hidden=bool(spec.hidden_at), **kept)


def fact_of(spec: SecretSpec, plots: Plots) -> Fact:
    if spec.hides:
        place = next(good.hidden_at for good in plots.goods if good.slug == spec.hides)
        if spec.says:
            return Fact("secret", spec.about, what=spec.hides, place=place, words=spec.says, shame=spec.shame)
        return Fact("hides", spec.about, what=spec.hides, place=place)
    return Fact("secret", spec.about, what=spec.slug, words=spec.says, shame=spec.shame)


def _aim(spec: WantSpec, plots: Plots) -> Aim:
    kind, target = spec.aim
    if kind == "uncover":
        secret = next(secret for secret in plots.secrets if secret.slug == target)
        return Aim("uncover", what=fact_of(secret, plots).key, words=secret.clue)
    if kind == "stand_for":
        return Aim("office", what=target, words=plots.election.office if plots.election else "")
    if kind == "save":
        return Aim("save", amount=spec.save)
    return Aim(kind, what=target) if kind in ("own", "build") else Aim(kind, whom=target)  # type: ignore[arg-type]
