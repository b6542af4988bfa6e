"""From wants and duties to the next steps toward them, each with the chain of aims that it serves."""

from collections.abc import Callable, Iterator

from agents.inner import Want
from agents.outlook import Outlook
from agents.story import duties, intentions
from agents.story.steps import Step, do, find_water, get_good, in_days, look_about, of, public_places, put, water
from world import actions, clock
from world.story import commitments, projects, secrets
from world.terms import Fact, Term

PULL = 2.2
"""The urge of a step toward the faintest want. Weight adds as much again, and so does a deadline that draws near."""


def steps(view: Outlook) -> list[Step]:
    if not view.scene.rules.stories:
        return list(intentions.steps(view))
    found = [*intentions.steps(view), *duties.steps(view)]
    for want in view.inner.wants:
        if want.aim.whom and want.aim.whom not in view.scene.residents:
            continue
        spent = (view.now - want.since) / max(1, want.until - want.since)
        urge = PULL * (1 + want.weight) + spent
        found += (step.serving(want.why, urge, want.seq) for step in WAYS[want.aim.kind](view, want))
    return found


def _build(view: Outlook, want: Want) -> Iterator[Step]:
    slug, scene = want.aim.what, view.scene
    project = view.story.projects[slug]
    if not projects.under_way(project) or project.lead not in scene.residents:
        return
    fresh = actions.can_work(view.me) and view.since("build") > 2.5
    if fresh and project.worked < projects.reach(scene, project) - 0.01:
        yield do(-0.8 + view.traits.diligence, "build", project.place, project.number)
    if project.lead != view.me.slug:
        return
    yield from find_water(view, project.water + 1 if project.water else 0)
    coming = sum((owed.term.kind, owed.term.what) == ("work", slug) for owed in view.story.commitments)
    if project.worked and projects.missing_helpers(scene, project) > coming and view.since("request work") > 5:
        work = Term("work", slug, by=in_days(view, 1))
        for other in (other.slug for other in view.circle if other.slug not in project.hands):
            yield from put(view, -0.6 + view.regard(other) / 40, other, "request", gets=work, again=40)
            if want.setbacks > 1 and view.purse > 2:
                yield from put(view, -0.7, other, "offer", gives=water(2), gets=work, again=40)


def _office(view: Outlook, want: Want) -> Iterator[Step]:
    office, me = view.story.office, view.me.slug
    if office is None or me not in office.candidates:
        return
    vote, rivals = Term("vote", by=office.count), [slug for slug in office.candidates if slug != me]
    dirt = [belief for rival in rivals for belief in view.against(rival)[:1] if not belief.public]
    pace = -2.5 * (view.since("canvass") < 2.5)
    for voter in (other.slug for other in view.circle if other.slug not in office.candidates):
        if any(owed.creditor == me for owed in commitments.of(view.scene, voter, "vote")):
            continue
        yield from put(view, pace - 0.5 + view.regard(voter) / 60, voter, "canvass", gets=vote, again=40)
        for belief in dirt:
            if voter not in (*belief.shared, belief.fact.whom):
                yield from put(view, pace - 1 + belief.fact.gravity, voter, "tell", **of(belief))
        if view.since(f"refused {voter}") > 48 or view.scruples > 0.45:
            continue
        for owed in commitments.of(view.scene, voter, "water"):
            if owed.creditor == me:
                pardon = Term("pardon", debt=owed.number)
                yield from put(
                    view, pace + view.whim("pardon", owed.number), voter, "offer", gives=pardon, gets=vote, again=96
                )
        yield from put(view, pace - 0.4, voter, "offer", gives=water(2), gets=vote, again=96)
        if rivals and not dirt and view.since("lie") > 20:
            yield from put(view, pace - 1, voter, "tell", fact=_slander(view, rivals[0]), lie=True, again=96)


def _slander(view: Outlook, victim: str) -> Fact:
    return Fact("hides", victim, place=view.scene.residents[victim].home)


