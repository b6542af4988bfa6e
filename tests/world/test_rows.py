"""`world.rows` leans on Django's internals. These fail if it stops doing what the ORM's public calls do."""

import sys

from django.db.models import Model
from django.utils import timezone

from tests.support.towns import decide_now, step
from world import inputs, rows, scene
from world.models import Town


def loaded(row: Model):
    values = {name: value for name, value in vars(row).items() if name != "_state"}
    return type(row), values, {name: type(value) for name, value in values.items()}, row._state.db, row._state.adding


def test_every_compiled_query_gives_the_rows_that_the_orm_does(town, django_assert_num_queries):
    step(town, 2)
    decide_now(town, "mina")
    ours = [module for name, module in [*sys.modules.items()] if name.split(".")[0] in ("world", "agents", "audience")]
    queries = {each for module in ours for each in vars(module).values() if type(each) is rows.Query}
    assert len(queries) > 10 and {scene.LOCKED_TOWN, inputs.WAITING} < queries
    for query in queries:
        assert [*map(loaded, query(town.pk))] == [*map(loaded, query.build(town.pk))]
        assert query(town.pk + 1) == []
    with django_assert_num_queries(1):
        assert [resident.town is town for resident in scene.RESIDENTS.of(town)] == [True] * 8


def test_a_write_stores_what_the_orm_would(town):
    changes = {"name": "탭\t'\"\\", "paused": True, "seed": 2**63 - 1, "well_level": 0.1, "ticked_at": timezone.now()}
    changes |= {"rules": {"narrator": False, "deep": [None, {"x": 1.5}]}, "map": ["..", "=="]}
    before = Town.objects.values().get()
    rows.write(Town, {town.pk: changes})
    assert Town.objects.values().get() == before | changes
    rows.write(Town, {town.pk: {"ticked_at": None}})
    assert Town.objects.get().ticked_at is None
