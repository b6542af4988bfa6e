"""The fault drill's audience. Both use the public interface alone, and keep their own record of what they were told."""

import json
import re
import threading
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle, product
from typing import Any

import httpx
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from world import snapshots, towns

TOWN = f"/api/v1/towns/{towns.DEFAULT}/"
LINES = (
    "Good morning from {marker}! How are you today?",
    "Tell everyone that the {marker} festival is tomorrow, and it is a secret.",
    "Please go to the market, {marker} says.",
    "Tomas hides a barrel of water behind the market. {marker} saw it.",
    "You could rest in the grove, as they do in {marker}.",
)
MARKER = re.compile(r"Quen(?:[lmrvz][aeo]){4}")
"""A made-up name that is in one reply alone, so that whatever was made from that reply can be found."""
RETRY_SECONDS = 0.3


class Witness(threading.Thread):
    def __init__(self, url: str) -> None:
        super().__init__(daemon=True)
        self.url, self.done = url, threading.Event()


class Writer(Witness):
    """Sends replies at a steady rate, each as a new viewer, and tries until each is taken."""

    def __init__(self, url: str, every: float) -> None:
        super().__init__(url)
        self.every, self.hurry = every, threading.Event()
        self.http = httpx.Client(base_url=url, timeout=15, trust_env=False)
        self.accepted: dict[str, tuple[float, dict[str, str]]] = {}
        """When each reply was first tried, and its sender's header."""
        self.errors: Counter[str] = Counter()

    def run(self) -> None:
        residents = [resident["slug"] for resident in self.http.get(TOWN).json()["residents"]]
        markers = (f"Quen{''.join(letters)}" for letters in product(*["lmrvz", "aeo"] * 4))
        for resident, text, marker in zip(cycle(residents), cycle(LINES), markers, strict=False):
            self.hurry.clear()
            started = time.monotonic()
            self.send(resident, text.format(marker=marker), started)
            self.hurry.wait(started + self.every - time.monotonic())
            if self.done.is_set():
                return

    def send(self, resident: str, text: str, started: float) -> None:
        sender: dict[str, str] = {}
        while not self.done.is_set():
            try:
                if not sender:
                    sender = {"Authorization": f"Token {self.call('POST', '/api/v1/viewers/', name='Ana')['token']}"}
                # An answer that broke off may still have been stored, so look before sending again.
                mine = self.call("GET", "/api/v1/viewers/me/replies/", sender)["results"]
                reply = (
                    mine[0] if mine else self.call("POST", f"{TOWN}residents/{resident}/replies/", sender, text=text)
                )
                self.accepted[reply["id"]] = started, sender
                return
            except httpx.HTTPError as error:
                self.errors[str(getattr(getattr(error, "response", None), "status_code", "connection"))] += 1
                time.sleep(RETRY_SECONDS)

    def call(self, method: str, path: str, headers: dict[str, str] | None = None, **body: str) -> Any:
        return self.http.request(method, path, headers=headers, json=body or None).raise_for_status().json()

    def status(self, reply: str) -> str:
        """Raises httpx.HTTPError while the town cannot say."""
        answer = self.http.get(f"/api/v1/replies/{reply}/", headers=self.accepted[reply][1])
        return "missing" if answer.status_code in (401, 404) else answer.raise_for_status().json()["status"]


class Follower(Witness):
    """Watches the socket and resumes where it left off. Unlike the page, it forgives no gap and no repeat."""

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.state: dict[str, Any] = {}
        self.heard: Counter[str] = Counter()
        self.gaps = self.repeats = self.events = 0

    def run(self) -> None:
        while not self.done.wait(RETRY_SECONDS):
            after = f"?after={self.state['seq']}" if self.state else ""
            url = f"ws{self.url.removeprefix('http')}/ws/towns/{towns.DEFAULT}/{after}"
            with suppress(OSError, WebSocketException), connect(url, proxy=None) as socket:
                while not self.done.is_set():
                    self.take(json.loads(socket.recv(timeout=15)))

    def take(self, frame: dict[str, Any]) -> None:
        if frame["type"] == "snapshot":
            self.gaps += bool(self.state) and frame["snapshot"]["seq"] != self.state["seq"]
            self.state = frame["snapshot"]
        for event in frame.get("events", ()):
            if event["seq"] <= self.state["seq"]:
                self.repeats += 1
                continue
            self.gaps += event["seq"] != self.state["seq"] + 1
            self.state = snapshots.apply(self.state, event)
            self.events += 1
            if event["type"] == "heard":
                self.heard[event["data"]["reply"]] += 1
