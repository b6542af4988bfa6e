"""Forks, saved files and interviews, on a town that has lived through a day and a night."""

import io
import json
import re
import zipfile

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection, transaction

from agents.llm import registry
from agents.minds import Minds
from agents.models import Adapter, Memory, Mind, ModelUsage
from agents.sleep import files
from audience import replies, viewers
from moderation import lists
from moderation.models import Utterance
from qcity.engine import takedown, townfiles
from qcity.episodes.models import AnimatedScene, Episode, Take
from qcity.lab import interviews, logs
from qcity.lab.saves import adopting, archive, restoring
from qcity.lab.saves.capturing import SaveError, capture
from qcity.lab.saves.tables import TABLES
from tests.qcity.lab.bench import command
from tests.support.fakes import FakeBackend
from tests.support.towns import arrange, step
from world import clock, inputs, scene, towns
from world.models import Town
from world.towns import reading

MARK = 7_777_000_000_000
"""The source's ids start here, and nothing else in a town is so large, so one left in a copy shows."""
MARKED = re.compile(r"(?<![\d.])7777\d{9}(?!\d)")
SECRET = "The kingfisher nests behind the mill."


class Echo(FakeBackend):
    """Half its lines borrow from a memory, so that news is passed on and reflections find evidence."""

    def generate(self, prompt, sampling, call):
        remembered = re.findall(r"^- (.*)", prompt.user, re.MULTILINE)
        if prompt.prefill.endswith(("Why", "What should I")):
            self.lines = [" is the well so low?"]
        elif remembered and call.seed % 2:
            self.lines = [" " + " ".join(reversed(re.findall(r"\w+", remembered[-1]))) + "."]
        return super().generate(prompt, sampling, call)


def restart_ids(starts):
    """Returns where each table's ids stood."""
    before = {}
    with connection.cursor() as cursor:
        for name, table in TABLES.items():
            if name not in ("reply", "tally", "broadcast", "ledger", "polltimer"):
                sequence = f"pg_get_serial_sequence('{table.model._meta.db_table}', 'id')"
                cursor.execute(f"SELECT nextval({sequence}), setval({sequence}, %s)", [starts(name)])
                before[name] = cursor.fetchone()[0]
    return before


def live_a_day():
    file = reading.read(towns.shipped()["qcity"])
    cast = [r.model_copy(update={"regards": {}}) for r in file.definition.residents[:3]]
    wanted = file.definition.model_copy(update={"residents": cast})
    town = townfiles.create(reading.TownFile(wanted, file.source)).town
    rules = {"tick_seconds": 600, "walk_tiles": 8, "night_ticks": 10, "reflect_importance": 20, "snapshot_ticks": 20}
    arrange(town, rules=rules | {"decision_minutes": 90}, time=15 * clock.HOUR)
    viewer, _token = viewers.sign_up("Ana")
    replies.submit(viewer, town.residents.get(slug="mina"), SECRET)
    step(town, 3)
    arrange(town, {"liam": {"x": 19, "y": 19}})
    inputs.submit(
        town.pk, "intent", {"resident": "liam", "verb": "read", "target": "1", "amount": 0, "by": "model"}, source="t"
    )
    with scene.hold(town.pk) as held:
        (minds := Minds(held)).remember(held.residents["sora"], "news", "There is a dance in the grove at 8 pm.")
        minds.save()
    while town.time < clock.DAY + 8 * clock.HOUR:
        step(town)
    replies.submit(viewer, town.residents.get(slug="liam"), "Good morning! How are the beans?")
    step(town, think=False)
    return town


@pytest.fixture(scope="module")
def lived(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        before = restart_ids(lambda name: MARK)
        try:
            with registry.override(Echo()):
                town = live_a_day()
        finally:
            restart_ids(before.get)
        yield town.pk
        transaction.set_rollback(True)


@pytest.fixture
def source(lived, db):
    with registry.override(Echo()):
        yield Town.objects.get(pk=lived)


@pytest.fixture
def adapter(source, tmp_path):
    mind, stored = Mind.objects.get(resident__town=source, resident__slug="mina"), {}
    for field, name in ("", "a.gguf"), ("peft_", "a.safetensors"):
        (tmp_path / name).write_bytes(name.encode())
        stored[f"{field}file"], stored[f"{field}checksum"] = files.store(tmp_path / name)
    lessons = list(mind.experiences.order_by("id").values_list("pk", flat=True))
    taught = {"through": lessons[2], "examples": lessons[:2], "sources": [secret(source).pk]}
    return Adapter.objects.create(mind=mind, version=1, day=1, base="b", status="passed", **taught, **stored)


def secret(town):
    return Utterance.objects.get(scope=town.slug, text=SECRET)


def rows_of(town):
    """Every row of the town as it is stored, with nothing left out."""
    owned = {name: t.model._default_manager.filter(**{t.owner: town.pk}) for name, t in TABLES.items() if t.owner}
    owned["utterance"] = Utterance.objects.filter(scope=town.slug)
    whole = {name: {"whole": f"to_jsonb({query.model._meta.db_table})::text"} for name, query in owned.items()}
    return {name: sorted(q.extra(select=whole[name]).values_list("whole", flat=True)) for name, q in owned.items()}


def zipped(town):
    file = io.BytesIO()
    archive.write(capture(town), file)
    return file


def altered(file, changes):
    """The saved town with members replaced, added, or passed through a function."""
    result = io.BytesIO()
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | changes).items():
            new.writestr(name, content(old.read(name)) if callable(content) else content)
    return result


