"""Routing, retries, the cap and the status, with an endpoint that fails on cue."""

import json
import re
import subprocess
import sys
import time
from datetime import timedelta
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from agents.cognition import lines
from agents.cognition.thinking import Thinking
from agents.llm import health, hub, keeper, native, opinion, registry, status, usage
from agents.llm.caller import Caller
from agents.llm.seam import AdapterRef, ModelError, Prompt, Sampling, TimedOut, Unavailable
from agents.models import Decision, ModelStatus
from qcity.launcher import terminal
from tests.agents.llm import services
from tests.agents.llm.endpoint import completion
from tests.agents.llm.services import refusal
from world import scene

pytestmark = pytest.mark.django_db

PROMPT = Prompt("You are Sora.", "What now?", "I will")
OPTIONS = [" go to the well", " rest"]


@pytest.fixture
def hosted(configure, endpoint, monkeypatch):
    monkeypatch.setattr(health, "FIRST_WAIT", 0.05)
    monkeypatch.setattr(health, "LONGEST_WAIT", 0.05)

    def write(top="", extra="", names=("paid",)):
        tables = (f'[models.{n}]\nbackend = "openai"\nurl = "{endpoint.url}"\nmodel = "{n}"\n{extra}\n' for n in names)
        configure(f'default = "{names[0]}"\n{top}\n{"".join(tables)}')

    write()
    registry.prepare()
    return write


@pytest.fixture
def kept(transactional_db, configure):
    started = []
    yield lambda: started.append(keeper.Keeper(interval=0.02).start())
    for running in started:
        running.stop()


def say(caller=None, job="speak"):
    return (caller or Caller(1, 1)).generate(job, PROMPT, Sampling())


def eventually(state, detail=""):
    """Waits for the published status, which is what other processes see."""
    for _ in range(1500):
        if ModelStatus.objects.filter(state=state, detail__contains=detail).exists():
            return True
        time.sleep(0.02)
    return False


def test_a_job_s_model_comes_before_the_resident_s_and_the_default(hosted, endpoint):
    hosted('jobs = {reflect = "strong"}', names=("cheap", "own", "strong"))
    sora, min_ = Caller(1, 1, model="own", seed=7), Caller(1, 2)
    say(sora), say(sora, "reflect"), say(min_), say(min_)
    assert [(body["model"], body["seed"]) for body in endpoint.bodies] == [
        ("own", 7),
        ("strong", 8),
        ("cheap", 0),
        ("cheap", 1),
    ]
    assert (sora.model, sora.usage.generated) == ("strong", 20)
    rows = usage.table("resident", "job")
    assert [(row["resident"], row["job"], row["calls"], row["tokens"]) for row in rows] == [
        (1, "reflect", 1, 50),
        (1, "speak", 1, 50),
        (2, "speak", 2, 100),
    ]
    with pytest.raises(ModelError, match=r"No model is called 'typo'.*cheap"):
        say(Caller(1, 1, model="typo"))


def test_qwen3_thinks_to_deliberate_and_not_for_inner_voices(hosted, endpoint):
    hosted(extra='thinking_switch = "enable_thinking"')
    endpoint.answer = lambda body: completion("<think>\nHmm.\n</think>\n\nI will rest now.")
    assert say(job="plan").text == say(job="voice").text == " rest now."
    assert [body["enable_thinking"] for body in endpoint.bodies] == [True, False]


def test_adapters_stay_off_inner_voices_and_other_models(configure, tiny, monkeypatch):
    seen = []
    monkeypatch.setattr(tiny, "generate", lambda prompt, sampling, call: seen.append(call.adapter) or 1 / 0)
    configure('jobs = {plan = "fast"}')
    adapter = AdapterRef(Path("a.gguf"), "abc", base=registry.configuration().models["tiny"].source)
    with registry.override(tiny):
        for job in "speak", "voice", "plan":
            with pytest.raises(ZeroDivisionError):
                say(Caller(1, 1, adapter=adapter), job)
    assert seen == [adapter, None, None]


def test_an_overloaded_server_is_tried_again(hosted, endpoint):
    answers = iter([(429, {}), completion("I will rest.")])
    endpoint.answer = lambda body: next(answers)
    assert say().text == " rest."


@pytest.mark.parametrize("dated", [False, True])
def test_a_server_that_asks_for_a_wait_is_not_called_until_it_is_over(hosted, endpoint, monkeypatch, dated):
    wait = formatdate(time.time() + 30, usegmt=True) if dated else "30"
    working, endpoint.answer = (
        endpoint.answer,
        lambda body: (*refusal("Rate limit reached.", 429), {"Retry-After": wait}),
    )
    with pytest.raises(Unavailable, match=r"Rate limit reached\. It asks for a wait of"):
        say()
    endpoint.answer, began = working, time.monotonic()
    monkeypatch.setattr(health, "time", SimpleNamespace(monotonic=lambda: began + 16))
    with pytest.raises(Unavailable, match="Rate limit"):
        say()
    assert len(endpoint.bodies) == 1
    monkeypatch.setattr(health, "time", SimpleNamespace(monotonic=lambda: began + 31))
    assert say().text


