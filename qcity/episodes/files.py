"""The files of episodes and scenes, in the installation's storage. A name is never used for two contents."""

import uuid
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

STRAY_AFTER = timedelta(hours=1)


def store(folder: str, path: Path) -> str:
    with path.open("rb") as file:
        return default_storage.save(f"{folder}/{uuid.uuid4().hex}{path.suffix}", File(file))


def delete(names: Iterable[str]) -> None:
    for name in filter(None, names):
        default_storage.delete(name)


def delete_on_commit(names: Iterable[str]) -> None:
    transaction.on_commit(partial(delete, list(names)), robust=True)


def sweep(folder: str, named: set[str]) -> set[str]:
    """Delete what no row names, whatever left it behind. Returns the names that have no file."""
    stored: set[str] = set()
    with suppress(FileNotFoundError):
        stored = {f"{folder}/{name}" for name in default_storage.listdir(folder)[1]}
    # A new file is stored a moment before its row names it.
    delete(name for name in stored - named if default_storage.get_modified_time(name) < timezone.now() - STRAY_AFTER)
    return named - stored - {""}
