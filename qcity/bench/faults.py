"""A bad night: under a steady flow of replies, each part of a running town is killed in turn, the model is hung,
and lines are taken down.

It runs `qcity up` in a temporary home, on the `tiny` profile unless you name another, and gives it no help.
"""

import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from os import environ
from statistics import median
from typing import Any

import httpx
import psutil
from django.conf import settings
from django.core.management import CommandError
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import Count

from agents import queue
from agents.models import Decision, Memory, Message, Mind, Night
from audience.models import PENDING, Reply
from qcity.bench._drill_viewers import TOWN, Follower, Writer
from qcity.bench._takedowns import Censor
from qcity.launcher import parts, up
from qcity.launcher.options import between
from qcity.machine import logs
from qcity.machine.home import Home
from qcity.machine.postgres import Postgres
from qcity.machine.redis_server import Redis
from world import clock, towns
from world import scene as scenes
from world.models import Town

OWN_HOME = "tiny"
KINDS = ("web", "ticks", "minds", "redis", "beat", "postgres", "model", "sleep", "takedown")
START_SECONDS = 900
GIVE_UP_SECONDS = 90
"""How long the drill waits with no thought finished, unless told."""
MOMENT_SECONDS = 20
LONGEST = 6
"""However much is finished meanwhile, no wait lasts more than this many times as long."""
RULES = {"tick_seconds": 5, "training": False, "company_per_hour": 60, "talk_cooldown_minutes": 20}
"""A long day, since a reply to a sleeper rightly waits for the morning, no training, which takes minutes, and talk."""
UNLIMITED = {f"QCITY_LIMIT_{what}_PER_ADDRESS": "off" for what in ("REQUESTS", "VIEWERS", "REPLIES")}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--faults", type=between(1, 300), default=50, help="how many, taking the kinds in turn (50)")
    parser.add_argument("--kinds", choices=KINDS, nargs="+", default=KINDS, metavar="KIND", help=", ".join(KINDS))
    parser.add_argument("--every", type=between(1, 600), default=5, help="seconds between replies (5)")
    parser.add_argument(
        "--patience", type=between(10, 900), default=GIVE_UP_SECONDS, help="seconds with no progress in a stall (90)"
    )
    parser.add_argument("--minutes", type=between(1, 1440), default=1440, help="begin no fault after this long")
    parser.add_argument("--seed", type=int, default=0, help="for the moments and the lines of takedowns (0)")


def run(options: dict[str, Any], report: Callable[[str], None]) -> dict[str, Any]:
    home, ends = Home(settings.QCITY_HOME), time.monotonic() + 60 * options["minutes"]
    with scenes.hold(towns.load_default().pk) as scene:
        scene.town.rules = scene.town.rules | RULES
    with _running(home) as url:
        drill = Drill(home, scene.town, Writer(url, options["every"]), Follower(url), options["patience"])
        drill.censor.dice.seed(options["seed"])
        report("Waiting for the town and its model.")
        drill.begin()
        calm = drill.suffer("none")
        report(f"With no fault, the same check takes {calm} s.")
        took: list[tuple[str, float | None]] = []
        for kind in islice(cycle(options["kinds"]), options["faults"]):
            if time.monotonic() > ends:
                break
            took.append((kind, seconds := drill.suffer(kind)))
            outcome = f"recovered in {seconds} s" if seconds else f"NOT recovered\n{drill.last_words()}"
            report(f"Fault {len(took)} of {options['faults']}, {kind}: {outcome}.")
        counts = drill.audit()
    times = [seconds for _, seconds in took if seconds]
    return {
        "faults": len(took),
        **counts,
        "unrecovered": len(took) - len(times),
        "recovery_seconds": {"median": median(times), "max": max(times)} if times else None,
        "no_fault_seconds": calm,
        "recovery_by_kind": {kind: [seconds for which, seconds in took if which == kind] for kind, _ in took},
        "profile": settings.QCITY_PROFILE,
    }


@contextmanager
def _running(home: Home) -> Iterator[str]:
    command = [sys.executable, "-m", "qcity", "up", "--port", "0"]
    with (
        home.log("up").open("w") as log,
        subprocess.Popen(command, env=environ | UNLIMITED, stdout=log, stderr=log) as it,
    ):
        try:
            if not _wait(lambda: it.poll() is not None or parts.find(home, "web"), START_SECONDS) or it.returncode:
                raise CommandError(f"The drill's town did not start:\n{logs.tail(home.log('up'))}")
            yield (up.running_at(home) or "").rstrip("/")
        finally:
            it.terminate()
            it.wait()


