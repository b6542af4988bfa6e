"""Stories as a viewer meets them."""

from playwright.sync_api import expect

from qcity import takedown
from tests.page.studio import aired
from world.story.terms import Aim, Fact, Move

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
