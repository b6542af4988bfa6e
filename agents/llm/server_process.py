"""A `llama-server` that Q City starts. The server reads adapters only at its start, so a new one restarts it."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import OrderedDict
from pathlib import Path
from typing import Any

from agents.llm import cores, weights
from agents.llm.config import Spec
from agents.llm.http import Endpoint
from agents.llm.seam import AdapterRef, Call, ModelError, Unavailable

SLOTS = 4
ADAPTERS_LOADED = 32
START_SECONDS = 300

# Runs the server, and ends it when its input closes. That happens however the minds worker dies.
TETHER = """
import os, subprocess, sys, threading
server = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
threading.Thread(target=lambda: (os.read(0, 1), server.kill()), daemon=True).start()
server.wait()
"""


class ServerProcess:
    def __init__(self, name: str, spec: Spec, path: Path) -> None:
        self.name, self.spec, self.path = name, spec, path
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        self._key = secrets.token_hex(16)
        self.endpoint = Endpoint(name, f"http://127.0.0.1:{self.port}", self._key)
        self.tether: subprocess.Popen[bytes] | None = None
        self._adapters: list[AdapterRef] = []
        self._slots: OrderedDict[str, int] = OrderedDict((f"\0{number}", number) for number in range(SLOTS))
        self._closed = False

    def serve(self, adapter: AdapterRef | None) -> None:
        """Make sure that the server is running and has this adapter."""
        if self._closed:
            raise Unavailable(f"{self.name} has been unloaded.")
        if adapter and adapter.checksum not in [known.checksum for known in self._adapters]:
            weights.verify(adapter)
            self._restart([*self._adapters, adapter][-ADAPTERS_LOADED:])
        elif self.tether is None or self.tether.poll() is not None:
            self._restart(self._adapters)

    def routing(self, call: Call) -> dict[str, Any]:
        """The request's slot and adapter. Every scale is given, zeros too: an adapter left out is still applied."""
        # A choice is scored with the adapter and without, and the server empties a slot whose adapter changes.
        name = f"{call.cache} adapted" if call.adapter else call.cache
        if name not in self._slots:
            self._slots[name] = self._slots.popitem(last=False)[1]
        self._slots.move_to_end(name)
        scales = {call.adapter.checksum: call.adapter.scale} if call.adapter else {}
        lora = [{"id": number, "scale": scales.get(known.checksum, 0.0)} for number, known in enumerate(self._adapters)]
        return {"id_slot": self._slots[name], "lora": lora}

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _stop(self) -> None:
        if self.tether:
            self.tether.communicate()
            self.tether = None

    def _restart(self, adapters: list[AdapterRef]) -> None:
        self._stop()
        self._adapters = []  # If one of them stops the server from starting, the next start goes without.
        adapters = [adapter for adapter in adapters if weights.intact(adapter)]
        with tempfile.TemporaryFile() as log:
            self.tether = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", TETHER, *self._command(adapters)],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env=os.environ | {"LLAMA_API_KEY": self._key},
            )
            if not self._comes_up(self.tether):
                self._stop()
                log.seek(0)
                last_words = " ".join(log.read().decode(errors="replace").splitlines()[-3:])[-300:]
                raise Unavailable(f"{self.name}'s llama-server did not start: {last_words}")
        self._adapters = adapters

    def _comes_up(self, tether: subprocess.Popen[bytes]) -> bool:
        deadline = time.monotonic() + START_SECONDS
        while tether.poll() is None and time.monotonic() < deadline:
            try:
                self.endpoint.ask("health", None, time.monotonic() + 2)
                return True
            except ModelError:
                time.sleep(0.1)
        return False

    def _command(self, adapters: list[AdapterRef]) -> list[str]:
        program = shutil.which(os.path.expanduser(self.spec.program))
        if program is None:
            raise ModelError(
                f"There is no program {self.spec.program}. Install llama.cpp, or set `program` to its path."
            )
        options = {
            "--model": self.path,
            "--host": "127.0.0.1",
            "--port": self.port,
            "--ctx-size": self.spec.context * SLOTS,
            "--parallel": SLOTS,
            "--threads": self.spec.threads or cores.usable(),
            "--gpu-layers": 999 if self.spec.gpu_layers < 0 else self.spec.gpu_layers,
            "--cache-ram": 0,  # The server's own prompt cache is not keyed by adapter.
            "--verbosity": 1,
        }
        pairs = [*options.items(), *(("--lora", adapter.path) for adapter in adapters)]
        return [program, "--no-webui", "--no-warmup", *(str(word) for pair in pairs for word in pair)]
