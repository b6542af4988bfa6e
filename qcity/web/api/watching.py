"""The routes that read a town. None of them changes anything."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from agents.sleep import report
from audience import broadcast, card, history, log, recaps, threads
from qcity.web.api import inputs, shapes, story_shapes
from qcity.web.api.base import PublicRead, View, find_resident, read
from world import snapshots
from world.models import Snapshot, Town


def reads(name: str, shape: Any, query: Any = inputs.Reading) -> Any:
    return extend_schema(operation_id=name, parameters=[query], responses=shapes.answers(shape, 400, 403, 404))


def language(request: Request) -> str:
    return read(inputs.Told, request.query_params).get("lang", "")


@contextmanager
def retained(town: Town) -> Iterator[None]:
    try:
        yield
    except Snapshot.DoesNotExist:
        raise NotFound(f"The town's history starts at event {history.start(town)['seq']}.", "too_old") from None


class TownList(View):
    @extend_schema(operation_id="towns", responses=shapes.answers(shapes.Towns))
    def get(self, request: Request) -> Response:
        """The towns of this installation."""
        return Response({"results": list(Town.objects.filter(live=True).order_by("slug").values("slug", "name"))})


class TownState(PublicRead):
    @reads("snapshot", shapes.Snapshot, inputs.SnapshotQuery)
    def get(self, request: Request, town: str) -> Response:
        """The town's public state, now or as of any retained event."""
        found, air = self.tune(town)
        if (seq := read(inputs.SnapshotQuery, request.query_params).get("seq")) is None:
            return Response(broadcast.snapshot(found, air))
        if seq > air.seq:
            raise NotFound(f"Event {seq} has not happened yet. The newest is {air.seq}.", "not_yet")
        with retained(found):
            return Response(snapshots.at(found, seq))


class Events(PublicRead):
    @reads("events", shapes.Events, inputs.EventsQuery)
    def get(self, request: Request, town: str) -> Response:
        """The event log in order, a page at a time."""
        found, air = self.tune(town)
        query = read(inputs.EventsQuery, request.query_params)
        limit = query["limit"]
        events = log.after(
            found.pk,
            query["after"],
            until=air.seq,
            limit=limit + 1,
            story=query["story"],
            language=query.get("lang", ""),
        )
        more = len(events) > limit
        following = replace_query_param(request.build_absolute_uri(), "after", events[-2]["seq"]) if more else None
        return Response({"results": events[:limit], "next": following, "seq": air.seq})


class Threads(PublicRead):
    @reads("threads", story_shapes.Threads, inputs.ThreadsQuery)
    def get(self, request: Request, town: str) -> Response:
        """The stories that are being followed: the open ones by weight, then the latest to have closed."""
        query = read(inputs.ThreadsQuery, request.query_params)
        found, air = self.tune(town)
        wanted = {"limit": query["limit"], "beats": query["beats"], "seq": query.get("seq")}
        with retained(found):
            return Response({"results": threads.describe(found, air, language=language(request), **wanted)})


class Timeline(PublicRead):
    @reads("timeline", shapes.Timeline)
    def get(self, request: Request, town: str) -> Response:
        """What can be replayed, with its most salient moments marked."""
        return Response(history.timeline(*self.tune(town)))


class Seek(PublicRead):
    @reads("seek", shapes.Position, inputs.SeekQuery)
    def get(self, request: Request, town: str) -> Response:
        """The sequence number at a simulated time."""
        found, air = self.tune(town)
        return Response({"seq": history.seek(found, read(inputs.SeekQuery, request.query_params)["time"], air)})


class Stats(PublicRead):
    @reads("stats", shapes.Stats)
    def get(self, request: Request, town: str) -> Response:
        """The well over time, who drew how much, and what residents make of each other."""
        found, air = self.tune(town)
        return Response(history.stats(found, air) | {"drift": report.drift(found)})


class Day(PublicRead):
    @reads("day", shapes.Recap, inputs.Told)
    def get(self, request: Request, town: str, day: int) -> Response:
        """A day's stories, its most important memories, and its top scene."""
        found, air = self.tune(town)
        days = recaps.days(found, air)
        if not 1 <= day <= days:
            raise NotFound(f"The town's days run from 1 to {days}.", "unknown_day")
        return Response(recaps.day(found, day, air, language(request)))


class Previously(PublicRead):
    @reads("previously", shapes.Previously, inputs.Told)
    def get(self, request: Request, town: str) -> Response:
        """A few stories and memories from the last 24 simulated hours, for a newcomer."""
        return Response(recaps.previously(*self.tune(town), language(request)))


class ResidentCard(PublicRead):
    @reads("resident", shapes.Card, inputs.Told)
    def get(self, request: Request, town: str, slug: str) -> Response:
        """Who a resident is, and what is on their mind."""
        found, air = self.tune(town)
        resident, staff = find_resident(found, slug), request.user.is_staff
        growth = report.growth(resident, staff=staff, language=language(request))
        return Response(card.describe(resident, air, baselines=staff, language=language(request)) | {"growth": growth})
