"""How long an awake resident takes to hear a reply in a live town, and how much memory that town holds.

Start `qcity up` in this home first. The replies are real: residents remember them.
"""

import random
import time
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import suppress
from itertools import cycle
from typing import Any

import httpx
import numpy as np
import psutil
from django.conf import settings
from django.core.management import CommandError

from qcity.bench._listener import Listener
from qcity.launcher import parts
from qcity.machine.home import Home
from world import clock, towns

MESSAGES = (
    "you should go and check the well",
    "good morning from Lisbon!",
    "don't go to the market today",
    "Sora seems sad",
    "what do you think of Tomas?",
    "take a break in the grove, you have earned it",
    "who do you think is stealing the water?",
    "the fields need another pair of hands",
)
TOWN = f"/api/v1/towns/{towns.DEFAULT}/"
POLL_SECONDS = 0.2
GIVE_UP_SECONDS = 180
LONGEST_PAUSE = 15
"""Replies come at random moments, so that they find the model in the middle of other work as a viewer's would."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="where `qcity up` is serving (8000)")
    parser.add_argument("--replies", type=int, default=20, choices=range(1, 201), metavar="N", help="how many (20)")
    parser.add_argument(
        "--listen", action="store_true", help="send as many again, by turns, while someone hears the voices"
    )


def run(options: dict[str, Any], report: Callable[[str], None]) -> dict[str, Any]:
    dice, messages, waits, answers, peak = random.Random(1), cycle(MESSAGES), list[float](), list[float](), 0.0
    listener, voiced = Listener(f"http://127.0.0.1:{options['port']}{TOWN}"), list[float]()
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{options['port']}", timeout=30, trust_env=False) as http:
            if (health := http.get("/healthz").json()).get("minds") not in ("ready", "off"):
                raise CommandError(f"The town's minds are {health.get('minds')}. Wait until they are ready.")
            token = http.post("/api/v1/viewers/", json={"name": "Alex"}).raise_for_status().json()["token"]
            http.headers["Authorization"] = f"Token {token}"
            if options["listen"]:
                listener.start()
            while len(waits) < options["replies"] or (options["listen"] and len(voiced) < options["replies"]):
                # The turns shift with each round of the messages, so that every message is timed both ways.
                sent = len(waits) + len(voiced)
                listener.listening = options["listen"] and (sent + sent // len(MESSAGES)) % 2 == 1
                time.sleep(dice.uniform(0, LONGEST_PAUSE))
                town = http.get(TOWN).raise_for_status().json()
                awake = [resident["slug"] for resident in town["residents"] if resident["verb"] != "sleep"]
                if awake and not clock.is_night(town["time"] + clock.HOUR) and not clock.is_night(town["time"]):
                    slug, text = dice.choice(awake), next(messages)
                    seconds, whole, reply = _send(http, slug, text)
                    if listener.listening:
                        voiced.append(seconds)
                    else:
                        answers.append(whole)
                        waits.append(seconds)
                    peak = max(peak, _megabytes())
                    report(f"{seconds:.1f} s, {whole:.1f} s, {slug}: {text!r} {reply['answer']!r} {reply['influence']}")
    except (httpx.HTTPError, ValueError) as error:
        raise CommandError(f"No town answers properly on port {options['port']}: {error}") from error
    finally:
        listener.ended.set()
    return {
        "median_seconds": round(float(np.median(waits)), 1),
        "p95_seconds": round(float(np.percentile(waits, 95)), 1),
        "answer_median_seconds": round(float(np.median(answers)), 1),
        "replies": len(waits),
        "peak_mb": round(peak),
        "profile": health["profile"],
    } | ({"listening": _compare(voiced, waits, listener)} if voiced else {})


def _compare(voiced: list[float], silent: list[float], listener: Listener) -> dict[str, Any]:
    return {
        "median_seconds": round(float(np.median(voiced)), 2),
        "median_ratio": round(float(np.median(voiced) / np.median(silent)), 2),
        "mean_ratio": round(float(np.mean(voiced) / np.mean(silent)), 2),
        "lines_heard": len(listener.waits),
        "lines_missed": listener.missed,
        "sound_median_seconds": round(float(np.median(listener.waits)), 1) if listener.waits else None,
    }


def _send(http: httpx.Client, slug: str, text: str) -> tuple[float, float, dict[str, Any]]:
    """The seconds from the request to the receipt, and to the resident's spoken answer."""
    started, receipt = time.monotonic(), 0.0
    reply = http.post(f"{TOWN}residents/{slug}/replies/", json={"text": text}).raise_for_status().json()
    while reply["status"] == "queued" and time.monotonic() - started < GIVE_UP_SECONDS:
        time.sleep(POLL_SECONDS)
        reply = http.get(f"/api/v1/replies/{reply['id']}/").raise_for_status().json()
        receipt = receipt or (time.monotonic() - started) * bool(reply["influence"])
    if reply["status"] not in ("heard", "queued"):
        raise CommandError(f"A reply was {reply['status']}: {reply.get('reason')}")
    whole = time.monotonic() - started
    return receipt or whole, whole, reply


def _megabytes() -> float:
    """The proportional set size of the launcher, its children and the embedded servers, which work in the home."""
    home, total = Home(settings.QCITY_HOME), 0
    children = parts.find(home)
    ours = {*children, *(child.parent() for child in children)}
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process in ours or (process.cwd().startswith(f"{home.path}/") and process != psutil.Process()):
                total += process.memory_full_info().pss
    return total / 2**20
