import json
import socket
import sys
import types
from contextlib import nullcontext

import pytest
from django.core.management import CommandError, call_command

from qcity.launcher import cli, doctor
from qcity.machine import LaunchError
from qcity.management.commands import bench
from tests.support.stack import Stack


@pytest.mark.parametrize(
    ("line", "rest", "profile"),
    [
        ("qcity up", "qcity up", None),
        ("qcity --profile fast up --port 1", "qcity up --port 1", "fast"),
        ("qcity bench recall --profile=tiny --json", "qcity bench recall --json", "tiny"),
        ("qcity moderate -- --profile", "qcity moderate -- --profile", None),
    ],
)
def test_the_profile_is_taken_from_anywhere(line, rest, profile):
    assert cli.take_profile(line.split()) == (rest.split(), profile)


def test_a_profile_needs_a_name():
    with pytest.raises(LaunchError, match="needs a name"):
        cli.take_profile(["qcity", "up", "--profile"])


def test_an_unknown_profile_lists_the_known_ones(tmp_path):
    result = Stack(tmp_path / "home", "instinct").run("up", "--profile", "huge", check=False)
    assert result.returncode == 1
    assert (
        result.stderr
        == "qcity: There is no profile called 'huge'. Choose from: standard, fast, tiny, granite, gpu, instinct.\n"
    )


def test_help_starts_no_server(tmp_path):
    stack = Stack(tmp_path / "home", "instinct")
    assert "usage" in stack.run("createsuperuser", "--help").stdout
    assert not (stack.home.path / "postgres").exists()


def test_an_unreachable_database_is_explained_without_its_password(tmp_path):
    url = f"postgresql://me:hunter2@/town?host={tmp_path}"
    result = Stack(tmp_path / "home", "instinct", DATABASE_URL=url).run("up", "--port", "0", check=False)
    assert result.returncode == 1 and result.stderr.startswith("qcity: Cannot reach PostgreSQL. Check DATABASE_URL.")
    assert "hunter2" not in result.stderr


def test_the_other_agents_package_is_detected(tmp_path, monkeypatch):
    cli.refuse_name_clash()
    (tmp_path / "openai_agents-1.0.dist-info").mkdir()
    (tmp_path / "openai_agents-1.0.dist-info" / "METADATA").write_text("Name: openai-agents\nVersion: 1.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(LaunchError, match="virtual environment of its own"):
        cli.refuse_name_clash()


def test_bench_hands_over_its_options_and_ends_with_one_line_of_json(monkeypatch, capsys, tmp_path):
    echo = types.ModuleType("qcity.bench.echo")
    echo.add_arguments = lambda parser: parser.add_argument("--rounds", type=int, default=1)
    echo.run = lambda options, report: report("working") or options
    monkeypatch.setitem(sys.modules, echo.__name__, echo)
    monkeypatch.setattr(bench, "NAMES", ["echo"])
    monkeypatch.setattr(bench.database, "available", nullcontext)
    call_command("bench", "echo", "--rounds", "3", str(tmp_path), "--json")
    assert json.loads(capsys.readouterr().out.splitlines()[-1]) == {"file": str(tmp_path), "json": True, "rounds": 3}
    with pytest.raises(CommandError, match="There is no file"):
        call_command("bench", "echo", str(tmp_path / "missing"))


def test_doctor_passes_a_sound_machine_and_fails_a_taken_port(capsys):
    call_command("doctor", port=0)
    assert "problem" not in capsys.readouterr().out
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(CommandError, match="See: port"):
        call_command("doctor", port=taken.getsockname()[1])
    assert "already in use" in capsys.readouterr().out


def test_doctor_explains_what_is_missing(monkeypatch, tmp_path):
    assert "No AVX2" in doctor.processor("x86_64", {"sse2", "avx"}).detail
    assert doctor.processor("x86_64", {"avx2"}).level == doctor.processor("aarch64", {"asimd"}).level == "ok"
    assert [doctor.memory(total, 4, 9).level for total in (3, 8, 16)] == ["problem", "warning", "ok"]
    assert doctor.disk("home", tmp_path / "not" / "made", 10**9, "problem", "QCITY_HOME").level == "problem"
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "build-essential" in doctor.compiler(built=False).detail
    assert doctor.compiler(built=True).level == "ok"
