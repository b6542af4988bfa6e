"""Filling an empty installation from a backup: all of it, or nothing."""

import zipfile
import zlib
from contextlib import ExitStack
from itertools import filterfalse
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from pydantic import ValidationError

from agents.llm import config
from qcity.episodes.scenes import library as scenes
from qcity.machine import LaunchError, database
from qcity.machine.home import Home
from qcity.ops import tables
from qcity.ops.backup import MANIFEST, Manifest
from world.models import Town

MANIFEST_BYTES = 20_000_000
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, NotImplementedError, RuntimeError, UnicodeDecodeError)
"""The many ways in which `zipfile` says that it cannot read."""


def read(path: Path) -> Manifest:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = _manifest(archive, path)
            with database.available(migrated=False), database.setting_up():
                _require_room(manifest)
                _fill(archive, manifest)
                call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
                scenes.stop_all()
            return manifest
    except DAMAGE as error:
        raise LaunchError(f"{path} is damaged, or is not a backup of Q City: {error}. Nothing was restored.") from error
    except OSError as error:
        raise LaunchError(f"Could not restore from {path}: {error.strerror or error}.") from error
    except DatabaseError as error:
        raise LaunchError(f"PostgreSQL refused what is in {path}: {error}") from error


def _manifest(archive: zipfile.ZipFile, path: Path) -> Manifest:
    try:
        with archive.open(MANIFEST) as file:
            return Manifest.model_validate_json(file.read(MANIFEST_BYTES))
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join([*map(str, fault["loc"][:1]), fault["msg"]])
        raise LaunchError(f"{path} is not a backup that this version can read ({cause}).") from None


def _require_room(manifest: Manifest) -> None:
    present = connection.introspection.table_names()
    if any(model._meta.db_table in present and model._default_manager.exists() for model in (Town, User)):
        raise LaunchError(
            "This installation already has a town or a staff account, and a restore never overwrites. "
            "Set QCITY_HOME to a new folder, or DATABASE_URL to an empty database."
        )
    if unknown := tables.unknown(manifest.migrations):
        raise LaunchError(f"The backup is from a later version: it has the migration {'.'.join(unknown[0])}. Upgrade.")


def _fill(archive: zipfile.ZipFile, manifest: Manifest) -> None:
    toml = archive.read(config.FILE_NAME) if manifest.models else None
    with ExitStack() as undo:
        with transaction.atomic(durable=True):
            tables.rebuild(manifest.migrations)
            for table, columns in manifest.tables.items():
                with archive.open(f"tables/{table}") as file:
                    tables.copy_in(table, columns, file, manifest.counters.get(table))
            # Names are random and files are never edited, so one that is in storage already is the same file.
            for name in filterfalse(default_storage.exists, (*manifest.adapters, *manifest.scene_files)):
                undo.callback(default_storage.delete, name)
                with archive.open(name) as file:
                    default_storage.save(name, File(file))
        undo.pop_all()
    Home(settings.QCITY_HOME).adopt_key(manifest.secret_key)
    if toml is not None and not (settings.QCITY_HOME / config.FILE_NAME).exists():
        (settings.QCITY_HOME / config.FILE_NAME).write_bytes(toml)