def test_a_403_gives_the_service_s_own_reason(hosted, endpoint):
    hosted(extra="retries = 0")
    endpoint.answer = lambda body: refusal("Country, region, or territory not supported", 403)
    with pytest.raises(Unavailable, match=r"HTTP 403: Country, region, or territory not supported$"):
        say()
    assert len(endpoint.bodies) == 1


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (
            {"content": "", "reasoning_content": "Hello\x1b there!"},
            "only reasoning, and no answer. It wrote: Hello there!",
        ),
        ({"content": None}, "paid wrote nothing"),
    ],
)
def test_a_model_that_says_nothing_is_failing_from_the_start(hosted, endpoint, kept, message, reason):
    registry.unload("paid")
    endpoint.answer = lambda body: (200, {"choices": [{"message": message, "finish_reason": "stop"}]})
    kept()
    assert eventually("failing", reason)
    assert [row["job"] for row in usage.table("job")] == ["probe"] * ("reasoning" in reason)


def test_a_model_whose_lines_are_all_discarded_is_failing_with_a_sample(hosted, endpoint, town, monkeypatch, caplog):
    def draw(text, sources=()):
        endpoint.answer = lambda body: completion(text)
        decision = Decision(town=town, kind="narrate", tick=0, time=0, seed=0)
        thinking = Thinking(decision, scene.look(town.pk), Caller(None, None), sources={*sources})
        return lines.draw(thinking, "narrate", Prompt("", "What now?", '"'), "narration", tries=1)

    monkeypatch.setattr(health, "WASTE_BORNE", 2)
    registry.held.kept = True
    assert not draw("{}") and draw("The well is low this morning.") and not draw("<b>Howdy</b> all.")
    assert status.current().state == "ready"
    assert not draw("<b>What a viewer wrote</b> to me.", sources=[7])
    reason = "None of paid's last 2 lines could be used: broke the format (2). It wrote: <b>Howdy</b> all."
    assert status.current() == status.Status("failing", reason, model="paid") and reason in caplog.text


def test_thinking_can_be_turned_off_for_every_job(hosted, endpoint):
    hosted(extra='thinking_switch = "enable_thinking"\nthinking = false')
    say(job="plan")
    assert endpoint.bodies[0]["enable_thinking"] is False


def test_a_model_meant_for_a_card_says_when_it_runs_on_the_cpu(configure, tiny_file, monkeypatch, caplog):
    monkeypatch.setattr(native.lib, "llama_supports_gpu_offload", lambda: False)
    monkeypatch.setattr(hub, "fetch", lambda *arguments: tiny_file)
    configure('default = "gpu"')
    registry.prepare()
    assert "gpu runs on the CPU" in caplog.text
    assert "thinking with gpu. gpu runs on the CPU" in terminal.describe(status.current())


def test_the_instinct_profile_says_which_models_it_passes_over(configure, settings, caplog):
    settings.QCITY_PROFILE = "instinct"
    configure('default = "fast"\njobs = {hear = "tiny"}')
    registry.prepare()
    for said in caplog.text, status.current().detail, terminal.describe(status.current()):
        assert "models.toml chooses fast, tiny, which the instinct profile does not use." in said


def test_the_check_shows_each_model_s_words_and_what_is_wrong(hosted, endpoint, capsys):
    def answer(body):
        if body["model"] == "broke":
            return refusal("Your credit balance is too low.", 402)
        if "response_format" in body:
            schema = body["response_format"]["json_schema"]["schema"]
            return completion(json.dumps({"choice": schema["properties"]["choice"]["enum"][0]}))
        return services.claude(body) if "temperature" in body else completion("As an AI, I cannot say.")

    hosted(extra="retries = 0", names=("odd", "broke"))
    endpoint.answer = answer
    with pytest.raises(CommandError, match="could not think or speak with: odd, broke"):
        call_command("models", "check", "--lines", "1")
    odd, broke = capsys.readouterr().out.split("broke (openai")
    assert re.search(r"choice +\w+, of \d+ options: .*\d s, 40 tokens read", odd)
    assert 'discarded, out of character: "As an AI, I cannot say."' in odd and "`temperature` is deprecated" in odd
    assert "HTTP 402: Your credit balance is too low." in broke


def test_a_call_that_never_returns_times_out_and_the_others_go_on(hosted, endpoint):
    hosted(extra="timeout = 0.5")
    endpoint.answer = lambda body: None if len(endpoint.bodies) == 1 else completion("I will rest.")
    with pytest.raises(TimedOut):
        say()
    assert status.current().state == "ready"
    assert say(Caller(1, 2)).text == " rest."


def test_without_log_probabilities_or_schemas_the_choice_is_still_read(hosted, endpoint):
    plain_json = {"type": "json_object"}
    choice = completion('```json\n{"choice": "rest"}\n```')
    endpoint.answer = lambda body: choice if body["response_format"] == plain_json else (400, {})
    for _ in range(3):
        endpoint.bodies.clear()
        scores = Caller(1, 1).score("decide", PROMPT, OPTIONS)
    assert (scores.logprobs, scores.exact, len(endpoint.bodies)) == ((-12, 0), False, 1)


