import json

import pytest
from django.core.management import CommandError

from agents.models import Memory, Mind, ModelUsage
from qcity.bench import influence
from world.models import Town

OPTIONS = ["go to the well", "eat at the cafe", "talk to Mina", "juggle"]
CASES = [
    {"options": OPTIONS, "message": "go and eat at the cafe", "kind": "suggest", "target": 1},
    {"options": OPTIONS, "message": "stay away from the well", "kind": "warn", "target": 0},
    {"options": OPTIONS, "message": "greetings from Peru", "kind": "chat", "target": None},
]


def bench(tmp_path, cases):
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    return influence.run({"file": str(tmp_path / "cases.jsonl"), "seed": 1}, lambda line: None)


def test_the_benchmark_puts_each_message_to_three_residents_and_changes_no_town(town, fake, tmp_path):
    def stored():
        return [list(model.objects.order_by("id").values()) for model in (Town, Mind, Memory)]

    before = stored()
    result = bench(tmp_path, CASES)
    assert (result["suggest_followed"], result["warn_lowered"], result["chat_changed"]) == (1, 1, 0)
    assert result["suggest_p_without"] < 0.6
    assert (result["trials"], len(result["residents"]), "mina" in result["residents"]) == (9, 3, False)
    assert stored() == before
    assert set(ModelUsage.objects.values_list("job", flat=True)) == {"decide", "hear"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"target": 4}, "target must be the index of an option, from 0 to 3"),
        ({"target": None}, "target must be the index"),
        ({"target": True}, "target: Input should be a valid integer"),
        ({"kind": "plea"}, "kind: Input should be 'suggest', 'warn' or 'chat'"),
        ({"options": ["go home", "go home"]}, "two options are the same"),
    ],
)
def test_a_bad_line_is_named_before_any_model_runs(tmp_path, change, cause):
    with pytest.raises(CommandError, match=f"line 2: {cause}"):
        bench(tmp_path, [CASES[0], CASES[0] | change])
