"""The outlet leans on the internals of Daphne and Twisted. If those change it quietly stands aside, so this fails."""

import json
import socket
import subprocess
import sys

from websockets.sync.client import connect

from qcity.web.stream import outlet

TEXTS = ["x" * outlet.SHORT, "é" * 63, "x" * outlet.LONGEST]
SERVER = """
import json, runpy, socket, sys
from daphne.server import Server

Outlet = runpy.run_path(sys.argv[1])["Outlet"]  # Its package would load all of Django.

async def application(scope, receive, send):
    await receive()
    await send({"type": "websocket.accept"})
    outlet, texts = Outlet(send), json.loads((await receive())["text"])
    seen = {"plain": outlet.plain, "congested at first": outlet.congested, "written": [*map(outlet.write, texts)]}
    seen["buffer"] = outlet.transport.getHandle().getsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF)
    await send({"type": "websocket.send", "text": "queued"})
    seen |= {"congested behind a frame": outlet.congested, "overtakes": outlet.write("early")}
    await send({"type": "websocket.send", "text": json.dumps(seen)})
    await receive()

Server(application, [f"fd:fileno={sys.argv[2]}"]).run()
"""


def test_under_daphne_frames_go_straight_to_the_kernel_and_a_queue_is_noticed():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        command = [sys.executable, "-c", SERVER, outlet.__file__, str(listener.fileno())]
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as daphne:
            try:
                with connect(f"ws://127.0.0.1:{listener.getsockname()[1]}/", proxy=None, open_timeout=90) as viewer:
                    viewer.send(json.dumps(TEXTS))
                    frames = [viewer.recv(90)]
                    while not frames[-1].startswith("{"):
                        frames.append(viewer.recv(90))
            finally:
                daphne.kill()
    seen = json.loads(frames.pop())
    assert seen.pop("buffer") in (outlet.KERNEL_BUFFER, 2 * outlet.KERNEL_BUFFER)  # Linux doubles it.
    assert seen == {
        "plain": True,
        "congested at first": False,
        "written": [True] * len(TEXTS),
        "congested behind a frame": True,
        "overtakes": False,
    }
    assert frames == [*TEXTS, "queued"]
