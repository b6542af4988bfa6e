"""Frames from the page's own art: Chromium draws them by a clock of its own, and posts them here as raw pixels."""

import json
import mimetypes
import os
import pwd
import secrets
import subprocess
import tempfile
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import Empty, Queue
from typing import Any

import psutil
from django.contrib.staticfiles import finders
from django.core.exceptions import SuspiciousFileOperation

from qcity.episodes import programs
from qcity.episodes.programs import RenderError
from qcity.machine.home import is_root

FLAGS = [
    "--headless",
    "--no-sandbox",  # A sandbox cannot start in most containers, and the page loads nothing but our own files.
    *(
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--no-first-run",
        "--no-proxy-server",
    ),
    *("--disable-background-networking", "--disable-component-update", "--disable-extensions", "--disable-breakpad"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
VIEW_FLAGS = {"2d": "--disable-software-rasterizer", "3d": "--enable-unsafe-swiftshader"}
"""WebGL is drawn on the processor, which every server has. Chromium calls that unsafe for strangers' pages."""
PATIENCE_SECONDS = 300
"""For the next frames. It is long because everything else on the machine goes first."""
Post = tuple[str, bytes]


def frames(reel: dict[str, Any]) -> Generator[bytes, None, None]:
    """RGBA, several whole frames at a time. Closing the iterator stops the browser."""
    reel = {"view": "2d", "grain": 1, **reel}
    posts: Queue[Post] = Queue()
    room = threading.Semaphore(2)

    def receive(post: Post) -> None:
        posts.put(post)
        room.acquire(timeout=PATIENCE_SECONDS)  # The page waits for this answer, and so for the encoder.

    with (
        tempfile.TemporaryDirectory(prefix="qcity-", ignore_cleanup_errors=True) as folder,
        _serving(json.dumps(reel).encode(), receive) as url,
        _browser(url, Path(folder), VIEW_FLAGS[reel["view"]]) as browser,
    ):
        while (post := _next(posts, browser, Path(folder)))[0] == "frames":
            yield post[1]
            room.release()
        if post[0] == "failed":
            raise RenderError(f"The picture could not be drawn: {post[1].decode(errors='replace')[:500]}")


def _next(posts: Queue[Post], browser: subprocess.Popen[bytes], folder: Path) -> Post:
    for _ in range(PATIENCE_SECONDS):
        with suppress(Empty):
            return posts.get(timeout=1)
        if browser.poll() is not None:
            said = (folder / "chromium.log").read_text(errors="replace").strip()[-400:]
            raise RenderError(f"Chromium stopped with status {browser.returncode}. {said}")
    raise RenderError(f"Chromium drew nothing for {PATIENCE_SECONDS} seconds.")


@contextmanager
def _serving(reel: bytes, receive: Callable[[Post], None]) -> Iterator[str]:
    """On loopback, under a path that no other user of the machine can guess."""
    root = f"/{secrets.token_urlsafe()}/"

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self) -> None:
            name = self.path.removeprefix(root) if self.path.startswith(root) else ""
            self.answer(reel if name == "film/reel.json" else _static(name), mimetypes.guess_type(name)[0])

        def do_POST(self) -> None:
            if not self.path.startswith(root):
                return self.send_error(404)
            receive((self.path.rpartition("/")[2], self.rfile.read(int(self.headers["Content-Length"]))))
            self.answer(b"", None)

        def answer(self, body: bytes | None, kind: str | None) -> None:
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Type", kind or "application/octet-stream")
            self.send_header("Content-Length", str(len(body or b"")))
            self.send_header("Content-Security-Policy", "default-src 'self'")
            self.end_headers()
            self.wfile.write(body or b"")

        def handle(self) -> None:
            with suppress(ConnectionError):  # The browser is killed once it is no longer needed.
                super().handle()

        def log_message(self, *_: Any) -> None:
            """Every frame would be a line."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{root}film/film.html"
        finally:
            server.shutdown()


def _static(name: str) -> bytes | None:
    with suppress(SuspiciousFileOperation, OSError):
        return Path(found).read_bytes() if name and (found := finders.find(name)) else None
    return None


@contextmanager
def _browser(url: str, folder: Path, flag: str) -> Iterator[subprocess.Popen[bytes]]:
    # In a file, since any user can read a command line.
    opener = folder / "open.html"
    opener.write_text(f'<meta http-equiv="refresh" content="0; url={url}">')
    command = [programs.find("chromium"), *FLAGS, flag, f"--user-data-dir={folder / 'profile'}", opener.as_uri()]
    how: dict[str, Any] = {"env": _environment(folder), "cwd": folder}
    if is_root():  # As root it would also raise its own priority, above the minds'.
        nobody = pwd.getpwnam("nobody")
        how |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        for path in (folder, opener):
            os.chown(path, nobody.pw_uid, nobody.pw_gid)
    with (folder / "chromium.log").open("wb") as log:
        browser = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **how)
    try:
        yield browser
    finally:
        family = psutil.Process(browser.pid).children(recursive=True) if browser.poll() is None else []
        browser.kill()
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        browser.wait()


def _environment(folder: Path) -> dict[str, str]:
    """None of the town's secrets, but the mark by which the launcher stops what its parts started."""
    kept = {name: os.environ[name] for name in ("PATH", "LANG", "QCITY_PART_OF") if name in os.environ}
    return kept | {"HOME": str(folder), "TMPDIR": str(folder)}
