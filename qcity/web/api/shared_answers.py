"""All listeners ask for a line's sound in the same moment. One request goes to Django, and the rest get its answer."""

import asyncio
import re
from typing import Any

from qcity.ops.overload import Application

SOUND = re.compile(r"/api/v1/towns/[\w-]+/events/\d+/sound/")
FOR_ANYONE = (200, 202)
"""A refusal may be meant for the one who asked."""

Messages = list[dict[str, Any]]


class SharedAnswers:
    """An answer is shared only among those who asked while it was being made, so none outlives a takedown."""

    def __init__(self, application: Application) -> None:
        self.application = application
        self.under_way: dict[tuple[str, bytes], asyncio.Future[Messages]] = {}

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["method"] != "GET" or not SOUND.fullmatch(scope["path"]):
            return await self.application(scope, receive, send)
        key = scope["path"], dict(scope["headers"]).get(b"host", b"")
        if key not in self.under_way:
            messages = await self._lead(key, scope, receive)
        elif not (messages := await asyncio.shield(self.under_way[key])) or messages[0]["status"] not in FOR_ANYONE:
            return await self.application(scope, receive, send)
        for message in messages:
            await send(dict(message))

    async def _lead(self, key: tuple[str, bytes], scope: dict[str, Any], receive: Any) -> Messages:
        """Gives nothing if its listener leaves first."""
        answer = self.under_way[key] = asyncio.get_running_loop().create_future()
        messages: Messages = []

        async def keep(message: dict[str, Any]) -> None:
            messages.append(message)

        try:
            await self.application(scope, receive, keep)
        finally:
            del self.under_way[key]
            whole = len(messages) > 1 and not messages[-1].get("more_body")
            answer.set_result(messages if whole else [])
        return answer.result()
