"""One zip file that holds an installation: its tables as of one moment, its stored files, and what its home adds."""

import os
import shutil
import tempfile
import zipfile
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone
from pydantic import BaseModel, Field

from agents.llm import config
from agents.models import Adapter
from agents.sleep import files
from qcity.episodes.scenes import library as scenes
from qcity.machine import LaunchError
from qcity.ops import tables
from world.models import Town

MANIFEST = "manifest.json"
TRIES = 3

Name = Annotated[str, Field(pattern=r"^[a-z_][a-z0-9_]*$")]


class Manifest(BaseModel):
    format: Literal[1] = 1
    taken_at: datetime
    towns: dict[str, int]
    """The newest event of each."""
    migrations: list[tuple[str, str]]
    tables: dict[Name, list[Name]]
    counters: dict[str, int]
    adapters: list[Annotated[str, Field(pattern=rf"^{files.FOLDER}/\w[\w.-]*$")]]
    scene_files: list[Annotated[str, Field(pattern=rf"^{scenes.FOLDER}/\w[\w.-]*$")]] = []
    secret_key: str = Field(min_length=1)
    """Sessions, the first staff password and the hashes of banned networks all depend on it."""
    models: bool
    """Whether it holds a models.toml."""

    @property
    def summary(self) -> str:
        towns = ", ".join(f"{slug} up to event {seq}" for slug, seq in self.towns.items())
        of_scenes = f" and {len(self.scene_files)} files of scenes" * bool(self.scene_files)
        return f"{towns}, and {len(self.adapters)} adapter files{of_scenes}"


def write(path: Path, warn: Callable[[str], None]) -> Manifest:
    """Safe while the town runs. The file appears whole or not at all, and only its owner may read it."""
    if os.path.lexists(path):
        raise LaunchError(f"{path} exists already, and a backup never overwrites. Choose another name.")
    try:
        with tempfile.TemporaryDirectory(prefix=".qcity-backup-", dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.touch(mode=0o600)
            for _ in range(TRIES):
                manifest, missing = _write_once(draft)
                # Sleep or a takedown may have deleted a file since that moment. A later moment does without it.
                if missing <= _adapter_files() | scenes.stored_files():
                    break
            with draft.open("rb") as file:
                os.fsync(file.fileno())
            draft.rename(path)
    except OSError as error:
        raise LaunchError(f"Could not back up to {path}: {error.strerror or error}.") from error
    for name in sorted(missing):
        warn(f"{name} is missing from storage, so it is not in the backup.")
    return manifest


def _write_once(draft: Path) -> tuple[Manifest, set[str]]:
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, tables.one_moment():
        adapters, of_scenes = _adapter_files(), scenes.stored_files()
        copied = {name for name in sorted(adapters | of_scenes) if _add_file(archive, name)}
        toml = settings.QCITY_HOME / config.FILE_NAME
        manifest = Manifest(
            taken_at=timezone.now(),
            towns=dict(Town.objects.order_by("pk").values_list("slug", "seq")),
            migrations=tables.migrations(),
            tables=tables.columns(),
            counters=tables.counters(),
            adapters=sorted(adapters & copied),
            scene_files=sorted(of_scenes & copied),
            secret_key=settings.SECRET_KEY,
            models=toml.exists(),
        )
        if manifest.models:
            archive.writestr(config.FILE_NAME, toml.read_bytes())
        for table, columns in manifest.tables.items():
            with archive.open(f"tables/{table}", "w", force_zip64=True) as file:
                tables.copy_out(table, columns, file)
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest, (adapters | of_scenes) - copied


def _adapter_files() -> set[str]:
    return {name for pair in Adapter.objects.values_list("file", "peft_file") for name in pair if name}


def _add_file(archive: zipfile.ZipFile, name: str) -> bool:
    try:
        stored = default_storage.open(name)
    except FileNotFoundError:
        return False
    with stored, archive.open(name, "w", force_zip64=True) as file:
        shutil.copyfileobj(stored, file)
    return True
