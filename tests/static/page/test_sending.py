"""The message box on a bad network, on a small screen, and for someone who may not write."""

from playwright.sync_api import expect

from audience.models import Reply, Viewer
from moderation import policy, review
from tests.static.page.studio import PHONE, serious_faults, write

SEND, LIST = "**/residents/*/replies/", "**/viewers/me/replies/*"


def lose_answer(route):
    route.fetch()
    route.abort()


def test_a_message_whose_answer_is_lost_airs_once_and_is_in_yours_in_every_tab(studio):
    page = studio.watch()
    box, error, slips = page.get_by_label("Your message"), page.locator("#reply-error"), page.locator(".receipt")
    page.route(SEND, lose_answer, times=1)
    page.route(LIST, lambda route: route.abort())
    write(page, "Good morning", name="Ana")
    expect(error).to_contain_text("cannot be reached")
    expect(box).to_have_value("Good morning")

    Reply.objects.update(status="heard")  # Nothing is waiting, so only the key can stop a second.
    box.press("Enter")
    expect(box).to_have_value("")
    expect(error).to_be_empty()
    assert Reply.objects.count() == slips.count() == 1

    studio.watch(page=page)
    page.get_by_role("tab", name="Yours").click()
    expect(page.get_by_text("Your messages cannot be read")).to_be_visible()
    page.unroute(LIST)
    expect(slips).to_have_count(1)

    other = studio.watch(page=page.context.new_page())
    expect(other.locator(".receipt")).to_have_count(1)
    page.route(SEND, lose_answer)
    write(page, "Good evening")
    for tab in (page, other):
        expect(tab.locator(".receipt .sent")).to_have_text(["Good evening", "Good morning"])
    expect(box).to_have_value("")
    expect(error).to_be_empty()
    studio.errors[:] = [error for error in studio.errors if "ERR_FAILED" not in error]


def test_names_errors_and_bans_on_the_smallest_phone(studio):
    page = studio.watch(device=PHONE | {"viewport": {"width": 320, "height": 568}})
    box, name, error = page.get_by_label("Your message"), page.locator("#viewer-name"), page.locator("#reply-error")
    box.fill("x" * 20_000)
    expect(error).to_have_text("Your message is too long: 20000 characters, and the most is 280.")
    write(page, "🌧" * 280, name="M1na")
    expect(error).to_contain_text("could pass for Mina")
    expect(name).to_have_attribute("aria-invalid", "true")
    for part in (error, name, page.locator("#send"), page.get_by_role("button", name="한국어")):
        expect(part).to_be_in_viewport(ratio=1)
    name.fill("n" * 41)
    expect(error).to_have_text("Your name is too long: 41 characters, and the most is 40.")
    name.fill("Ana")
    expect(error).to_be_empty()
    name.press("Enter")
    expect(page.locator("#writer-name")).to_have_text("Ana")
    expect(box).to_have_value("")

    write(page, "And another thing")
    expect(error).to_contain_text("already have a message waiting")
    Reply.objects.update(status="failed")
    expect(error).to_be_empty()

    page.get_by_role("button", name="Rename").tap()
    page.get_by_label("New name").fill("Anabel")
    assert not serious_faults(page)
    page.get_by_role("button", name="Use this name").tap()
    expect(page.locator("#writer-name")).to_have_text("Anabel")

    review.ban(Viewer.objects.get().author, by="test", minutes=600)
    studio.watch(page=page)
    expect(error).to_contain_text("timed you out")
    review.lift(Viewer.objects.get().author, by="test")
    policy.set_mode(studio.town.slug, "closed", by="test")
    expect(error).to_contain_text("not taking messages")
    expect(page.locator("#send")).to_be_disabled()
    policy.set_mode(studio.town.slug, "automatic", by="test")
    expect(error).to_be_empty()
    studio.refused(400, 429)
