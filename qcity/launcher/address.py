"""The web server's socket. The launcher holds it, so the port stays ours while the web server restarts."""

import errno
import socket

from qcity.machine import LaunchError

HOST = "127.0.0.1"
DEFAULT_PORT = 8000


def listen(port: int, host: str = HOST) -> socket.socket:
    if not 0 <= port <= 65535:
        raise LaunchError(f"There is no port {port}. Choose one from 1 to 65535, or 0 for any free one.")
    try:
        listener = socket.create_server((host, port), backlog=1024)
    except OSError as error:
        why = (
            "is already in use" if error.errno == errno.EADDRINUSE else f"cannot be opened on {host} ({error.strerror})"
        )
        raise LaunchError(f"Port {port} {why}. Choose another with --port.") from error
    listener.setblocking(False)  # Twisted adopts the socket as it finds it.
    return listener


def url(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}/"
