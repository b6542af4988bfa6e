"""A loopback double of DashScope's image-to-video API, from Model Studio's reference and its page on managing tasks.

To try scenes by hand: `python -m tests.support.dashscope 8080`. Its videos are the first frame, slowly enlarged.
"""

import base64
import json
import struct
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

KEY = "sk-loopback0123456789"
DAY = 24 * 3600
MODELS = {
    # The resolutions, the longest prompt, and the sides that a first frame may have.
    "wan2.2-i2v-flash": (("480P", "720P", "1080P"), 800, range(360, 2001)),
    "wan2.2-i2v-plus": (("480P", "1080P"), 800, range(360, 2001)),
    "wan2.6-i2v": (("720P", "1080P"), 1500, range(360, 2001)),
    "wan2.7-i2v": (("720P", "1080P"), 5000, range(240, 8001)),
}
REFUSALS = {
    "InvalidApiKey": (401, "Invalid API-key provided."),
    "Arrearage": (400, "Access denied, please make sure your account is in good standing."),
    "AccessDenied": (403, "current user api does not support synchronous calls"),
    "Throttling.RateQuota": (429, "Requests rate limit exceeded, please try again later."),
    "DataInspectionFailed": (400, "Input data may contain inappropriate content."),
    "InvalidParameter": (400, "Model not exist."),
    "InternalError": (500, "An internal error has occurred."),
}
STUB = b"\0\0\0\x18ftypmp42" + bytes(200)


