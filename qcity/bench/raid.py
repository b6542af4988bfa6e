"""How soon a crowd gets its receipts from a live town: a dozen requests in many wordings, and a third small talk.

Start `qcity up` in this home first, with QCITY_LIMIT_VIEWERS_PER_ADDRESS and QCITY_LIMIT_REPLIES_PER_ADDRESS set to
`off`. The replies are real: residents remember them.
"""

import random
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from typing import Any

import httpx
import numpy as np
from django.core.management import CommandError
from django.utils import timezone

from audience.models import Reply
from qcity.bench.replies import TOWN
from world.models import Event

REQUESTS = (
    ("odile", "search the market|look behind the market|investigate the market"),
    ("odile", "take a break in the grove|rest in the grove|go and relax in the grove"),
    ("sora", "buy the pipe from Tomas|offer Tomas water for the pipe|trade for the copper pipe"),
    ("sora", "eat at the cafe|get some food|have lunch at the cafe"),
    ("liam", "tell Mina how you feel|confess your love to Mina|ask Mina out"),
    ("liam", "draw water at the well|fetch some water from the well|go and draw water"),
    ("mina", "talk to Liam|chat with Liam|go and see Liam"),
    ("wren", "vote for Odile|back Odile for mayor|give Odile your vote"),
    ("bea", "apologise to Odile|say sorry to Odile|make peace with Odile"),
    ("tomas", "come clean|confess|own up"),
    ("idris", "play the fiddle|go and play the fiddle|play us a tune on the fiddle"),
    ("idris", "thank Sora|say thanks to Sora|go and thank Sora"),
)
FRAMES = ("{}", "{}!", "please {}", "you should {}", "{} now", "why not {}", "can you {}?", "come on, {}")
SMALL_TALK = ("hello!", "lol", "hi from Peru", "nice hat", "first time here", "this is great", "good morning", "raid!")
SECONDS, PATIENCE = 30, timedelta(minutes=2)
SENDERS = 16


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="where `qcity up` is serving (8000)")
    parser.add_argument("--messages", type=int, default=600, choices=range(1, 5001), metavar="N", help="in 30 s (600)")


def _messages(count: int) -> list[tuple[str, str]]:
    dice, drawn = random.Random(1), []
    for number in range(count):
        slug, wordings = dice.choice(REQUESTS)
        asked = dice.choice(FRAMES).format(dice.choice(wordings.split("|")))
        drawn.append((slug, asked if number % 3 else dice.choice(SMALL_TALK)))
    return drawn


def run(options: dict[str, Any], report: Callable[[str], None]) -> dict[str, Any]:
    messages = _messages(options["messages"])
    try:
        with (
            httpx.Client(base_url=f"http://127.0.0.1:{options['port']}", timeout=120, trust_env=False) as http,
            ThreadPoolExecutor(SENDERS) as pool,
        ):
            health = http.get("/healthz").json()
            sign_ups = pool.map(lambda _: http.post("/api/v1/viewers/", json={"name": "Alex"}), messages)
            tokens = [answer.raise_for_status().json()["token"] for answer in sign_ups]
            report(f"{len(tokens)} viewers have signed up.")
            began = timezone.now()

            def send(number: int) -> tuple[datetime, dict[str, Any]]:
                """A message is timed from when it was due, so a slow server cannot spread the raid out unseen."""
                due, (slug, text) = began + timedelta(seconds=SECONDS * number / len(messages)), messages[number]
                time.sleep(max(0.0, (due - timezone.now()).total_seconds()))
                headers = {"Authorization": f"Token {tokens[number]}"}
                return due, http.post(f"{TOWN}residents/{slug}/replies/", json={"text": text}, headers=headers).json()

            sent = list(pool.map(send, range(len(messages))))
    except (httpx.HTTPError, ValueError) as error:
        raise CommandError(f"No town takes a raid on port {options['port']}: {error}") from error
    taken = Reply.objects.filter(pk__in=[answer["id"] for _due, answer in sent if "id" in answer])
    while taken.filter(status="queued", cause=None).exists() and timezone.now() < sent[-1][0] + PATIENCE:
        time.sleep(1)
    return _figures(sent, list(taken)) | {"profile": health["profile"], "minds": health["minds"]}


def _figures(sent: list[tuple[datetime, dict[str, Any]]], replies: list[Reply]) -> dict[str, Any]:
    due, heard = {answer.get("id"): when for when, answer in sent}, [reply for reply in replies if reply.cause]
    events = Event.objects.filter(town__in={r.town_id for r in heard}, seq__in={r.cause for r in heard})
    made = dict(events.values_list("seq", "created_at"))
    waits = [made[reply.cause or 0] - due[str(reply.pk)] for reply in heard]
    return {
        "receipt_in_two_minutes": round(sum(wait <= PATIENCE for wait in waits) / len(sent), 3),
        "median_seconds": round(float(np.median([wait.total_seconds() for wait in waits])), 1) if waits else None,
        "messages": len(sent),
        "voices": len(made),
        "submissions": dict(Counter(answer.get("code") or answer["status"] for _due, answer in sent)),
        "by": dict(Counter((reply.influence or {})["by"] for reply in heard)),
    }