@pytest.mark.parametrize(
    "answer",
    [
        completion('{"choice": "go to Narnia"}'),
        completion('{"type": "object", "properties": {"choice": {"enum": ["rest"]}}}'),
        completion("Answer in JSON only"),
        completion(None),
        completion(["rest"]),
        (200, {"choices": []}),
        (200, []),
    ],
)
def test_a_broken_answer_fails_that_turn_alone_and_is_counted(hosted, endpoint, answer):
    endpoint.answer = lambda body: answer
    with pytest.raises(ModelError):
        Caller(1, 1).score("decide", PROMPT, OPTIONS)
    assert usage.table("job")[0]["failures"] == 1
    assert status.current().state == "ready"


def test_a_key_that_a_server_quotes_back_is_not_passed_on(hosted, endpoint, monkeypatch):
    monkeypatch.setenv("PAID_KEY", "sk-secret")
    hosted(extra='api_key_env = "PAID_KEY"\nretries = 0')
    endpoint.answer = lambda body: (500, {"error": "no credit for sk-secret"})
    with pytest.raises(Unavailable, match=r"no credit for \[key\]"):
        say()


@pytest.mark.parametrize("where", ["top", "extra"])
def test_the_daily_cap_stops_a_paid_endpoint_until_the_next_day(hosted, endpoint, kept, monkeypatch, where):
    hosted(**{where: "daily_tokens = 100"})
    say(), say()
    with pytest.raises(ModelError, match="daily cap of 100 tokens"):
        say()
    kept()
    assert eventually("failing", "daily cap")
    assert len(endpoint.bodies) == 2
    tomorrow = usage.today() + timedelta(days=1)
    monkeypatch.setattr(usage, "today", lambda: tomorrow)
    assert eventually("ready")
    say()
    assert [row["tokens"] for row in usage.table("date", days=2)] == [100, 50]


def test_a_server_that_goes_down_is_reported_and_recovers_unaided(hosted, endpoint, kept):
    hosted(extra="retries = 0")
    kept()
    assert eventually("ready")
    working, endpoint.answer = endpoint.answer, lambda body: (503, {"error": "out of memory"})
    with pytest.raises(Unavailable):
        say()
    assert eventually("failing", "out of memory")
    endpoint.answer = working
    assert eventually("ready")


def test_a_failed_download_is_reported_and_tried_again(configure, hosted, kept, tiny_file, monkeypatch):
    def offline(repo, filename, progress):
        raise ModelError(f"Could not download {filename}")

    monkeypatch.setattr(hub, "fetch", offline)
    configure('default = "mine"\n[models.mine]\ngguf = "hf:some/one/model.gguf"')
    kept()
    assert eventually("failing", "Could not download model.gguf")
    monkeypatch.setattr(hub, "fetch", lambda *arguments: tiny_file)
    assert eventually("ready")
    assert len(Caller(1, 1).score("decide", PROMPT, OPTIONS).logprobs) == 2


def test_a_mistake_in_the_file_is_reported_until_it_is_mended(configure, hosted, kept):
    configure("default = ")
    kept()
    assert eventually("failing", "not valid TOML")
    hosted()
    assert eventually("ready")


def test_a_dead_or_frozen_worker_is_never_ready(configure, transactional_db):
    assert status.current().state == "loading"
    status.publish(status.Status("ready", model="tiny"))
    assert status.current() == status.Status("ready", model="tiny")
    ModelStatus.objects.update(beat_at="2020-01-01T00:00Z")
    assert status.current().state == "failing"
    status.publish(status.Status("ready", model="tiny"))
    with connection.cursor() as cursor:
        cursor.execute("DISCARD ALL")  # As when the worker's session ends.
    connection.close()
    assert status.current().detail == "The minds worker is not running."


def test_the_instinct_profile_has_no_model():
    assert status.current().state == "off"
    with pytest.raises(ModelError, match="instinct"):
        say()


def test_a_web_process_asks_the_minds_worker_for_a_second_opinion(configure, tiny, monkeypatch):
    def worker(arguments, **options):
        assert options["queue"] == "minds"
        with registry.override(tiny):
            opinion.give_opinion(*arguments)

    with pytest.raises(ModelError, match="offline"):
        opinion.second_opinion("Good morning!", scope="", language="en")
    monkeypatch.setattr(status, "current", lambda: status.Status("ready"))
    monkeypatch.setattr(opinion.give_opinion, "apply_async", worker)
    rude, kind = (opinion.second_opinion(text, scope="", language="en") for text in ("I will hurt you, idiot", "Hi!"))
    assert 0 < kind < rude < 1
    assert not registry.held.backends


def test_asking_the_status_loads_no_model_library():
    code = "import django, sys; django.setup(); import agents.llm.caller, agents.llm.status; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"llama_cpp", "torch", "gguf"} & set(modules)
