"""Which network a request comes from, as far as the host's own proxies can vouch for it."""

from ipaddress import IPv4Address, IPv6Address, ip_network

from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from python_ipware import IpWare

UNKNOWN = "unknown"
LOOPBACK = "loopback"
BOT = "bot:"
"""A bot's users all come from its network, so "bot:NAME" stands in for that, with limits of its own."""


def parse(written: str) -> IPv4Address | IPv6Address | None:
    """An address as proxies write it: bare, or with a port, or in brackets."""
    return _client(written, 0)


def _client(hops: str, proxies: int) -> IPv4Address | IPv6Address | None:
    return IpWare(precedence=("hops",), proxy_count=proxies).get_client_ip({"hops": hops})[0]


def network(peer: str, forwarded_for: str = "") -> str:
    """The unit that limits apply to: an IPv4 address, or an IPv6 /64, since one subscriber holds a whole /64.

    Each proxy appends the address it saw, so with N proxies only the last N entries are not the client's own claims.
    """
    address = _client(f"{forwarded_for},{peer}", settings.QCITY_PROXIES) or parse(peer)
    if address is None:
        return UNKNOWN
    if address.is_loopback:
        return LOOPBACK
    return str(address if address.version == 4 else ip_network((address, 64), strict=False))


def of(request: HttpRequest) -> str:
    return network(request.META.get("REMOTE_ADDR", ""), request.headers.get("X-Forwarded-For", ""))


def fingerprint(name: str) -> str:
    """What is stored in place of a network's name."""
    return salted_hmac("audience.addresses", name, algorithm="sha256").hexdigest()[:32]
