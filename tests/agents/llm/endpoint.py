"""An OpenAI-compatible endpoint on loopback that misbehaves on request."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, **usage):
    message = {"choices": [{"message": {"content": content}, "finish_reason": "stop"}]}
    return 200, message | {"usage": usage or {"prompt_tokens": 40, "completion_tokens": 10}}


class Endpoint(ThreadingHTTPServer):
    """`answer(body)` gives (status, JSON) or (status, JSON, headers), or None never to finish answering."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer = lambda body: completion("Hello.")
        self.bodies, self.closing = [], threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        answer = self.server.answer(body)
        self.send_response(answer[0] if answer else 200)
        for header in (answer[2] if answer and answer[2:] else {}).items():
            self.send_header(*header)
        self.end_headers()
        with suppress(OSError):
            while answer is None and not self.server.closing.wait(0.02):
                self.wfile.write(b" ")
            self.wfile.write(json.dumps(answer and answer[1]).encode())

    def log_message(self, *arguments):
        pass
