"""Figures that only a passing process knows, left in Redis for /metrics. Losing them loses nothing else."""

import contextlib
from typing import Any

import redis

from audience import wire

TICKS = "qcity:metrics:ticks"
BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, float("inf"))


def time_tick(seconds: float) -> None:
    bucket = next(bound for bound in BUCKETS if seconds <= bound)
    with contextlib.suppress(redis.RedisError):
        both = wire.client().pipeline(transaction=False)
        both.hincrby(TICKS, str(bucket))
        both.hincrbyfloat(TICKS, "sum", seconds)
        both.execute()


def tick_times() -> tuple[list[tuple[float, int]], float]:
    """How many ticks took at most each bound, and the seconds of all of them."""
    stored: Any = wire.client().hgetall(TICKS)
    counts = [int(stored.get(str(bound).encode(), 0)) for bound in BUCKETS]
    return [(bound, sum(counts[: index + 1])) for index, bound in enumerate(BUCKETS)], float(stored.get(b"sum", 0))


def viewers_key(town_id: int) -> str:
    return f"qcity:metrics:viewers:{town_id}"


def viewers(town_id: int) -> int:
    stored: Any = wire.client().get(viewers_key(town_id))
    return int(stored or 0)
