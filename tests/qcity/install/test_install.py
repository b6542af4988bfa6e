"""Installing in stages. pip and uv are scripts here that note how they were called."""

import io
import json
import subprocess
import sys
import threading
import tomllib
from importlib.metadata import packages_distributions, requires
from pathlib import Path

import pytest
from asgiref.sync import async_to_sync
from packaging.requirements import Requirement
from rich.console import Console

from agents.llm import registry, status, weights
from agents.llm.config import Spec
from agents.llm.hub import silent
from agents.llm.seam import ModelError
from agents.llm.status import Status
from qcity.install import InstallError, arrival, foreground, llama, packages, records, stages, support
from qcity.install.records import Record
from qcity.launcher import latecomers
from qcity.launcher.terminal import Terminal
from qcity.machine import locks
from qcity.web.stream import source

PIP = """#!/bin/sh
[ "$1" = config ] && exit
echo "pip $* CMAKE_ARGS=$CMAKE_ARGS" >> "$CALLS"
echo "  [1/4] /usr/bin/c++ -Werror=return-type -c ggml.cpp"
[ -n "$BROKEN" ] && printf '  CMake Error at CMakeLists.txt:3:\\n\\n  No compiler.\\n  error: it failed\\n' && exit 1
touch "$5/llama_cpp_python-0.3.38-py3-none-any.whl"
"""
UV = """#!/bin/sh
case "$*" in *--dry-run*) [ -n "$MIRRORED" ]; exit;; esac
echo "uv $*" >> "$CALLS"
printf 'Downloading torch (1.5GiB)\\nDownloading peft (512.0MiB)\\n Downloaded peft\\n'
"""


class Machine:
    def __init__(self, folder, monkeypatch):
        self.folder, self.absent, installed = folder, set(), stages.installed
        monkeypatch.setattr(records, "FOLDER", folder / "records")
        monkeypatch.setattr(llama, "WHEELS", folder / "wheels")
        monkeypatch.setattr(packages, "PIP", [self.script("pip", PIP)])
        monkeypatch.setattr(packages, "UV", [self.script("uv", UV)])
        monkeypatch.setattr(stages, "installed", lambda name: "" if name in self.absent else installed(name))
        monkeypatch.setenv("CALLS", str(folder / "calls"))
        monkeypatch.setenv("PATH", str(folder), prepend=":")
        for variable in arrival.OPTIONS.values():
            monkeypatch.delenv(variable, raising=False)

    def script(self, name, text):
        (self.folder / name).write_text(text)
        (self.folder / name).chmod(0o755)
        return str(self.folder / name)

    def calls(self):
        """Since the last look."""
        (file := self.folder / "calls").touch()
        lines = file.read_text().splitlines()
        file.unlink()
        return lines


@pytest.fixture
def machine(tmp_path, monkeypatch):
    return Machine(tmp_path, monkeypatch)


