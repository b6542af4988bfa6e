import re

import pytest

from agents.models import Memory
from qcity.engine import townfiles
from tests.support.towns import step, told
from world import towns

LINES = [
    "우물이 걱정이네요.",
    "배추밭에 가 봐야겠어.",
    "국수 한 그릇 하실래요?",
    "항아리를 굽고 있어요.",
    "장부가 맞지 않아요.",
]


@pytest.mark.django_db
def test_the_korean_town_is_prompted_and_remembers_in_korean_alone(fake):
    town = townfiles.load_new(towns.shipped()["hanul"])
    fake.lines = LINES * 100
    step(town, 12)
    prompts = [f"{prompt.system} {prompt.user} {prompt.prefill}" for prompt in fake.prompts]
    memories = list(Memory.objects.values_list("text", flat=True))
    assert len(prompts) > 8
    assert len(memories) > 4
    assert told(town, "plan")
    assert re.findall("[A-Za-z]+", " ".join(prompts + memories)) == []
