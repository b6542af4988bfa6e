"""The town's websocket. It admits a viewer to the hub, and reads nothing from them but acknowledgements."""

import contextlib
import itertools
import json
import re
from typing import Any
from urllib.parse import parse_qs

from channels.consumer import AsyncConsumer, get_handler_name
from channels.exceptions import StopConsumer
from django.db import Error as DatabaseError

from audience import addresses
from qcity.engine import frames
from qcity.ops import overload
from qcity.web.stream import admission, hub
from qcity.web.stream.watcher import Watcher
from world.models import Town

MESSAGE_CHARACTERS = 256
MESSAGES = 300
messages = admission.Tally(10)
numbers = itertools.count()

BAD_REQUEST = 4400
TOO_BIG = 4413
TOO_MANY = 4429


class TownConsumer(AsyncConsumer):
    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Channels' own loop would spend a task, and a visit to a thread, on every acknowledgement.

        It would also listen on a channel for each viewer, which is what does not scale: the hub listens for all.
        """
        self.scope, self.base_send, self.watcher = scope, send, Watcher(send)
        self.number = next(numbers)  # Not id(self), which a later socket may be given, and its count with it.
        with contextlib.ExitStack() as self.cleanup, contextlib.suppress(StopConsumer):
            while True:
                message = await receive()
                await getattr(self, get_handler_name(message))(message)

    def header(self, name: bytes) -> str | None:
        values = [value.decode("latin-1") for key, value in self.scope["headers"] if key == name]
        return ",".join(values) if values else None

    async def websocket_connect(self, message: dict[str, Any]) -> None:
        if not admission.welcome_origin(self.header(b"origin"), self.header(b"host") or ""):
            await self.send({"type": "websocket.close"})
            raise StopConsumer
        await self.send({"type": "websocket.accept"})

        address = addresses.network((self.scope.get("client") or [""])[0], self.header(b"x-forwarded-for") or "")
        if reason := admission.enter(address):
            return await self.refuse(TOO_MANY, "address_limit", reason)
        self.cleanup.callback(admission.leave, address)

        after = parse_qs(self.scope["query_string"].decode("latin-1")).get("after", [None])[-1]
        if after is not None and not re.fullmatch("[0-9]{1,18}", after):
            return await self.refuse(BAD_REQUEST, "invalid", "after must be a whole number, 0 or more.")
        await self.join(self.scope["url_route"]["kwargs"].get("town"), None if after is None else int(after))

    async def join(self, slug: str | None, after: int | None) -> None:
        if slug is None:
            return await self.refuse(hub.UNKNOWN_TOWN, "not_found", "Towns are streamed at /ws/towns/{town}/.")
        try:
            town = await hub.find(slug)
        except Town.DoesNotExist:
            return await self.refuse(hub.UNKNOWN_TOWN, "unknown_town", f"There is no town called {slug[:50]!r}.")
        except DatabaseError as error:
            return await self.refuse(hub.TRY_AGAIN, *overload.cause(error))
        self.cleanup.callback(town.leave, self.watcher)
        await town.join(self.watcher, after)

    async def websocket_receive(self, message: dict[str, Any]) -> None:
        text = message.get("text") or ""
        if len(text or message.get("bytes") or "") > MESSAGE_CHARACTERS:
            await self.refuse(TOO_BIG, "too_large", f"A message may have {MESSAGE_CHARACTERS} characters at most.")
        elif messages.add(self.number) > MESSAGES:
            await self.refuse(TOO_MANY, "message_limit", f"At most {MESSAGES} messages in {messages.seconds} seconds.")
        else:
            with contextlib.suppress(ValueError):
                match json.loads(text):
                    case {"type": "ack", "seq": int(seq)}:
                        self.watcher.acknowledge(seq)

    async def websocket_disconnect(self, message: dict[str, Any]) -> None:
        raise StopConsumer

    async def refuse(self, status: int, code: str, detail: str) -> None:
        await self.watcher.send(frames.frame("error", code=code, detail=detail))
        await self.watcher.close(status)
