"""The OpenAI-compatible back end against services that each take a different request."""

from contextlib import closing

import pytest

from agents.llm import prefill, thoughts
from agents.llm.config import Spec
from agents.llm.openai import OpenAIBackend
from agents.llm.seam import Call, ModelError, Prompt, Sampling
from tests.agents.llm import services
from tests.agents.llm.endpoint import Endpoint, completion

BRIEF = Prompt("You write dialogue.", "Mina asks for timber.", 'Mina: "')
QUOTED = Sampling(44, stop=("\n", '"', "”"))
OPTIONS = [" go to the well", " rest"]


@pytest.fixture(scope="module")
def server():
    with closing(Endpoint()) as running:
        yield running


@pytest.fixture
def behind(server):
    opened = []

    def connect(answer, model="some-model"):
        server.answer, server.bodies = answer, []
        opened.append(OpenAIBackend("hosted", Spec(backend="openai", url=server.url, model=model)))
        return opened[-1]

    yield connect
    for backend in opened:
        backend.close()


@pytest.mark.parametrize(
    ("service", "model", "weighs", "settled"),
    [
        (services.ollama, "qwen3:8b", True, {"reasoning_effort": "none", "max_tokens": 46}),
        (services.ollama, "my-own-name", True, {"reasoning_effort": "none", "max_tokens": 46}),
        (services.ollama_gpt_oss, "gpt-oss", True, {"max_tokens": 1582}),
        (services.vllm, "glm", True, {"max_tokens": 46}),
        (services.openai_reasoning, "o3", False, {"reasoning_effort": "low", "max_completion_tokens": 1582}),
        (services.gemini, "gemini", False, {"reasoning_effort": "none", "temperature": 0.8, "seed": None}),
        (services.claude, "claude", False, {"temperature": None, "seed": 0}),
        (services.dashscope, "a-qwen", True, {"enable_thinking": False, "seed": 0}),
    ],
)
def test_each_service_speaks_and_chooses_and_then_takes_one_request_for_each(
    behind, server, service, model, weighs, settled
):
    backend = behind(service, model)
    for _ in range(2):
        server.bodies.clear()
        assert backend.generate(BRIEF, QUOTED, Call()).text == "We need timber."
        scores = backend.score(BRIEF, OPTIONS, Call(think=True))
        assert scores.logprobs[1] > scores.logprobs[0] and scores.exact == weighs
    line, choice = server.bodies
    assert {key: line.get(key) for key in settled} == settled
    assert choice["response_format"]["type"] == "json_schema"
    assert choice.get("top_logprobs") == {services.dashscope: 5, services.claude: 20}.get(service, weighs * 20 or None)


def test_a_model_that_does_not_reason_is_sent_no_switch(behind, server):
    behind(services.answer).generate(BRIEF, QUOTED, Call(think=True))
    assert server.bodies[0].keys() == {"model", "messages", "max_tokens", "seed", "temperature"}


def test_a_thought_that_outgrows_its_room_is_asked_for_again_without_and_both_are_paid_for(behind, monkeypatch):
    monkeypatch.setattr(services, "THOUGHT_TOKENS", 5000)
    text = behind(services.ollama, "qwen3").generate(BRIEF, QUOTED, Call(think=True))
    assert (text.text, text.usage.generated) == ("We need timber.", 1582 + 10 + 10)


def test_an_empty_answer_is_asked_for_again_with_thinking_off(behind):
    backend = behind(lambda body: completion("Fine." if body.get("reasoning_effort") == "none" else ""))
    assert backend.generate(BRIEF, QUOTED, Call()).text == "Fine."


def test_a_refusal_that_names_no_field_costs_only_the_field_at_fault(behind, server):
    backend = behind(lambda body: (400, "Bad request") if "seed" in body else services.answer(body))
    backend.score(BRIEF, OPTIONS, Call())
    assert backend.score(BRIEF, OPTIONS, Call()).exact
    assert server.bodies[-1]["response_format"]["type"] == "json_schema"


def test_a_prompt_that_is_too_long_is_refused_once_and_costs_no_ability(behind, server):
    backend = behind(services.answer)
    backend.score(BRIEF, OPTIONS, Call())
    server.answer = lambda body: services.refusal("This model's maximum context length is 64. Lower max_tokens.")
    with pytest.raises(ModelError, match="maximum context length"):
        backend.score(BRIEF, OPTIONS, Call())
    server.answer = services.answer
    assert backend.score(BRIEF, OPTIONS, Call()).exact and len(server.bodies) == 3


@pytest.mark.parametrize(
    "content",
    [
        '<think>\nHm, "no".\n</think>\n\nFine.',
        'Hm, "no".</think>Fine.',
        "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Fine.",
        "<|channel>thought\nHm.<channel|>Fine.",
        "<thought>Hm.</thought>Fine.",
        "[THINK]Hm.[/THINK]Fine.",
        [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}, {"type": "text", "text": "Fine."}],
    ],
)
def test_reasoning_is_never_spoken_however_it_is_marked(behind, content):
    assert behind(lambda body: completion(content)).generate(BRIEF, QUOTED, Call()).text == "Fine."


def test_a_thought_that_was_cut_short_is_no_answer():
    assert thoughts.split("<|channel>thought\nShe should say") == ("\nShe should say", "")


@pytest.mark.parametrize(
    ("start", "answer", "rest"),
    [
        ('Mina: "', 'Mina: "Fine."', 'Fine."'),
        ('Mina: "', "Mina: “Fine.”", "Fine.”"),
        ('Mina: "', '**Mina:** "Fine."', 'Fine."'),
        ('Mina: "', "MINA (wearily): Fine.", "Fine."),
        ('Mina: "', 'Mina says, "Fine."', 'Fine."'),
        ('Mina: "', 'Sure! Here is the line:\n\nMina: "Fine."', 'Fine."'),
        ('Mina: "', '*sighs* "Fine."', 'Fine."'),
        ('Mina: "', 'Fine." She leaves.', 'Fine." She leaves.'),
        ('Mina: "', "Fine.", "Fine."),
        ('유나: "', "유나: “알았어요.”", "알았어요.”"),
        ('Mina: "No,', '"No, I will not."', ' I will not."'),
        ('Mina: "No,', "Nobody will.", " Nobody will."),
        ("\"I'd like to", "Today I’d like to rest.", " rest."),
        ('"I think Liam', "Liam is kind.", " is kind."),
        ('"I want to', "rest.", " rest."),
        ('"I want to', '"Water is all that matters."', ""),
        ('I will rest. I think to myself: "', 'I’ll rest. I think to myself, "So tired."', 'So tired."'),
        ("I will", "**I will** rest.", " rest."),
        ("", "Hello.", "Hello."),
    ],
)
def test_the_line_is_found_however_the_prefill_is_repeated(start, answer, rest):
    assert prefill.continuation(answer, start) == rest
