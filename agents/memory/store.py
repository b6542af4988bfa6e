"""Writing memories down, and indexing them later, when a model may be called."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from django.db import connection

from agents.llm import embedder
from agents.llm.seam import plain
from agents.memory import importance, vectors, words
from agents.models.memory import Memory
from moderation import languages

BATCH = 128
TABLE = Memory._meta.db_table

# Two ranges can use the index and "not equal" cannot, so finding nothing to do costs no scan.
_RANGE = f"SELECT id, text, language, embedder, time FROM {TABLE} WHERE mind_id = %(mind)s AND (embedder, language)"
PENDING = f"""
SELECT id, text, language, embedder FROM (
    {_RANGE} < (%(embedder)s, %(language)s) UNION ALL {_RANGE} > (%(embedder)s, %(language)s)
) AS stale ORDER BY time DESC, id DESC
"""


@dataclass(frozen=True)
class Note:
    """A memory that is not stored yet. See `Memory` for the fields."""

    mind_id: int
    kind: str
    text: str
    time: int
    importance: int | None = None
    seq: int | None = None
    about: str = ""
    teller: str = ""
    fact: str = ""
    bonus: int = 0
    sources: Sequence[int] = ()
    evidence: Sequence[int] = ()


def remember(notes: Iterable[Note]) -> list[Memory]:
    """Store the notes in one insert. No model is called, so this may run inside the tick."""
    return Memory.objects.bulk_create([_row(note) for note in notes])


def _row(note: Note) -> Memory:
    if note.kind not in Memory.Kind.values:
        raise ValueError(f"{note.kind!r} is not a kind of memory. The kinds are {', '.join(Memory.Kind.values)}.")
    rating = importance.rate(note.kind, note.text) if note.importance is None else importance.clamp(note.importance)
    return Memory(
        mind_id=note.mind_id,
        kind=note.kind,
        text=plain(note.text),
        time=note.time,
        recalled_at=note.time,
        importance=rating,
        bonus=note.bonus,
        seq=note.seq,
        about=note.about,
        teller=note.teller,
        fact=note.fact,
        sources=sorted(set(note.sources)),
        evidence=list(note.evidence),
    )


def embed_pending(mind_id: int, language: str, *, limit: int | None = None) -> int:
    """Index the memories that are new, or were indexed for another embedder or language. Returns how many.

    Newest first, at most `limit`. Words come first, so when this raises `ModelError` recall can still match them.
    """
    model, language = embedder.for_language(language), languages.primary(language or "en")
    with connection.cursor() as cursor:
        cursor.execute(PENDING, {"mind": mind_id, "embedder": model.name, "language": language})
        rows = cursor.fetchall()

    for batch in _batches([(pk, text) for pk, text, stemmed, _ in rows if stemmed != language]):
        places = (dict.fromkeys(map(vectors.place, words.stems(text, language)), 1) for _, text in batch)
        _write("terms = fresh.vector::sparsevec, language = %s", language, batch, map(vectors.sparse, places))

    unembedded = [(pk, text) for pk, text, _, made_by in rows if made_by != model.name][:limit]
    for batch in _batches(unembedded):
        embedded = model.embed([text for _, text in batch]).tolist()
        _write("embedding = fresh.vector::halfvec, embedder = %s", model.name, batch, map(vectors.dense, embedded))
    return len(unembedded)


def _batches(rows: list[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    return (rows[start : start + BATCH] for start in range(0, len(rows), BATCH))


def _write(assignments: str, made_by: str, rows: list[tuple[int, str]], values: Iterable[str]) -> None:
    # A takedown may have changed a row since it was read: its old text must not come back as a vector.
    with connection.cursor() as cursor:
        cursor.execute(
            f"""UPDATE {TABLE} AS memory SET {assignments}
            FROM unnest(%s::bigint[], %s::text[], %s::text[]) AS fresh (id, text, vector)
            WHERE memory.id = fresh.id AND memory.text = fresh.text""",
            [made_by, [pk for pk, _ in rows], [text for _, text in rows], list(values)],
        )
