import io

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command

from agents.models import Memory, Mind
from moderation import policy
from moderation.models import ListedWord, Utterance
from qcity.engine import townfiles
from tests.support.hamlet import HAMLET, edited, found, read
from tests.support.towns import step
from world import snapshots, towns
from world.models import Town
from world.towns import reading

pytestmark = pytest.mark.django_db


@pytest.fixture
def town_command(tmp_path):
    def run(*arguments, text=None):
        if text is not None:
            (tmp_path / "town.yaml").write_text(text)
            arguments = (*arguments, str(tmp_path / "town.yaml"))
        output = io.StringIO()
        call_command("town", *arguments, stdout=output, stderr=output)
        return output.getvalue()

    return run


def everything():
    models = [model for model in apps.get_models() if model._meta.app_label in ("world", "agents", "moderation")]
    return {model: repr(list(model.objects.order_by("pk").values())) for model in models}


def test_the_default_town_opens_with_everyone_at_home_and_the_well_a_third_full():
    town = towns.load_default()
    state = snapshots.at(town, 0)
    doors = {place["slug"]: place["door"] for place in state["places"]}
    assert [[r["x"], r["y"]] for r in state["residents"]] == [doors[r["home"]] for r in state["residents"]]
    assert state["well"]["level"] == state["well"]["capacity"] // 3
    assert towns.load_default() == town
    assert townfiles.describe(town) == reading.read(towns.shipped()["qcity"]).definition


def test_an_export_loads_as_the_same_town(town_command):
    town_command("load", text=edited("x: 3, y: 5", "holder: zoe"))
    exported = town_command("export", "hamlet")
    town_command("load", "--as", "Second", text=exported)
    assert town_command("export", "second") == edited(
        "slug: hamlet", "slug: second", "name: Café Hamlet", "name: Café Hamlet (second)", text=exported
    )
    assert "already matches" in town_command("load", "--update", "--as", "second", text=exported)
    assert "change the name" in town_command("load", "--update", "--as", "second", "--name", "Two", text=exported)
    assert read(exported).definition == read(edited("x: 3, y: 5", "holder: zoe")).definition
    assert "# Simulated seconds in a tick." in exported
    assert [line.split()[0] for line in town_command("list").splitlines()] == ["hamlet", "second"]
    assert "already matches" in town_command("load", "--update", text=exported)


def test_a_seed_overrides_the_files(town_command):
    town_command("load", "--as", "zero", "--seed", "0", text=HAMLET + "seed: 5\n")
    town_command("load", text=HAMLET + "seed: 5\n")
    assert dict(Town.objects.values_list("slug", "seed")) == {"zero": 0, "hamlet": 5}
    for wrong in ("-1", "1.5", str(2**63)):
        with pytest.raises(CommandError, match="a seed must be a whole number"):
            town_command("load", "--as", "other", "--seed", wrong, text=HAMLET)


def test_an_export_never_overwrites_a_file(town_command, tmp_path):
    town_command("load", text=HAMLET)
    with pytest.raises(CommandError, match="File exists"):
        town_command("export", "hamlet", "-o", str(tmp_path / "town.yaml"))
    assert (tmp_path / "town.yaml").read_text() == HAMLET


FAILURES = [
    ((), HAMLET, 'line 2: There is already a town "hamlet". Add --update .* or --as SLUG'),
    (("--update", "--as", "other"), HAMLET, 'no town "other" to update'),
    (("--update",), edited("Café Hamlet", "New", "home: red-house", "home: nowhere"), "line 25"),
    (("--update", "--moderation", "rules"), edited("Ring for", "Grobble"), "line 46: Moderation rejects this note"),
    (("--as", "new", "--moderation", "rules"), edited("Ring for", "Grobble"), "Moderation rejects this note"),
    (("--as", "new"), edited("language: en", "language: fr"), 'line 4: The abuse classifier cannot read "fr"'),
    (("--as", "new"), edited("language: en", "moderation: never"), '"moderation" cannot be "never"'),
    (("--as", "new"), edited("workplace: fields", "model: oracle"), 'line 26: No model named "oracle"'),
]