def test_a_town_starts_without_any_library_that_comes_later():
    later = {stages.name(line) for lines in stages.after_the_page().values() for line in lines}
    project = tomllib.loads(stages.PROJECT.read_text())["project"]
    later -= {stages.name(line) for line in project["dependencies"]} - set(stages.put_off())
    modules = [module for module, homes in packages_distributions().items() if later & set(map(stages.name, homes))]
    assert {"llama_cpp", "torch", "scipy", "pytest"} <= set(modules)
    start = f"""
import sys, django
sys.modules.update(dict.fromkeys({json.dumps(modules)}))
django.setup()
import qcity.asgi, qcity.urls, qcity.launcher.up, qcity.launcher.doctor, qcity.celery, agents.llm.keeper
qcity.celery.app.loader.import_default_modules()
"""
    result = subprocess.run([sys.executable, "-c", start], cwd=stages.PROJECT.parent, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_the_installer_needs_only_the_standard_library():
    bare = [sys.executable, "-S", "-m", "qcity.install", "nonsense"]
    result = subprocess.run(bare, cwd=stages.PROJECT.parent, capture_output=True, text=True)
    assert result.stderr.startswith("There is no stage called 'nonsense'. Choose from: page, tools,")


def test_a_plain_pip_install_has_minds_and_only_the_trainer_brings_pytorch():
    plain = tomllib.loads(stages.PROJECT.read_text())["project"]["dependencies"]
    assert {llama.PACKAGE, *stages.put_off()} <= set(map(stages.name, plain))
    waiting, brought = (
        [*plain, *(line for s, lines in stages.after_the_page().items() if s != "trainer" for line in lines)],
        set(),
    )
    while waiting:
        wanted = Requirement(waiting.pop())
        if (name := stages.name(wanted.name)) not in brought and (not wanted.marker or wanted.marker.evaluate()):
            brought.add(name)
            waiting += requires(name) or ()
    assert "twisted" in brought and "torch" not in brought


def test_a_new_lock_file_brings_the_page_at_once_and_the_rest_later_without_a_compile(machine):
    assert not arrival.is_missing("minds")
    foreground.install(["page"])
    (call,) = machine.calls()
    assert "--excludes" in call and llama.PACKAGE in records.file("page", "txt").read_text().split()
    assert all(map(arrival.is_missing, stages.BEHIND_THE_PAGE))
    foreground.install([])
    assert not [call for call in machine.calls() if call.startswith("pip") or "--reinstall" in call]
    assert not any(map(arrival.is_missing, stages.BEHIND_THE_PAGE))


def test_cmake_args_rebuild_llama_cpp_past_pips_cache_and_the_choice_stands(machine, monkeypatch):
    monkeypatch.setenv("CMAKE_ARGS", "-DGGML_CUDA=on")
    seen = []
    arrival.need("minds", lambda *said: seen.append(said))
    build, install = machine.calls()
    assert "--no-cache-dir" in build and build.endswith(f"CMAKE_ARGS={llama.LEAN} -DGGML_CUDA=on")
    assert "--reinstall-package llama-cpp-python" in install and Path(install.split()[-1]).exists()
    assert ("Compiling llama.cpp", 0.25) in seen
    assert not arrival.is_missing("minds")
    monkeypatch.delenv("CMAKE_ARGS")
    assert not arrival.is_missing("minds")
    monkeypatch.setenv("CMAKE_ARGS", "-DGGML_CUDA=off")
    arrival.need("minds", silent)
    assert machine.calls()[1].split()[-1] != install.split()[-1]


def test_a_failed_compile_is_explained_once_and_a_worker_takes_up_the_repair(machine, monkeypatch):
    machine.absent = {llama.PACKAGE, "peft"}
    monkeypatch.setenv("BROKEN", "1")
    with pytest.raises(InstallError, match=r"CMakeLists.txt:3: No compiler\).*C\+\+ compiler.*qcity'? install`"):
        foreground.install([])
    assert "peft" in machine.calls()[-1]
    monkeypatch.setenv("QCITY_PART", "minds")
    monkeypatch.setattr(registry, "held", registry.Held())
    monkeypatch.setattr(weights, "gguf_file", lambda *_: machine.folder / "model.gguf")
    with pytest.raises(ModelError, match="Could not install llama"):
        registry.load("mine", Spec(gguf="model.gguf"))
    assert machine.calls() == []
    monkeypatch.delenv("BROKEN")
    foreground.install(["minds"])
    machine.absent = set()
    latecomers.need("minds", silent)
    assert arrival.news() == {}


@pytest.mark.parametrize(
    ("card", "variables", "asked"),
    [
        (None, {}, "--torch-backend cpu"),
        (None, {"MIRRORED": "1"}, "+cpu"),
        ("6.1, 8192", {}, "--torch-backend cpu"),
        ("8.6, 4096", {}, "--torch-backend cpu"),
        ("[N/A], [N/A]", {}, "--torch-backend cpu"),
        ("8.9, 12282", {"MIRRORED": "1"}, "--torch-backend auto"),
        (None, {"UV_TORCH_BACKEND": "cu126"}, "--torch-backend cu126"),
    ],
)
def test_the_trainer_is_built_for_cuda_only_beside_a_usable_card(machine, monkeypatch, card, variables, asked):
    machine.absent, seen = {"torch"}, []
    machine.script("nvidia-smi", f"#!/bin/sh\n{f'echo {card!r}' if card else 'exit 9'}")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    arrival.need("trainer", lambda *said: seen.append(said))
    (call,) = machine.calls()
    assert call.endswith(asked) and seen[-1] == ("Installing the trainer", 0.25)


@pytest.mark.parametrize(
    ("profile", "models", "wanted"),
    [
        ("standard", "", {"minds", "trainer"}),
        ("instinct", "", set()),
        ("standard", 'default = "a"\n[models.a]\ngguf = "a.gguf"', {"minds"}),
        ("standard", 'default = "a"\n[models.a]\nbackend = "openai"\nurl = "http://127.0.0.1:1"\nmodel = "a"', set()),
    ],
)
def test_a_town_brings_in_only_what_its_models_use(machine, settings, profile, models, wanted):
    settings.QCITY_HOME, settings.QCITY_PROFILE = machine.folder, profile
    (machine.folder / "models.toml").write_text(models)
    assert latecomers.installer() is None
    machine.absent = {"scipy", llama.PACKAGE, "torch"}
    assert latecomers.installer().arguments[2:] == [s for s in stages.BEHIND_THE_PAGE if s in {"tools", *wanted}]


@pytest.mark.django_db(transaction=True)
def test_another_process_and_the_page_follow_an_install_until_it_ends(machine, monkeypatch):
    machine.absent, heard = {"torch"}, threading.Event()
    monkeypatch.setattr(status, "current", lambda: Status("ready"))
    monkeypatch.setattr(arrival, "POLL_SECONDS", 0.01)
    records.update("trainer", doing="Installing the trainer", progress=0.5)
    assert arrival.news() == {}
    with locks.exclusive(records.file("trainer", "lock")):
        waiter = threading.Thread(target=arrival.need, args=("trainer", lambda _, done: done == 0.5 and heard.set()))
        waiter.start()
        assert heard.wait(30)
        assert async_to_sync(source.minds)() == {"state": "ready", "detail": "Installing the trainer", "progress": 0.5}
        machine.absent = set()
    waiter.join()
    assert machine.calls() == []


def test_the_terminal_tells_of_a_compile_once_though_the_minds_wait_on_it():
    terminal = Terminal(Console(file=(output := io.StringIO()), width=200))
    for done in (0.0, 0.05, 0.1):
        terminal.show_arrivals({"minds": Record(doing="Compiling llama.cpp", progress=done)})
        terminal.show_minds(Status("loading", "Compiling llama.cpp", done))
    terminal.show_arrivals({})
    assert output.getvalue().splitlines() == [
        "Compiling llama.cpp, 0%",
        "Minds: loading. Waiting for llama.cpp",
        "Compiling llama.cpp, 10%",
        "Installed llama.cpp.",
    ]


def test_uv_looks_where_pip_was_told_to():
    found = packages.as_uv_reads(
        ":env:.index-url='http://near/simple'\nglobal.index-url='http://far/simple'\n"
        "global.find-links='\\n/a\\n/b'\ndownload.cert='/no'\n"
    )
    assert (found["UV_INDEX_URL"], found["UV_FIND_LINKS"]) == ("http://near/simple", "/a,/b")
    assert "SSL_CERT_FILE" not in found


def test_an_unsupported_python_or_platform_is_named():
    assert support.fault() == support.platform_fault("Darwin", "arm64", "15.1") == ""
    assert support.platform_fault("Linux", "aarch64", "2.28") == support.python_fault((3, 14), "CPython", False) == ""
    for fault, words in [
        (support.python_fault((3, 9), "CPython", False), "this is CPython 3.9"),
        (support.python_fault((3, 15), "CPython", False), "this is CPython 3.15"),
        (support.python_fault((3, 13), "CPython", True), "free-threaded"),
        (support.python_fault((3, 11), "PyPy", False), "PyPy"),
        (support.platform_fault("Linux", "x86_64", ""), "musl"),
        (support.platform_fault("Linux", "x86_64", "2.17"), "has glibc 2.17"),
        (support.platform_fault("Linux", "armv7l", "2.36"), "Linux on armv7l"),
        (support.platform_fault("Darwin", "x86_64", "15.1"), "Apple silicon"),
        (support.platform_fault("Darwin", "arm64", "13.6"), "macOS 14"),
        (support.platform_fault("Windows", "AMD64", ""), "WSL"),
    ]:
        assert words in fault
