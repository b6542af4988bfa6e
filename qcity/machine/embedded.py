"""Sharing one home's embedded servers: the first command in starts them, and the last one out stops them."""

from collections.abc import Iterator
from contextlib import contextmanager

from qcity.machine import environment, locks
from qcity.machine.home import Home
from qcity.machine.postgres import Postgres
from qcity.machine.redis_server import Redis
from qcity.machine.server import Server


@contextmanager
def running(home: Home) -> Iterator[list[Server]]:
    """Keep the servers up for the length of the block. Those that the environment replaces are left out."""
    everything = [Postgres(home), Redis(home)]
    needed = [server for server in everything if not environment.text(server.variable)]
    with (home.folder("run") / "users.lock").open("a") as users:
        try:
            with _turn(home):
                locks.share(users)
                for server in needed:
                    server.start()
            yield needed
        finally:
            with _turn(home):
                if locks.take_if_free(users):
                    for server in everything:
                        server.stop()
                users.close()  # Within the turn, or two commands leaving together would each defer to the other.


def revive(server: Server) -> None:
    with _turn(server.home):
        server.start()


@contextmanager
def _turn(home: Home) -> Iterator[None]:
    with locks.exclusive(home.folder("run") / "servers.lock"):
        yield
