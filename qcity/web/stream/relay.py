"""A hub's one subscription to Redis: frames from the tick, and other processes' counts of viewers."""

import asyncio
import contextlib
import logging
import time
import uuid

import redis.asyncio
from django.conf import settings

from audience import wire
from qcity.engine import frames, gauges

logger = logging.getLogger(__name__)

SILENCE = 10.0
"""Every process announces its count more often than this, so a longer silence means it, or the connection, is dead."""
RETRY = 1.0


class Relay:
    def __init__(self, town_id: int) -> None:
        self.channel = wire.channel(town_id)
        self.gauge = gauges.viewers_key(town_id)
        self.client = redis.asyncio.Redis.from_url(
            settings.REDIS_URL, decode_responses=True, socket_timeout=SILENCE, socket_connect_timeout=wire.TIMEOUT
        )
        self.name = uuid.uuid4().hex
        self.inbox: asyncio.Queue[str] = asyncio.Queue(64)
        self.counts: dict[str, tuple[int, float]] = {}

    def post(self, message: str) -> None:
        with contextlib.suppress(asyncio.QueueFull):  # The hub will see the gap and fill it from PostgreSQL.
            self.inbox.put_nowait(message)

    async def listen(self) -> None:
        """Runs until cancelled, through any number of Redis restarts."""
        try:
            while True:
                try:
                    await self.subscribe()
                except (redis.RedisError, OSError, ValueError) as error:
                    logger.info("Lost Redis; following PostgreSQL until it is back: %s", error)
                    await asyncio.sleep(RETRY)
        finally:
            await self.client.aclose()

    async def subscribe(self) -> None:
        async with self.client.pubsub() as subscription:
            await subscription.subscribe(self.channel)
            while message := await subscription.get_message(timeout=SILENCE):
                text = message["data"] if message["type"] == "message" else wire.NUDGE
                if text.startswith(frames.VIEWERS):
                    _, name, count = text.split()
                    self.counts[name] = int(count), time.monotonic()
                else:
                    self.post(text)

    async def announce(self, viewers: int) -> None:
        with contextlib.suppress(redis.RedisError, OSError, TimeoutError):
            async with asyncio.timeout(wire.TIMEOUT):
                await self.client.publish(self.channel, f"{frames.VIEWERS} {self.name} {viewers}")
                await self.client.set(self.gauge, viewers + self.viewers_elsewhere(), ex=int(SILENCE))

    def viewers_elsewhere(self) -> int:
        oldest = time.monotonic() - SILENCE
        self.counts = {name: heard for name, heard in self.counts.items() if heard[1] > oldest}
        return sum(count for name, (count, _) in self.counts.items() if name != self.name)
