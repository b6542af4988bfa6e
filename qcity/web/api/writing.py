"""The routes for taking part: signing up, replying, following a reply, reporting a line."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from audience import addresses, bots, receipts, reports, resending, viewers
from audience.models import Bot, Reply
from qcity.web.api import access, inputs, shapes
from qcity.web.api.base import View, find_resident, find_town, read
from qcity.web.api.shapes import answers

HISTORY = 100


def _language(request: Request) -> str:
    return str(read(inputs.LanguageQuery, request.query_params).get("lang", ""))


class ViewerRoute(View):
    authentication_classes: Any = (access.ViewerToken, access.BotKey)


class SignUp(View):
    @extend_schema(
        operation_id="sign_up", request=inputs.NewViewer, responses=answers(shapes.SignedUp, 400, 403, 415, status=201)
    )
    def post(self, request: Request) -> Response:
        """Become a viewer. The name passes the gate; while it is held, others see an anonymous viewer."""
        viewer, token = viewers.sign_up(read(inputs.NewViewer, request.data)["name"], address=addresses.of(request))
        return Response({"token": token, **viewers.profile(viewer)}, 201)


class Me(ViewerRoute):
    @extend_schema(operation_id="me", responses=answers(shapes.Viewer, 400, 401))
    def get(self, request: Request) -> Response:
        """The viewer that this token belongs to, and whether they may write."""
        return Response(viewers.profile(access.viewer(request)))

    @extend_schema(
        operation_id="rename", request=inputs.NewViewer, responses=answers(shapes.Viewer, 400, 401, 403, 415)
    )
    def patch(self, request: Request) -> Response:
        """Take another name. Messages that have been heard keep the one they aired under."""
        viewer = access.viewer(request)
        viewers.rename(viewer, read(inputs.NewViewer, request.data)["name"])
        return Response(viewers.profile(viewer))


class MyReplies(ViewerRoute):
    @extend_schema(
        operation_id="my_replies", parameters=[inputs.LanguageQuery], responses=answers(shapes.Replies, 400, 401)
    )
    def get(self, request: Request) -> Response:
        """The viewer's last 100 replies, newest first."""
        mine = access.viewer(request).replies.order_by("-created_at")
        return Response({"results": receipts.describe(mine[:HISTORY], _language(request))})


class SendReply(ViewerRoute):
    @extend_schema(
        operation_id="send_reply",
        request=inputs.NewReply,
        parameters=[inputs.KEY],
        responses=answers(shapes.Reply, 400, 401, 403, 404, 415, 422, status=202),
    )
    def post(self, request: Request, town: str, slug: str) -> Response:
        """Write to a resident, or answer one of their posts."""
        viewer = access.viewer(request)
        resident = find_resident(find_town(town), slug)
        body, key = read(inputs.NewReply, request.data), inputs.idempotency_key(request)
        address = access.origin(request)
        reply = resending.submit(viewer, resident, body["text"], key=key, post=body.get("post"), address=address)
        return Response(receipts.describe(Reply.objects.filter(pk=reply.pk))[0], 202)


class ReplyStatus(View):
    authentication_classes = (access.ViewerToken, access.BotKey, access.StaffSession)

    @extend_schema(
        operation_id="reply", parameters=[inputs.LanguageQuery], responses=answers(shapes.Reply, 400, 401, 404)
    )
    def get(self, request: Request, id: UUID) -> Response:
        """Where a reply stands and, once heard, its receipt. For its sender, their bot, and moderators."""
        readable = Reply.objects.all() if access.moderates(request) else _own(request)
        return Response(receipts.describe(_existing(readable.filter(pk=id)), _language(request))[0])

    @extend_schema(operation_id="retract_reply", responses=answers(shapes.Reply, 400, 401, 403, 404))
    def delete(self, request: Request, id: UUID) -> Response:
        """For bots: take down a reply that the bot passed on, with everything made from it."""
        reply = _existing(_own(request).filter(pk=id))
        if not isinstance(request.successful_authenticator, access.BotKey):
            raise PermissionDenied("Only the bot that passed a reply on may retract it.")
        bots.retract(reply.get())
        return Response(receipts.describe(reply)[0])


def _own(request: Request) -> QuerySet[Reply]:
    return bots.replies(request.auth) if isinstance(request.auth, Bot) else access.viewer(request).replies.all()


def _existing(replies: QuerySet[Reply]) -> QuerySet[Reply]:
    if not replies.exists():
        raise NotFound("You have sent no reply with this id.", "unknown_reply")
    return replies


class Report(ViewerRoute):
    @extend_schema(
        operation_id="report",
        request=inputs.NewReport,
        responses=answers(shapes.Reported, 400, 401, 403, 404, 415, status=202),
    )
    def post(self, request: Request, id: int) -> Response:
        """Ask the moderators to look at a line that is on air."""
        viewer = access.viewer(request)
        reason = read(inputs.NewReport, request.data).get("reason", "")
        if not reports.submit(viewer, id, reason, address=access.origin(request)):
            raise NotFound("No line with this id is on air.", "unknown_utterance")
        return Response({"utterance": id}, 202)