@pytest.mark.parametrize(("options", "text", "error"), FAILURES, ids=[error for _, _, error in FAILURES])
def test_a_failed_load_changes_nothing(town_command, options, text, error):
    found()
    ListedWord.objects.create(phrase="grobble")
    before = everything()
    with pytest.raises(CommandError, match=error):
        town_command("load", *options, text=text)
    assert everything() == before


def test_a_load_that_breaks_halfway_changes_nothing(monkeypatch):
    before = everything()
    monkeypatch.setattr(snapshots, "store", lambda town: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        found(edited("language: en", "language: fr\nmoderation: rules"))
    assert everything() == before


def test_the_hosts_choice_for_another_language_is_kept_and_exported(town_command):
    french = edited("language: en", "language: fr")
    town_command("load", "--moderation", "Rules", text=french)
    town_command("load", "--update", text=edited("Café Hamlet", "Hameau", text=french))
    assert policy.uncovered("hamlet") == "rules"
    assert "\nmoderation: rules\n" in town_command("export", "hamlet")


def test_a_doubtful_note_is_held_and_the_cast_check_warns_by_line(town_command):
    ListedWord.objects.create(phrase="grobble", action="hold")
    output = town_command(
        "load", text=edited("Ring for", "Grobble", "social_need: 0.4", "social_need: 0.9, trust: 0.2")
    )
    assert "line 46: This note is held for review" in output
    assert "line 31: Zoë has a high social need" in output
    assert Utterance.objects.get(pk=Town.objects.get().things.get().note).status == "held"


def test_an_update_applies_the_differences_and_leaves_minds_alone(town_command):
    town = found()
    step(town, 3)
    minds = lambda: (list(Mind.objects.order_by("id").values()), list(Memory.objects.values_list("id", "text")))  # noqa: E731
    before, bell = minds(), town.things.get()
    assert "René owes me a bucket." in repr(before)
    wanted = edited(
        *("grows beans", "grows roses", "mood: 0.6", "mood: 0.1", "René owes me a bucket.", "I am the queen."),
        *("slug: rene", "slug: ines", "name: René", "name: Inès", "{rene: 10}", "{}"),
        *("x: 4, y: 1, w: 3, h: 3, door: [5, 4]", "x: 8, y: 1, w: 3, h: 3, door: [9, 4]"),
        *("x: 3, y: 5", "x: 4, y: 6", "narrator: false", "draw_limit: 9"),
    )
    output = town_command("load", "--update", text=wanted + "  - {type: bell, holder: ines}\n")

    assert "change the resident zoe: biography\n" in output
    assert "Zoë's baselines are kept" in output
    assert minds() == before
    assert town.inputs.get(source="staff:file").status == "applied"
    assert "Ring for" not in repr(town.inputs.get(source="staff:file").payload)
    assert list(town.residents.order_by("id").values_list("slug", "retired")) == [
        ("zoe", False),
        ("rene", True),
        ("ines", False),
    ]
    assert town.residents.get(slug="zoe").nature["baselines"]["mood"] == 0.6
    assert list(town.things.order_by("number").values_list("note", "x", "holder")) == [
        (bell.note, 4, ""),
        (None, 0, "ines"),
    ]
    assert "already matches" in town_command("load", "--update", text=wanted + "  - {type: bell, holder: ines}\n")
    step(town, 3)
    town.refresh_from_db()
    assert snapshots.at(town, town.seq) == snapshots.current(town)


def test_pause_and_resume(town_command):
    town = found()
    town_command("pause", "hamlet")
    step(town, 2)
    assert Town.objects.values_list("paused", "tick").get() == (True, 0)
    town_command("resume", "hamlet")
    step(town, 2)
    assert Town.objects.values_list("paused", "tick").get() == (False, 2)
    with pytest.raises(CommandError, match='Did you mean "hamlet"'):
        town_command("pause", "hamlat")
