"""The embedded Redis. It listens only on a socket inside its own private folder, and keeps nothing on disk."""

import signal
import subprocess
from typing import IO

import redis

from qcity.machine import programs
from qcity.machine.server import Server


class Redis(Server):
    name = "redis"
    variable = "REDIS_URL"
    stop_signal = signal.SIGTERM

    def url(self) -> str:
        return f"unix://:{self.home.secrets.redis}@{self.home.short_path / self.name}/redis.sock"

    def answers(self) -> bool:
        try:
            with redis.Redis.from_url(self.url(), socket_timeout=2) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False

    def spawn(self, log: IO[bytes]) -> subprocess.Popen[bytes]:
        folder = self.home.folder(self.name)
        # In a file, because every user can read a command line.
        (folder / "redis.conf").write_text(
            f'port 0\nunixsocket redis.sock\nunixsocketperm 700\nsave ""\nrequirepass {self.home.secrets.redis}\n'
        )
        return subprocess.Popen(
            [programs.find("redis-server"), "redis.conf"],
            cwd=folder,
            env={"LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
