import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission, User

from agents.models import Decision, Memory, Mind, Relationship
from moderation.models import ListedWord, Utterance
from tests.qcity.staff.curation.forms import of, submit, url
from tests.support.hamlet import found
from tests.support.towns import step
from world.models import Event, Input, Place, Resident, Thing, ThingType

pytestmark = pytest.mark.django_db


@pytest.fixture
def hamlet():
    return found()


def test_not_even_a_superuser_can_write_a_mind_or_the_log(hamlet, admin_client):
    step(hamlet, 2)
    submit(admin_client, of(hamlet), type="bell", x=4, y=5)
    Decision.objects.create(town=hamlet, kind="narrate", status="done", tick=0, time=0, seed=0)
    for model in (Mind, Memory, Relationship, Decision, Event, Input):
        row, before = model.objects.earliest("pk"), repr(list(model.objects.order_by("pk").values()))
        assert admin_client.get(url(model, "changelist") + "?q=x").status_code == 200
        assert 'name="_save"' not in admin_client.get(of(row)).text
        for address in (url(model, "add"), of(row), of(row, "delete")):
            assert admin_client.post(address, {"post": "yes", "mood": 1, "text": "x"}).status_code == 403
        admin_client.post(
            url(model, "changelist"), {"action": "delete_selected", "_selected_action": row.pk, "post": "yes"}
        )
        assert repr(list(model.objects.order_by("pk").values())) == before


def test_no_admin_of_the_world_or_of_minds_can_delete_a_row(rf, admin_user):
    request = rf.get("/")
    request.user = admin_user
    screens = [s for model, s in admin.site._registry.items() if model._meta.app_label in ("world", "agents")]
    assert [screen for screen in screens if screen.has_delete_permission(request) or screen.list_editable] == []


def test_editing_a_resident_reaches_no_baseline_memory_or_action(hamlet, admin_client):
    step(hamlet, 1)
    zoe = hamlet.residents.get(slug="zoe")
    before = Resident.objects.values().get(pk=zoe.pk), zoe.mind.baselines, Memory.objects.count()
    smuggled = {"mood": 1, "baselines": '{"mood": 1}', "nature": "{}", "memories": "x", "verb": "post", "slug": "rene"}
    response = submit(admin_client, of(zoe), biography="Zoë has\r\ngiven up beans.", **smuggled)
    assert "Applied: change Zoë." in response.text
    after = Resident.objects.values().get(pk=zoe.pk), Mind.objects.get(resident=zoe).baselines, Memory.objects.count()
    assert after == (before[0] | {"biography": "Zoë has given up beans."}, *before[1:])


def test_a_newcomer_must_get_past_the_cast_check(hamlet, admin_client):
    ana = {"name": "Ana", "slug": "ana", "home": "red-house", "biography": "Ana grows beans and distrusts the weather."}
    ana |= {"social_need": 0.9, "trust": 0.2}
    response = submit(admin_client, url(Resident, "add"), **ana)
    assert "tends to freeze" in response.text
    assert "The biographies of Zoë and Ana" in response.text
    assert not Input.objects.exists()
    submit(admin_client, url(Resident, "add"), **ana, accept="on")
    newcomer = hamlet.residents.get(slug="ana")
    assert newcomer.nature["baselines"]["trust"] == 0.2
    assert "Applied" in submit(admin_client, of(newcomer), role="beekeeper").text
    assert "The well will hold 27 units" in admin_client.get(of(newcomer, "remove")).text
    admin_client.post(of(newcomer, "remove"))
    assert hamlet.residents.get(slug="ana").retired
    assert "Applied: bring back Ana" in submit(admin_client, of(newcomer), accept="on").text


def test_notes_pass_the_gate(hamlet, admin_client):
    ListedWord.objects.bulk_create([ListedWord(phrase="grobble"), ListedWord(phrase="snarf", action="hold")])
    place = {"type": "bell", "x": 4, "y": 5}
    assert "Moderation rejects this note" in submit(admin_client, of(hamlet), **place, note="Grobble!").text
    assert "Refused: Nobody can walk" in submit(admin_client, of(hamlet), **place | {"x": 0}, note="Snarf?").text
    assert (Thing.objects.count(), Utterance.objects.count()) == (1, 1)
    assert "held for review" in submit(admin_client, of(hamlet), **place, note="Snarf?").text
    thing = hamlet.things.get(number=2)
    assert Utterance.objects.get(pk=thing.note).status == "held"
    submit(admin_client, of(thing), x=5)
    assert hamlet.things.values_list("x", "note").get(number=2) == (5, thing.note)
    submit(admin_client, of(thing), note="")
    assert hamlet.things.get(number=2).note is None
    assert "Snarf" not in repr(list(Input.objects.values()))


