from django.contrib.auth.models import Group, Permission
from django.core.management.sql import emit_post_migrate_signal

from agents.llm import registry
from agents.llm.seam import ModelError
from audience import broadcast, replies, viewers
from moderation import gate
from moderation.models import AuditEntry
from tests.support.fakes import FakeBackend
from tests.support.lines import line
from tests.support.towns import step


def fail(prompt, call):
    raise ModelError("The <model> fell over.")


def test_the_dashboard_shows_backlog_fallbacks_tokens_and_the_queue(town, staff):
    with registry.override(FakeBackend()):
        step(town)
    with registry.override(FakeBackend(before_call=fail)):
        replies.submit(viewers.sign_up("Ana")[0], town.residents.get(slug="liam"), "hello")
        step(town, 4)
    replies.submit(viewers.sign_up("Bo")[0], town.residents.get(slug="mina"), "hello")
    line()
    page = staff("Curator").get("/staff/")
    figures = {name: value for name, value, _ in page.context["towns"][0]["figures"]}
    decided = town.decisions.exclude(decided_at=None)
    assert figures["Replies in line"] == 1
    assert figures["Fallbacks"] == f"{decided.exclude(fallback='').count() / decided.count():.1%}" != "0.0%"
    assert "The &lt;model&gt; fell over." in page.text
    assert {part.name: part.state for part in page.context["parts"]}["Review"] == "1 held"
    tokens = page.context["tokens"]
    assert {sum(row["tokens"] for row in table["rows"]) for table in tokens["tables"]} == {tokens["today"]} != {0}
    assert "Go off air" not in page.text


def test_one_action_takes_every_town_off_air(town, staff, client):
    mo = staff("Moderator", "mo")
    mo.post("/staff/switch/", {"air": "off"})
    assert client.get("/api/v1/towns/qcity/").json()["code"] == "off_air"
    mo.post("/staff/switch/", {"air": "on", "town": "qcity"})
    assert client.get("/api/v1/towns/qcity/").status_code == 200
    assert list(AuditEntry.objects.order_by("pk").values_list("by", "action")) == [("mo", "off air"), ("mo", "on air")]


def test_mode_and_delay_are_set_and_bad_values_explained(town, staff):
    mo = staff("Moderator")
    mo.post("/staff/switch/", {"town": "qcity", "mode": "review", "delay": 30})
    for name, value in (("delay", 10**30), ("mode", "lax"), ("town", "no\x00where")):
        page = mo.post("/staff/switch/", {"town": "qcity", "air": "off", name: value}, follow=True)
        assert f"{name.capitalize()}: " in str(*page.context["messages"])
    air = broadcast.air(town.pk)
    assert (gate.mode("qcity"), gate.mode(), air.delay, air.off_air) == ("review", "automatic", 30, False)


def test_migrating_puts_the_groups_back_in_step(db):
    before = set(Group.objects.values_list("name", "permissions"))
    Group.objects.get(name="Moderator").delete()
    Group.objects.get(name="Curator").permissions.add(Permission.objects.get(codename="review"))
    emit_post_migrate_signal(0, False, "default")
    assert set(Group.objects.values_list("name", "permissions")) == before
