"""Compiling llama.cpp. A build for this very processor thinks several times faster than a portable one."""

import hashlib
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from qcity.install import Progress, packages, stages

PACKAGE = "llama-cpp-python"
# Only the library is needed, and the rest would take as long again to compile.
LEAN = "-DLLAVA_BUILD=OFF"
LIBRARY_ONLY = f"CMAKE_PROJECT_llama.cpp_INCLUDE={Path(__file__).with_name('library_only.cmake')}"
WHEELS = Path(sys.prefix, "wheels")
DOING = "Compiling llama.cpp"
COMPILER = "xcode-select --install" if sys.platform == "darwin" else "on Debian, apt install build-essential"


def arguments(options: str, before: str, log: Path, progress: Progress) -> list[str]:
    """What uv needs to install a build with these CMake options, in place of one that had those `before`."""
    if options == before and stages.installed(PACKAGE) == _version():
        return []
    return ["--reinstall-package", PACKAGE, str(_wheel(options, log, progress))]


def remedy(options: str) -> str:
    toolkit = f", and whatever CMAKE_ARGS={options} calls for, such as the CUDA toolkit" if options else ""
    return (
        f"It needs the network and a C++ compiler ({COMPILER}){toolkit}. "
        "If memory ran short, set CMAKE_BUILD_PARALLEL_LEVEL=1."
    )


def share_done(line: str) -> float | None:
    """From a line of Ninja's or of Make's."""
    found = re.match(r"\s*\[ *(\d+)(?:/(\d+)|%)\] ", line)
    return int(found[1]) / int(found[2] or 100) if found else None


def _version() -> str:
    return stages.pinned(PACKAGE).partition("==")[2]


def _wheel(options: str, log: Path, progress: Progress) -> Path:
    folder = WHEELS / _digest(options) if options else WHEELS
    pattern = f"llama_cpp_python-{_version()}-*.whl"
    if not any(folder.glob(pattern)):
        folder.mkdir(parents=True, exist_ok=True)
        # pip's cache knows a build by its source alone, so only the plain one may go in or come out.
        afresh = ["--no-cache-dir", "--no-binary", PACKAGE] if options else []
        progress(DOING, None)
        with _workshop() as scratch:
            command = [*packages.PIP, "wheel", "-v", "--no-deps", "-w", str(scratch), *afresh, stages.pinned(PACKAGE)]
            variables = {"CMAKE_ARGS": f"{LEAN} {options}".strip(), "TMPDIR": str(scratch), "PIP_QUIET": "0"}
            variables["SKBUILD_CMAKE_DEFINE"] = LIBRARY_ONLY  # Unlike CMAKE_ARGS, it may hold a path with spaces.
            for line in packages.output(command, os.environ | variables, log):
                if (done := share_done(line)) is not None:
                    progress(DOING, done)
            for wheel in scratch.glob(pattern):
                shutil.copyfile(wheel, folder / "draft").replace(folder / wheel.name)
    return next(folder.glob(pattern))


@contextmanager
def _workshop() -> Iterator[Path]:
    """Always the same folder, so that the next build clears the 300 MB that an interrupted one leaves."""
    scratch = Path(tempfile.gettempdir(), f"qcity-build-{_digest(str(WHEELS))}")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(mode=0o700)
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:12]
