import json

import pytest
from django.core.management import CommandError
from django.db import connection, transaction

from agents.memory import store
from agents.models import Memory
from qcity.bench import _records, _scratch, recall

TOPICS = ["kayak", "violin", "garden", "chess", "bakery", "telescope", "marathon", "pottery", "camera", "library"]
CONVERSATION = {
    "turns": [
        {"id": topic, "time": f"2024-01-{day:02}T09:00:00", "speaker": "Zoë", "text": f"I like the {topic}."}
        for day, topic in enumerate(TOPICS, start=1)
    ],
    "questions": [
        {"question": "Does Zoë kayak?", "evidence": ["kayak"]},
        {"question": "Does Zoë play chess?", "evidence": ["chess", "never said"]},
    ],
}
LINE = json.dumps(CONVERSATION, ensure_ascii=False)


def test_the_benchmark_measures_the_query_and_leaves_the_database_as_it_was(mind, tmp_path):
    store.remember([store.Note(mind, "saw", "A kayak went by.", 0, 9)])
    before = list(Memory.objects.values())
    (tmp_path / "talks.jsonl").write_text(LINE)
    result = recall.run({"file": str(tmp_path / "talks.jsonl"), "memories": 25, "language": "en"}, lambda line: None)
    assert (result["recall_at_8"], result["recall_at_8_production"], result["questions"]) == (0.75, 0.75, 2)
    assert (result["memories"], result["same_results"]) == (25, 1)
    assert list(Memory.objects.values()) == before


@pytest.mark.django_db(transaction=True)
def test_scratch_tables_open_on_a_connection_that_has_used_temporary_tables(mind):
    store.remember([store.Note(mind, "saw", "A kayak went by.", 0, 9)])
    connection.close()
    try:
        with connection.cursor() as cursor:
            cursor.execute("CREATE TEMPORARY TABLE earlier AS SELECT 1")  # As an interview does.
        with transaction.atomic(), _scratch.tables([Memory]):
            assert Memory.objects.count() == 0
        assert Memory.objects.count() == 1
    finally:
        connection.close()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_read_alike_however_they_were_saved(tmp_path, encoding):
    (tmp_path / "talks.jsonl").write_bytes(f"{LINE}\r\n\r\n {LINE}\r\n".encode(encoding))
    assert (
        _records.read(str(tmp_path / "talks.jsonl"), recall.Conversation) == [recall.Conversation(**CONVERSATION)] * 2
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\n", "is empty"),
        (LINE.encode() + b"\n{oops", "line 2: Invalid JSON"),
        (b"[" * 100_000, "line 1: Invalid JSON"),
        (b"\n\xe9\n", "line 2: this is not UTF-8"),
        (b'{"turns": []}', "line 1: turns: List should have at least 1 item"),
        (LINE.replace("2024-01-02", "Tuesday").encode(), "line 1: turns.1.time"),
        (LINE.replace('"id": "violin"', '"id": "kayak"').encode(), "line 1: two turns have the same id"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_line_and_cause(tmp_path, content, cause):
    (tmp_path / "talks.jsonl").write_bytes(content)
    with pytest.raises(CommandError, match=cause):
        recall.run({"file": str(tmp_path / "talks.jsonl")}, print)
