"""Utterances with a chosen verdict, for tests of what happens after the gate."""

from agents.story import repertoire, steps
from moderation import gate
from moderation.verdicts import Verdict
from world.story import moves
from world.terms import Move

HELD = "have a look at example.com"


def line(text="hello", verdict="hold", *, kind="reply", author="viewer:1", scope="qcity", **more):
    reasons = [] if verdict == "approve" else ["link"]
    return gate.record(text, Verdict(verdict, 0.0, reasons), kind=kind, author=author, scope=scope, **more)


def status_of(utterance):
    utterance.refresh_from_db()
    return utterance.status


def only_news(source):
    """In place of `repertoire.candidates`: whoever believes this line passes it on at the first chance."""
    usual = repertoire.candidates

    def candidates(view, talk):
        held = [] if moves.awaited(talk) else view.inner.beliefs
        news = [belief for belief in held if belief.quote == source and talk.listener not in belief.shared]
        return [(Move("tell", **steps.of(belief)), 0.0) for belief in news] or usual(view, talk)

    return candidates
