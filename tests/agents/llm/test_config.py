import re

import pytest

from agents.llm import config
from agents.llm.seam import ModelError


def load(folder, text, encoding="utf-8"):
    (folder / "models.toml").write_bytes(text.encode(encoding))
    return config.load(folder, "standard")


def test_the_example_file_changes_nothing_and_works_uncommented(tmp_path):
    example = config.EXAMPLE.read_text()
    assert load(tmp_path, example) == config.Config("standard", config.PROFILES)
    chosen = load(tmp_path, re.sub(r"(?m)^# (?=\[|\w+ = )", "", example))
    assert (chosen.choose("decide"), chosen.choose("reflect", "served")) == ("mine", "hosted")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_editors_save_them(tmp_path, encoding):
    chosen = load(tmp_path, '\r\n[models."소라"]\r\ngguf = "a.gguf"\r\ntimeout = 5\r\n\r\n', encoding)
    assert chosen.models["소라"].gguf == str(tmp_path / "a.gguf")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('default = "big"', "default is 'big', but the models are: standard"),
        ('[jobs]\ndream = "tiny"', "jobs.dream.*'decide'"),
        ('[models.a]\nguff = "x"', r"models\.a\.guff: no such key"),
        ('[models.a]\nbackend = "openai"', "needs `url` and `model`"),
        ('[models.a]\ngguf = "x"\ntimeout = nan', "timeout"),
        ('[models.a]\ngguf = "hf:x"', "hf:OWNER"),
        ('[models.a]\napi_key_env = "sk-secret"', "not the key"),
        ('[models.a]\nurl = "https://me:sk-secret@host"', "no password"),
        ("daily_tokens = -1", "daily_tokens"),
        pytest.param("daily_tokens = " + "9" * 5000, "not valid TOML", id="huge number"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="deep"),
        pytest.param("#" * 200_000, "larger than", id="large"),
    ],
)
def test_mistakes_are_named(tmp_path, text, reason):
    with pytest.raises(ModelError, match=reason) as raised:
        load(tmp_path, text)
    assert "sk-secret" not in str(raised.value)
