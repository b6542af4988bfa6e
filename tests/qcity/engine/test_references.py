from django.apps import apps
from django.utils.module_loading import import_string

from qcity.engine.references import REFERENCES


def test_every_path_starts_at_a_column_and_every_withdrawal_exists():
    for label, reference in REFERENCES.items():
        columns = {field.name for field in apps.get_model(label)._meta.concrete_fields}
        assert {path[0] for path in reference.paths} <= columns, label
        assert not reference.withdraw or callable(import_string(reference.withdraw))


def test_a_table_that_records_its_sources_is_listed_and_follows_a_takedown():
    fields = (field for model in apps.get_models() for field in model._meta.concrete_fields)
    made_from = {field.model._meta.label for field in fields if field.name in ("sources", "utterances")}
    # Events hold ids alone, and the gate itself erases a line's descendants.
    assert {label for label in made_from if not REFERENCES[label].withdraw} == {"world.Event", "moderation.Utterance"}
