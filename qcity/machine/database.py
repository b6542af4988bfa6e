"""Getting the database and Redis ready for a command, whether they are embedded or the host's own."""

from collections.abc import Iterator
from contextlib import contextmanager

import redis
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection, connections
from django.db.migrations.executor import MigrationExecutor

from qcity.machine import LaunchError, embedded
from qcity.machine.home import Home
from qcity.machine.server import Server

SETUP_LOCK = 0x51C17


@contextmanager
def available(*, migrated: bool = True) -> Iterator[list[Server]]:
    """Run the block with both servers answering. Yields the embedded ones."""
    with embedded.running(Home(settings.QCITY_HOME)) as servers:
        try:
            check_postgres()
            check_redis()
            with setting_up():
                _enable_pgvector()
                if migrated:
                    _migrate()
            yield servers
        finally:
            connections.close_all()


def check_postgres() -> None:
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        raise LaunchError(f"Cannot reach PostgreSQL. Check DATABASE_URL.\n{error}") from error


def check_redis() -> None:
    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=5, socket_connect_timeout=5) as client:
            client.ping()
    except redis.RedisError as error:
        raise LaunchError(f"Cannot reach Redis. Check REDIS_URL.\n{error}") from error


@contextmanager
def setting_up() -> Iterator[None]:
    """One command at a time. The lock is the database's, so it also holds between machines."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [SETUP_LOCK])
    try:
        yield
    finally:
        connection.close()  # Which releases the lock, even from a connection left in mid-query.


def _enable_pgvector() -> None:
    try:
        with connection.cursor() as cursor:
            cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
    except DatabaseError as error:
        raise LaunchError(
            f"The database needs pgvector. Install it, and run CREATE EXTENSION vector as a superuser.\n{error}"
        ) from error


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
