"""Daphne, with a limit on a request's body. Left alone it takes in any body whole before Django sees a byte."""

import json
from typing import Any

from daphne import http_protocol
from daphne.cli import CommandLineInterface
from daphne.server import twisted_loop
from django.conf import settings

LINGER_SECONDS = 2
"""What arrives after a refusal is thrown away for this long, since a reset could cost the sender its answer."""


class BoundedRequest(http_protocol.WebRequest):
    received = 0
    refused = False

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._admit(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        self._admit(self.received)
        if not self.refused:
            super().handleContentChunk(data)

    def requestReceived(self, *request_line: Any) -> None:
        if not self.refused:
            super().requestReceived(*request_line)

    def _admit(self, size: int) -> None:
        if size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE and not self.refused:
            self.refused = True
            self.requestHeaders.removeHeader(b"Expect")  # Or Twisted would go on to say "100 Continue".
            self.transport.write(_too_large(settings.DATA_UPLOAD_MAX_MEMORY_SIZE))
            twisted_loop.call_later(LINGER_SECONDS, self.transport.abortConnection)


def _too_large(limit: int) -> bytes:
    body = json.dumps({"detail": f"The request is too long: no body may have over {limit} bytes.", "code": "too_large"})
    head = ["HTTP/1.1 413 Content Too Large", "Content-Type: application/json", f"Content-Length: {len(body)}"]
    return "\r\n".join([*head, "Connection: close", "", body]).encode()


if __name__ == "__main__":
    http_protocol.WebRequest = BoundedRequest  # Daphne has no setting for the class.
    CommandLineInterface.entrypoint()
