"""The embedded servers: who starts and stops them, and who may enter."""

import json
import os
import pwd
import shutil
import subprocess
import sys
from contextlib import ExitStack

import psycopg
import pytest
import redis
from django.conf import settings

from qcity.machine import embedded, programs
from qcity.machine.home import Home
from qcity.machine.postgres import Postgres
from qcity.machine.redis_server import Redis
from tests.support.stack import Stack


@pytest.fixture
def home(tmp_path, monkeypatch):
    """One with only Redis embedded, which starts faster and is shared in the same way."""
    monkeypatch.setenv("DATABASE_URL", "postgresql:///unused")
    return Home(tmp_path / "home")


@pytest.mark.parametrize("first_out", [0, 1])
def test_the_last_user_out_stops_the_servers_whoever_started_them(home, first_out):
    users = [ExitStack(), ExitStack()]
    for user in users:
        user.enter_context(embedded.running(home))
    users.pop(first_out).close()
    assert Redis(home).answers()
    users.pop().close()
    assert not Redis(home).process()


def test_a_failing_command_still_stops_them(home):
    with pytest.raises(ZeroDivisionError), embedded.running(home):
        raise ZeroDivisionError
    assert not Redis(home).process()


def test_a_stranger_with_a_dead_servers_process_id_is_spared(home):
    with embedded.running(home):
        record = json.loads((home.path / "run/redis.json").read_text())
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        (home.path / "run/redis.json").write_text(json.dumps(record | {"pid": stranger.pid}))
        with embedded.running(home):
            assert Redis(home).answers()
        assert stranger.poll() is None
        stranger.kill()


def test_a_copy_of_a_running_home_leaves_the_original_alone(home, tmp_path):
    with embedded.running(home):
        shutil.copytree(home.path, tmp_path / "copy", ignore=shutil.ignore_patterns("*.sock"))
        with embedded.running(Home(tmp_path / "copy")) as (server,):
            assert server.process() != Redis(home).process()
        assert Redis(home).answers()


def test_overlapping_first_commands_share_one_migrated_database_and_leave_nothing_running(tmp_path):
    stack = Stack(tmp_path / "home", "instinct")
    commands = [
        subprocess.Popen([*stack.command, "shell", "-c", f"User.objects.create_user('{name}')"], env=stack.variables)
        for name in ("ana", "bo")
    ]
    assert [command.wait() for command in commands] == [0, 0]
    assert not Postgres(stack.home).process() and not Redis(stack.home).process()
    assert stack.run("shell", "-v", "0", "-c", "print(User.objects.count())").stdout == "2\n"


def test_the_hosts_own_servers_replace_the_embedded_ones(servers, tmp_path):
    ours = Postgres(Home(settings.QCITY_HOME)).django_settings()
    url = f"postgresql://{ours['USER']}:{ours['PASSWORD']}@/{ours['NAME']}?host={ours['HOST']}"
    stack = Stack(tmp_path / "home", "instinct", DATABASE_URL=url, REDIS_URL=settings.REDIS_URL)
    stack.run("shell", "-c", "from django.core.cache import cache; cache.set('accounts', User.objects.count())")
    assert redis.Redis.from_url(settings.REDIS_URL).get(":1:accounts") == b"0"
    assert not (stack.home.path / "postgres").exists() and not (stack.home.path / "redis").exists()


def test_the_servers_want_their_passwords_and_open_no_port(servers):
    home = Home(settings.QCITY_HOME)
    database = Postgres(home).django_settings()
    login = {"host": database["HOST"], "port": database["PORT"], "user": database["USER"], "dbname": database["NAME"]}
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(**login, password="wrong")
    with psycopg.connect(**login, password=database["PASSWORD"]) as connection:
        assert connection.execute("SHOW listen_addresses").fetchone() == ("",)
    with pytest.raises(redis.AuthenticationError):
        redis.Redis(unix_socket_path=f"{home.short_path}/redis/redis.sock").ping()
    assert redis.Redis.from_url(settings.REDIS_URL).config_get("port") == {"port": "0"}


def test_other_users_are_kept_out_even_of_a_home_that_all_may_read(servers):
    home = Home(settings.QCITY_HOME)
    private = [home.path / name for name in ("postgres", "redis", "secrets.json", "logs")]
    assert [path.stat().st_mode & 0o077 for path in private] == [0, 0, 0, 0]
    if os.geteuid() == 0:  # Only root can try it as someone else.
        home.path.chmod(0o755)
        for client in (
            [programs.find("psql"), "-w", "-h", home.short_path / "postgres"],
            [programs.find("redis-cli"), "-s", home.short_path / "redis/redis.sock", "ping"],
        ):
            tried = subprocess.run(client, user=pwd.getpwnam("nobody").pw_uid, cwd="/", env={}, capture_output=True)
            assert tried.returncode and b"Permission denied" in tried.stderr
        home.path.chmod(0o700)
