"""What pages that are already open make of a curator's changes."""

import csv

from django.conf import settings
from playwright.sync_api import expect

from audience import broadcast
from qcity.engine import publisher
from tests.static.page.studio import PHONE, serious_faults
from tests.support.hamlet import ask, found

SEND_TWICE = """(form) => Promise.all([0, 1].map(async () => {
    const answer = await fetch(form.action, {method: "POST", body: new FormData(form)});
    return (await answer.text()).includes("Refused");
}))"""
IMPATIENT = "{ const every = setInterval; window.setInterval = (act) => every(act, 200); }"


def test_an_open_desk_keeps_up_or_says_it_cannot_and_a_double_click_places_one_object(studio, admin_client):
    town, page = found(), studio.page()
    session = admin_client.cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": studio.site}])
    page.goto(f"{studio.site}/admin/world/town/{town.pk}/change/")
    page.get_by_label("x", exact=True).fill("4")
    page.get_by_label("y", exact=True).fill("5")
    assert page.locator("#petition").evaluate(SEND_TWICE) == [False, False]
    assert town.things.count() == 2

    page.get_by_role("button", name="Pause").focus()
    ask(town, "speed", speed=4)
    ask(town, "well_level", level=3)
    ask(town, "retire_resident", slug="rene")
    ask(town, "add_object_type", slug="apple", name="apple")
    expect(page.get_by_label("Object", exact=True).locator("option")).to_have_text(["apple", "bell"])
    expect(page.get_by_label("Object", exact=True)).to_have_value("bell")
    expect(page.get_by_label("x", exact=True)).to_have_value("4")
    expect(page.get_by_role("button", name="4×")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_role("button", name="Pause")).to_be_focused()
    expect(page.locator("#well")).to_have_text("3 of 13")
    expect(page.locator("#residents li", has_text="retired").locator("canvas")).to_be_visible()
    page.get_by_role("button", name="Remove bell #2").dblclick()
    expect(page.locator(".messagelist")).to_contain_text("Applied: remove bell #2")
    page.wait_for_load_state()
    page.get_by_role("button", name="Pause").dispatch_event("click", {"detail": 2})

    page.context.clear_cookies()
    expect(page.get_by_role("alert")).to_contain_text("out of date")
    assert not town.inputs.filter(kind="pause").exists()
    page.close()
    studio.errors[:] = [error for error in studio.errors if "ERR_FAILED" not in error and "404" not in error]


def test_a_retired_resident_keeps_their_name_face_and_water_and_the_stats_keep_up(studio):
    found()
    studio.change({"tomas": {"drawn": 9, "name": "=Tomas"}, "mina": {"drawn": 34}})
    studio.say("tomas", "Goodbye, all.", "post")
    page = studio.page(PHONE)
    page.add_init_script(IMPATIENT)
    page.goto(f"{studio.url}stats/")
    tomas = page.locator(".shares li", has_text="Tomas")
    expect(tomas).to_have_text("=Tomas9")

    ask(studio.town, "retire_resident", slug="tomas")
    ask(studio.town, "well_level", level=2)
    publisher.publish(studio.town.pk)
    expect(page.get_by_role("img", name="Now 2 of 93")).to_be_visible()
    expect(tomas).to_have_text("=Tomashas left9")
    expect(tomas.locator("canvas")).to_be_visible()
    assert not serious_faults(page)
    with page.expect_download() as download:
        page.locator("header", has_text="Who drew").get_by_role("link", name="Download CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text().splitlines()))
    assert sum(int(row["total"]) for row in rows) == 43
    assert rows[-1] == {"slug": "tomas", "name": "'=Tomas", "total": "9", "retired": "True"}

    page = studio.watch()
    expect(page.locator(".post bdi").first).to_have_text("=Tomas")
    expect(page.locator(".post .face canvas")).to_be_attached()
    expect(page.get_by_role("button", name="Reply to =Tomas")).to_have_count(0)
    expect(page.get_by_role("link", name="Café Hamlet")).to_have_attribute("href", "/towns/hamlet/")
    broadcast.set_off_air(studio.town, True, by="host")
    assert page.request.get(download.value.url).status == 503
