"""Metrics, alerts, logs and the login's limit."""

import json
import logging.config
import runpy
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import OperationalError
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from agents.llm import usage
from agents.llm.seam import Usage
from agents.models import ModelUsage
from moderation.models import Utterance
from qcity.engine import tasks
from qcity.machine import LaunchError
from qcity.ops import alerts, health, troubles
from tests.support.towns import step
from tests.support.visitors import Visitor, line
from world.models import Town

SCRAPER = {"Authorization": "Bearer a-token"}


def scrape(client):
    families = text_string_to_metric_families(client.get("/metrics", headers=SCRAPER).content.decode())
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_metrics_want_their_token_and_follow_the_town(town, fake, client, settings, monkeypatch):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 401
    settings.QCITY_METRICS_TOKEN = "a-token"
    assert client.get("/metrics", headers={"Authorization": "Bearer é"}).status_code == 401
    Visitor().sign_up().reply()
    tasks.tick()
    town.refresh_from_db()
    found = scrape(client)
    assert found["qcity_events_total", "qcity"] == town.seq and found["qcity_thoughts_waiting", "qcity"] == 8 + 1
    assert found["qcity_replies_pending", "qcity"] == found["qcity_tick_seconds_count",] == 1
    assert found["qcity_up", "ticks"] == found["qcity_minds", "ready"] == 1 and found["qcity_database_bytes",] > 0

    def away():
        raise OperationalError

    monkeypatch.setattr(health, "ticks", away)
    found = scrape(client)
    assert (found["qcity_up", "database"], found["qcity_up", "redis"]) == (0, 1)


@pytest.fixture
def webhook(endpoint, settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    settings.QCITY_ALERT_URL = f"{endpoint.url}/secret-path"
    return endpoint


def test_a_lasting_trouble_is_told_once_then_its_end_and_a_passing_one_never(webhook):
    watch, down, up = alerts.Watch(60), {"redis": "Redis is not answering."}, {"redis": ""}
    passing = [(down, 0), (up, 50), (down, 70), (down, 120)]
    lasting = [(down, 130), (down, 140), (up, 150), (down, 160), ({}, 400), (down, 500)]
    reminded = [(down, 130 + alerts.REMINDER_SECONDS), (up, 30_000), (up, 30_060), (up, 30_120)]
    for stage, told in (passing, []), (lasting, ["firing"]), (reminded, ["firing", "firing", "resolved"]):
        for findings, now in stage:
            watch.take(findings, now)
        assert [body["state"] for body in webhook.bodies] == told
    assert webhook.bodies[0]["text"].endswith(": Redis is not answering.")


def test_an_alert_is_sent_until_the_webhook_takes_it(webhook, caplog):
    answers = [200, 200, 500, 500]
    webhook.answer = lambda body: (answers.pop(), {})
    with pytest.raises(CommandError, match="did not take"):
        call_command("alerts", "--test")
    watch = alerts.Watch(0)
    for now in range(4):
        watch.take({"disk": "Full."}, now)
    assert answers == [200] and "status 500" in caplog.text and "secret-path" not in caplog.text


def test_troubles_are_found_and_quote_no_viewer(town, transactional_db, settings, endpoint):
    tasks.tick()
    assert {name for name, text in troubles.look().items() if text} <= {"disk"}
    line("something private", "hold", kind="reply")
    Utterance.objects.update(created_at=timezone.now() - timedelta(minutes=11))
    type(town).objects.update(ticked_at=timezone.now() - timedelta(minutes=1))
    settings.REDIS_URL, settings.QCITY_ALERT_PROBE = f"unix://{settings.QCITY_HOME}/none.sock", endpoint.url
    found = troubles.look()
    assert {name for name, text in found.items() if text} - {"disk"} == {"redis", "review", "ticks", "web"}
    assert "private" not in str(found)


@pytest.mark.filterwarnings("ignore:'qcity.settings' found in sys.modules")
def test_a_structured_log_has_one_line_for_each_record(monkeypatch):
    monkeypatch.setenv("QCITY_LOG_FORMAT", "JSON")
    monkeypatch.setenv("QCITY_PART", "minds-2")
    config = runpy.run_module("qcity.settings")["LOGGING"]
    configurator = logging.config.DictConfigurator(config)
    formatter = configurator.configure_formatter(
        configurator.config["formatters"][config["handlers"]["stderr"]["formatter"]]
    )
    failure = ValueError, ValueError("no water"), None
    text = formatter.format(logging.makeLogRecord({"msg": 'two\n"lines"', "exc_info": failure, "town": "qcity"}))
    record = json.loads(text)
    assert "\n" not in text and {"time", "level", "logger", "pid"} < record.keys()
    assert (record["message"], record["part"], record["town"]) == ('two\n"lines"', "minds-2", "qcity")
    assert "no water" in record["exc_info"]


@pytest.mark.filterwarnings("ignore:'qcity.settings' found in sys.modules")
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("QCITY_LOG_FORMAT", "xml"),
        ("QCITY_ALERT_URL", "hooks.example.org/hunter2"),
        ("QCITY_STORAGE_URL", "s3://key:hunter2@bucket"),
        ("QCITY_STORAGE_URL", "s3://bucket/../up"),
        ("QCITY_KEEP_HISTORY_DAYS", "-1"),
    ],
)
def test_a_bad_variable_is_named_and_no_secret_is_repeated(name, value, monkeypatch):
    monkeypatch.setenv(name, value)
    with pytest.raises(LaunchError, match=name) as refusal:
        runpy.run_module("qcity.settings")
    assert "hunter2" not in str(refusal.value)


