"""`qcity doctor`: what this machine lacks, and what to do about it. It starts and downloads nothing."""

import platform
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import psutil
from django.conf import settings
from django.db import connection

from agents.llm import http, registry, vision
from agents.llm.seam import ModelError
from qcity.episodes import programs as studio_programs
from qcity.episodes.scenes import checks as scene_checks
from qcity.install import arrival, llama, stages, support
from qcity.launcher import address, up
from qcity.machine import LaunchError, database, environment, programs
from qcity.machine.home import Home

GB = 10**9
# Gigabytes for each profile: memory to run, memory while training, and disk for the download with its conversion.
NEEDS = {
    "standard": (4, 9, 6),
    "fast": (2, 4, 2),
    "tiny": (2, 3, 1),
    "granite": (4, 11, 7),
    "gpu": (8, 16, 25),
    "instinct": (1, 1, 0.5),
}
HOME_GB = 0.5


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "warning", "problem"]
    subject: str
    detail: str


def examine(port: int) -> Iterator[Finding]:
    profile = settings.QCITY_PROFILE
    running, training, download = NEEDS[profile]
    if fault := support.fault():
        yield Finding("problem", "platform", fault)
    yield from _latecomers()
    if profile != "instinct":
        yield processor(platform.machine(), _processor_flags())
        yield compiler(built=find_spec("llama_cpp") is not None)
        if find_spec("llama_cpp"):
            yield _llama()
        yield _models()
        yield from _sight()
    yield memory(psutil.virtual_memory().total / GB, running, training)
    yield disk("home", settings.QCITY_HOME, HOME_GB, "problem", "QCITY_HOME")
    yield disk("cache", settings.QCITY_CACHE, download, "warning", "QCITY_CACHE and HF_HOME")
    yield _episodes()
    yield _scenes()
    yield _port(port)
    yield _postgres()
    yield _redis()


def processor(machine: str, flags: set[str] | None) -> Finding:
    if machine.lower() not in ("x86_64", "amd64") or flags is None:
        return Finding("ok", "processor", machine)
    if "avx2" in flags:
        return Finding("ok", "processor", f"{machine} with AVX2")
    return Finding("warning", "processor", "No AVX2, so a model thinks several times slower. Try --profile fast.")


def compiler(*, built: bool) -> Finding:
    if found := next(filter(None, map(shutil.which, ("c++", "g++", "clang++"))), None):
        return Finding("ok", "compiler", found)
    if built:
        return Finding("ok", "compiler", "None, and none is needed: llama.cpp is already built.")
    return Finding("problem", "compiler", f"llama.cpp needs a C++ compiler: {llama.COMPILER}.")


def memory(total: float, running: float, training: float) -> Finding:
    if total < running:
        return Finding("problem", "memory", f"{total:.1f} GB, and this profile needs {running}. Choose a smaller one.")
    if total < training:
        return Finding("warning", "memory", f"{total:.1f} GB runs the town, but training in sleep needs {training}.")
    return Finding("ok", "memory", f"{total:.1f} GB")


def disk(subject: str, path: Path, needed: float, level: Literal["warning", "problem"], variable: str) -> Finding:
    free = shutil.disk_usage(next(folder for folder in (path, *path.parents) if folder.exists())).free / GB
    detail = f"{path}, {free:.1f} GB free"
    if free < needed:
        return Finding(level, subject, f"{detail}. A first start needs {needed} GB. Make room, or set {variable}.")
    return Finding("ok", subject, detail)


def _processor_flags() -> set[str] | None:
    try:
        return set(Path("/proc/cpuinfo").read_text().split())
    except OSError:
        return None


def _latecomers() -> Iterator[Finding]:
    news = arrival.news()
    for stage in stages.BEHIND_THE_PAGE:
        if record := news.get(stage):
            yield Finding("problem" if record.failure else "ok", stage, record.failure or record.doing)
        elif arrival.is_missing(stage):
            yield Finding("ok", stage, "Not installed yet. `qcity up` brings it in if the town uses it.")


def _llama() -> Finding:
    # In another process, because a build for a different processor dies on an illegal instruction.
    code = "import llama_cpp; llama_cpp.llama_backend_init(); print(llama_cpp.__version__)"
    result = subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True)
    if result.returncode:
        cause = result.stderr.strip().rpartition("\n")[2] or f"killed by signal {-result.returncode}"
        remedy = "Rebuild it: pip install --force-reinstall --no-deps --no-cache-dir llama-cpp-python==0.3.38"
        return Finding("problem", "llama.cpp", f"It does not load ({cause}). {remedy}")
    return Finding("ok", "llama.cpp", f"llama-cpp-python {result.stdout.strip()}")


def _models() -> Finding:
    try:
        return Finding("ok", "model", registry.configuration().default)
    except ModelError as error:
        return Finding("problem", "model", str(error))


def _sight() -> Iterator[Finding]:
    try:
        chosen = registry.configuration()
    except ModelError:
        return  # The finding before this one names the fault.
    if not (name := chosen.sight):
        yield Finding("ok", "sight", "Turned off. Curators describe their own pictures.")
    elif (spec := chosen.models[name]).url:
        try:
            http.api_key(spec)
            yield Finding("ok", "sight", f"{name} ({spec.model}). `qcity models check {name}` shows it a picture.")
        except ModelError as error:
            yield Finding("problem", "sight", str(error))
    else:
        fetched = "on this machine" if vision.is_fetched(spec.source) else "to be fetched for the first picture"
        yield Finding("ok", "sight", f"{name} ({spec.source}), {fetched}")


def _episodes() -> Finding:
    if lacking := studio_programs.lacking():
        return Finding("warning", "episodes", f"{lacking} The town runs without them.")
    return Finding("ok", "episodes", " and ".join(map(studio_programs.find, studio_programs.NAMES)))


def _scenes() -> Finding:
    well, detail = scene_checks.setup()
    return Finding("ok" if well else "warning", "scenes", detail)


def _port(port: int) -> Finding:
    if (url := up.running_at(Home(settings.QCITY_HOME))) is not None:
        return Finding("ok", "port", f"This home's town is running{url and ' at ' + url}")
    try:
        address.listen(port).close()
    except LaunchError as error:
        return Finding("problem", "port", str(error))
    return Finding("ok", "port", f"{port} is free")


def _postgres() -> Finding:
    if not environment.text("DATABASE_URL"):
        return _embedded("PostgreSQL")
    try:
        database.check_postgres()
    except LaunchError as error:
        return Finding("problem", "PostgreSQL", " ".join(str(error).split()))
    with connection.cursor() as cursor:
        cursor.execute("SELECT default_version FROM pg_available_extensions WHERE name = 'vector'")
        row = cursor.fetchone()
    if not row:
        return Finding("problem", "PostgreSQL", "The server at DATABASE_URL lacks pgvector. Install that extension.")
    return Finding("ok", "PostgreSQL", f"DATABASE_URL, with pgvector {row[0]}")


def _redis() -> Finding:
    if not environment.text("REDIS_URL"):
        return _embedded("Redis")
    try:
        database.check_redis()
    except LaunchError as error:
        return Finding("problem", "Redis", " ".join(str(error).split()))
    return Finding("ok", "Redis", "REDIS_URL")


def _embedded(subject: str) -> Finding:
    where = f"in {programs.prefix()}" if programs.installed() else "to be fetched from conda-forge on first use"
    return Finding("ok", subject, f"embedded, {where}")
