from concurrent.futures import ThreadPoolExecutor

import pytest
import redis
from django.conf import settings
from django.db import connection, transaction

from agents.llm import registry
from agents.llm.seam import Text, Usage
from agents.models import Adapter, Decision, Memory, Mind, Relationship
from agents.story import repertoire
from audience import replies, viewers
from moderation import gate, review
from moderation.models import AuditEntry
from qcity.engine import takedown
from tests.support.fakes import FakeBackend
from tests.support.lines import line, only_news, status_of
from tests.support.towns import arrange, step, told
from world import clock, conversations, scene

MARKER = "zanzibarbecue"
AUDIT = {"moderation_auditentry"}


class Parrot(FakeBackend):
    """Wants to talk, and works the marker into whatever it writes once the marker is in its prompt."""

    def __init__(self, **options):
        super().__init__(favourite="talk", **options)

    def generate(self, prompt, sampling, call):
        said = super().generate(prompt, sampling, call)
        if MARKER not in (prompt.system + prompt.user + prompt.prefill).lower():
            return said
        return Text(said.text.replace(" the ", f" the {MARKER} ", 1), True, Usage())


def hiding_places():
    """Every table and Redis key that holds the marker."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT 1 FROM "{table}" AS t WHERE t::text ILIKE %s LIMIT 1', [f"%{MARKER}%"])
            found |= {table} if cursor.fetchone() else set()
    readers = {"string": "GET {}", "list": "LRANGE {} 0 -1", "set": "SMEMBERS {}", "zset": "ZRANGE {} 0 -1"}
    readers |= {"hash": "HGETALL {}", "stream": "XRANGE {} - +", "none": "GET {}"}
    with redis.from_url(settings.REDIS_URL) as client:
        for key in client.scan_iter():
            command = [key if word == "{}" else word for word in readers[client.type(key).decode()].split()]
            if MARKER in f"{key} {client.execute_command(*command)}".lower():
                found.add(f"redis {key}")
    return found


def public_reads(client, town):
    paths = ["", "events/?after=0&story=1&limit=500", "previously/", "days/1/"]
    paths += [f"residents/{slug}/" for slug in town.residents.values_list("slug", flat=True)]
    responses = [client.get(f"/api/v1/towns/{town.slug}/{path}") for path in paths]
    assert {response.status_code for response in responses} == {200}
    return "".join(response.text for response in responses).lower()


def write(town, text, name="Ana"):
    return replies.submit(viewers.sign_up(name)[0], town.residents.get(slug="mina"), text)


def others_who_remember():
    return Memory.objects.filter(text__icontains=MARKER).exclude(mind__resident__slug="mina")


def test_a_marker_that_was_heard_spoken_of_and_slept_on_survives_only_in_the_audit_log(town, client, monkeypatch):
    x, y = town.places.get(slug="plaza").door
    arrange(town, {slug: {"x": x + n, "y": y, "indoors": False} for n, slug in enumerate(("mina", "liam", "sora"))})
    with registry.override(Parrot()):
        reply = write(town, f"Tell everyone the secret of the {MARKER} festival")
        step(town, 2)
        with scene.hold(town.pk) as held:
            mina, liam = held.residents["mina"], held.residents["liam"]
            for resident in (mina, liam):
                conversations.leave(held, resident, "done")
            conversations.start(held, mina, liam)
        with monkeypatch.context() as patch:
            patch.setattr(repertoire, "candidates", only_news(reply.utterance_id))
            for _ in range(20):
                step(town)
                if others_who_remember():
                    break
        assert others_who_remember()
        arrange(town, time=22 * clock.HOUR - 60)
        step(town, 8)
        review.report(reply.utterance_id, reporter="viewer:9", reason=f"it says {MARKER}")
        assert {"agents_memory", "agents_decision", "agents_relationship", "moderation_report"} <= hiding_places()
        assert MARKER in public_reads(client, town)
        unrelated = Memory.objects.filter(sources=[]).count()

        arrange(town, paused=True)
        erased = takedown.retract([reply.utterance_id], by="mo", reason="a test")

        assert hiding_places() == AUDIT
        assert MARKER not in public_reads(client, town)
        assert Memory.objects.filter(sources=[]).count() == unrelated > 0
        assert reply.utterance_id in told(town, "retracted")[0]["utterances"]
        reply.refresh_from_db()
        assert reply.status == "retracted"
        entry = AuditEntry.objects.get(action="took down")
        assert entry.by == "mo" and entry.reason.startswith(f"a test (with {len(erased) - 1} derived line")

        arrange(town, paused=False, time=clock.DAY + 6 * clock.HOUR - 60)
        step(town, 6)
    assert hiding_places() == AUDIT
    assert not Decision.objects.filter(fallback__contains="internal error")


def test_a_takedown_during_a_think_leaves_nothing_behind(town):
    def interrupt(prompt, call):
        if MARKER in prompt.user and status_of(reply.utterance) == "approved":
            takedown.retract([reply.utterance_id], by="mo", reason="")

    with registry.override(Parrot(before_call=interrupt)):
        reply = write(town, f"Do you like {MARKER}?")
        step(town, 5)
    assert status_of(reply.utterance) == "retracted"
    assert hiding_places() == AUDIT
    assert {*Decision.objects.filter(replies=True).values_list("status", flat=True)} == {"done"}
    assert not told(town, "heard")


def test_a_viewers_name_can_be_taken_down(town, client):
    with registry.override(Parrot()):
        reply = write(town, "Good morning!", name=MARKER)
        step(town, 4)
    assert "agents_memory" in hiding_places()
    takedown.retract([reply.viewer.name_id], by="mo", reason="")
    assert hiding_places() == AUDIT
    assert MARKER not in public_reads(client, town)
    assert reply.viewer.name_id in told(town, "retracted")[0]["utterances"]


def test_plans_beliefs_and_adapters_made_from_a_descendant_go_and_the_rest_stay(town):
    root, bystander = line("root", "approve"), line("bystander", "approve")
    child = line("child", "approve", kind="speech", sources=[root.pk, bystander.pk])
    grandchild = line("grandchild", "hold", kind="plan", sources=[child.pk])
    step(town)
    mind, other = Mind.objects.order_by("pk")[:2]
    clean = [{"verb": "rest"}, {"verb": "eat", "sources": [bystander.pk]}]
    steps = [*clean, {"verb": "go", "sources": [child.pk]}]
    Mind.objects.filter(pk=mind.pk).update(plan=steps, intention=child.pk)
    waiting = Decision.objects.create(
        town=town, mind=mind, tick=0, time=0, seed=0, status="decided", sources=[child.pk], effects={"steps": steps}
    )
    belief = {"belief": "Odd.", "sources": [grandchild.pk]}
    Relationship.objects.update_or_create(mind=mind, other=other.resident, defaults=belief)
    for owner, source in ((mind, child), (other, bystander)):
        Adapter.objects.create(mind=owner, version=1, day=1, through=0, status="passed", sources=[source.pk])

    assert takedown.retract([root.pk], by="mo", reason="") == [root.pk, child.pk, grandchild.pk]
    assert takedown.retract([root.pk, 10**15], by="mo", reason="") == []

    mind.refresh_from_db()
    waiting.refresh_from_db()
    assert (mind.plan, mind.intention, waiting.effects) == (clean, None, {"steps": clean})
    assert mind.relationships.get(other=other.resident).belief == ""
    assert list(Adapter.objects.order_by("pk").values_list("status", flat=True)) == ["revoked", "passed"]
    assert gate.visible([root.pk, child.pk, bystander.pk]) == {bystander.pk: "bystander"}
    assert told(town, "retracted") == [{"utterances": [root.pk, child.pk]}]
    assert AuditEntry.objects.count() == 1


@pytest.mark.parametrize("first", ["takedown", "record"])
def test_a_line_recorded_while_its_source_is_being_taken_down_does_not_survive(transactional_db, first):
    root = line(MARKER, "approve")
    work = {
        "takedown": lambda: takedown.retract([root.pk], by="mo", reason=""),
        "record": lambda: line(f"{MARKER}, she said", "approve", kind="speech", sources=[root.pk]),
    }

    def elsewhere(job):
        try:
            job()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic(), connection.cursor() as cursor:
            work.pop(first)()
            second = pool.submit(elsewhere, *work.values())
            waiting = False
            while not (waiting or second.done()):
                cursor.execute("SELECT count(*) FROM pg_locks, pg_sleep(0.01) WHERE NOT granted")
                waiting = cursor.fetchone()[0]
        second.result()
    assert hiding_places() == AUDIT
