"""Stages happenings in a town, and opens pages on it."""

import json
import time

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from moderation import gate
from moderation.verdicts import Verdict
from qcity.engine import publisher
from tests.support.towns import arrange, step
from world import scene, snapshots
from world.story import chronicle
from world.story.acts import ACTS
from world.story.threads import Observer
from world.terms import pack

PATIENCE = 45_000
DESKTOP = {"viewport": {"width": 960, "height": 600}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
# Sixty frames a second without a GPU would take a core from the server under test.
FEW_FRAMES = """{
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (draw) => setTimeout(() => request(draw), 120);
}"""
# Captions and notices pass in seconds, which a test on a busy machine may miss, so the page keeps a list of them.
AIRED = """{
    window.aired = new Set();
    new MutationObserver(() => {
        const texts = ["bubble", "caption", "notice"].map((id) => document.getElementById(id)?.textContent ?? "");
        aired.add(JSON.stringify(texts));
    }).observe(document, {childList: true, subtree: true});
}"""


class Studio:
    def __init__(self, town, site, browser):
        self.town, self.site, self.browser = town, site, browser
        self.url = f"{site}/towns/{town.slug}/"
        self.errors = []
        self._contexts = []
        snapshots.store(town)

    def page(self, device=DESKTOP, **options):
        """A new visitor. Whatever their console complains of fails the test."""
        context = self.browser.new_context(**{"locale": "en-GB", **device, **options})
        context.set_default_timeout(PATIENCE)
        context.add_init_script(FEW_FRAMES + AIRED)
        self._contexts.append(context)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        return page

    def watch(self, query="", page=None, **options):
        page = page or self.page(**options)
        page.goto(self.url + query)
        expect(page.locator("body.tuned")).to_be_attached()
        return page

    def close(self):
        for context in self._contexts:
            context.close()

    def refused(self, *statuses):
        """Chromium logs each refused request as an error; a test that provokes one says so here."""
        self.errors[:] = [error for error in self.errors if not any(f"status of {code}" in error for code in statuses)]

    def step(self, ticks=1):
        step(self.town, ticks)
        return self.snapshot()

    def snapshot(self):
        self.town.refresh_from_db()
        return snapshots.current(self.town)

    def utter(self, text, kind="speech"):
        return gate.record(text, Verdict("approve", 0.0, []), kind=kind, author="staff:1", scope=self.town.slug).pk

    def emit(self, type, salience=5, **data):
        with scene.hold(self.town.pk) as held:
            event = held.emit(type, salience, **data)
        publisher.publish(self.town.pk)
        return event

    def say(self, resident, text, type="speech", **data):
        return self.emit(type, resident=resident, text=self.utter(text, type), **data)

    def move(self, resident, listener, move, text=None, **data):
        """A move, with the speech that it gives if it has words."""
        said, who = text and self.utter(text), {"resident": resident, "to": listener}
        with scene.hold(self.town.pk) as held:
            salience = ACTS[move.act].salience
            event = chronicle.record(held, "move", salience, listener=listener, text=said, **who, **pack(move), **data)
            if said:
                held.emit("speech", salience, text=said, tone="neutral", move=event.seq, **who)
            observer = Observer(held)
            observer.follow()
            observer.save()
        publisher.publish(self.town.pk)
        return event

    def change(self, residents=None, **fields):
        arrange(self.town, residents, **fields)
        publisher.publish(self.town.pk)


def on_screen(page):
    """The snapshot that the page is showing."""
    return page.evaluate("import('/static/page/watch.js').then(({broadcast}) => broadcast.snapshot)")


def wait_for_seq(page, seq):
    page.evaluate(
        """async ([seq, patience]) => {
            const {broadcast} = await import('/static/page/watch.js');
            const deadline = performance.now() + patience;
            while (broadcast.snapshot.seq !== seq) {
                if (performance.now() > deadline) throw new Error(`At ${broadcast.snapshot.seq}, not ${seq}.`);
                await new Promise((done) => setTimeout(done, 20));
            }
        }""",
        [seq, PATIENCE],
    )


def aired(page, text):
    """Wait until `text` has been on the picture. Returns every [bubble, caption, notice] shown so far."""
    deadline = time.monotonic() + PATIENCE / 1000
    while True:
        shown = [json.loads(texts) for texts in page.evaluate("[...aired]")]
        if any(text in part for texts in shown for part in texts):
            return shown
        assert time.monotonic() < deadline, f"{text!r} never aired: {shown}"
        page.wait_for_timeout(50)


def write(page, text, name=None):
    page.get_by_label("Your message").fill(text)
    page.keyboard.press("Enter")
    if name:
        expect(page.locator("#viewer-name")).to_be_focused()
        page.keyboard.insert_text(name)
        page.keyboard.press("Enter")


def serious_faults(page):
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    return [
        (fault["id"], [node["target"] for node in fault["nodes"]])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]