def zoom(png, size="1280x720", rate=30):
    """Five seconds of H.264, with a sound track as Wan's later models add."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.png").write_bytes(png)
        motion = f"zoompan=z='1+on/{rate * 30}':x='(iw-iw/zoom)/2':y='(ih-ih/zoom)/3':d={5 * rate}:s={size}:fps={rate}"
        command = f"ffmpeg -v error -i in.png -f lavfi -i sine=d=5 -vf {motion} -pix_fmt yuv420p -preset ultrafast"
        subprocess.run([*command.split(), "-metadata", "title=theirs", "out.mp4"], cwd=folder, check=True)
        return Path(folder, "out.mp4").read_bytes()


@dataclass
class Task:
    body: dict
    created: float
    png: bytes = b""
    status: str = "PENDING"
    fault: dict = field(default_factory=dict)
    id: str = field(default_factory=lambda: str(uuid.uuid4()))


class DashScope(ThreadingHTTPServer):
    """Each look at a task moves it on: pending, running, succeeded. Every task in `tasks` is one that was billed."""

    def __init__(self, port=0, film=lambda png: STUB):
        super().__init__(("127.0.0.1", port), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url, self.film = f"{self.origin}/api/v1", film
        self.tasks, self.requests = {}, []
        self.mishaps = {"create": [], "task": [], "list": [], "file": []}
        """For the next calls of each kind: a code of REFUSALS, "drop" (done, but unanswered), or (status, body)."""
        self.endings = []
        """For the next tasks: the code that each fails with, or None."""
        self.link_seconds, self.link_origin, self.ahead = DAY, self.origin, 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def now(self):
        return time.time() + self.ahead

    def kept(self):
        return {name: task for name, task in self.tasks.items() if self.now - task.created < DAY}

    def create(self, body):
        if body.get("model") not in MODELS:
            return refusal("InvalidParameter")
        resolutions, longest, sides = MODELS[body["model"]]
        given, task = body["input"], Task(body, self.now)
        given["prompt"] = given.get("prompt", "")[:longest]
        media = {each["type"]: each["url"] for each in given.get("media", ())}
        picture = media.get("first_frame", "") if body["model"] == "wan2.7-i2v" else given.get("img_url", "")
        task.png = base64.b64decode(picture.partition("data:image/png;base64,")[2])
        width, height, _depth, colour = struct.unpack(">IIBB", task.png[16:26].ljust(10, b"\0"))
        # As with the real one, a bad picture or parameter is found only once the task runs.
        if (
            width not in sides
            or height not in sides
            or colour & 4
            or body["parameters"]["resolution"] not in resolutions
        ):
            task.fault = {"code": "InvalidParameter", "message": "The first frame or the resolution is not allowed."}
        elif code := self.endings and self.endings.pop(0):
            task.fault = {"code": code, "message": REFUSALS[code][1]}
        self.tasks[task.id] = task
        return 200, {"output": {"task_id": task.id, "task_status": "PENDING"}}

    def look(self, name):
        if not (task := self.kept().get(name)):
            return 200, {"output": {"task_id": name, "task_status": "UNKNOWN"}}
        task.status = {"PENDING": "RUNNING"}.get(task.status, "FAILED" if task.fault else "SUCCEEDED")
        output = {"task_id": name, "task_status": task.status}
        if task.status != "SUCCEEDED":
            return 200, {"output": output | (task.fault if task.status == "FAILED" else {})}
        link = f"{self.link_origin}/results/{name}.mp4?Expires={int(self.now + self.link_seconds)}&Signature=signed"
        output |= {"orig_prompt": task.body["input"]["prompt"], "video_url": link}
        return 200, {"output": output, "usage": {"duration": 5, "video_count": 1}}

    def listing(self, query):
        page, size = int(query.get("page_no", 1)), int(query.get("page_size", 10))
        found = [
            {"task_id": task.id, "gmt_create": int(task.created * 1000), "status": task.status, "model_name": model}
            for task in self.kept().values()
            if query.get("model_name", model := task.body["model"]) == model
        ]
        pages = {"total": len(found), "total_page": -(-len(found) // size), "page_no": page, "page_size": size}
        return 200, {"data": found[(page - 1) * size :][:size], **pages}

    def result(self, name, query):
        if name not in self.kept() or int(query["Expires"]) <= self.now:
            return 403, b"<Error><Code>AccessDenied</Code><Message>Request has expired.</Message></Error>"
        return 200, self.film(self.tasks[name].png)


def refusal(code):
    return REFUSALS[code][0], {"code": code, "message": REFUSALS[code][1]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        query, last = dict(parse_qsl(url.query)), url.path.rpartition("/")[2]
        if url.path.startswith("/results/"):
            self.serve("file", lambda: server.result(last.removesuffix(".mp4"), query))
        elif url.path.rstrip("/") == "/api/v1/tasks":
            self.serve("list", lambda: server.listing(query))
        elif url.path.startswith("/api/v1/tasks/"):
            self.serve("task", lambda: server.look(last))
        else:
            self.answer(404, b"")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/api/v1/services/aigc/video-generation/video-synthesis":
            return self.answer(404, b"")
        waits = self.headers["X-DashScope-Async"] != "enable"
        self.serve("create", lambda: refusal("AccessDenied") if waits else self.server.create(body))

    def serve(self, kind, usual):
        self.server.requests.append((kind, f"{self.path}\n{self.headers}"))
        mishap = (mishaps := self.server.mishaps[kind]) and mishaps.pop(0)
        if kind != "file" and self.headers["Authorization"] != f"Bearer {KEY}":
            self.answer(*refusal("InvalidApiKey"))
        elif mishap == "drop":
            usual()
        elif mishap:
            self.answer(*(refusal(mishap) if isinstance(mishap, str) else mishap))
        else:
            self.answer(*usual())

    def answer(self, status, body, headers=()):
        if isinstance(body, dict):
            body = json.dumps(body | {"request_id": str(uuid.uuid4())}).encode()
            headers = {"Content-Type": "application/json"}
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body)

    def log_message(self, *_):
        """The calls are in `requests`."""


if __name__ == "__main__":
    double = DashScope(int(sys.argv[1]), zoom)
    print(f"export QCITY_VIDEO_URL={double.url} QCITY_VIDEO_KEY={KEY}", flush=True)
    with suppress(KeyboardInterrupt):
        double.serve_forever()