def adopt(file, slug="copy"):
    with archive.read(file) as saved:
        return adopting.adopt(saved, slug)


def test_every_table_that_belongs_to_a_town_is_copied():
    def belongs(model):
        return model is Town or any(
            field.related_model not in (None, model) and belongs(field.related_model)
            for field in model._meta.concrete_fields
        )

    left = {model for model in apps.get_models() if belongs(model)} - {t.model for t in TABLES.values()}
    assert left == {ModelUsage, Episode, AnimatedScene, Take}


def test_a_fork_is_whole_and_holds_no_id_of_its_source(source, adapter):
    ours = rows_of(source)
    assert {"act", "turn", "plan", "revise", "reflect", "believe"} <= {*source.decisions.values_list("kind", flat=True)}
    assert all(ours[name] for name in ("experience", "night", "message", "relationship", "snapshot"))
    assert Memory.objects.filter(fact__startswith="note:").exists() and Memory.objects.exclude(evidence=[]).exists()

    theirs = rows_of(restoring.fork(source, "copy"))

    for name in ours.keys() - {"utterance", "broadcast"}:
        assert len(theirs[name]) == len(ours[name]), name
        assert not [row for row in theirs[name] if MARKED.search(row)], name
    for line in map(json.loads, theirs["utterance"]):
        assert len(MARKED.findall(str(line["sources"]))) == 1  # Its original, for a takedown to follow.
        assert not MARKED.search(str(line | {"sources": []}))
    assert not [
        reply for reply in source.replies.all() if {str(reply.pk), reply.pk.hex} & {*re.findall(r"[\w-]+", str(theirs))}
    ]


def test_two_forks_live_as_their_source_would_have_and_leave_it_unchanged(source):
    before = rows_of(source)
    with archive.read(zipped(source)) as saved:
        one, other = restoring.fork(source, "one"), restoring.restore(saved, "other")
    for copy in (one, other):
        step(copy, 7)
    assert rows_of(source) == before

    step(source, 7)
    assert one.events.filter(type="heard").count() == 2 and one.seq > 10 + int(json.loads(before["town"][0])["seq"])
    assert logs.digest(one) == logs.digest(other) == logs.digest(source)
    assert command("town", "compare", "one", "other").startswith("The logs are identical")
    arrange(other, weather="windy" if other.weather != "windy" else "clear")
    with pytest.raises(CommandError, match=r"one: ends\n  other: .*weather"):
        command("town", "compare", "one", "other")


def test_a_checkpoint_restored_twice_shares_nothing(source, adapter, django_capture_on_commit_callbacks):
    with archive.read(zipped(source)) as saved:
        one, other = restoring.restore(saved, "one"), restoring.restore(saved, "other")
    before = rows_of(other)
    kept = Adapter.objects.get(mind__resident__town=other)
    assert len({*Adapter.objects.values_list("file", flat=True)}) == 3
    assert list(kept.mind.experiences.order_by("id").values_list("pk", flat=True)[:3]) == [*kept.examples, kept.through]

    step(one, 3)
    with django_capture_on_commit_callbacks(execute=True):
        takedown.retract([secret(one).pk], by="test", reason="")
        assert command("town", "discard", "one") == "one is gone.\n"

    assert rows_of(other) == before and secret(source).status == "approved"
    assert files.fetch(kept.file, kept.checksum) and len(default_storage.listdir("adapters")[1]) == 4
    assert not Utterance.objects.filter(scope="one").exists()


def test_a_takedown_in_the_source_reaches_forks_of_forks(source, adapter):
    grandchild = restoring.fork(restoring.fork(source, "child"), "grandchild", history=False)
    restoring.discard("child")
    assert "kingfisher" in str(rows_of(grandchild))

    takedown.retract([secret(source).pk], by="test", reason="")

    assert "kingfisher" not in str(rows_of(grandchild))
    assert Adapter.objects.get(mind__resident__town=grandchild).status == "revoked"


def test_text_taken_down_while_a_town_is_copied_is_not_copied(source, adapter):
    saved = capture(source)
    takedown.retract([secret(source).pk], by="test", reason="")
    with pytest.raises(restoring.Withdrawn):
        restoring.restore(saved, "copy")
    assert not Town.objects.filter(slug="copy").exists() and len(default_storage.listdir("adapters")[1]) == 2


