"""PostgreSQL advisory locks, which the server frees the moment their holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

MINDS_WORKER, GRAPHICS_CARD, TRAINER = range(0x51C17111, 0x51C17114)
RENDERER, CURATOR, VIDEO_SERVICE = range(0x51C17120, 0x51C17123)
HOLDERS = """
    SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND classid = 0 AND objid = %s AND granted
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""


def is_held(lock: int) -> bool:
    return _ask(f"EXISTS ({HOLDERS})", lock)


def share(lock: int) -> int:
    """Hold `lock`, along with anyone else who does, for as long as this thread's session lives. Returns its id."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid(), pg_try_advisory_lock_shared(%s)", [lock])
        return int(cursor.fetchone()[0])


@contextmanager
def alone(lock: int) -> Iterator[bool]:
    """Hold `lock` if nobody else does. Yields whether it was had."""
    had = _ask("pg_try_advisory_lock(%s)", lock)
    try:
        yield had
    finally:
        if had:
            _ask("pg_advisory_unlock(%s)", lock)


def _ask(question: str, lock: int) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {question}", [lock])
        return bool(cursor.fetchone()[0])
