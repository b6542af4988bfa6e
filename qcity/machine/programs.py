"""PostgreSQL, pgvector and Redis, fetched from conda-forge on first use."""

import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

from qcity.machine import LaunchError, locks
from qcity.machine.home import ROOT_CACHE, cache_folder, is_root

SPECS = ["postgresql 18.*", "pgvector 0.8.*", "redis-server 8.*"]
NAME = "postgresql18-redis8"


def prefix() -> Path:
    cache = cache_folder()
    if is_root() and not _open_to_all(cache):
        cache = ROOT_CACHE  # PostgreSQL runs as another user, who must be able to read its files.
    return cache / "programs" / NAME


def installed() -> bool:
    return (prefix() / ".complete").exists()


def find(program: str) -> Path:
    """The path of one of the programs, fetching them all if this is their first use."""
    if not installed():
        _fetch(prefix())
    return prefix() / "bin" / program


def _open_to_all(path: Path) -> bool:
    return all(folder.stat().st_mode & stat.S_IXOTH for folder in (path, *path.parents) if folder.exists())


def _fetch(target: Path) -> None:
    mask = os.umask(0o022)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with locks.exclusive(target.parent / "fetch.lock"):
            if installed():
                return
            print("Fetching PostgreSQL and Redis from conda-forge (about 55 MB, once)...", file=sys.stderr)
            shutil.rmtree(target, ignore_errors=True)
            # In a process of its own, so that the solver's memory is given back.
            result = subprocess.run([sys.executable, "-P", "-m", __name__, target], capture_output=True, text=True)
            if result.returncode:
                raise LaunchError(
                    f"Could not fetch PostgreSQL and Redis from conda-forge: {result.stderr.strip()[-600:]}\n"
                    "Check the network, or set DATABASE_URL and REDIS_URL to use servers of your own."
                )
            (target / ".complete").touch()
    except OSError as error:
        raise LaunchError(f"Cannot write to {target.parent}: {error.strerror}. Set QCITY_CACHE.") from error
    finally:
        os.umask(mask)


async def _install(target: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    downloads = target.parent / "downloads"
    gateway = Gateway(cache_dir=downloads / "index")
    records = await solve(["conda-forge"], SPECS, gateway=gateway, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=target, cache_dir=downloads / "packages", show_progress=False)


if __name__ == "__main__":
    import asyncio

    try:
        asyncio.run(_install(Path(sys.argv[1])))
    except Exception as failure:
        sys.exit(str(failure))
