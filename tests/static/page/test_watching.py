"""The broadcast as a viewer meets it."""

import pytest
from playwright.sync_api import expect

from agents.memory.store import Note, remember
from agents.models import Mind
from audience.bridges import presence
from audience.polls import hosting
from qcity.engine import publisher
from tests.static.page.studio import PHONE, aired, serious_faults
from tests.support.towns import arrange
from world import clock
from world.terms import Fact, Move

PACE = """async (script) => {
    const {Pacer} = await import('/static/page/story/pacer.js');
    const {lineOf} = await import('/static/page/story/lines.js');
    const pacer = new Pacer(), turns = [];
    script.forEach(([type, text], id) => {
        const data = {resident: 'mina', [type === 'heard' ? 'message' : 'text']: id};
        pacer.add(lineOf({type, data, texts: {[id]: text}}), 0);
    });
    for (let now = 0; !pacer.idle; now += 0.1) {
        const line = pacer.advance(now) && pacer.leading;
        if (line) turns.push([(line.said ?? line.message).text, pacer.until - now]);
    }
    return turns;
}"""
PAINTED = """() => {
    window.painted = new Set();
    const {fillText} = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        painted.add(text);
        fillText.call(this, text, ...rest);
    };
}"""


def memorable(studio, text="Tomas took the last three buckets."):
    studio.change(time=studio.step(2)["time"] + clock.HOUR)  # The scene then leaves out the town's opening.
    event = studio.move(
        "odile", "tomas", Move("accuse", fact=Fact("hides", "tomas", "", "barrel", "market")), "I saw that."
    )
    mind = Mind.objects.get(resident__slug="odile")
    remember([Note(mind.pk, "saw", text, event.time, importance=10, seq=event.seq)])
    studio.step(2)


def test_a_visitor_on_a_phone_sees_a_town_its_stakes_and_what_came_before(studio):
    studio.step(2)
    page = studio.watch(device=PHONE)

    aired(page, "Previously in Q CityWho will be mayor? Odile stands for mayor")
    well = studio.snapshot()["well"]
    expect(page.locator("#well")).to_contain_text(f"{int(well['level'])}/{well['capacity']:g}")
    for part in ("#stage", "#lower-third", "#well", "#clock", "#premise", "#send", ".member >> nth=-1"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    tab, links = page.locator("#tab-transcript").bounding_box(), page.locator("#tabs .pages").bounding_box()
    assert tab["x"] + tab["width"] <= links["x"] + 0.5

    page.get_by_role("button", name="Show the whole town").tap()
    expect(page.locator(".tag:not(.away)")).to_have_count(8)
    still, shown = page.locator("#stage").screenshot(), page.locator("#clock").text_content()
    studio.step(2)
    expect(page.locator("#clock")).not_to_have_text(shown)
    assert page.locator("#stage").screenshot() != still
    assert not serious_faults(page)


def test_following_a_resident_by_click_and_by_keyboard(studio):
    studio.step(3)
    page = studio.watch("?follow=odile", reduced_motion="reduce")
    label, card = page.locator("#camera-label"), page.locator("#panel-card")
    expect(label).to_contain_text("Following Odile")
    expect(label).to_contain_text("instinct")

    page.locator("#stage").press("ArrowLeft")
    expect(label).to_contain_text("Free camera")
    page.evaluate("async () => { for (const _ of 'abc') await new Promise(requestAnimationFrame); }")
    tag = page.locator(".tag[data-slug=odile]")
    expect(tag).to_be_visible()
    box = tag.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] + 40)
    expect(label).to_contain_text("Following Odile")
    expect(card).to_contain_text(studio.town.residents.get(slug="odile").biography)
    expect(card.locator("#card-relationships")).to_contain_text("Tomas")
    expect(card.get_by_text("Baselines")).to_be_hidden()
    assert not serious_faults(page)

    page.locator(".member[data-slug=liam]").press("Enter")
    expect(label).to_contain_text("Following Liam")
    expect(page.get_by_label("Your message")).to_have_attribute("placeholder", "Write to Liam…")
    page.get_by_role("button", name="Close the card").press("Escape")
    expect(card).to_be_hidden()
    expect(page.locator(".member[data-slug=liam]")).to_be_focused()
    page.get_by_role("tab", name="Stories").press("ArrowLeft")
    expect(page.get_by_role("tabpanel", name="Transcript")).to_be_visible()
    page.locator("#stage").press("Home")
    expect(label).to_contain_text("Auto camera")


def test_one_line_leads_at_a_time_and_the_transcript_has_them_all(studio):
    page = studio.watch()
    studio.say("mina", "Soup again today.", to="liam")
    studio.emit("narration", text=studio.utter("The morning wears on."), residents=["mina"], about=1)
    aired(page, "Soup again today.")
    expect(page.get_by_role("log")).to_contain_text("The morning wears on.")
    assert not any(bubble and caption for bubble, caption, _notice in aired(page, "The morning wears on."))

    long = "A much longer answer, which takes a good while more to read than the question did."
    script = [["thought", "Hm."], ["speech", "Well?"], ["speech", long], ["heard", "Check the well"]]
    turns = dict(page.evaluate(PACE, script))
    assert list(turns) == ["Check the well", "Well?", long]  # By its turn the thought is stale.
    assert turns[long] > 2 * turns["Well?"] > 4


