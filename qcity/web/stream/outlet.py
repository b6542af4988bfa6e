"""The TCP connection behind Daphne's `send`. ASGI shows no backpressure, and frames each viewer's copy afresh."""

import contextlib
import socket
from functools import lru_cache
from typing import Any

from twisted.internet.tcp import Connection

KERNEL_BUFFER = 32_768
"""Linux would let a client that stops reading hold megabytes."""
SHORT = 125
LONGEST = 65_535
FINAL_TEXT = 0x81


@lru_cache(maxsize=4)
def framed(text: str) -> bytes | None:
    """The text as one websocket frame, which is the same for every viewer. None if it is unusually long."""
    payload = text.encode()
    if len(payload) <= SHORT:
        return bytes([FINAL_TEXT, len(payload)]) + payload
    return bytes([FINAL_TEXT, SHORT + 1]) + len(payload).to_bytes(2) + payload if len(payload) <= LONGEST else None


def _is_plain(transport: Any) -> bool:
    return isinstance(transport, Connection) and not transport.TLS and hasattr(transport, "_tempDataLen")


class Outlet:
    """Under another server, or Daphne's own TLS, it writes nothing and ASGI does the work."""

    __slots__ = ("plain", "protocol", "transport")
    protocol: Any
    transport: Any

    def __init__(self, send: Any) -> None:
        self.protocol = next(iter(getattr(send, "args", ())), None)
        self.transport = getattr(self.protocol, "transport", None)
        self.plain = _is_plain(self.transport)
        if self.plain:
            with contextlib.suppress(OSError, AttributeError):  # The viewer has hung up already.
                self.transport.getHandle().setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_BUFFER)

    @property
    def congested(self) -> bool:
        """Whether this process holds data that the kernel has not taken yet."""
        if self.plain:
            return bool(self.transport.dataBuffer or self.transport._tempDataLen)
        return getattr(self.transport, "producerPaused", False)

    def write(self, text: str) -> bool:
        """Hand the frame straight to the kernel, unless something is queued ahead of it. False if it was not sent."""
        transport = self.transport
        if not self.plain or self.protocol.state != self.protocol.STATE_OPEN or not transport.connected:
            return False
        if self.congested or (frame := framed(text)) is None:
            return False
        sent = transport.writeSomeData(frame)
        if isinstance(sent, int) and sent < len(frame):  # An error is Twisted's to notice, when it next reads.
            transport.write(frame[sent:])
        return True
