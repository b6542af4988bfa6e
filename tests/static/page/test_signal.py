"""What the page shows is what the town was, live, after a broken connection, and in replay."""

import json
import re
import time

from playwright.sync_api import expect

from audience import broadcast, log
from qcity.engine import takedown
from tests.static.page.studio import PATIENCE, aired, on_screen, wait_for_seq
from world import inputs, snapshots

FOLD = """async ([snapshot, events]) => {
    const {reduce} = await import('/static/page/signal/reducer.js');
    const freeze = (value) => {
        if (value && typeof value === 'object') Object.values(Object.freeze(value)).forEach(freeze);
        return value;
    };
    return JSON.stringify(events.map((event) => (snapshot = reduce(freeze(snapshot), freeze(event)))));
}"""


def fold(page, snapshot, events):
    """The browser's snapshot after each event. Its inputs are frozen, so a reducer that changed them would throw."""
    return json.loads(page.evaluate(f"(text) => ({FOLD})(JSON.parse(text))", json.dumps([snapshot, events])))


class Wire:
    """Stands between the page and the server's socket, to lose or repeat frames and to hang up."""

    def __init__(self, page):
        self.addresses, self.acks, self.copies, self.lost = [], [], 1, 0
        self.dead = False
        page.route_web_socket(re.compile("/ws/"), self._connect)

    def _connect(self, route):
        self.addresses.append(route.url)
        self.route, server = route, route.connect_to_server()
        route.on_message(lambda text: (self.acks.append(json.loads(text)), server.send(text)))
        server.on_message(lambda text: self._pass(route, text))

    def _pass(self, route, text):
        if self.dead:
            return
        copies = self.copies if json.loads(text)["type"] == "events" else 1
        self.lost += not copies
        for _ in range(copies):
            route.send(text)


def test_the_browsers_reducer_takes_each_snapshot_to_the_next(studio):
    states = [studio.snapshot(), studio.step(8)]
    inputs.submit(studio.town.pk, "retire_resident", {"slug": "wren"}, source="test")
    inputs.submit(studio.town.pk, "remove_object", {"object": states[0]["objects"][0]["id"]}, source="test")
    inputs.submit(studio.town.pk, "weather", {"weather": "rainy"}, source="test")
    states += [studio.step() for _ in range(6)]
    assert len(states[-1]["residents"]) < len(states[0]["residents"])
    page = studio.page()
    page.goto(f"{studio.url}stats/")

    events = log.after(studio.town.pk, states[0]["seq"], until=states[-1]["seq"], limit=1000)
    reached = {state["seq"]: state for state in fold(page, states[0], events)}
    assert [reached[state["seq"]] for state in states[1:]] == states[1:]

    # Orders that JavaScript's own comparison gets wrong: numbers as text, and UTF-16 units for code points.
    residents = {slug: {"slug": slug} for slug in ("\U0001f600", "\uff21", "a", "ab", "Z", "__proto__")}
    objects = {str(number): {"id": number} for number in (100, 99, 1000)}
    odd = {"seq": 1, "type": "state", "data": {"residents": residents, "objects": objects}}
    assert fold(page, states[0], [odd]) == [snapshots.apply(states[0], odd)]


def test_a_reconnect_loses_and_repeats_nothing(studio):
    page = studio.page()
    wire = Wire(page)
    studio.watch(page=page)
    said = []

    def go_on():
        said.append(f"Line number {len(said)}.")
        studio.say("mina", said[-1])
        return studio.step()

    wait_for_seq(page, (before := go_on()["seq"]))
    wire.route.close()
    go_on()
    wait_for_seq(page, go_on()["seq"])
    assert wire.addresses[1].endswith(f"?after={before}")

    wire.copies = 2
    wait_for_seq(page, (before := go_on()["seq"]))

    wire.copies = 0
    go_on()
    while not wire.lost:
        page.wait_for_timeout(20)
    wire.copies = 1
    wait_for_seq(page, (last := go_on())["seq"])
    assert wire.addresses[-1].endswith(f"?after={before}")

    assert page.locator("#transcript .words", has_text="Line number").all_text_contents()[::-1] == said
    assert on_screen(page) == last
    deadline = time.monotonic() + PATIENCE / 1000
    while wire.acks[-1:] != [{"type": "ack", "seq": last["seq"]}]:
        assert time.monotonic() < deadline, wire.acks
        page.wait_for_timeout(50)


def test_live_goes_out_within_seconds_of_the_connection_dying(studio):
    page = studio.page()
    wire = Wire(page)
    page.clock.install(time=0)
    page.clock.pause_at(3600)  # From here the page's time passes only when the test says.
    studio.watch(page=page)
    expect(page.locator("#viewers")).to_be_visible()  # The last frame of joining has come.
    expect(page.locator("#signal")).to_have_text("Live")

    wire.dead = True
    page.clock.fast_forward(8000)
    expect(page.locator("#signal")).to_have_text("No signal")
    wire.dead = False
    studio.step()
    expect(page.locator("#signal")).to_have_text("Live")
    assert len(wire.addresses) == 1


def test_replay_shows_what_was_live_then_and_changes_nothing(studio):
    page = studio.watch()
    was_live = {}
    for _ in range(12):
        wait_for_seq(page, studio.step()["seq"])
        shown = on_screen(page)
        was_live[shown["seq"]] = shown
    seqs, now = sorted(was_live), studio.snapshot()

    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.get_by_role("button", name="Go live").click()
    bar = page.get_by_role("slider")
    bar.click(position={"x": bar.bounding_box()["width"] / 3, "y": 18})
    expect(page.locator("#signal")).to_have_text("Replay")
    page.get_by_role("button", name="Pause").click()
    sought = on_screen(page)
    assert sought["seq"] < seqs[-2] and sought == was_live[sought["seq"]]
    assert page.url == f"{studio.url}?seq={sought['seq']}"

    studio.watch(f"?seq={seqs[2]}&until={seqs[9]}", page)
    page.get_by_role("button", name="Speed").click()
    page.get_by_role("button", name="Speed 2×").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert on_screen(page) == was_live[seqs[9]]

    page.get_by_role("button", name="Go live").click()
    expect(page.locator("#signal")).to_have_text("Live")
    assert on_screen(page) == now == studio.snapshot()
    assert page.url == studio.url

    studio.watch("?seq=99999999", page)
    aired(page, "not in the town's history")
    expect(page.locator("#signal")).to_have_text("Live")
    studio.refused(404)


def test_retracted_text_and_an_off_air_town_leave_the_page(studio):
    page = studio.watch()
    post = studio.say("wren", "A regrettable marker.", type="post")
    queued = studio.say("mina", "Another regrettable marker, waiting its turn.", type="post")
    studio.say("liam", "The beans are up.", type="post")
    aired(page, "regrettable")
    page.get_by_role("button", name="Reply to Wren's post").click()

    takedown.retract([post.data["text"], queued.data["text"]], by="test", reason="")
    expect(page.locator("#feed .post")).to_have_count(1)
    assert "regrettable" not in page.content()
    aired(page, "The beans are up.")

    broadcast.set_off_air(studio.town, True, by="test")
    expect(page.get_by_role("heading", name="Off air")).to_be_visible()
    expect(page.locator("#stage")).to_be_hidden()
    assert "beans" not in page.content()

    broadcast.set_off_air(studio.town, False, by="test")
    expect(page.locator("#feed")).to_contain_text("The beans are up.")
    expect(page.locator("#stage")).to_be_visible()
    studio.refused(503)
