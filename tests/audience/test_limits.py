import pytest

from audience import addresses
from qcity.machine import LaunchError, environment
from tests.support.visitors import API, TOWN, Visitor, refusal


@pytest.mark.parametrize(
    ("proxies", "peer", "forwarded", "network"),
    [
        (0, "203.0.113.9", "198.51.100.1", "203.0.113.9"),
        (1, "127.0.0.1", "198.51.100.1", "198.51.100.1"),
        (1, "127.0.0.1", "192.0.2.66, 198.51.100.1", "198.51.100.1"),
        (2, "127.0.0.1", "192.0.2.66, 198.51.100.1, 10.0.0.2", "198.51.100.1"),
        (2, "203.0.113.9", "192.0.2.66", "203.0.113.9"),
        (1, "203.0.113.9", "", "203.0.113.9"),
        (1, "203.0.113.9", "nonsense", "203.0.113.9"),
        (1, "127.0.0.1", "198.51.100.1:4711", "198.51.100.1"),
        (1, "127.0.0.1", "[2001:db8:0:1:aaaa::1]:4711", "2001:db8:0:1::/64"),
        (0, "2001:DB8:0:1:bbbb::2", "", "2001:db8:0:1::/64"),
        (0, "::ffff:203.0.113.9", "", "203.0.113.9"),
        (1, "127.0.0.1", "nonsense,, 198.51.100.1", "198.51.100.1"),
        (1, "203.0.113.9", "192.0.2.66, unknown", "203.0.113.9"),
        (1, "127.0.0.1", "192.0.2.66, 10.1.1.1", "10.1.1.1"),
        (1, "", "198.51.100.1", "198.51.100.1"),
        (0, "", "198.51.100.1", "unknown"),
        (0, "fe80::1%eth0", "", "fe80::/64"),
        (0, "::1", "", "loopback"),
        (0, "", "", "unknown"),
    ],
)
def test_only_the_hosts_own_proxies_are_believed(settings, proxies, peer, forwarded, network):
    settings.QCITY_PROXIES = proxies
    assert addresses.network(peer, forwarded) == network


def test_a_viewer_is_limited_wherever_it_writes_from(ana, limit):
    limit(replies_per_viewer="2/minute", replies_per_address="3/minute")
    assert [ana.reply(to=slug).status_code for slug in ("mina", "liam")] == [202, 202]
    refused = ana.reply(to="sora")
    assert refusal(refused) == (429, "viewer_limit") and 0 < int(refused["Retry-After"]) <= 60
    assert Visitor().sign_up().reply().status_code == 202, "a refusal does not use up the address's share"
    ana.defaults["REMOTE_ADDR"] = "203.0.113.200"
    assert refusal(ana.reply(to="sora")) == (429, "viewer_limit")


def test_new_viewers_and_forged_headers_do_not_escape_the_address_limit(town, limit, settings):
    settings.QCITY_PROXIES = 1
    limit(replies_per_address="2/minute", viewers_per_address="3/hour")

    def visitor(number, subnet=1):
        return Visitor("127.0.0.1", HTTP_X_FORWARDED_FOR=f"192.0.2.{number}, 2001:db8:0:{subnet}::{number}")

    assert [visitor(number).sign_up().reply().status_code for number in (1, 2, 3)] == [202, 202, 429]
    assert refusal(visitor(4).send(f"{API}/viewers/", name="Ana")) == (429, "address_limit")
    assert visitor(4, subnet=2).sign_up().reply().status_code == 202


def test_a_classroom_on_one_address_fits_in_the_defaults(town):
    slugs = list(town.residents.values_list("slug", flat=True))
    assert {Visitor().sign_up().reply(to=slugs[pupil % 8]).status_code for pupil in range(36)} == {202}


def test_limits_hold_while_redis_is_away(town, limit, settings, tmp_path):
    settings.REDIS_URL = f"unix://{tmp_path}/none"
    limit(requests_per_address="2/minute")
    assert [Visitor("203.0.113.77").get(f"{TOWN}/").status_code for _ in range(3)] == [200, 200, 429]
    limit(requests_per_address="off")
    assert Visitor("203.0.113.77").sign_up().reply().status_code == 202


def test_a_rate_in_the_environment_is_checked(monkeypatch):
    monkeypatch.setenv("RATE", " 5/Minute;50 per day ")
    assert environment.rate("RATE", "1/hour") == "5/minute;50 per day"
    monkeypatch.setenv("RATE", "lots")
    with pytest.raises(LaunchError, match="RATE must look like"):
        environment.rate("RATE", "1/hour")
