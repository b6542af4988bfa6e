"""Sound, subtitles and scores on the page."""

import numpy as np
from playwright.sync_api import expect

from qcity.engine import takedown
from qcity.voices import booth, recordings, script, synthesis
from tests.static.page.studio import aired
from world.terms import Fact, Move

SPY = """for (const act of ["start", "stop"]) {
    const real = AudioBufferSourceNode.prototype[act];
    AudioBufferSourceNode.prototype[act] = function () {
        document.body.dataset[this.loop ? "ambience" : "voice"] = `${act} ${Math.round(this.buffer.duration)}`;
        real.call(this);
    };
}"""


def test_the_page_is_silent_until_tapped_and_a_takedown_stops_the_voice_and_its_subtitle(studio):
    page, asked = studio.page(locale="ko-KR"), []
    page.add_init_script(SPY)
    page.on("request", lambda request: "/sound/" in request.url and asked.append(request.url))
    studio.watch(page=page)
    moved = {"beliefs": [{"resident": "liam", "was": 0, "now": 0.4}]}
    moved["regards"] = [{"resident": "liam", "for": "tomas", "change": -6}]
    studio.move("mina", "liam", Move("tell", fact=Fact("greedy", "tomas")), "He took the last drop.", **moved)
    aired(page, "He took the last drop.")
    expect(page.locator("#transcript .score")).to_have_text(
        ["Liam 씨의 믿음: 0% → 40%", "Liam 씨의 Tomas 씨에 대한 호감: −6"]
    )
    assert asked == []

    page.locator("#sound").click()
    expect(page.locator("body")).to_have_attribute("data-ambience", "start 5")
    words = studio.utter("Good morning.")
    tone = booth.as_mp3(synthesis.as_wav(0.1 * np.sin(np.arange(60 * synthesis.RATE) / 20)))
    recordings.keep(script.Cue("Good morning.", script.voice_of(studio.town.residents.get(slug="bea")), words), tone)
    speech = studio.emit("speech", resident="bea", text=words)
    expect(page.locator("body")).to_have_attribute("data-voice", "start 60")
    subtitle = studio.utter("좋은 아침.")
    studio.emit("subtitle", text=subtitle, about=speech.seq, language="ko")
    expect(page.locator("#bubble .translation")).to_have_text("번역 좋은 아침.")
    expect(page.locator("#transcript .translation")).to_have_count(1)

    takedown.retract([words, subtitle], by="staff:1", reason="test")
    expect(page.locator("body")).to_have_attribute("data-voice", "stop 60")
    assert "좋은 아침" not in page.content()

    studio.watch("?overlay", page)
    expect(page.locator("body")).to_have_attribute("data-ambience", "start 5")