def _uncover(view: Outlook, want: Want) -> Iterator[Step]:
    """Until it has heard a name, the resident knows only the clue."""
    belief = next((belief for belief in view.convictions() if belief.fact.key == want.aim.what), None)
    if belief is None:
        for other in view.circle if view.since("ask") > 3 else ():
            yield from put(
                view, -0.6 + view.whim(want.seq, other.slug) / 2, other.slug, "ask", topic=want.aim, again=48
            )
        if want.setbacks > 3:
            yield from look_about(view, -1)
        return
    fact, proof = belief.fact, secrets.has_proof(view.scene, view.me.slug, belief.fact)
    if fact.place and not proof and view.since(f"search {fact.place}") > 16 and view.now - belief.time > 6 * clock.HOUR:
        yield do(-0.6 + view.traits.curiosity, "search", fact.place, causes=belief.causes)
    fear = 1.5 * any(owed.creditor == fact.who for owed in commitments.of(view.scene, view.me.slug, "water"))
    sworn = 2.5 * any(commitments.of(view.scene, view.me.slug, "silence", fact.key))
    nerve = 2 * proof + view.traits.temper - 1.3 - fear - sworn
    yield from put(view, nerve, fact.who, "accuse", again=8 if proof else 40, **of(belief))
    for other in view.circle if proof and view.since(f"accuse {fact.key}") < 48 else ():
        if other.slug not in (*belief.shared, fact.who):
            yield from put(view, -0.8 - sworn, other.slug, "tell", **of(belief))


def _court(view: Outlook, want: Want) -> Iterator[Step]:
    """Small kindnesses first. Nerve grows as time runs out, and comes hardest to the shy."""
    whom, romance = want.aim.whom, want.aim.kind == "love"
    spent = (view.now - want.since) / max(1, want.until - want.since)
    yield from put(view, -0.8, whom, "praise", again=22)
    if view.me.water > 1 and view.scene.residents[whom].water < 2:
        yield from put(view, -0.6, whom, "give", gives=water(1), again=30)
    nerve = 4 * spent - 4.2 + 2 * view.traits.sociability + 3 * view.whim("nerve", want.seq) + 3 * (not romance)
    if spent > 0.4 and nerve > -1.2:
        yield from put(view, min(1, nerve), whom, "declare", topic=want.aim)
    secret = view.inner.belief(Fact("loves", view.me.slug, whom).key)
    friend = max((other.slug for other in view.circle if other.slug != whom), key=view.regard, default="")
    if secret and not secret.shared and spent > 0.15:
        yield from put(view, -0.8, friend, "tell", again=48, **of(secret))


def _grudge(view: Outlook, want: Want) -> Iterator[Step]:
    foe, wrongs = want.aim.whom, [belief for belief in view.against(want.aim.whom) if not belief.public]
    for belief in wrongs[:1]:
        yield from put(view, 0.2, foe, "accuse", again=72, **of(belief))
        for other in view.circle if view.since("tell") > 3 else ():
            if other.slug not in (*belief.shared, foe, belief.fact.whom):
                yield from put(view, -1.2, other.slug, "tell", **of(belief))
        if belief.fact.place and not belief.first_hand and view.since(f"search {belief.fact.place}") > 36:
            yield do(-2.2, "search", belief.fact.place, causes=belief.causes)
    yield from put(view, -1.6 + view.traits.temper, foe, "mock", again=22)
    spite = view.traits.temper - 1.5 * view.scruples + want.ruthless + view.whim("spite", want.seq) / 2
    if spite > 0.2 and view.now - want.since > clock.DAY:
        for slug, good in view.story.goods.items():
            if good.holder == foe and not good.hidden and view.since(f"took {slug}") > 48:
                yield do(-0.8, "take", good.at, good.number)
        for other in view.circle if not wrongs and view.since("lie") > 24 else ():
            yield from put(view, -1, other.slug, "tell", fact=_slander(view, foe), lie=True, again=96)


def _amends(view: Outlook, want: Want) -> Iterator[Step]:
    whom = want.aim.whom
    yield from put(view, -0.3, whom, "apologise", again=20)
    if want.setbacks and view.purse > 3:
        yield from put(view, 0, whom, "give", gives=water(2), again=48)
    elif want.setbacks:
        yield from put(view, -0.5, whom, "promise", gives=water(2, in_days(view, 2)), again=72)


def _save(view: Outlook, want: Want) -> Iterator[Step]:
    """The unscrupulous hide what they put by."""
    spots = public_places(view) if view.scruples + view.whim("hoard", want.seq) / 4 < 0.5 else []
    spot = max(spots, key=lambda place: view.whim("spot", want.seq, place), default="")
    for step in find_water(view, want.aim.amount, put_by_at=spot, borrow=False):
        yield Step(step.urge - 0.4, step.action)


WAYS: dict[str, Callable[[Outlook, Want], Iterator[Step]]] = {
    "own": get_good,
    "build": _build,
    "office": _office,
    "uncover": _uncover,
    "love": _court,
    "befriend": _court,
    "grudge": _grudge,
    "amends": _amends,
    "save": _save,
}
