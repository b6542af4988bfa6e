"""Templates, thinking, and where generated text ends."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.llm import completion
from agents.llm.chat import ChatFormat, Defuser
from agents.llm.sampling import ended
from agents.llm.seam import Call, ModelError, Prompt, Sampling
from agents.llm.thoughts import Marks

TOKENS = ["<|im_end|>", "<think>", "</s>", "[INST]", "<start_of_turn>", "<｜User｜>", "@@turn"]
# The shape of Qwen3's template: with thinking off, the answer starts with an empty thought.
THINKER = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}<|im_start|>assistant\n"
    "{% if enable_thinking is false %}<think>\n\n</think>\n\n{% endif %}"
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from([*TOKENS, "<", "|", "@", "\0", "<|im", "_end|>", "<thi", "nk>", " "])).map("".join))
def test_no_arrangement_of_text_leaves_a_template_token(text):
    assert not any(token in Defuser(["@@turn"])(text) for token in TOKENS)


def test_ordinary_text_is_left_alone():
    text = "I <3 you, 2 < 3 > 1 [sic] a|b 소라"
    assert Defuser()(text) == text


def test_a_template_without_a_system_role_gets_it_in_the_user_s_turn():
    template = "{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}[{{ messages[0].content }}]"
    assert ChatFormat(template).opening(Prompt("Be Sora.", "{{ 1 }}")) == "[Be Sora.\n\n{{ 1 }}]"
    with pytest.raises(ModelError, match="no chat template"):
        ChatFormat("")


def test_a_reasoning_model_thinks_once_when_allowed_and_the_thought_is_never_shown(tiny, monkeypatch):
    monkeypatch.setattr(tiny, "chat", ChatFormat(THINKER))
    monkeypatch.setattr(completion, "THINKING", Sampling(max_tokens=5, stop=("</think>",)))
    prompt = Prompt("You are Sora.", "What now?", "I will")
    assert tiny.chat.opening(prompt).endswith("<think>\n\n</think>\n\n")
    assert tiny.score(prompt, [" rest"], Call("think")).usage.generated == 0
    assert tiny.score(prompt, [" rest"], Call("think", think=True)).usage.generated > 0
    spoken = tiny.generate(prompt, Sampling(max_tokens=1), Call("think", think=True))
    assert (spoken.usage.generated, spoken.usage.evaluated) == (1, 1)


HARMONY = "{# <|channel|>analysis<|message|> <|end|> #}{{ reasoning_effort }}<|start|>assistant"
GEMMA = "{{ '<|think|>' if enable_thinking }}<|turn>model\n{{ '<|channel>thought\n<channel|>' if not enable_thinking }}"


@pytest.mark.parametrize(
    ("template", "off", "on"),
    [
        (
            HARMONY,
            "low<|start|>assistant<|channel|>final<|message|>",
            "low<|start|>assistant<|channel|>analysis<|message|>",
        ),
        (GEMMA, "<|turn>model\n<|channel>thought\n<channel|>", "<|think|><|turn>model\n<|channel>thought\n"),
        ("A{{ '<think>' if enable_thinking else '</think>' }}", "A</think>", "A<think>"),
        ("A{{ '<think>' if thinking else '<think></think>' }}", "A<think></think>", "A<think>"),
        ("{# </think> #}A<think>", "A<think></think>\n\n", "A<think>"),
        ("{# <think></think> #}A", "A", None),
    ],
    ids=["gpt-oss", "Gemma 4", "GLM-4.7", "DeepSeek-V3.1", "always thinks", "never thinks"],
)
def test_thinking_is_opened_and_turned_off_in_each_template_s_own_way(template, off, on):
    chat, prompt = ChatFormat(template), Prompt("", "")
    assert (chat.opening(prompt), chat.opening(prompt, think=True) if chat.can_think else None) == (off, on)


def test_a_thought_ends_at_a_closing_mark_that_is_a_template_token(tiny, monkeypatch):
    tokens = iter(tiny.engine.tokenize(" Hm<|im_start|> rest."))
    monkeypatch.setattr(tiny.engine, "sample", lambda sampler: next(tokens))
    monkeypatch.setattr(tiny, "chat", ChatFormat(THINKER))
    tiny.chat.marks = Marks("<think>\n", "<|im_start|>")
    assert tiny.generate(Prompt("", "Well?"), Sampling(max_tokens=2), Call(think=True)).text == " rest."


@pytest.mark.parametrize(
    ("text", "sentences", "expected"),
    [
        ("Hello there", 1, None),
        ("Hello. How", 1, "Hello."),
        ("Ask Mr. Han... he has 2.5 pails! Go", 1, "Ask Mr. Han... he has 2.5 pails!"),
        ("One. Two?! Three.", 2, "One. Two?!"),
        ('One" Two.', 1, "One"),
        ("물이 없다。가자", 1, "물이 없다。"),
    ],
)
def test_text_ends_at_a_stop_or_a_sentence(text, sentences, expected):
    assert ended(text, Sampling(stop=('"',), sentences=sentences)) == expected


def test_a_sentence_too_short_to_be_a_line_does_not_end_it():
    sampling = Sampling(sentences=1, least=20)
    assert ended("Well, dear.", sampling) is None
    assert ended("Well, dear. The well is low. Again", sampling) == "Well, dear. The well is low."
