import asyncio

import pytest

from qcity.web.api.shared_answers import SharedAnswers

SOUND = "/api/v1/towns/qcity/events/7/sound/"


class Django:
    """Answers each request with its number. A status of None is a listener who has left."""

    def __init__(self, *statuses):
        self.statuses, self.asked = list(statuses), 0

    async def __call__(self, scope, receive, send):
        self.asked += 1
        number, status = self.asked, self.statuses.pop(0)
        await asyncio.sleep(0)
        if status:
            await send({"type": "http.response.start", "status": status})
            await send({"type": "http.response.body", "body": number})


async def ask(application, path=SOUND):
    got = []

    async def send(message):
        got.append(message.get("status") or message["body"])

    await application({"method": "GET", "path": path, "headers": []}, None, send)
    return got


async def test_those_who_ask_together_share_one_answer_and_a_latecomer_gets_a_new_one():
    application = SharedAnswers(Django(200, 404))
    assert await asyncio.gather(*(ask(application) for _ in range(50))) == [[200, 1]] * 50
    assert await ask(application) == [404, 2]


@pytest.mark.parametrize(("first", "path"), [(429, SOUND), (None, SOUND), (200, "/api/v1/replies/")])
async def test_nothing_else_is_shared(first, path):
    application = SharedAnswers(Django(first, 200))
    assert await asyncio.gather(ask(application, path), ask(application, path)) == [[first, 1] * bool(first), [200, 2]]
