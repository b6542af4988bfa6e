"""Forms that are left open, sent twice, or would cost the town something."""

import pytest
from django.contrib.auth.models import Group, User
from django.core.files.uploadedfile import SimpleUploadedFile

from moderation import policy
from tests.qcity.staff.curation.forms import Form, of, submit, url
from tests.support.hamlet import HAMLET, ask, edited, found
from world.models import Input, Resident, Town

pytestmark = pytest.mark.django_db


@pytest.fixture
def hamlet():
    return found()


@pytest.fixture
def cora(client):
    curator = User.objects.create_user("cora", is_staff=True)
    curator.groups.add(Group.objects.get(name="Curator"))
    client.force_login(curator)
    return client


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def test_rules_left_open_change_only_what_was_edited_and_ask_about_a_clash(hamlet, cora):
    first, second = Form(cora, of(hamlet, "rules")), Form(cora, of(hamlet, "rules"))
    submit(cora, of(hamlet, "rules"), name="Newer", draw_limit=5, narrator="on", observer=None)
    assert "Applied" in first.send(carry_limit=9).text
    rules = {"well_rule": "doubling", "draw_limit": 5, "observer": False, "carry_limit": 9}
    assert (fresh(hamlet).name, fresh(hamlet).rules) == ("Newer", rules)

    asked = second.send(draw_limit=4)
    assert "changed while your form was open. It is now: 5." in asked.text
    assert fresh(hamlet).rules == rules
    asked.send()
    assert (fresh(hamlet).name, fresh(hamlet).rules) == ("Newer", rules | {"draw_limit": 4})


def test_ground_left_open_keeps_tiles_painted_since(hamlet, cora):
    first, second = Form(cora, of(hamlet, "ground")), Form(cora, of(hamlet, "ground"))
    shown = first.values["map"]
    submit(cora, of(hamlet, "ground"), map=shown.replace("~~", "**", 1))
    first.send(map=shown.replace("f", ".") + "\n" + "T" * 14)
    painted = ["T............T", "T......,,,.**T", "T......,,,.~~T", "T" * 14, "T" * 14]
    assert fresh(hamlet).map[5:] == painted
    assert "Some tiles that you painted were changed" in second.send(map=shown.replace("~~", "..")).text
    assert fresh(hamlet).map[5:] == painted


def test_no_part_left_open_undoes_a_newer_change(hamlet, cora):
    parts = [
        (hamlet.residents.get(slug="zoe"), {"hair_style": "bob", "role": "mayor"}, {"voice": "Curt."}),
        (hamlet.places.get(slug="fields"), {"w": 2}, {"name": "the beans"}),
        (hamlet.thing_types.get(), {"fun": 9, "portable": None}, {"sight": "A bell shines."}),
        (hamlet.things.get(), {"note": ""}, {"x": 4}),
    ]
    for row, newer, older in parts:
        left_open = Form(cora, of(row))
        wanted = submit(cora, of(row), **newer) and Form(cora, of(row)).values | older
        assert "Applied" in left_open.send(**older).text
        now = Form(cora, of(row)).values
        assert {name: now.get(name) for name in newer | older} == {
            name: wanted.get(name) and str(wanted[name]) for name in newer | older
        }
        assert any(now.get(name) != left_open.values[name] for name in newer)


def test_a_form_left_open_does_not_bring_a_retired_resident_back(hamlet, cora):
    zoe = hamlet.residents.get(slug="zoe")
    left_open, retiring = Form(cora, of(zoe)), Form(cora, of(zoe, "remove"))
    submit(cora, of(zoe, "remove"))
    assert "Zoë has already retired" in retiring.send().text
    asked = left_open.send(role="mayor")
    assert "Zoë retired while your form was open" in asked.text
    assert fresh(zoe).retired
    assert "Applied: bring back Zoë" in asked.send().text
    assert (fresh(zoe).retired, fresh(zoe).role) == (False, "mayor")


def test_a_form_sent_twice_is_carried_out_once_and_says_so_both_times(hamlet, cora):
    ana = {"name": "Ana", "slug": "ana", "biography": "Ana mends clocks, and is always late."}
    bell = {"x": 4, "y": 5}
    forms = [(of(hamlet), bell), (url(Resident, "add"), ana), (of(hamlet.things.get(), "remove"), {})]
    for address, values in [*forms, (of(hamlet.residents.get(slug="rene"), "remove"), {})]:
        form = Form(cora, address)
        assert ["Applied" in form.send(**values).text for _ in range(2)] == [True, True]
    assert Input.objects.count() == 4
    submit(cora, of(hamlet), **bell)
    assert hamlet.things.filter(**bell).count() == 2


def test_the_wells_level_can_be_set_and_no_water_is_spilt_unasked(hamlet, cora):
    assert "holds at most 27" in cora.post(of(hamlet, "control"), {"level": 28}, follow=True).text
    assert "set the well to 25" in cora.post(of(hamlet, "control"), {"level": 25}, follow=True).text
    assert "12 of those in it now will be lost" in cora.get(of(hamlet.residents.first(), "remove")).text
    asked = submit(cora, of(hamlet, "rules"), well_capacity_each=5)
    assert "It has 25 and could hold only 10, so 15 would be lost" in asked.text
    assert fresh(hamlet).well_level == 25
    asked.send(accept="on")
    assert fresh(hamlet).well_level == 10


def test_adding_from_a_filtered_list_adds_to_that_town(hamlet, cora):
    second = found(edited("slug: hamlet", "slug: second"))
    address = f"{url(Resident, 'add')}?_changelist_filters=town__id__exact%3D{second.pk}"
    assert address in cora.get(f"{url(Resident, 'changelist')}?town__id__exact={second.pk}").text
    submit(cora, address, name="Ana", slug="ana", biography="Ana mends clocks, and is always late.")
    assert Resident.objects.get(slug="ana").town == second
    assert f'<a href="{of(second)}">Café Hamlet (second)</a>' in cora.get(of(hamlet)).text


def upload(client, text, **values):
    return submit(client, url(Town, "add"), file=SimpleUploadedFile("mine.yaml", text.encode()), **values)


def test_an_uploaded_file_founds_a_town_or_asks_before_changing_one(cora):
    assert "Choose a file" in submit(cora, url(Town, "add")).text
    assert "mine.yaml, line 25: Zoë lives at" in upload(cora, edited("home: red-house", "home: nowhere")).text
    assert "larger than 1 MB" in upload(cora, HAMLET + "#" * 2**20).text
    assert "needs a moderator" in upload(cora, HAMLET + "moderation: rules\n").text
    assert (Town.objects.count(), policy.uncovered("hamlet")) == (0, "")

    assert "Applied: load Café Hamlet from mine.yaml" in upload(cora, HAMLET).text
    hamlet = Town.objects.get()
    asked = upload(cora, edited("narrator: false", "narrator: false\n  well_capacity_each: 2"))
    assert "Spill 5 units" in asked.text
    ask(hamlet, "rules", rules={"draw_limit": 5})
    asked = asked.send()
    assert "Set the rule draw_limit to 3" in asked.text
    assert fresh(hamlet).well_level == 9
    assert "Applied: load Café Hamlet (copy)" in asked.send(slug="Copy").text
    assert "Applied: update Café Hamlet" in asked.send().text
    assert fresh(hamlet).well_level == 4
