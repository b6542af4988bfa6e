import json

from playwright.sync_api import expect


def test_the_town_shows_while_minds_load_or_are_offline_and_the_page_says_so(studio):
    minds = {"state": "loading", "detail": "Downloading the model", "progress": 0.4}

    def relay(socket):
        def onward(text):
            frame = json.loads(text)
            socket.send(json.dumps(frame | {"minds": minds} if frame["type"] == "heartbeat" else frame))

        socket.connect_to_server().on_message(onward)

    page = studio.page()
    page.route_web_socket("**/ws/**", relay)
    studio.watch(page=page)
    expect(page.locator("#notice")).to_contain_text("Minds are waking up")
    expect(page.locator("#notice-detail")).to_contain_text("Downloading the model")
    expect(page.locator("#notice-detail").get_by_label("Loading")).to_be_attached()
    minds.update(state="failing", detail="", progress=None)
    expect(page.locator("#notice")).to_contain_text("Minds are offline")
