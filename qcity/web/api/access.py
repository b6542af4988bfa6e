"""Who is asking: a visitor, a viewer with a token, or staff with a session."""

from typing import Any
from urllib.parse import unquote_to_bytes

from django.contrib.auth.models import AnonymousUser
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication, get_authorization_header
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from audience import addresses, bots, viewers
from audience.models import Bot, Viewer


class ViewerToken(BaseAuthentication):
    """A viewer is not a Django user, so it is left in `request.auth`."""

    def authenticate(self, request: Request) -> tuple[AnonymousUser, Viewer] | None:
        if (given := token(request)) is None:
            return None
        if (found := viewers.by_token(given)) is None:
            raise AuthenticationFailed("This token belongs to no viewer. Get one from /api/v1/viewers/.", "bad_token")
        return AnonymousUser(), found

    def authenticate_header(self, request: Request) -> str:
        return "Token"


class BotKey(BaseAuthentication):
    """A bot acts as the user whom its headers name, or as itself if they name none."""

    def authenticate(self, request: Request) -> tuple[AnonymousUser, Viewer | Bot] | None:
        if (given := token(request, "bot")) is None:
            return None
        if (bot := bots.by_key(given)) is None:
            raise AuthenticationFailed("This key belongs to no bot, or has been revoked.", "bad_key")
        if (user := request.headers.get(bots.USER)) is None:
            return AnonymousUser(), bot
        return AnonymousUser(), bots.user(bot, user, _decoded(request.headers.get(bots.USER_NAME, "")))

    def authenticate_header(self, request: Request) -> str:
        return "Bot"


def _decoded(header: str) -> str:
    """UTF-8, percent-encoded or as curl sends it."""
    return unquote_to_bytes(header.encode("latin-1", errors="replace")).decode(errors="replace")


class StaffSession(BaseAuthentication):
    """The admin's login. It counts only for reading, so no request here can be forged from another site."""

    def authenticate(self, request: Request) -> tuple[Any, None] | None:
        user = request._request.user
        return (user, None) if request.method in SAFE_METHODS and user.is_active and user.is_staff else None


class ViewerTokenScheme(OpenApiAuthenticationExtension):
    target_class = ViewerToken
    name = "viewerToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": "`Token ...`"}


class BotKeyScheme(OpenApiAuthenticationExtension):
    target_class = BotKey
    name = "botKey"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        how = f"`Bot ...`, with the headers `{bots.USER}` (an id) and `{bots.USER_NAME}` (percent-encoded)."
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": how}


class StaffSessionScheme(OpenApiAuthenticationExtension):
    target_class = StaffSession
    name = "staffSession"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "apiKey", "in": "cookie", "name": "sessionid"}


def token(request: Request, kind: str = "token") -> str | None:
    scheme, _, given = get_authorization_header(request).decode("latin-1").strip().partition(" ")
    return given.strip() if scheme.lower() == kind else None


def viewer(request: Request) -> Viewer:
    if isinstance(request.auth, Bot):
        raise NotAuthenticated(f"Say whom the bot speaks for, in the headers {bots.USER} and {bots.USER_NAME}.")
    if not isinstance(request.auth, Viewer):
        raise NotAuthenticated("Send the header 'Authorization: Token ...', with a token from /api/v1/viewers/.")
    return request.auth


def moderates(request: Request) -> bool:
    return request.user.has_perm("moderation.review")


def origin(request: Request) -> str:
    """What a viewer shares limits with: their network, or the bot that speaks for them."""
    return bots.origin(viewer(request)) or addresses.of(request)
