"""The libraries that arrive behind the page, as a town and its commands ask for them."""

from agents.llm import registry
from agents.llm.seam import ModelError
from qcity.install import InstallError, Progress, arrival, foreground, stages
from qcity.launcher.parts import Part
from qcity.machine import environment


def installer() -> Part | None:
    """The process that brings in what this town lacks. A hosted model needs no compile, and cannot be trained."""
    try:
        chosen = None if registry.is_off() else registry.configuration()
    except ModelError:
        chosen = None  # The workers ask for what they need once models.toml is mended.
    models = [chosen.models[name] for name in (chosen.default, *chosen.jobs.values())] if chosen else []
    trains = any(not spec.no_adapters for spec in models)
    used = {"trainer": trains, "minds": trains or any(spec.backend == "local" for spec in models)}
    wanted = [stage for stage in stages.BEHIND_THE_PAGE if used.get(stage, True) and arrival.is_missing(stage)]
    return Part("install", ["-m", "qcity.install", *wanted], 10) if wanted else None


def need(stage: str, progress: Progress) -> None:
    """For the models. A worker asks again and again, so it does not repeat an install that has failed."""
    try:
        if environment.text("QCITY_PART"):
            arrival.need(stage, progress, retry=False)
        else:
            arrival.need(stage, foreground.Lines())
    except InstallError as error:
        raise ModelError(str(error)) from None
