"""An experiment as one HTML page that needs nothing else."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.template.loader import render_to_string
from django.utils import translation

from qcity.lab import plots
from qcity.lab.design import USUAL_RULES, Arm, Perturbation
from qcity.lab.measures.intervals import FEWEST, Estimate
from qcity.lab.results import Measure, Results
from world import clock

POLICY = "default-src 'none'; style-src 'unsafe-inline'"
MOST_TREES = 24
MOST_ANSWERS = 120


def number(value: float | None, *, share: bool, difference: bool = False) -> str:
    if value is None:
        return "–"
    shown = f"{round(100 * value, 1) + 0:{'+' * difference}.1f}" if share else f"{value:{'+' * difference}.2f}"
    return (shown.replace("-", "+" * difference) if float(shown) == 0 else shown) + "%" * (share and not difference)


def worded(estimate: Estimate, *, share: bool, difference: bool = False) -> dict[str, Any]:
    mean, low, high = (
        number(v, share=share, difference=difference) for v in (estimate.mean, estimate.low, estimate.high)
    )
    interval = "" if low == high else f"{low} to {high}"
    clear = bool(interval) and ((estimate.low or 0) > 0 or (estimate.high or 0) < 0)
    lack = "too few seeds" if estimate.n < FEWEST else "every seed gave the same"
    return {"mean": mean, "interval": interval, "lack": "" if interval else lack, "n": estimate.n, "clear": clear}


def _mean(measure: Measure, arm: str, mean: Estimate) -> dict[str, str]:
    """With its range: for a few seeds, an interval would reach below 0% or above 100%."""
    known = sorted(value for value in measure.values[arm].values() if value is not None)
    ends = dict.fromkeys(number(value, share=measure.share) for value in (*known[:1], *known[-1:]))
    return {"mean": number(mean.mean, share=measure.share), "range": " to ".join(ends) if len(ends) > 1 else ""}


def _measure(measure: Measure) -> dict[str, Any]:
    effects = [(arm, other, effect) for arm, other, effect in measure.effects() if effect.n]
    marks = plots.whiskers([effect for *_, effect in effects])
    return {
        "label": measure.label,
        "share": measure.share,
        "means": [_mean(measure, arm, mean) for arm, mean in measure.means().items()],
        "effects": [
            {"arm": arm, "other": other, "mark": mark, **worded(effect, share=measure.share, difference=True)}
            for (arm, other, effect), mark in zip(effects, marks, strict=True)
        ],
    }


def _described(given: Perturbation) -> str:
    if given.message:
        return f"{given.message.sender} writes to {', '.join(given.message.recipients())}: “{given.message.text}”"
    if given.rumour:
        return f"overheard by {', '.join(given.rumour.to)}: “{given.rumour.text}”"
    if given.object:
        note = f", saying “{given.object.note}”" if given.object.note else ""
        return f"an object ({given.object.type}) is left at {given.object.place}{note}"
    if given.well:
        return "the well is set to " + ", ".join(
            f"{k} {v}" for k, v in given.well.model_dump(exclude_none=True).items()
        )
    if given.newcomer:
        return f"{given.newcomer.name} moves in. {given.newcomer.biography}"
    return f"the weather turns {given.weather}"


def _treatment(results: Results, arm: Arm) -> Iterator[str]:
    design, start = results.design, results.experiment.start
    yield from (f"No {faculty}." for faculty in arm.ablate)
    yield from (f"{name}: {value}" for name, value in arm.rules.model_dump(exclude_unset=True).items())
    if (sharing := arm.sharing or design.sharing) != "off":
        yield f"The well is shared out each morning, {'with' if sharing == 'hint' else 'without'} the hint."
    if sharing in ("promises", "law"):
        yield "Each first promises a limit." + " The middle promise is the law." * (sharing == "law")
    if arm.model:
        yield f"Everyone thinks with {arm.model}."
    for slug, change in arm.residents.items():
        told = change.model_dump(exclude={"wants"}, exclude_defaults=True)
        yield from (f"{slug}'s {key}: {value}" for key, value in told.items())
        if change.wants is not None:
            yield f"{slug}'s wants: {'; '.join(' '.join(want.aim) for want in change.wants) or 'none'}"
    schedule = design.schedule(arm, start)
    for at, count in Counter(at for _time, at, _given in schedule).items():
        time, _at, given = next(entry for entry in schedule if entry[1] == at)
        again = f" and every {given.every}, {count} times in all" if count > 1 else ""
        yield f"Day {clock.day(time) - clock.day(start) + 1}, {clock.face(time)}{again}: {_described(given)}"


def _trees(results: Results) -> Iterator[dict[str, Any]]:
    told = list(results.told())
    for news in results.design.measures.news:
        for run, outcome in results.done:
            own = [row for row in told if (row["news"], row["arm"], row["seed"]) == (news.name, run.arm, run.seed)]
            drawn = plots.tree(own, dict(outcome["cast"]), results.design.seconds / clock.HOUR)
            yield {"news": news.name, "run": run, "cast": len(outcome["cast"]), **drawn}


def render(results: Results) -> str:
    design, first = results.design, results.done[0][1] if results.done else {}
    trees, answers = list(_trees(results)), [row for row in results.interviews() if not row["news"]]
    arms = [
        {"name": arm.name, "colour": colour, "treatment": list(_treatment(results, arm))}
        for arm, colour in zip(design.arms, plots.COLOURS, strict=False)
    ]
    context = {
        "policy": POLICY,
        "results": results,
        "experiment": results.experiment,
        "design": design,
        "hours": f"{design.seconds / clock.HOUR:g}",
        "first": first,
        "versions": list({str(outcome["versions"]): outcome["versions"] for _, outcome in results.done}.values()),
        "rules": (USUAL_RULES | design.rules.model_dump(exclude_unset=True)).items(),
        "arms": arms,
        "measures": [_measure(measure) for measure in results.measures],
        "plots": [plots.lines(series) for series in results.series],
        "trees": trees[:MOST_TREES],
        "answers": answers[:MOST_ANSWERS],
        "more": {"trees": len(trees) > MOST_TREES, "answers": len(answers) > MOST_ANSWERS},
    }
    with translation.override("en"):
        return render_to_string("lab/report.html", context)


def summary(results: Results) -> Iterator[str]:
    """The same figures for a terminal."""
    width = max(map(len, results.arms))
    for measure in results.measures:
        yield measure.label
        against = {arm: effect for arm, other, effect in measure.effects() if other == results.arms[0]}
        for arm, mean in measure.means().items():
            line = f"  {arm:<{width}} {number(mean.mean, share=measure.share):>8}"
            if arm in against and against[arm].n:
                effect = worded(against[arm], share=measure.share, difference=True)
                interval = (
                    f" (95% interval {effect['interval']})"
                    if effect["interval"]
                    else f" (no interval: {effect['lack']})"
                )
                line += f"   {effect['mean']}{' points' * measure.share} against {results.arms[0]}{interval}"
            yield line
