"""The class of the connections in a part's pool."""

from typing import Any, ClassVar, Self
from weakref import WeakValueDictionary

import psycopg


class Pooled(psycopg.Connection[Any]):
    made: ClassVar[WeakValueDictionary[int, "Pooled"]] = WeakValueDictionary()

    @classmethod
    def connect(cls, *arguments: Any, **options: Any) -> Self:
        connection = super().connect(*arguments, **options)
        cls.made[id(connection)] = connection
        return connection

    @classmethod
    def count(cls) -> int:
        """How many are open in this process. The pool's own size also counts those it is failing to open."""
        return sum(not connection.closed for weak in cls.made.valuerefs() if (connection := weak()))

    def execute(self, *arguments: Any, **options: Any) -> Any:
        """Only the pool's health check comes this way, as Django uses cursors.

        One dead connection means that PostgreSQL has restarted and all are dead. The pool would find that out one at
        a time, with pauses that double, and fail requests for most of a minute.
        """
        try:
            return super().execute(*arguments, **options)
        except psycopg.OperationalError:
            if pool := getattr(self, "_pool", None):
                pool.drain()
            raise
