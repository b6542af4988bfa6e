"""Who may open a socket: from which pages, how many at once, and how often."""

import time
from collections import Counter
from urllib.parse import urlsplit

from django.conf import settings
from django.http.request import split_domain_port, validate_host


class Tally:
    """Counts by key, all forgotten together when the period ends."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.counts: Counter[object] = Counter()
        self.ends = 0.0

    def add(self, key: object) -> int:
        if (now := time.monotonic()) >= self.ends:
            self.counts.clear()
            self.ends = now + self.seconds
        self.counts[key] += 1
        return self.counts[key]


open_sockets: Counter[str] = Counter()
joins = Tally(60)


def welcome_origin(origin: str | None, host: str) -> bool:
    """Browsers always send an Origin, and the check is there to stop other sites' pages. Other clients need none."""
    if origin is None or origin.lower() in {allowed.lower().rstrip("/") for allowed in settings.STREAM_ORIGINS}:
        return True
    try:
        parts = urlsplit(origin)
    except ValueError:
        return False
    domain, _ = split_domain_port(parts.netloc)
    # "*" says that the site answers to any name, not that any site may embed it.
    ours = [name for name in settings.ALLOWED_HOSTS if name != "*"]
    same = parts.netloc.lower() == host.lower() and validate_host(domain, settings.ALLOWED_HOSTS)
    return parts.scheme in ("http", "https") and bool(domain) and (same or validate_host(domain, ours))


def enter(address: str) -> str | None:
    """Count a socket in, or say why it cannot be. Pair with `leave`."""
    if 0 < settings.STREAM_JOINS_PER_ADDRESS < joins.add(address):
        return "Too many connections from your network in a minute."
    if 0 < settings.STREAM_SOCKETS_PER_ADDRESS <= open_sockets[address]:
        return f"Your network already has {settings.STREAM_SOCKETS_PER_ADDRESS} sockets open."
    open_sockets[address] += 1
    return None


def leave(address: str) -> None:
    open_sockets[address] -= 1
    if not open_sockets[address]:
        del open_sockets[address]
