"""Writing to a resident, from the first key to the receipt."""

from playwright.sync_api import expect

from agents.cognition import consent
from audience.models import Reply
from moderation import policy, review
from moderation.models import Report, Utterance
from tests.static.page.studio import PHONE, aired, serious_faults, wait_for_seq, write
from world import scene
from world.story import deeds

MARKUP = "<img src=x onerror=alert(1)><b>"
CHANGED = {"chosen": "go to the well", "without": "rest", "p_with": 0.81, "p_without": 0.07, "changed": True}


def approve_all():
    review.approve(Utterance.objects.filter(status="held").values_list("pk", flat=True), by="test")


def hear(studio):
    for _ in range(10):
        studio.step()
        if not Reply.objects.filter(status__in=("held", "queued")).exists():
            return
    raise AssertionError("A reply is still waiting.")


def test_a_reply_is_followed_from_held_to_its_receipt(studio):
    policy.set_mode(studio.town.slug, "review", by="test")
    page = studio.watch(device=PHONE)
    page.get_by_label("Resident to write to").select_option("liam")
    write(page, "You should go and check the well", name="Ana")
    slip = page.locator(".receipt")
    expect(slip).to_contain_text("Held until a moderator has read it.")

    write(page, "And another thing")
    expect(page.locator("#reply-error")).to_contain_text("already have a message waiting for Liam")
    expect(page.get_by_label("Your message")).to_have_value("And another thing")
    studio.refused(429)

    approve_all()
    studio.change(paused=True)
    studio.step()
    expect(slip).to_contain_text("The town is paused. Liam will hear it")
    studio.change(paused=False)
    hear(studio)
    influence = Reply.objects.get().influence
    verdict = "Liam is acting on your message" if influence["changed"] else "Liam heard your message"
    expect(slip.get_by_role("heading")).to_have_text(verdict)
    expect(slip.locator(".chosen dd")).to_have_text(influence["chosen"])
    aired(page, verdict)
    assert not serious_faults(page)

    # Both kinds of receipt, whichever the dice gave, and they outlast a reload.
    for changed, heading in ((True, "Liam is acting on your message"), (False, "Liam heard your message")):
        Reply.objects.update(influence=influence | CHANGED | {"changed": changed})
        page.reload()
        page.get_by_role("tab", name="Yours").tap()
        expect(slip.get_by_role("heading")).to_have_text(heading)
        assert slip.locator(".without dd").all_text_contents() == (["rest"] if changed else [])
        assert slip.locator(".figure").all_text_contents() == ["7%", "81%"]
        expect(page.locator("#tally")).to_have_text(f"Messages heard: 1. Minds changed: {int(changed)}.")


def test_text_and_focus_stay_while_events_arrive(studio):
    page = studio.watch(device=PHONE)
    box = page.get_by_label("Your message")
    box.tap()
    box.evaluate("(box) => box.addEventListener('blur', () => (box.dataset.blurred = true))")
    recipient = page.get_by_label("Resident to write to").input_value()
    for word, speaker in (("Please ", "sora"), ("share ", "tomas"), ("water", "wren")):
        page.keyboard.type(word)
        studio.say(speaker, f"Something about {word}", type="post")
        wait_for_seq(page, studio.step(2)["seq"])
    page.keyboard.press("Shift+ArrowLeft")
    heard = {"message": studio.utter("Hello"), "viewer": None, "text": None, "reply": "another's", **CHANGED}
    studio.emit("heard", 9, resident="idris", **heard)
    aired(page, "Idris is acting on a viewer's message")

    expect(box).to_be_focused()
    assert box.evaluate("(box) => [box.value, box.selectionStart, box.selectionEnd]") == ["Please share water", 17, 18]
    assert page.get_by_label("Resident to write to").input_value() == recipient
    assert box.get_attribute("data-blurred") is None


def test_markup_stays_text_and_right_to_left_text_runs_its_own_way(studio):
    studio.change({"mina": {"name": MARKUP, "role": MARKUP, "biography": MARKUP}}, name=MARKUP)
    page = studio.watch()
    page.locator(".member[data-slug=mina]").click()
    expect(page.locator("#card-biography")).to_have_text(MARKUP)
    write(page, f"Hello {MARKUP}", name="<i>Al</i>")
    expect(page.locator(".receipt")).to_contain_text(f"Hello {MARKUP}")
    Utterance.objects.filter(kind__in=("reply", "name")).update(status="approved")
    hear(studio)
    aired(page, f"<i>Al</i>Hello {MARKUP}")

    studio.say("mina", "שלום, מה נשמע?", type="post")
    hebrew = page.locator("#feed .post .words")
    expect(hebrew).to_have_css("direction", "rtl")
    for part in ("h1", "#cast", "#tags", "#feed", "#transcript", "#reply-to", "#camera-label"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    assert page.locator("img, [onerror]").count() == 0

    for path in ("stats/", "days/1/"):
        page.goto(studio.url + path)
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.locator("img, [onerror]").count() == 0


def test_answering_a_post_and_reporting_it(studio):
    post = studio.say("wren", "Who was at the well last night?", type="post")
    with scene.hold(studio.town.pk) as held:  # The post is older than anything that the socket sends a newcomer.
        for _ in range(100):
            held.emit("drank", resident="mina")
    page = studio.page()
    page.add_init_script("localStorage.setItem('qcity.token', 'from-a-town-long-gone')")
    studio.watch(page=page)
    expect(page.locator("#welcome")).to_be_hidden()
    page.get_by_role("button", name="Reply to Wren's post").click()
    write(page, "Good question, Wren", name="Ana")
    expect(page.locator(".receipt")).to_contain_text("Good question, Wren")
    assert Reply.objects.values_list("resident__slug", "post").get() == ("wren", post.seq)
    studio.refused(401)

    page.get_by_role("tab", name="Stories").click()
    page.get_by_role("button", name="Report this line").click()
    page.get_by_label("What is wrong with it?").fill("It is a rumour")
    assert not serious_faults(page)
    page.get_by_role("button", name="Report", exact=True).click()
    aired(page, "Reported.")
    assert Report.objects.values_list("utterance", "reason").get() == (post.data["text"], "It is a rumour")


def test_a_returning_viewer_sees_first_what_came_of_their_message(studio, monkeypatch):
    monkeypatch.setattr(consent, "HINTED", 12.0)
    monkeypatch.setattr(deeds, "FINDS", 1)
    studio.change(rules=studio.town.rules | {"conversation": False, "walk_tiles": 8})
    page = studio.watch(device=PHONE)
    page.get_by_label("Resident to write to").select_option("odile")
    write(page, "Tomas hides a barrel of water behind the market.", name="Ana")
    expect(page.locator(".receipt")).to_be_visible()
    address = page.url
    page.goto("about:blank")
    approve_all()
    hear(studio)
    studio.step(6)

    page.goto(address)
    expect(page.locator(".because .fresh")).to_contain_text("Odile searches the market, and finds a barrel of water!")
    expect(page.locator(".because")).to_be_visible()
    expect(page.locator(".intention")).to_contain_text("Done")
    assert not serious_faults(page)
    page.reload()
    expect(page.locator(".because li")).to_have_count(1)
    expect(page.locator("#panel-yours")).to_be_hidden()
