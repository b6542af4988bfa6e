"""Sending a town's new events to the web processes, encoded once for all of them."""

import logging
from typing import Any

import redis

from audience import broadcast, log, wire
from qcity.engine import frames

logger = logging.getLogger(__name__)

BATCH = 500
CURSOR_SECONDS = 3600


def publish(town_id: int) -> None:
    """Call after a commit. Safe to repeat or to miss: hubs drop what they have, and fetch what they lack."""
    try:
        send(wire.client(), town_id)
    except redis.RedisError as error:
        logger.info("Not published; the web processes will read PostgreSQL instead: %s", error)


def send(client: Any, town_id: int) -> None:
    channel = wire.channel(town_id)
    if not client.pubsub_numsub(channel)[0][1]:
        return
    air = broadcast.air(town_id)
    cursor = client.set(f"{channel}:cursor", air.seq, ex=CURSOR_SECONDS, get=True)
    known = cursor is not None and 0 <= air.seq - int(cursor) <= BATCH
    if known and not air.off_air:
        events = log.after(town_id, int(cursor), until=air.seq, limit=BATCH)
        for _, text in frames.of_events((event, frames.encode(event)) for event in events):
            client.publish(channel, f"{frames.EVENTS} {text}")
    if not known or air.seq < air.head:
        # Under a delay, a takedown is among the events not sent yet, and must not wait.
        client.publish(channel, wire.NUDGE)
