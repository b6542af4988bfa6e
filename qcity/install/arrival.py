"""Seeing a stage in. Any process may ask for one: the first installs it, and the others follow its progress."""

import importlib
import os
import shlex
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from qcity.install import InstallError, Progress, llama, packages, pytorch, records, stages
from qcity.install.records import Record
from qcity.machine import locks

OPTIONS = {"minds": "CMAKE_ARGS", "trainer": "UV_TORCH_BACKEND"}
"""The variables that choose a stage's build. While one is unset, the last choice stands."""
TITLES = {"page": "what the page needs", "minds": "llama.cpp", "trainer": "the trainer", "tools": "the tools"}
POLL_SECONDS = 0.5


def is_missing(stage: str) -> bool:
    record, requirements = records.read(stage), stages.after_the_page()[stage]
    if not all(stages.installed(stages.name(line)) for line in requirements):
        return True
    return bool(requirements) and (record.due or _options(stage, record) != record.options)


def need(stage: str, progress: Progress, *, retry: bool = True) -> None:
    """Return once the stage is installed. Raises InstallError, which without `retry` may be an earlier try's."""
    if is_missing(stage):
        with _turn(stage, progress):
            if is_missing(stage):
                if not retry and (failure := records.read(stage).failure):
                    raise InstallError(failure)
                _install(stage, progress)
    importlib.invalidate_caches()


def install_the_page(progress: Progress) -> None:
    """In a checkout: Q City itself and most of its dependencies, as locked. The other stages become due."""
    with _turn("page", progress):
        _install("page", progress)
        for stage in stages.after_the_page():
            records.update(stage, due=True)


def forget_failures() -> None:
    """A new start tries again."""
    for stage in stages.BEHIND_THE_PAGE:
        if records.read(stage).failure:
            with suppress(OSError):
                records.update(stage, failure="")


def news() -> dict[str, Record]:
    """The stages that are being installed, or that failed."""
    found = {stage: records.read(stage) for stage in stages.BEHIND_THE_PAGE}
    return {stage: it for stage, it in found.items() if it.failure or (it.doing and records.is_under_way(stage))}


def title(stage: str) -> str:
    return TITLES.get(stage, f"the `{stage}` extra")


def _options(stage: str, record: Record) -> str:
    return " ".join(os.environ.get(OPTIONS.get(stage, ""), "").split()) or record.options


@contextmanager
def _turn(stage: str, progress: Progress) -> Iterator[None]:
    try:
        records.FOLDER.mkdir(parents=True, exist_ok=True)
        lock = records.file(stage, "lock").open("a")
    except OSError as error:
        raise InstallError(
            f"Could not install {title(stage)} in {sys.prefix}: {error.strerror}. Its owner can run `{_again()}`."
        ) from error
    with lock:
        while not locks.take_if_free(lock):
            if (record := records.read(stage)).doing:
                progress(record.doing, record.progress)
            time.sleep(POLL_SECONDS)
        yield


def _install(stage: str, progress: Progress) -> None:
    def report(doing: str, done: float | None) -> None:
        records.update(stage, doing=doing, progress=done)
        progress(doing, done)

    before, log = records.read(stage), records.file(stage, "log")
    options = _options(stage, before)
    try:
        records.update(stage, due=True, failure="", doing="")
        log.write_text("")
        packages.install(_arguments(stage, options, before.options, report), log, f"Installing {title(stage)}", report)
        records.update(stage, due=False, doing="", options=options)
    except (packages.Failed, OSError) as cause:
        remedy = llama.remedy(options) if stage == "minds" else "Check the network and the disk."
        again = "make run" if stage == "page" else _again()
        if options and stage == "minds":
            again = f"CMAKE_ARGS={shlex.quote(options)} {again}"
        failure = f"Could not install {title(stage)} ({cause}). {remedy} Then run `{again}`. The whole log is {log}"
        with suppress(OSError):
            records.update(stage, doing="", failure=failure)
        raise InstallError(failure) from None


def _arguments(stage: str, options: str, before: str, report: Progress) -> list[str]:
    if stage == "page":
        (left_out := records.file(stage, "txt")).write_text("\n".join(stages.put_off()))
        return ["--excludes", left_out.as_uri(), "--editable", stages.PROJECT.parent.as_uri()]
    requirements = stages.after_the_page()[stage]
    if stage == "minds":
        return [*requirements, *llama.arguments(options, before, records.file(stage, "log"), report)]
    if stage == "trainer":
        return [*requirements, *pytorch.arguments(options, before, requirements)]
    return requirements


def _again() -> str:
    return f"{shlex.quote(os.path.join(os.path.dirname(sys.executable), 'qcity'))} install"
