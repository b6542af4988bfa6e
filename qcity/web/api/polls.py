"""The routes for polls and predictions. A read needs no token; with one, it also says what that viewer chose."""

from contextlib import AbstractContextManager
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as fields
from rest_framework.request import Request
from rest_framework.response import Response

from audience.bridges import presence
from audience.models import Viewer
from audience.polls import predicting, standings, voting
from qcity.web.api import access, inputs, poll_shapes
from qcity.web.api.base import PublicRead, find_town, read
from qcity.web.api.shapes import answers
from world import vernacular
from world.models import Town

CHOICE_LIMIT = 64
MOST = 2**31 - 1


class PollsQuery(inputs.Told):
    limit = inputs.number("The most polls to return.", default=1, min_value=1, max_value=20)


class NewVote(fields.Serializer):
    poll = inputs.number("The poll's number.", max_value=MOST)
    choice = inputs.text(CHOICE_LIMIT)


class NewPrediction(fields.Serializer):
    thread = inputs.number("The thread's number.", max_value=MOST)
    choice = inputs.text(CHOICE_LIMIT)


def reads(name: str, shape: Any, query: Any) -> Any:
    return extend_schema(operation_id=name, parameters=[query], responses=answers(shape, 400, 401, 403, 404))


def takes(name: str, body: Any, shape: Any) -> Any:
    responses = answers(shape, 400, 401, 403, 404, 415, status=201)
    return extend_schema(operation_id=name, parameters=[inputs.Told], request=body, responses=responses)


class Route(PublicRead):
    authentication_classes: Any = (access.ViewerToken, access.BotKey, access.StaffSession)

    @property
    def reader(self) -> Viewer | None:
        return self.request.auth if isinstance(self.request.auth, Viewer) else None

    def speaking(self, town: Town) -> AbstractContextManager[None]:
        return vernacular.spoken(town, read(inputs.Told, self.request.query_params).get("lang"))


class Polls(Route):
    @reads("polls", poll_shapes.Polls, PollsQuery)
    def get(self, request: Request, town: str) -> Response:
        """The latest polls to have aired, newest first. At most the first is open."""
        found, air = self.tune(town)
        limit = read(PollsQuery, request.query_params)["limit"]
        with self.speaking(found):
            polls = voting.recent(found, air, self.reader, limit)
        return Response({"results": polls, "chat": presence.trouble(found.slug) is not None})


class Votes(Route):
    @takes("vote", NewVote, poll_shapes.Poll)
    def post(self, request: Request, town: str) -> Response:
        """Vote, once. Sending the same vote again changes nothing."""
        viewer, found, body = access.viewer(request), find_town(town), read(NewVote, request.data)
        with self.speaking(found):
            poll = voting.cast(viewer, found, body["poll"], body["choice"], address=access.origin(request))
        return Response(poll, 201)


class Predictions(Route):
    @reads("predictions", poll_shapes.Predictions, inputs.Told)
    def get(self, request: Request, town: str) -> Response:
        """The threads whose endings can be predicted, and then the viewer's own that no longer can."""
        found, air = self.tune(town)
        with self.speaking(found):
            return Response({"results": predicting.overview(found, air, self.reader)})

    @takes("predict", NewPrediction, poll_shapes.Prediction)
    def post(self, request: Request, town: str) -> Response:
        """Predict how a thread ends, once. Sending the same prediction again changes nothing."""
        viewer, found, body = access.viewer(request), find_town(town), read(NewPrediction, request.data)
        with self.speaking(found):
            made = predicting.make(viewer, found, body["thread"], body["choice"], address=access.origin(request))
        return Response(made, 201)


class Standings(Route):
    @reads("standings", poll_shapes.Standings, inputs.Reading)
    def get(self, request: Request, town: str) -> Response:
        """The ten who have predicted best in the last seven days, and the viewer's own place."""
        return Response({"results": standings.table(*self.tune(town), self.reader)})