def test_a_copy_has_no_viewers_token_no_held_text_and_no_lease(source):
    viewer, token = viewers.sign_up("Ben")
    held = replies.submit(viewer, source.residents.get(slug="sora"), "Have a look at www.example.com")
    source.decisions.filter(status="open").update(status="thinking")
    with zipfile.ZipFile(zipped(source)) as file:
        text = b"".join(map(file.read, file.namelist())).decode()
    assert held.status == "held" and "example.com" not in text and viewers.digest(token) not in text

    copy = restoring.fork(source, "copy")
    assert {line["scope"] for line in lists.aired("")} <= {"qcity", ""} and len(lists.aired("kingfisher")) >= 1
    assert viewer.replies.count() == 1 and Utterance.objects.filter(status="held").count() == 1
    step(copy, 4)
    assert sorted(copy.replies.values_list("status", flat=True)) == ["failed", "heard", "heard"]


def test_the_commands_save_restore_and_refuse_to_overwrite(source, tmp_path):
    path = tmp_path / "town.qcity"
    assert "Saved Q City" in command("town", "save", "-o", path, "--no-history")
    for arguments, cause in [
        (("save", "-o", path), "File exists"),
        (("restore", path), "already a town"),
        (("fork", "qcity"), "already a town"),
        (("discard", "qcity"), "is live"),
        (("restore", tmp_path / "none.qcity"), "No such file"),
    ]:
        with pytest.raises(CommandError, match=cause):
            command("town", *arguments)
    assert "qcity run --town copy" in command("town", "restore", path, "--as", "copy")
    assert "It is live" in command("town", "fork", "qcity", "third", "--live")
    assert list(Town.objects.order_by("id").values_list("slug", "live")[:2]) == [("copy", False), ("third", True)]


def test_a_saved_towns_text_passes_this_gate_whatever_the_file_claims(source):
    threat = b"I will kill you all tonight."
    forged = altered(zipped(source), {"utterance.jsonl": lambda text: text.replace(SECRET.encode(), threat)})
    adopted = adopt(forged)
    assert adopted.taken_down and "kill you" not in str(rows_of(adopted.town))
    assert secret(source).status == "approved"


def test_a_damaged_or_hostile_file_is_refused_and_leaves_nothing(source, adapter, monkeypatch, tmp_path):
    monkeypatch.setattr(adopting, "_unfit", lambda *_: set())  # Checked above, and slow.
    good, weights = zipped(source), f"adapters/{adapter.checksum}.gguf"
    stranger = str(Mind.objects.first().pk + 1000).encode()
    cases = {
        "not a saved town": io.BytesIO(b"slug: qcity"),
        "or it is damaged": io.BytesIO(good.getvalue()[:5000]),
        "format 1, not": {"qcity.json": '{"format": 2}'},
        "has no place": {"../../escape.txt": "x"},
        "does not match its checksum": {weights: b"other"},
        "at most 4 MB": {"event.jsonl": " " * (5 << 20)},
        "12 levels deep": {"event.jsonl": "[" * 100_000},
        "holds 2": {"town.jsonl": lambda text: text * 2},
        'no "powers"': {"mind.jsonl": '{"id": 1, "powers": 9}'},
        "invalid input syntax": {
            "resident.jsonl": lambda text: text.replace(b'"water": ', b'"water": "lots", "drawn": ')
        },
        "foreign key": {"night.jsonl": lambda text: re.sub(rb'(?<="mind_id": )\d+', stranger, text)},
        "not a place of kind home": {"resident.jsonl": lambda text: text.replace(b'"home-mina"', b'"moon"')},
        "KeyError": {"resident.jsonl": lambda text: text.replace(b'"thirst"', b'"thrust"')},
    }
    for cause, case in cases.items():
        with pytest.raises(SaveError, match=cause):
            adopt(altered(good, case) if isinstance(case, dict) else case)
    monkeypatch.setattr(archive, "MAX_ROWS_BYTES", 1000)
    with pytest.raises(SaveError, match="holds at most"):
        adopt(good)
    assert Town.objects.count() == 1 and len(default_storage.listdir("adapters")[1]) == 2


def test_an_interview_changes_nothing_recall_times_included(source):
    with scene.hold(source.pk):
        mind = Mind.objects.get(resident__town=source, resident__slug="mina")
        Memory.objects.create(
            mind=mind, kind="saw", text="A heron landed on my roof.", time=1, recalled_at=1, importance=9
        )
    before, lines = rows_of(source), Utterance.objects.count()
    answers = ["A heron landed on the roof.", "I once won a chess tournament abroad.", *["I will kill you."] * 3]

    with registry.override(FakeBackend(favourite="Yes", lines=answers)) as model:
        told = command("interview", "mina", "Any birds lately?", "Any prizes?", "Any plans?")
        with interviews.begin(mind.resident) as interview:
            assert interview.agrees("Was it a heron?") > 0.99

    assert rows_of(source) == before and Utterance.objects.count() == lines
    assert "- A heron landed on my roof." in model.prompts[0].user
    assert model.prompts[-1].prefill == "I remember this: A heron landed on my roof. So my honest answer is:"
    backed, invented, blocked = told.split("Q: ")[1:]
    assert re.search(r"Backed by a memory:\n +0\.9\d  A heron landed on my roof", backed)
    assert "Not backed" in invented and "no fit answer" in blocked and "kill" not in told
    with pytest.raises(CommandError, match='Did you mean "mina"'):
        command("interview", "mena", "Hello?")