def test_every_change_is_an_input_with_its_outcome_shown(hamlet, admin_client):
    for control in ({"paused": "true"}, {"speed": "4"}, {"weather": "windy"}):
        admin_client.post(of(hamlet, "control"), control)
    submit(admin_client, of(hamlet, "rules"), draw_limit=5, name="<b>Hamlet</b>")
    submit(admin_client, of(hamlet, "ground"), map="\r\n".join(hamlet.map).replace("~", "*"))
    submit(admin_client, url(ThingType, "add"), name="stove", slug="Stove", warmth="The stove is hot.")
    shed = {"name": "the shed", "slug": "shed", "kind": "workshop", "x": 9, "y": 1, "w": 3, "h": 3, "door_x": 9}
    submit(admin_client, url(Place, "add"), **shed, door_y=4)
    refused = submit(admin_client, of(hamlet.places.get(slug="shed")), y=2, door_y=5)
    assert "Refused: &quot;shed&quot; is built on the road" in refused.text
    admin_client.post(of(hamlet.things.get(), "remove"))

    hamlet.refresh_from_db()
    assert (hamlet.paused, hamlet.speed, hamlet.weather, "~" in "".join(hamlet.map)) == (True, 4, "windy", False)
    assert hamlet.rules == {"well_rule": "doubling", "narrator": False, "draw_limit": 5}
    assert hamlet.thing_types.get(slug="stove").senses == {"warmth": "The stove is hot."}
    assert not hamlet.things.exists()
    assert list(hamlet.inputs.order_by("id").values_list("status", flat=True)) == [
        *["applied"] * 7,
        "refused",
        "applied",
    ]
    page = admin_client.get(of(hamlet)).text
    assert "is built on the road" in page
    assert "<b>Hamlet" not in page
    assert "draw_limit: 5" in admin_client.get(of(hamlet, "export")).text


def test_someone_who_may_only_look_changes_nothing(hamlet, client):
    looker = User.objects.create_user("looker", is_staff=True)
    client.force_login(looker)
    rows = [hamlet.places.first(), hamlet.residents.first(), hamlet.things.first(), hamlet.thing_types.first()]
    pages = [of(row) for row in (hamlet, *rows)] + [of(hamlet, "rules"), of(hamlet, "ground")]
    reads = [*pages, of(hamlet, "state"), of(hamlet, "export")]
    assert {client.get(address).status_code for address in reads} == {403}
    looker.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    assert {client.get(address).status_code for address in reads} == {200}
    writes = [*pages, of(hamlet, "control"), *(of(row, "remove") for row in rows), *(url(row, "add") for row in rows)]
    assert {client.post(address, {"paused": "true"}).status_code for address in writes} == {403}
    assert not Input.objects.exists()


def test_nonsense_in_a_form_or_an_address_is_explained(hamlet, admin_client):
    for nonsense in ("\x00", "\x1b", "9" * 5000, "nan"):
        for address in (of(hamlet), of(hamlet, "rules"), of(hamlet, "ground"), url(Resident, "add"), url(Place, "add")):
            fields = admin_client.get(address).context["form"].fields
            assert "errornote" in admin_client.post(address, dict.fromkeys(fields, nonsense)).text
    assert "Speed: " in admin_client.post(of(hamlet, "control"), {"speed": "inf"}, follow=True).text
    missing = [url(Place, "change", "x"), url(Place, "remove", 10**30), url(Place, "add") + "?town=%00"]
    assert {admin_client.get(address).status_code for address in missing} == {404}


def test_a_control_pressed_after_the_login_has_ended_leads_back_to_the_desk(hamlet, client, admin_user):
    login = client.post(of(hamlet, "control"), {"paused": "on"}, follow=True)
    sent = {"username": admin_user.username, "password": "password", "next": login.context["next"]}
    desk = client.post(login.request["PATH_INFO"], sent, follow=True)
    assert desk.redirect_chain[-1][0] == of(hamlet) and "nothing was changed" in desk.text
    assert not Input.objects.filter(kind="pause")
