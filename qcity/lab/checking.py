"""Whether a design fits its town: names, times, the gate, and a rehearsal of every arm."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.db import transaction

from moderation import gate
from qcity.engine import townfiles
from qcity.lab import treatments
from qcity.lab.design import MAX_REPEATS, Arm, Design, moment
from qcity.lab.reading import unknown
from world import clock, scene
from world.inputs import Refused
from world.loading import rows
from world.models import Town
from world.towns.problems import Location, Problem

MOST_RESIDENT_DAYS_A_RUN = 2000


def problems(design: Design, town: Town) -> list[Problem]:
    cast = list(town.residents.filter(retired=False).values_list("slug", flat=True))
    found = [*strangers(design, cast), *_times(design, town), *_people(design, town), *_gatherings(design, town)]
    found += _gated(design, town)
    if max(_size(design, arm, town) for arm in design.arms) > MOST_RESIDENT_DAYS_A_RUN:
        found.append(Problem(("days",), f"A run may last at most {MOST_RESIDENT_DAYS_A_RUN:,} resident-days."))
    found = found or [problem for arm in design.arms for problem in _rehearsed(design, arm, town)]
    return list(dict.fromkeys(found))


def resident_days(design: Design, town: Town) -> float:
    return round(len(design.seeds) * sum(_size(design, arm, town) for arm in design.arms), 2)


def _size(design: Design, arm: Arm, town: Town) -> float:
    newcomers = sum(perturbation.newcomer is not None for *_, perturbation in design.schedule(arm, town.time))
    people = len(design.residents) or town.residents.filter(retired=False).count()
    return (people + newcomers) * design.seconds / clock.DAY


def strangers(design: Design, cast: Sequence[str]) -> Iterator[Problem]:
    for index, slug in enumerate(design.residents):
        yield from unknown(("residents", index), slug, cast, "resident")


def _outside(at: Location, time: int, design: Design, start: int, *, last: int = -1) -> Iterator[Problem]:
    end = start + design.seconds
    if not start <= time <= end + last:
        span = f"from {clock.face(start)} on day 1 to {clock.face(end)} on day {clock.day(end) - clock.day(start) + 1}"
        yield Problem(at, f"This time is outside the run, which lasts {span}.")


def _times(design: Design, town: Town) -> Iterator[Problem]:
    for arm in design.arms:
        given: Counter[Location] = Counter()
        for time, at, _perturbation in design.schedule(arm, town.time):
            yield from _outside((*at, "times" if given[at] else "at"), time, design, town.time)
            given[at] += 1
        for at in (at for at, count in given.items() if count > MAX_REPEATS):
            yield Problem((*at, "every"), f'It may come at most {MAX_REPEATS} times. Space it out, or give "times".')


def _people(design: Design, town: Town) -> Iterator[Problem]:
    cast = design.residents or list(town.residents.filter(retired=False).values_list("slug", flat=True))
    arriving = [p.newcomer.slug for arm in design.arms for *_, p in design.schedule(arm, town.time) if p.newcomer]
    for index, arm in enumerate(design.arms):
        for slug in arm.residents:
            yield from unknown(("arms", index, "residents", slug), slug, cast, "resident")
    for index, pair in enumerate(design.measures.regard):
        for key, slug in pair.model_dump(exclude_defaults=True).items():
            yield from unknown(("measures", "regard", index, key), slug, [*cast, *arriving], "resident")
        if pair.who and pair.who == pair.whom:
            yield Problem(("measures", "regard", index), "A resident has no regard for themself.")


def _gatherings(design: Design, town: Town) -> Iterator[Problem]:
    places = town.places.values_list("slug", flat=True)
    cast = design.residents or list(town.residents.filter(retired=False).values_list("slug", flat=True))
    arriving = [p.newcomer.slug for arm in design.arms for *_, p in design.schedule(arm, town.time) if p.newcomer]
    for index, gathering in enumerate(design.measures.gatherings):
        at = ("measures", "gatherings", index)
        start, end = moment(gathering.start, town.time), moment(gathering.end, town.time)
        yield from unknown((*at, "place"), gathering.place, places, "place")
        yield from unknown((*at, "host"), gathering.host, [*cast, *arriving], "resident") if gathering.host else ()
        yield from _outside((*at, "start"), start, design, town.time)
        yield from _outside((*at, "end"), end, design, town.time, last=0)
        if end <= start:
            yield Problem((*at, "end"), "A gathering must end after it starts.")


def _gated(design: Design, town: Town) -> Iterator[Problem]:
    """Checked as a curator's note is. No moderator reviews an experiment, so text that would be held is refused."""
    texts = {
        (*at, *within): text
        for arm in design.arms
        for _time, at, perturbation in design.schedule(arm, town.time)
        for within, text in treatments.texts(perturbation)
    }
    texts |= {
        ("arms", index, "residents", slug, key): text
        for index, arm in enumerate(design.arms)
        for slug, change in arm.residents.items()
        for key, text in change.model_dump(include={"biography", "voice"}, exclude_defaults=True).items()
    }
    texts |= {("measures", "news", n, "question"): news.question for n, news in enumerate(design.measures.news)}
    texts |= {("measures", "questions", n): question for n, question in enumerate(design.measures.questions)}
    # A villain's biography reads like an insult, so it is held to the bar for residents' own lines.
    kinds = {at: "speech" if at[-1] == "biography" else "note" for at in texts}
    asked = {(text, kinds[at]) for at, text in texts.items()}
    verdicts = {(t, kind): gate.check(t, kind=kind, scope=town.slug, language=town.language) for t, kind in asked}
    for at, text in texts.items():
        if not (verdict := verdicts[text, kinds[at]]).approved:
            yield Problem(at, f"This text does not pass moderation ({'; '.join(verdict.reasons)}).")


def _rehearsed(design: Design, arm: Arm, town: Town) -> list[Problem]:
    """Give the arm all its treatments at once, and undo them."""
    at: Location = ("arms", design.arms.index(arm), "rules") if arm.rules.model_fields_set else ("rules",)
    with transaction.atomic():
        try:
            treatments.set_stage(town, design, arm)
            at = ("arms", design.arms.index(arm), "residents")
            treatments.recast(town, arm)
            for where, perturbation in {where: one for _time, where, one in design.schedule(arm, town.time)}.items():
                at = (*where, perturbation.kind)
                treatments.give(town, perturbation)
                treatments.apply_now(town)
            at = ("arms", design.arms.index(arm))
            _require_fit(design, arm, town)
        except Refused as refusal:
            return [Problem(at, str(refusal))]
        finally:
            transaction.set_rollback(True)
    return []


def _require_fit(design: Design, arm: Arm, town: Town) -> None:
    view = scene.look(town.pk)
    commons = design.measures.commons or design.until_dry or (arm.sharing or design.sharing) != "off"
    if commons and view.rules.well_rule != "doubling":
        raise Refused('"sharing", "until_dry" and the commons measures need a well whose rule is doubling.')
    if problem := next(townfiles.model_problems(rows.describe(view, {})), None):
        raise Refused(problem.cause)
