"""The review page in Chromium, on the whole stack."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PASSWORD = "reads-the-queue"
SET_UP = f"""
from django.contrib.auth.models import Group, User
for name in ("mo", "ria"):
    User.objects.create_user(name, password="{PASSWORD}", is_staff=True).groups.add(Group.objects.get(name="Moderator"))
"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def moderators(stack, browser):
    """One at a desk and one on a phone."""
    stack.run("shell", "-c", SET_UP)
    pages, faults = [], []
    for name, size in (("mo", {"width": 1280, "height": 800}), ("ria", {"width": 360, "height": 740})):
        page = browser.new_context(viewport=size, locale="en-US").new_page()
        page.goto(f"{stack.url}/staff/review/")
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        page.wait_for_url(f"{stack.url}/staff/review/")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        pages.append(page)
    yield pages
    assert faults == []


class Sender:
    def __init__(self, stack, name, text, resident="odile"):
        self.stack = stack
        self.headers = {
            "Authorization": "Token " + stack.http.post("/api/v1/viewers/", json={"name": name}).json()["token"]
        }
        self.reply = self.write(text, resident).json()
        assert self.reply["status"] == "held"

    def write(self, text, resident="odile"):
        path = f"/api/v1/towns/qcity/residents/{resident}/replies/"
        return self.stack.http.post(path, json={"text": text}, headers=self.headers)

    def sees(self, *statuses):
        path = f"/api/v1/replies/{self.reply['id']}/"
        self.stack.until(lambda: self.stack.http.get(path, headers=self.headers).json()["status"] in statuses, statuses)


def row(page, text):
    return page.locator("#items > li").filter(has=page.locator("> div > .text", has_text=text))


def press(page, key):
    expect(page.locator(f".bar [data-key={key}]")).to_be_enabled()
    page.keyboard.press(key)


def search(page, text):
    page.keyboard.press("/")
    page.keyboard.press("Control+A")
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def test_a_held_reply_is_reviewed_from_the_keyboard_and_then_taken_down(stack, moderators):
    desk, phone = moderators
    phone.goto(f"{stack.url}/staff/review/#audit")
    search(desk, "kettles")
    expect(desk.locator("#empty")).to_have_text("Nothing matches.")
    text = "<img src=x onerror=alert(1)> see kettles.com"
    ana = Sender(stack, "Ana", text)

    expect(row(desk, text)).to_contain_text("To Odile")
    expect(row(desk, text).locator(".pill").first).to_have_text("link")
    expect(desk.locator("#history")).to_contain_text("Ana")
    assert Axe().run(desk).generate_snapshot() == ""
    press(desk, "a")
    expect(desk.locator("#outcome")).to_have_text("Approved: 1 line.")
    ana.sees("queued", "heard")
    expect(row(phone, text)).to_contain_text("mo: approved")

    desk.keyboard.press("3")
    row(desk, text).click()
    press(desk, "d")
    desk.keyboard.type("an advert")
    desk.keyboard.press("Enter")
    expect(desk.locator("#outcome")).to_contain_text("Took down 1 line")
    ana.sees("retracted")


def test_two_moderators_share_the_queue_and_one_is_on_a_phone(stack, moderators):
    desk, phone = moderators
    desk.keyboard.press("1")
    search(desk, "teapots")
    senders = [Sender(stack, name, f"{name} says teapots.com") for name in ("Bo", "Cy", "Di")]
    expect(row(desk, "Bo says")).to_have_attribute("aria-current", "true")

    phone.get_by_role("link", name="Held").click()
    phone.get_by_role("searchbox").fill("teapots")
    expect(row(phone, "Bo says")).to_contain_text("mo is reading this")
    expect(row(phone, "Cy says")).to_have_attribute("aria-current", "true")
    expect(row(phone, "Cy says").locator("#history")).to_contain_text("1 held")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    phone.get_by_role("button", name="Ban", exact=True).click()
    phone.get_by_role("button", name="Confirm").click()
    expect(row(desk, "Cy says")).to_have_count(0)
    assert senders[1].write("hello").json()["code"] == "banned"

    row(desk, "Di says").get_by_role("checkbox").check()
    desk.keyboard.press("x")
    press(desk, "r")
    expect(desk.locator("#outcome")).to_have_text("Rejected: 2 lines.")
    expect(phone.locator("#items > li")).to_have_count(0)
    for sender in senders:
        sender.sees("rejected")


def test_an_action_lands_only_on_a_line_that_its_moderator_saw(stack, moderators):
    desk, phone = moderators
    approve, residents = phone.get_by_role("button", name="Approve"), ["bea", "liam", "sora", "wren"] * 2
    for number, resident in enumerate(residents):
        Sender(stack, f"Guest {number}", f"number {number} at saucers.com", resident)
    search(desk, "saucers")
    phone.get_by_role("searchbox").fill("saucers")
    for page in moderators:
        expect(page.locator("#items > li")).to_have_count(8)
        row(page, "number 0").locator("> div > .text").click()

    press(desk, "r")
    expect(phone.locator("#outcome")).to_contain_text("has left this list")
    expect(approve).to_be_disabled()
    expect(phone.locator("#items > [aria-current]")).to_have_count(0)
    desk.get_by_role("button", name="Undo").click()
    expect(phone.locator("#items > li")).to_have_count(8)
    expect(approve).to_be_disabled()

    row(phone, "number 1").locator("> div > .text").click()
    expect(phone.locator("#target")).to_have_text("Selected: Guest 1: number 1 at saucers.com")
    expect(approve).to_be_enabled()
    # The second tap comes at the worst moment: just as the next line takes the first one's place.
    approve.evaluate("""(button) => {
        const target = document.getElementById("target");
        new MutationObserver((changes, watch) => {
            if (target.textContent.includes("number 1")) return;
            watch.disconnect();
            button.click();
        }).observe(target, { childList: true });
        button.click();
    }""")
    expect(phone.locator("#outcome")).to_have_text("Approved: 1 line.")
    expect(approve).to_be_enabled()
    expect(phone.locator("#items > li")).to_have_count(7)

    row(phone, "number 7").locator("> div > .text").click()
    phone.evaluate("scrollTo(0, 0)")
    approve.click()
    expect(phone.get_by_role("dialog")).to_contain_text("number 7 at saucers.com")
    phone.get_by_role("button", name="Cancel").click()

    expect(desk.locator("#items > li")).to_have_count(7)
    for number in 2, 3:
        row(desk, f"number {number}").get_by_role("checkbox").check()
    press(desk, "t")
    expect(desk.get_by_role("heading", name="Time out 2 viewers?")).to_be_visible()
    desk.get_by_role("button", name="Cancel").click()