def _wait(look: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if look():
                return True
        except (httpx.HTTPError, ValueError):
            pass
        except DatabaseError:
            connection.close()
        time.sleep(0.2)
    return False


class Drill:
    def __init__(
        self, home: Home, town: Town, writer: Writer, follower: Follower, patience: float = GIVE_UP_SECONDS
    ) -> None:
        self.home, self.town, self.writer, self.follower = home, town, writer, follower
        self.patience, self.censor = patience, Censor(town)
        self.ended: dict[str, str] = {}
        """Replies that will not be heard, with the status that their senders were shown."""

    def healthy(self) -> bool:
        found = self.writer.http.get("/healthz").json()
        return found["ok"] and found["minds"] in ("ready", "off")

    def outlast(self, look: Callable[[], object]) -> bool:
        """Wait for as long as thoughts keep being finished: a slow machine is not a stall."""
        finished = self.town.decisions.filter(status="done")
        count, moved = -1, time.monotonic()
        found = False

        def over() -> bool:
            nonlocal count, moved, found
            self.censor.pass_held()
            if (now := finished.count()) != count:
                count, moved = now, time.monotonic()
            return time.monotonic() - moved > self.patience or (found := bool(look()))

        return _wait(over, LONGEST * self.patience) and found

    def begin(self) -> None:
        self.follower.start()
        if not _wait(lambda: self.follower.state and self.healthy(), START_SECONDS):
            raise CommandError(f"The drill's town did not become ready:\n{self.last_words()}")
        self.writer.start()
        if not _wait(lambda: self.follower.heard, START_SECONDS / 3):
            raise CommandError(f"No reply was heard even before the first fault:\n{self.last_words()}")

    def suffer(self, kind: str) -> float | None:
        """The seconds until the victim is replaced, all is healthy, and both earlier and later replies are heard."""
        if kind in ("minds", "model") and settings.QCITY_PROFILE != "instinct":
            _wait(Decision.objects.filter(status="thinking").exists, 10)  # The worst moment.
        if kind == "takedown":
            self.take_down()
        victims = self.processes(kind)
        struck = time.monotonic()
        for victim in victims:
            with suppress(psutil.NoSuchProcess):
                victim.suspend() if kind == "model" else victim.kill()
        self.writer.hurry.set()
        night = self.due_night() if kind == "sleep" else Night.objects.none()

        def recovered() -> bool:
            sent = {reply: at for reply, (at, _) in self.writer.accepted.copy().items()}
            if not any(at > struck and self.follower.heard[reply] for reply, at in sent.items()):
                return False
            if any(map(parts.alive, victims)) or night.exists() or (victims and not self.processes(kind)):
                return False
            return self.healthy() and self.settled([reply for reply, at in sent.items() if at <= struck])

        seconds = round(time.monotonic() - struck, 1) if self.outlast(recovered) else None
        self.outlast(self.censor.search)
        return seconds

    def take_down(self) -> None:
        """At a moment drawn by lot, if it comes soon, and otherwise a line that is already on air."""
        moment = self.censor.draw_moment()
        if moment != "aired":
            self.writer.hurry.set()
        if not _wait(lambda: self.censor.strike(moment), MOMENT_SECONDS):
            _wait(lambda: self.censor.strike("aired"), self.patience)

    def processes(self, kind: str) -> list[psutil.Process]:
        """The embedded Redis keeps nothing on disk, so killing it flushes it too."""
        if kind == "takedown":
            return []
        if kind in ("postgres", "redis"):
            server = (Postgres if kind == "postgres" else Redis)(self.home).process()
            return [server, *server.children()] if server else []
        return parts.find(self.home, "minds" if kind == "model" else kind)

    def due_night(self) -> Any:
        """Work for the sleep worker, by which to tell that it is back."""
        _wait(Town.objects.exists, self.patience)  # This connection may have died with an earlier victim.
        now = self.follower.state["time"]
        night = Night.objects.create(mind=Mind.objects.earliest("pk"), day=clock.day(now), time=now)
        return Night.objects.filter(pk=night.pk).exclude(status="done")

    def settled(self, replies: list[str]) -> bool:
        for reply in replies:
            if not (self.follower.heard[reply] or reply in self.ended):
                if (status := self.writer.status(reply)) in (*PENDING, "heard"):
                    return False
                self.ended[reply] = status
        return True

    def audit(self) -> dict[str, Any]:
        """Compare what the audience was told with what it then saw, and with what PostgreSQL holds."""
        self.writer.done.set()
        self.writer.join()
        self.outlast(lambda: self.settled(list(self.writer.accepted)))
        waiting = self.town.decisions.filter(pk__lte=self.town.decisions.latest("pk").pk).exclude(status="done")
        self.outlast(lambda: not waiting.exists())
        self.censor.search()
        self.follower.done.set()
        self.follower.join()
        seen, heard = self.follower.state, self.follower.heard
        stored = {str(pk) for pk in Reply.objects.filter(status="heard").values_list("pk", flat=True)}
        failed = [reply for reply, status in self.ended.items() if status == "failed"]
        arrived = [reply for reply in self.writer.accepted if heard[reply] and reply in stored]
        retracted = [reply for reply in self.censor.replies() if self.writer.status(reply) == "retracted"]
        copies = (
            Reply.objects.values("viewer"),
            Message.objects.values("text"),
            Memory.objects.filter(kind="reply").values("fact"),
            Night.objects.exclude(version=None).values("mind", "version"),
            self.town.events.filter(type="heard").values("data__reply"),
        )
        doubles = sum(rows.annotate(count=Count("pk")).filter(count__gt=1).count() for rows in copies)
        diverged = self.writer.call("GET", f"{TOWN}?seq={seen['seq']}") != seen
        holes = seen["seq"] - self.town.events.filter(seq__lte=seen["seq"]).count()
        return {
            "lost": len(self.writer.accepted.keys() - {*arrived, *failed, *retracted}),
            "duplicated": doubles + self.follower.repeats,
            "gaps": self.follower.gaps + holes + diverged,
            "stalled": (waiting | self.town.decisions.filter(attempt__gt=queue.ATTEMPTS)).count(),
            "remains": sorted(self.censor.remains),
            "replies": len(self.writer.accepted),
            "heard": len(arrived),
            "failed_visibly": len(failed),
            "retracted": len(retracted),
            "takedowns": dict(self.censor.moments),
            "taken_down": dict(self.censor.reached),
            "events": self.follower.events,
            "requests_retried": dict(self.writer.errors),
        }

    def last_words(self) -> str:
        return "\n".join(f"{log.name}:\n{logs.tail(log, 4)}" for log in sorted(self.home.folder("logs").iterdir()))
