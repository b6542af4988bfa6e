"""Links, reloads, languages and the keyboard lead where the viewer meant to go."""

from playwright.sync_api import expect

from tests.static.page.studio import serious_faults, wait_for_seq
from world import clock


def copied(page):
    page.evaluate("navigator.clipboard.writeText = async (text) => { window.copied = text; }; 0")
    page.get_by_role("button", name="Copy a link to this moment").click()
    return page.evaluate("window.copied")


def test_following_and_the_language_outlast_a_reload_and_the_keyboard_skips_the_feed(studio):
    for number in range(3):
        studio.say("wren", f"Post number {number}.", type="post")
    page = studio.watch()
    expect(page.locator("#feed .report")).to_have_count(3)
    page.locator(".member").last.press("Enter")
    page.keyboard.press("Escape")
    for _ in range(2):
        page.keyboard.press("Tab")
    expect(page.get_by_label("Your message")).to_be_focused()

    expect(page).to_have_url(f"{studio.url}?follow=wren")
    page.get_by_role("button", name="한국어").click()
    expect(page.get_by_role("button", name="보내기")).to_be_visible()
    expect(page.locator(".member[data-slug=wren]")).to_have_attribute("aria-pressed", "true")
    page.locator("#reply-text").fill("가" * 281)
    expect(page.locator("#reply-error")).to_contain_text("메시지가 너무 깁니다. 지금 281자이고, 280자까지")
    page.locator("#stage").press("Home")
    expect(page).to_have_url(studio.url)

    assert page.goto(f"{studio.site}/towns/atlantis/").status == 404
    page.get_by_role("button", name="English").click()
    expect(page.locator("main")).to_contain_text("There is no town called “atlantis”.")
    assert not serious_faults(page)
    expect(page.get_by_role("link", name="Q City")).to_have_attribute("href", f"/towns/{studio.town.slug}/")
    studio.refused(404)


def test_the_recap_and_a_copied_link_are_for_the_moment_on_screen(studio):
    first = studio.step()["seq"]
    middle = studio.step()["seq"]
    page = studio.watch()
    recap = page.get_by_role("link", name="Recap")
    studio.change(time=clock.DAY + clock.OPENING)
    expect(recap).to_have_attribute("href", f"/towns/{studio.town.slug}/days/2/")

    # The scene is served no further than its middle, so that is where the link is copied.
    last = studio.snapshot()["seq"]
    page.route("**/events/?after=*&limit=200", lambda route: serve_until(route, middle))
    studio.watch(f"?seq={first}&until={last}", page)
    wait_for_seq(page, middle)
    expect(recap).to_have_attribute("href", f"/towns/{studio.town.slug}/days/1/")
    assert copied(page) == f"{studio.url}?seq={middle}&until={last}"
    assert page.url == f"{studio.url}?seq={first}&until={last}"
    page.unroute_all(behavior="ignoreErrors")


def test_a_recap_that_could_not_be_read_at_first_is_read_again(studio):
    page = studio.page()
    page.route("**/api/**/days/1/", lambda route: route.fulfill(status=503), times=1)
    page.goto(f"{studio.url}days/1/")
    expect(page.get_by_text("Nothing memorable")).to_be_visible()
    studio.refused(503)


def serve_until(route, seq):
    events = route.fetch().json()["results"]
    route.fulfill(json={"results": [event for event in events if event["seq"] <= seq]})
