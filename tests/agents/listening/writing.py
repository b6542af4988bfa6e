"""Writing to a resident inside a test."""

from audience import receipts, replies, viewers
from audience.models import Reply
from qcity.engine import headless
from tests.support.towns import step


def write(town, text, viewer=None, to="mina"):
    return replies.submit(viewer or viewers.sign_up("Ana")[0], town.residents.get(slug=to), text)


def receipt(reply):
    return receipts.describe(Reply.objects.filter(pk=reply.pk))[0]


def say(town, text, viewer=None, to="mina"):
    """The receipt, once the message has been heard."""
    reply = write(town, text, viewer, to)
    for _ in range(8):
        step(town)
        if (heard := receipt(reply))["status"] == "heard":
            return heard
    raise AssertionError(f"not heard: {heard}")


def wait(town, heard, seconds):
    """The same receipt, once its intention has ended or that long has passed."""
    until, reply = town.time + seconds, Reply.objects.get(pk=heard["id"])
    while town.time < until and receipt(reply)["intention"]["status"] == "open":
        list(headless.run(town, town.time + 600))
    return receipt(reply)
