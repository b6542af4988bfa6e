"""A small copy of the default town that lives in scratch tables, for benchmarks that need it to run."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.db import connection
from django.db.models import AutoField

from agents.models import ModelStatus, ModelUsage
from qcity.bench import _scratch
from world import scene as scenes
from world import towns
from world.models import Town

FIRST_ID = 10**9
"""Far above any real id, so that nothing the copy publishes or leases can be taken for a real town's."""


@contextmanager
def scratch_tables() -> Iterator[None]:
    ours = [
        model
        for app in ("world", "agents", "moderation", "audience")
        for model in apps.get_app_config(app).get_models()
    ]
    hidden = [model for model in ours if model._meta.managed and not model._meta.proxy]
    hidden = [model for model in hidden if model not in (ModelStatus, ModelUsage)]
    with _scratch.tables(hidden):
        with connection.cursor() as cursor:
            for model in hidden:
                if isinstance(model._meta.pk, AutoField):
                    table = connection.ops.quote_name(model._meta.db_table)
                    cursor.execute(f"ALTER TABLE pg_temp.{table} ALTER COLUMN id RESTART WITH {FIRST_ID}")
        yield


@contextmanager
def scratch_town(residents: int, **rules: Any) -> Iterator[Town]:
    with scratch_tables():
        town = towns.load_default()
        with scenes.hold(town.pk) as scene:
            scene.town.rules = scene.town.rules | {"narrator": False} | rules
            for resident in list(scene.residents.values())[residents:]:
                scene.remove(resident)
        town.refresh_from_db()
        yield town
