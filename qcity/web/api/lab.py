"""The lab's routes: a researcher submits an experiment file, follows its runs and fetches its results."""

from pathlib import PurePath
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpResponse
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotFound
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response

from audience import limits
from audience.refusals import Refused
from qcity.lab import accepting, exports, progress, reading, records, report, researchers
from qcity.lab.models import Experiment, Researcher
from qcity.lab.results import Results
from qcity.web.api import access, inputs, lab_shapes, shapes
from qcity.web.api.base import View, read
from qcity.web.api.parsing import BODY_BYTES
from qcity.web.api.shapes import answers
from world.towns.problems import TownFileError

HISTORY = 50


class ResearcherToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[AnonymousUser, Researcher]:
        token = access.token(request)
        found = researchers.by_token(token) if token else None
        if found is None:
            detail = "Send the header 'Authorization: Token ...', with a researcher's token. The host gives those out."
            raise AuthenticationFailed(detail, "bad_token")
        return AnonymousUser(), found

    def authenticate_header(self, request: Request) -> str:
        return "Token"


class ResearcherTokenScheme(OpenApiAuthenticationExtension):
    target_class = ResearcherToken
    name = "researcherToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": "`Token ...`"}


class NewExperiment(serializers.Serializer):
    file = inputs.text(BODY_BYTES, help_text="The text of an experiment file.")


class LabRoute(View):
    authentication_classes = (ResearcherToken,)

    @property
    def researcher(self) -> Researcher:
        assert isinstance(self.request.auth, Researcher)
        return self.request.auth

    def find(self, number: int) -> Experiment:
        if (found := records.standing().filter(researcher=self.researcher, pk=number).first()) is None:
            raise NotFound("You have no experiment with this id.", "unknown_experiment")
        return found


def describe(experiment: Experiment) -> dict[str, Any]:
    return progress.describe(experiment) | {"files": list(exports.FILES)}


class Experiments(LabRoute):
    @extend_schema(operation_id="my_experiments", responses=answers(lab_shapes.Experiments, 401))
    def get(self, request: Request) -> Response:
        """The researcher's quota and last 50 experiments, newest first."""
        me = self.researcher
        quota = {"resident_days": me.resident_days, "spent": researchers.spent(me), "at_once": me.at_once}
        mine = records.standing().filter(researcher=me).order_by("-id")[:HISTORY]
        return Response({"quota": quota, "results": [describe(experiment) for experiment in mine]})

    @extend_schema(
        operation_id="submit_experiment",
        request=NewExperiment,
        responses=answers(lab_shapes.Experiment, 400, 401, 415, status=202),
    )
    def post(self, request: Request) -> Response:
        """Check an experiment file and queue its runs. It may name a shipped town, or fork one that is on air."""
        text = read(NewExperiment, request.data)["file"]
        limits.spend("experiments", viewer=self.researcher.pk)
        try:
            file = reading.read_bytes(text.encode(errors="replace"), "file")
            return Response(describe(accepting.accept(file, researcher=self.researcher)), 202)
        except TownFileError as error:
            raise Refused("bad_file", str(error)) from None


class OneExperiment(LabRoute):
    @extend_schema(operation_id="experiment", responses=answers(lab_shapes.Experiment, 401, 404))
    def get(self, request: Request, id: int) -> Response:
        """Where each run stands."""
        return Response(describe(self.find(id)))

    @extend_schema(
        operation_id="delete_experiment", responses={204: None, **dict.fromkeys((401, 404, 429, 503), shapes.Problem)}
    )
    def delete(self, request: Request, id: int) -> Response:
        """Stop its runs and remove its results. What it counted against the quota stays counted."""
        records.delete(self.find(id))
        return Response(status=204)


class AnyType(DefaultContentNegotiation):
    """The file's name decides its type. Only errors go through a renderer."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class ExperimentFile(LabRoute):
    content_negotiation_class: Any = AnyType

    @extend_schema(
        operation_id="experiment_file",
        responses={
            **{(200, kind): OpenApiTypes.STR for kind in exports.TYPES.values()},
            **dict.fromkeys((401, 404, 429, 503), shapes.Problem),
        },
    )
    def get(self, request: Request, id: int, name: str) -> HttpResponse:
        """One of the experiment's `files`."""
        experiment = self.find(id)
        if name not in exports.FILES:
            raise NotFound(f"The files are: {', '.join(exports.FILES)}.", "unknown_file")
        headers = {
            "Content-Type": f"{exports.TYPES[PurePath(name).suffix]}; charset=utf-8",
            "Content-Disposition": f'attachment; filename="{name}"',
            "Content-Security-Policy": report.POLICY,
        }
        return HttpResponse(exports.FILES[name](Results(experiment)), headers=headers)
