"""`qcity up` as a host meets it. The tests share one town, and each leaves it running for the next."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from http.client import HTTPResponse
from pathlib import Path

import psutil
import pytest

from qcity.launcher import parts
from qcity.machine.postgres import Postgres
from qcity.machine.redis_server import Redis
from tests.qcity.lab.bench import SMALL
from tests.support.stack import Stack

TOWN = "/api/v1/towns/qcity/"


@pytest.fixture(scope="module")
def running():
    # Too long for a socket's address, awkward in a URL, and beneath a folder that only its owner may enter.
    name = "my town's home, 100% é? " + "x" * 100
    with tempfile.TemporaryDirectory() as private, Stack(Path(private) / name, "instinct") as stack:
        for module in "limits", "celery", "pydantic", "channels":
            (Path(private) / f"{module}.py").write_text(f"open('strays', 'a').write('{module} ')")
        yield stack.start()


def snapshot(stack):
    return stack.http.get(TOWN).json()


def everything(stack):
    servers = [Postgres(stack.home).process(), Redis(stack.home).process()]
    return [*parts.find(stack.home), *servers, *servers[0].children()]


def alive(processes):
    return [process for process in processes if parts.alive(process)]


def ticks_on(stack):
    stack.until(lambda: stack.health().get("ok"), "health")
    tick = snapshot(stack)["tick"]
    stack.until(lambda: snapshot(stack)["tick"] > tick, "a tick")


def test_the_printed_login_opens_the_admin(running):
    user, password = running.staff
    running.http.get("/admin/login/")
    form = {"username": user, "password": password, "csrfmiddlewaretoken": running.http.cookies["csrftoken"]}
    running.http.post("/admin/login/", data=form)
    assert running.http.get("/admin/").status_code == 200
    running.http.cookies.clear()


def test_no_part_or_command_imports_from_the_folder_it_was_started_in(running):
    assert "site-packages" in running.run("shell", "-c", "import limits; print(limits.__file__)").stdout
    assert not running.home.path.with_name("strays").exists()


@pytest.mark.parametrize(
    ("header", "start"),
    [(b"Content-Length: 200000000", b"{"), (b"Transfer-Encoding: chunked", b"bebc200\r\n" + b" " * 3_000_000)],
    ids=["announced", "chunked"],
)
def test_a_huge_body_is_refused_before_it_has_arrived(running, header, start):
    with socket.create_connection(("127.0.0.1", running.http.base_url.port), timeout=60) as sender:
        sender.sendall(b"POST /api/v1/viewers/ HTTP/1.1\r\nHost: localhost\r\n%s\r\n\r\n%s" % (header, start))
        answer = HTTPResponse(sender)
        answer.begin()
        assert (answer.status, json.load(answer)["code"]) == (413, "too_large")


def test_static_files_come_compressed_and_only_loopback_is_open(running):
    sheet = running.http.get("/static/admin/css/base.css", headers={"Accept-Encoding": "gzip"})
    assert sheet.headers["Content-Encoding"] == "gzip" and "body" in sheet.text
    assert running.http.get(sheet.url, headers={"If-None-Match": sheet.headers["ETag"]}).status_code == 304
    assert running.http.get("/healthz", headers={"Host": "elsewhere.example"}).status_code == 400
    ours = [each for process in parts.find(running.home) for each in process.net_connections()]
    assert {each.laddr.ip for each in ours if each.status == "LISTEN"} == {"127.0.0.1"}


def test_minds_give_way_to_the_page_and_the_tick(running):
    nice = {name: parts.find(running.home, name)[0].nice() for name in ("web", "ticks", "minds")}
    assert nice["web"] == nice["ticks"] and nice["minds"] == min(19, nice["web"] + 10)


def test_a_lab_worker_killed_in_a_run_is_replaced_and_the_run_ends_the_same(running):
    token = {"Authorization": f"Token {running.run('lab', 'grant', 'kim').stdout.strip()}"}
    text = SMALL.replace("town:", "fork:").replace("hours: 1", "hours: 12") + "  - name: twin\n"
    submitted = running.http.post("/api/v1/lab/experiments/", json={"file": text}, headers=token)

    def get(path=""):
        return running.http.get(f"/api/v1/lab/experiments/{submitted.json()['id']}/{path}", headers=token)

    running.until(lambda: get().json()["status"] == "running")
    parts.find(running.home, "lab")[0].kill()
    running.until(lambda: get().json()["status"] == "done")
    control, twin = map(json.loads, get("files/runs.jsonl/").text.splitlines())
    assert control["digest"] == twin["digest"] and control["events"] > 100


def test_a_second_launcher_in_the_home_is_refused_and_harms_nothing(running):
    before = parts.find(running.home)
    second = running.run("up", "--port", "0", check=False)
    assert second.returncode == 1
    assert "already running" in second.stderr and running.url in second.stderr
    assert alive(before) == before


def test_a_taken_port_is_named_before_anything_starts(tmp_path):
    other = Stack(tmp_path / "home", "instinct")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = other.run("up", "--port", str(port), check=False)
    assert result.returncode == 1
    assert result.stderr == f"qcity: Port {port} is already in use. Choose another with --port.\n"
    assert not (tmp_path / "home" / "postgres").exists()


def test_dead_children_and_servers_are_restarted(running):
    for victim in (*parts.find(running.home, "web"), Redis(running.home).process(), Postgres(running.home).process()):
        victim.kill()
    running.until(lambda: all(f"{name} " in running.output for name in ("web", "redis", "postgres")), "the notices")
    assert "web was killed by signal 9. Restarting" in running.output
    ticks_on(running)


def test_after_kill_9_of_everything_the_same_town_resumes_with_its_replies(running):
    before = snapshot(running)
    token = running.http.post("/api/v1/viewers/", json={"name": "Ana"}).json()["token"]
    viewer = {"Authorization": f"Token {token}"}
    sent = {}
    for resident in before["residents"][:2]:
        text = f"Good morning, {resident['name']}."
        answer = running.http.post(f"{TOWN}residents/{resident['slug']}/replies/", json={"text": text}, headers=viewer)
        assert answer.status_code == 202
        sent[answer.json()["id"]] = text
    story = running.http.get(f"{TOWN}events/?after=0").json()["results"]

    for victim in (running.process, *everything(running)):
        with suppress(psutil.NoSuchProcess):
            victim.kill()
    running.start()

    assert snapshot(running)["tick"] >= before["tick"]
    resumed = running.http.get(f"{TOWN}events/?after=0").json()["results"]
    assert story and [event["data"] for event in resumed[: len(story)]] == [event["data"] for event in story]
    for reply, text in sent.items():
        found = running.http.get(f"/api/v1/replies/{reply}/", headers=viewer).json()
        assert found["text"] == text and found["status"] in ("held", "queued", "heard")
    ticks_on(running)


def test_leftovers_are_adopted_or_ended_and_strangers_are_spared(running):
    leftovers, postgres = parts.find(running.home), Postgres(running.home).process()
    lookalike = {**running.variables, "QCITY_PART": "web", "QCITY_PART_OF": "another home"}
    with subprocess.Popen(
        [sys.executable, "-c", "input()", "daphne"], env=lookalike, stdin=subprocess.PIPE
    ) as stranger:
        running.process.kill()
        running.start(port=running.http.base_url.port)  # Which the old web server still holds.
        assert stranger.poll() is None
        stranger.kill()
    assert len(leftovers) >= 5 and not alive(leftovers)
    assert Postgres(running.home).process() == postgres
    ticks_on(running)


def test_ctrl_c_stops_everything(running):
    before = everything(running)
    os.kill(running.process.pid, signal.SIGINT)
    assert running.process.wait(90) == 0
    assert not alive(before)
    assert "Traceback" not in running.output
