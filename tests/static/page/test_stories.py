"""Stories as a viewer meets them."""

from playwright.sync_api import expect

from qcity.engine import takedown
from tests.static.page.studio import PHONE, aired
from world.terms import Aim, Fact, Move

BARREL = Fact("hides", "tomas", what="barrel", place="market")


def test_a_move_airs_once_as_speech_or_as_a_caption_and_a_takedown_reaches_what_it_quotes(studio):
    page = studio.watch()
    tip = studio.utter("The moon is a cheese.")
    why = (Aim("office", words="mayor"),)
    studio.move("tomas", "bea", Move("deny", fact=BARREL, lie=True, why=why), "Never!", overheard=["wren"])
    studio.move("mina", "liam", Move("tell", fact=Fact("word", what=str(tip)), quote=tip))

    shown = aired(page, "Mina tells Liam what is going round")
    [(_, notes, _)] = [texts for texts in shown if "Never!" in texts[0]][:1]
    assert all(part in notes for part in ("It is a lie", "to become mayor", "Overheard by Wren"))
    assert not any("Tomas denies" in bubble + caption or "cheese" in bubble for bubble, caption, _ in shown)
    expect(page.locator("#transcript li")).to_have_count(2)

    takedown.retract([tip], by="staff:1", reason="test")
    expect(page.locator("#transcript li")).to_have_count(1)
    assert "cheese" not in page.content()
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    studio.watch(page=page)
    expect(page.locator("#transcript")).to_contain_text("Mina tells Liam what is going round")
    assert frames and "cheese" not in "".join(frames)


def test_a_newcomer_on_a_phone_reads_the_open_stories_in_their_language_and_writes_about_one(studio):
    studio.step()
    page = studio.watch(device=PHONE, locale="ko-KR")
    first = page.locator("#threads > li").first
    expect(first).to_contain_text("Odile 씨의 공약: strict rations.")
    expect(first).to_contain_text("금요일 18:00")
    expect(page.locator("#threads > li").nth(1)).to_contain_text("기한: 내일")
    expect(page.locator("#threads > li").nth(2).get_by_role("heading")).to_be_in_viewport(ratio=1)
    expect(page.locator(".sign.secret")).to_have_text("숨겨짐: a barrel of water")

    studio.move("bea", "tomas", Move("accuse", fact=BARREL), "You have a barrel!")
    assert any("You have a barrel!" in bubble for bubble, caption, _ in aired(page, "몰아세운다") if "몰아" in caption)
    first.get_by_role("button", name="Odile").tap()
    expect(page.locator("#reply-to")).to_have_value("odile")
    expect(page.locator("#reply-text")).to_be_focused()
