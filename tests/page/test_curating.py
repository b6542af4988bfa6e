"""What pages that are already open make of a curator's changes."""

from django.conf import settings
from playwright.sync_api import expect

from tests.curation.hamlet import ask, found

SEND_TWICE = """(form) => Promise.all([0, 1].map(async () => {
    const answer = await fetch(form.action, {method: "POST", body: new FormData(form)});
    return (await answer.text()).includes("Refused");
}))"""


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

    page.context.clear_cookies()
    expect(page.get_by_role("alert")).to_contain_text("out of date")
    page.close()
    studio.errors[:] = [error for error in studio.errors if "ERR_FAILED" not in error and "404" not in error]