def test_the_recap_leads_to_a_scene_that_saves_as_a_video_with_its_speech(studio):
    memorable(studio)
    page = studio.watch()
    page.get_by_role("link", name="Recap").click()
    expect(page.locator("#top-scene")).to_contain_text("Odile accuses Tomas of hiding a barrel")
    expect(page.locator("#retold > li").first).to_contain_text("be caught hiding a barrel of water?still open")
    expect(page.locator("#moments")).to_contain_text("Tomas took the last three buckets.")
    assert not serious_faults(page)

    page.get_by_role("link", name="Play the scene").click()
    expect(page.locator("#camera-label")).to_contain_text("Following Odile")
    page.evaluate(PAINTED)
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save video").click()
    video = saving.value.path().read_bytes()
    assert (video[4:8] == b"ftyp" or video[:4] == b"\x1a\x45\xdf\xa3") and len(video) > 10_000
    assert {"Odile to Tomas", "I saw that."} <= set(page.evaluate("[...painted]"))


def test_the_town_page_plots_the_well_the_draws_and_the_relationships(studio):
    studio.change({"tomas": {"drawn": 9}, "mina": {"drawn": 3}}, well_level=7)
    studio.step()
    page = studio.page(PHONE)
    page.goto(f"{studio.url}stats/")

    expect(page.get_by_role("img", name="Now 7 of")).to_be_visible()
    assert page.locator(".shares li").all_text_contents()[:2] == ["Tomas9", "Mina3"]
    regard = Mind.objects.get(resident__slug="odile").relationships.get(other__slug="tomas").regard
    expect(page.locator("tbody tr", has_text="Odile").locator("td").nth(6)).to_have_text(f"{regard:+.0f}")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert not serious_faults(page)


def test_korean_by_browser_language_and_the_overlay_without_chrome(studio):
    page = studio.watch(locale="ko-KR")
    expect(page.locator("html")).to_have_attribute("lang", "ko")
    expect(page.get_by_role("button", name="보내기")).to_be_visible()
    expect(page.locator("#premise")).to_have_text("주민 8명, 우물은 하나.")
    expect(page.locator("#viewers")).to_have_text("1명 시청 중")

    page.set_viewport_size({"width": 800, "height": 600})  # A new browser source in OBS.
    studio.watch("?overlay", page)
    studio.say("mina", "Good morning.")
    aired(page, "Good morning.")
    presence.renew(studio.town.slug, "")
    hosting.open_poll(studio.town, ["rain", "feast"], 900, by="host")
    publisher.publish(studio.town.pk)
    expect(page.locator("#poll kbd")).to_have_text(["!vote 1", "!vote 2"])
    expect(page.locator("#poll")).to_be_in_viewport(ratio=1)
    said = studio.say("mina", "Hello, chat.", "post").data["text"]
    expect(page.locator("#feed")).to_contain_text("Hello, chat.")
    studio.emit("cleared", utterances=[said])
    expect(page.locator("body")).not_to_contain_text("Hello, chat.")
    assert page.locator("button:visible, input:visible, a:visible").count() == 0
    assert page.locator("#stage").bounding_box()["width"] == page.viewport_size["width"]
    expect(page.locator("#bubble")).to_have_css("font-size", "24px")
    page.set_viewport_size({"width": 1920, "height": 1080})
    expect(page.locator(".tag").first).to_have_css("font-size", "24px")


@pytest.mark.parametrize(
    ("path", "cause", "way_on"),
    [
        ("nowhere/", "no town called “nowhere”", "/towns/qcity/"),
        ("nowhere/stats/", "no town called “nowhere”", "/towns/qcity/"),
        ("qcity/days/0/", "It is day 1 in Q City", "/towns/qcity/days/1/"),
        ("qcity/days/2/", "It is day 1 in Q City", "/towns/qcity/days/1/"),
        (f"qcity/days/{10**30}/", "It is day 1 in Q City", "/towns/qcity/days/1/"),
        ("qcity/<b>/", "no page at this address", "/"),
    ],
)
def test_a_town_or_day_that_does_not_exist_is_not_found(client, town, path, cause, way_on):
    response = client.get(f"/towns/{path}")
    assert response.status_code == 404
    assert cause in response.text and f'href="{way_on}"' in response.text


def test_the_recap_with_no_day_is_todays(client, town):
    arrange(town, time=2 * clock.DAY)
    assert client.get("/towns/qcity/days/").url == "/towns/qcity/days/3/"


def test_the_front_page_is_the_default_town_under_a_strict_policy(client, town):
    response = client.get("/")
    assert b'data-town="qcity"' in response.content
    assert "script-src 'self'" in response["Content-Security-Policy"].split("; ")
    assert "unsafe" not in response["Content-Security-Policy"]
