"""One follower of each town in each web process, however many viewers it has."""

import asyncio
import contextlib
import json
import logging
import time

from django.db import Error as DatabaseError

from audience import wire
from qcity.engine import frames
from qcity.web.stream import source
from qcity.web.stream.relay import Relay
from qcity.web.stream.room import Room
from qcity.web.stream.watcher import Watcher
from world.models import Town

logger = logging.getLogger(__name__)

POLL = 0.4
"""PostgreSQL is asked this often, so that off air and takedowns arrive within a second even with no Redis."""
HEARTBEAT = 3.0
LINGER = 60.0
UNKNOWN_TOWN = 4404
TRY_AGAIN = 4503


class Hub:
    def __init__(self, town_id: int) -> None:
        self.town_id = town_id
        self.room = Room()
        self.relay = Relay(town_id)
        self.checked = 2**62  # Retractions up to here are known. None matter from before the first picture.
        self.looked = asyncio.Event()
        self.wanted_at = time.monotonic()

    async def join(self, watcher: Watcher, after: int | None) -> None:
        self.wanted_at = time.monotonic()
        if after is not None and after > self.room.seq:
            # The viewer may come from a process that was a moment ahead of this one.
            looked = self.looked
            self.relay.post(wire.NUDGE)
            await looked.wait()
        async with self.room.lock:
            await self.room.admit(watcher, after)

    def leave(self, watcher: Watcher) -> None:
        self.wanted_at = time.monotonic()
        self.room.watchers.discard(watcher)

    async def run(self) -> None:
        """Follow the town until nobody has watched for a while, or it is deleted."""
        chores = [asyncio.create_task(self.relay.listen()), asyncio.create_task(self.beat())]
        code = TRY_AGAIN
        try:
            await self.follow()
        except Town.DoesNotExist:
            code = UNKNOWN_TOWN
        finally:
            for chore in chores:
                chore.cancel()
            self.looked.set()
            for watcher in list(self.room.watchers):
                await watcher.close(code)

    async def follow(self) -> None:
        due = time.monotonic() + POLL
        while self.room.watchers or time.monotonic() - self.wanted_at < LINGER:
            message = ""
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(due - time.monotonic()):
                    message = await self.relay.inbox.get()
            if not await self.forward(message) or time.monotonic() >= due:
                try:
                    await self.look()
                except DatabaseError as error:
                    logger.info("Cannot read the town; its viewers keep their last picture: %s", error)
                due = time.monotonic() + POLL

    async def forward(self, message: str) -> bool:
        """Pass on a frame from Redis, as it came. False if PostgreSQL has to be asked instead."""
        kind, _, text = message.partition(" ")
        if kind != frames.EVENTS or self.room.picture is None:
            return False
        events = json.loads(text)["events"]
        if events[0]["seq"] != self.room.seq + 1:
            return events[-1]["seq"] <= self.room.seq
        async with self.room.lock:
            await self.room.advance(events, text)
        self.checked = max(self.checked, self.room.seq)
        return True

    async def look(self) -> None:
        room = self.room
        looked, self.looked = self.looked, asyncio.Event()
        try:
            news = await source.news(self.town_id, None if room.picture is None else room.seq, self.checked)
            async with room.lock:
                if news.air.off_air:
                    await room.go_off_air()
                await room.retract(news.retractions)
                if news.picture is not None:
                    await room.show(news.picture)
                for events, text in frames.of_events((event, frames.encode(event)) for event in news.events):
                    await room.advance(events, text)
            self.checked = news.air.head
        finally:
            looked.set()

    async def ask_status(self) -> None:
        self.room.closed = await source.closed(self.town_id)
        self.room.status = await source.minds()

    async def beat(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT)
            await self.relay.announce(len(self.room.watchers))
            with contextlib.suppress(DatabaseError, TimeoutError):
                async with asyncio.timeout(1):
                    await self.ask_status()
            self.room.elsewhere = self.relay.viewers_elsewhere()
            async with self.room.lock:
                await self.room.offer(self.room.heartbeat())


hubs: dict[str, asyncio.Future[Hub]] = {}
running: set[asyncio.Task[None]] = set()


async def find(slug: str) -> Hub:
    """The town's hub, started if need be. Raises Town.DoesNotExist, or DatabaseError."""
    if slug not in hubs:
        hubs[slug] = asyncio.get_running_loop().create_future()
        task = asyncio.create_task(serve(slug, hubs[slug]))
        running.add(task)
        task.add_done_callback(running.discard)
    # Shielded: the viewer who started it may hang up while others wait for it.
    return await asyncio.shield(hubs[slug])


async def serve(slug: str, ready: asyncio.Future[Hub]) -> None:
    try:
        hub = Hub(await source.find(slug))
        await hub.ask_status()
        await hub.look()
        ready.set_result(hub)
        await hub.run()
    except Exception as error:
        if ready.done():
            logger.exception("The stream of %s stopped; its viewers will reconnect.", slug)
        else:
            ready.set_exception(error)
    finally:
        del hubs[slug]
