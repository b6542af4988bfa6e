import pytest
from jsonschema import Draft202012Validator

from audience import broadcast
from qcity.lab import jobs
from qcity.lab.models import Run
from tests.qcity.lab.bench import SMALL, command
from tests.support.visitors import API, Visitor, refusal

pytestmark = pytest.mark.django_db
LAB = f"{API}/lab/experiments/"
BRIEF = SMALL.replace("hours: 1", "hours: 0.2")


def researcher(name="kim", *quota):
    return Visitor(HTTP_AUTHORIZATION=f"Token {command('lab', 'grant', name, *quota).strip()}")


def test_a_researcher_submits_follows_fetches_and_deletes(fake):
    kim, lee = researcher(), researcher("lee")
    submitted = kim.send(LAB, file=BRIEF)
    assert (submitted.status_code, submitted.json()["status"]) == (202, "waiting")
    mine = f"{LAB}{submitted.json()['id']}/"
    assert b"waiting, and left out" in kim.get(f"{mine}files/report.html/").content

    assert jobs.work()

    done, schema = kim.read(mine), kim.read(f"{API}/schema/")
    assert (done["status"], done["progress"]) == ("done", 1)
    for path, answer in {f"{LAB}{{id}}/": done, LAB: kim.read(LAB)}.items():
        shape = schema["paths"][path]["get"]["responses"]["200"]["content"]["application/json"]["schema"]
        Draft202012Validator(shape | {"components": schema["components"]}).validate(answer)
    assert all(kim.get(f"{mine}files/{name}/").content for name in done["files"])
    table = kim.get(f"{mine}files/measures.csv/", HTTP_ACCEPT="text/csv")
    assert table["Content-Type"].startswith("text/csv") and b"activity.needs,control,1," in table.content
    assert refusal(kim.get(f"{mine}files/calls.jsonl/")) == (404, "unknown_file")
    for other in (lee.get(mine), lee.delete(mine), lee.get(f"{mine}files/report.html/"), kim.get(f"{LAB}{'9' * 30}/")):
        assert refusal(other) == (404, "unknown_experiment")

    assert kim.delete(mine).status_code == 204 and not jobs.work()
    assert not Run.objects.exists() and kim.read(LAB)["results"] == [] and kim.read(LAB)["quota"]["spent"] > 0


def test_only_a_standing_researchers_token_opens_the_lab():
    kim = researcher()
    command("lab", "revoke", "kim")
    for visitor in (Visitor(), Visitor().sign_up(), Visitor(HTTP_AUTHORIZATION="Token "), kim):
        assert refusal(visitor.send(LAB, file=BRIEF)) == refusal(visitor.get(LAB)) == (401, "bad_token")


def test_quotas_hold_and_deleting_refunds_nothing():
    kim, days = researcher("kim", "--resident-days", 5, "--at-once", 1), SMALL.replace("hours: 1", "days: 2")
    assert refusal(kim.send(LAB, file=days.replace("[1]", "[1, 2]"))) == (400, "too_large")
    first = kim.send(LAB, file=days).json()
    assert refusal(kim.send(LAB, file=BRIEF)) == (429, "too_many")
    kim.delete(f"{LAB}{first['id']}/")
    assert refusal(kim.send(LAB, file=days)) == (429, "quota")
    assert kim.send(LAB, file=BRIEF).status_code == 202


def test_a_researcher_cannot_read_files_train_or_copy_a_town_that_is_off_air(town, tmp_path):
    kim = researcher()
    command("town", "export", "-o", tmp_path / "mine.yaml")
    broadcast.set_off_air(town, True, by="test")
    for text, cause in [
        (BRIEF.replace("qcity", str(tmp_path / "mine.yaml")), "line 2: There is no shipped town"),
        (BRIEF.replace("8}", "8, training: true}"), "line 6: Only the host"),
        (BRIEF.replace("town:", "fork:"), "line 2: That town is off air"),
        (BRIEF + "perturbations: [rumour: {to: mina, text: I will kill you.}]", "line 9: This text does not pass"),
        ("name: a\x00b", "control character"),
    ]:
        response = kim.send(LAB, file=text)
        assert refusal(response) == (400, "bad_file") and cause in response.json()["detail"]
    assert refusal(kim.send(LAB, file=["not text"]))[0] == 400
