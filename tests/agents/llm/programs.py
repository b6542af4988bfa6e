"""Real programs for the tests: the one on PATH, or conda-forge's, fetched once."""

import asyncio
import shutil
from pathlib import Path

from filelock import FileLock


def llama_server(cache: Path) -> Path:
    return find("llama-server", "llama.cpp * cpu*", cache)


def find(program: str, spec: str, cache: Path) -> Path:
    if found := shutil.which(program):
        return Path(found)
    prefix = cache / "programs" / spec.split()[0]
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix.parent / f"{prefix.name}.lock"):
        if not (prefix / ".complete").exists():
            asyncio.run(_install(prefix, spec))
            (prefix / ".complete").touch()
    return prefix / "bin" / program


async def _install(prefix, spec):
    from rattler import Gateway, VirtualPackage, install, solve

    downloads = prefix.parent / "downloads"
    gateway = Gateway(cache_dir=downloads / "index")
    records = await solve(["conda-forge"], [spec], gateway=gateway, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, cache_dir=downloads / "packages", show_progress=False)
