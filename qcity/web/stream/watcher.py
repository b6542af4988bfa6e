"""One socket as a hub sees it, and whether it is keeping up."""

import contextlib
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from autobahn.exception import Disconnected

from qcity.web.stream.outlet import Outlet

logger = logging.getLogger(__name__)

Send = Callable[[dict[str, Any]], Awaitable[None]]

SERVER_ERROR = 4500
WINDOW = 32
"""Frames that a client which acknowledges may have outstanding."""
OVERFLOW_CHARACTERS = 16_000
"""What any client may be sent while the kernel's buffer for it is already full."""


class Watcher:
    __slots__ = ("base_send", "gone", "outlet", "overflow", "skipped_at", "unacknowledged")

    def __init__(self, send: Send) -> None:
        self.base_send = send
        self.outlet = Outlet(send)
        self.unacknowledged: list[int] | None = None  # None until the client shows that it acknowledges.
        self.overflow = 0
        self.skipped_at: float | None = None
        self.gone = False

    @property
    def slow(self) -> bool:
        return len(self.unacknowledged or ()) >= WINDOW or (
            self.overflow > OVERFLOW_CHARACTERS and self.outlet.congested
        )

    @property
    def drained(self) -> bool:
        return not self.unacknowledged and not self.outlet.congested

    def acknowledge(self, seq: int) -> None:
        self.unacknowledged = [sent for sent in self.unacknowledged or () if sent > seq]

    def restart(self) -> None:
        """Forget the past: the client has just been brought up to date."""
        self.skipped_at = None
        self.overflow = 0

    async def send(self, text: str, seq: int | None = None) -> None:
        """Send a frame. `seq` is the number with which the client is to acknowledge it."""
        self.overflow = self.overflow + len(text) if self.outlet.congested else 0
        if seq is not None and self.unacknowledged is not None:
            self.unacknowledged.append(seq)
        if not self.outlet.write(text):
            await self.emit({"type": "websocket.send", "text": text})

    async def close(self, code: int) -> None:
        await self.emit({"type": "websocket.close", "code": code})
        self.gone = True

    async def emit(self, message: dict[str, Any]) -> None:
        if self.gone:
            return
        try:
            await self.base_send(message)
        except (Disconnected, OSError):
            self.gone = True
        except Exception:  # Whatever is wrong with this socket, the others must still be served.
            logger.exception("A frame could not be sent")
            self.gone = True
            with contextlib.suppress(Exception):
                await self.base_send({"type": "websocket.close", "code": SERVER_ERROR})
