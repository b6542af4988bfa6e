import io
import time

from rich.console import Console

from agents.llm.status import Status
from qcity.launcher import parts
from qcity.launcher.parts import Part
from qcity.launcher.supervisor import BackOff, Supervisor
from qcity.launcher.terminal import Terminal
from qcity.machine import logs
from qcity.machine.home import Home


def test_restarts_slow_down_while_a_child_dies_young_and_speed_up_once_it_has_lived():
    wait, now, pauses = BackOff(), 0.0, []
    for life in [1] * 8 + [3600]:
        now += life
        wait.died(now)
        assert not wait.ready(now + wait.pause - 0.1)
        now += wait.pause
        assert wait.ready(now) and not wait.ready(now)
        pauses.append(wait.pause)
    assert pauses == [0.5, 1, 2, 4, 8, 8, 8, 8, 0.5]


def test_a_crash_is_reported_with_its_last_words_and_its_orphans_are_ended(tmp_path):
    home, said = Home(tmp_path), []
    code = "import subprocess, sys; subprocess.Popen(['sleep', '60']); sys.exit('out of ink')"
    supervisor = Supervisor(home, [Part("scribe", ["-c", code])], [], said.append)
    while len(said) < 2:
        supervisor.watch()
        time.sleep(0.05)
    assert "scribe exited with status 1. Restarting it in 1 s." in said[1] and "out of ink" in said[1]
    assert parts.find(home) == []


def test_a_child_that_ignores_sigterm_is_killed(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "GRACE_SECONDS", 0.3)
    home = Home(tmp_path)
    code = "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); print('deaf'); time.sleep(60)"
    supervisor = Supervisor(home, [Part("mule", ["-c", code])], [], print)
    supervisor.watch()
    while "deaf" not in logs.tail(home.log("mule")):
        time.sleep(0.05)
    supervisor.stop()
    assert supervisor.children["mule"].returncode == -9


def test_a_long_log_is_set_aside_under_its_writer(tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "LIMIT", 5)
    with (tmp_path / "web.log").open("ab", buffering=0) as writer:
        writer.write(b"old lines\n")
        logs.rotate(tmp_path)
        writer.write(b"new\n")
    assert [(tmp_path / name).read_text() for name in ("web.log.1", "web.log")] == ["old lines\n", "new\n"]


def show(statuses, *, interactive):
    output = io.StringIO()
    terminal = Terminal(Console(file=output, force_terminal=interactive, force_interactive=interactive, _environ={}))
    for status in statuses:
        terminal.show_minds(status)
    terminal.close()
    return output.getvalue()


def test_a_download_shows_as_a_bar_in_a_terminal_and_as_a_few_lines_in_a_file():
    download = [Status("loading", "Downloading a/b", done / 100) for done in range(30)]
    failure = [Status("failing", "Could not download a/b: no network.")] * 3
    assert show(download + failure, interactive=False).splitlines() == [
        "Minds: loading. Downloading a/b, 0%",
        "Minds: loading. Downloading a/b, 10%",
        "Minds: loading. Downloading a/b, 20%",
        "Minds: failing. Could not download a/b: no network. Residents live by instinct.",
    ]
    drawn = show(download, interactive=True)
    assert "━" in drawn and "29%" in drawn


def test_a_town_that_stands_still_is_reported_once_with_the_reason(tmp_path):
    output, log = io.StringIO(), tmp_path / "ticks.log"
    log.write_text("No space left on device\n")
    terminal = Terminal(Console(file=output, width=500))
    for now, ticking in [(0, False), (10, False), (11, True), (60, False), (61, False), (62, True), (63, True)]:
        terminal.show_ticks(ticking, log, now)
    assert output.getvalue().splitlines() == [
        f"The town is not ticking. The end of {log}:",
        "    No space left on device",
        "The town is ticking again.",
    ]
