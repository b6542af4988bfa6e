"""Where an experiment stands."""

from typing import Any

from qcity.lab.models import UNFINISHED, Experiment, Run


def describe(experiment: Experiment) -> dict[str, Any]:
    runs: list[dict[str, Any]] = [
        {
            "arm": run.arm,
            "seed": run.seed,
            "status": run.status,
            "progress": round(min(1.0, (run.time - experiment.start) / (experiment.end - experiment.start)), 4),
            "reason": run.reason,
        }
        for run in experiment.runs.defer("outcome", "calls").order_by("id")
    ]
    return {
        "id": experiment.pk,
        "name": experiment.name,
        "status": _status({run["status"] for run in runs}),
        "progress": round(sum(run["progress"] for run in runs) / max(1, len(runs)), 4),
        "profile": experiment.profile,
        "resident_days": experiment.resident_days,
        "created_at": experiment.created_at,
        "runs": runs,
    }


def _status(statuses: set[Any]) -> str:
    if len(statuses) == 1:
        return str(statuses.pop())
    return Run.Status.RUNNING.value if statuses.intersection(UNFINISHED) else Run.Status.FAILED.value