def test_guesses_at_a_password_are_limited_by_address_and_by_account(db, settings):
    def attempt(address, username="mo", password="wrong"):
        return Client(REMOTE_ADDR=address).post("/admin/login/", {"username": username, "password": password})

    settings.AUDIENCE_LIMITS = settings.AUDIENCE_LIMITS | {
        "logins_per_address": "2/hour",
        "logins_per_account": "3/hour",
    }
    for name in "mo", "jo":
        User.objects.create_user(name, password="the-right-one", is_staff=True)
    assert [attempt("203.0.113.1").status_code for _ in range(2)] == [200, 200]
    refused = attempt("203.0.113.1", "jo", "the-right-one")
    assert refused.status_code == 429 and int(refused["Retry-After"]) > 0 and b"your network" in refused.content
    assert attempt("203.0.113.2", password="the-right-one").status_code == 302
    assert b"for this account" in attempt("203.0.113.3", " ｍｏ ").content
    assert attempt("203.0.113.3", "jo", "the-right-one").status_code == 302
    assert attempt("203.0.113.4", "\x00" + "x" * 5000).status_code == 200


def test_counters_keep_what_old_days_spent(db, client, settings, monkeypatch):
    settings.QCITY_METRICS_TOKEN, first = "a-token", usage.today()
    for visit in range(1, 4):
        monkeypatch.setattr(usage, "today", lambda days=100 * visit: first + timedelta(days=days))
        for job in "decide", "speak":
            usage.record("tiny", job, None, None, Usage(generated=5), failed=False)
        assert scrape(client)["qcity_model_generated_tokens_total", "tiny"] == 10 * visit
    assert ModelUsage.objects.count() == 3


def test_replies_that_a_starved_worker_leaves_unheard_show_in_health_and_alerts(town, transactional_db, fake, client):
    def seen():
        answer = client.get("/healthz")
        return answer.status_code, answer.json()["ok"], answer.json()["replies"], bool(troubles.look()["replies"])

    Visitor().sign_up().reply()
    step(town, 2, think=False)
    Town.objects.update(ticked_at=timezone.now() + timedelta(hours=1))
    town.replies.update(queued_at=timezone.now() - timedelta(seconds=100))
    town.decisions.update(opened_at=timezone.now() + timedelta(hours=1))
    assert seen() == (200, True, "ok", False)  # As at dawn, when it has waited for a sleeper.
    town.decisions.update(opened_at=timezone.now() - timedelta(seconds=100))
    assert seen() == (200, False, "late", True)
    Town.objects.update(paused=True)
    assert seen() == (200, True, "ok", False)
