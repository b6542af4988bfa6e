import runpy
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core import checks

from qcity.machine import LaunchError, environment
from qcity.machine.home import Home


@pytest.fixture
def load(monkeypatch):
    def settings_with(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_module("qcity.settings")

    return settings_with


pytestmark = pytest.mark.filterwarnings("ignore:'qcity.settings' found in sys.modules")


def test_behind_tls_djangos_deployment_checks_pass(load, settings, client):
    found = load(QCITY_TLS="1", QCITY_HOSTS="town.example.org, www.example.org", QCITY_PROXIES="1")
    assert found["REST_FRAMEWORK"]["NUM_PROXIES"] == 1 and not found["DEBUG"]
    for name, value in found.items():
        if name.startswith(("SECURE_", "ALLOWED_HOSTS")) or name.endswith("_COOKIE_SECURE"):
            setattr(settings, name, value)
    issues = checks.run_checks(tags=["security"], include_deployment_checks=True)
    assert [issue for issue in issues if not issue.is_silenced()] == []
    assert client.get("/admin/", HTTP_HOST="town.example.org")["Location"] == "https://town.example.org/admin/"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("QCITY_TLS", "maybe"),
        ("QCITY_PROXIES", "-1"),
        ("QCITY_PROXIES", "9" * 5000),
        ("QCITY_HOSTS", "https://town.example.org"),
        ("QCITY_HOSTS", "town.example.org:443"),
        ("DATABASE_URL", "mysql://me:hunter2@db.example/town"),
        ("DATABASE_URL", "postgresql://me:hunter2@db.example:port/town"),
        ("DATABASE_URL", "hunter2"),
        ("REDIS_URL", "redis.example:6379"),
        ("REDIS_URL", "redis://:hunter2@redis.example:port"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_variable_is_named_and_no_password_is_repeated(load, name, value):
    with pytest.raises(LaunchError, match=name) as refusal:
        load(**{name: value})
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("url", "broker"),
    [
        ("redis://redis.example/2", "redis://redis.example/2"),
        ("rediss://redis.example/2", "rediss://redis.example/2?ssl_cert_reqs=required"),
        ("unix://:word@/run/r.sock?db=3", "redis+socket://:word@/run/r.sock?virtual_host=3"),
    ],
)
def test_celery_gets_the_same_redis(url, broker):
    assert environment.broker_url(url) == broker


def test_each_home_has_its_own_lasting_secrets_even_when_commands_race(tmp_path):
    with ThreadPoolExecutor(8) as threads:
        seen = set(threads.map(lambda _: Home(tmp_path / "a").secrets, range(8)))
    assert seen == {Home(tmp_path / "a").secrets}
    assert Home(tmp_path / "b").secrets not in seen


def test_an_unusable_home_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(LaunchError, match="Set QCITY_HOME"):
        Home(tmp_path / "file").folder("run")
    (tmp_path / "secrets.json").write_text("{")
    with pytest.raises(LaunchError, match="damaged"):
        assert Home(tmp_path).secrets
