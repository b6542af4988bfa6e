"""The stage alone, with a clock that the test winds."""

import yaml

from tests import ROOT

TOWN = yaml.safe_load((ROOT / "world/towns/qcity.yaml").read_text())
PAGE = '<body style="margin: 0"><canvas style="display: block; width: 100vw; height: 100vh"></canvas>'
RIG = """async ([town, reducedMotion]) => {
    let now = 1, waiting = [];
    performance.now = () => now;
    window.requestAnimationFrame = (callback) => waiting.push(callback);
    window.wind = (ms) => {
        for (const until = now + ms; now < until; ) {
            now += Math.min(250, until - now);
            for (const callback of waiting.splice(0)) callback(now);
        }
    };
    Object.assign(window, { town, picked: [], shots: [], drawn: 0, canvas: document.querySelector("canvas") });
    const { createStage } = await import("/town/stage.js");
    window.stage = createStage(canvas, {
        reducedMotion, onPick: (slug) => picked.push(slug),
        onCamera: (shot) => shots.push(shot), onFrame: () => drawn++,
    });
    window.change = (slug, fields) => {
        const residents = window.town.residents.map((one) => (one.slug === slug ? { ...one, ...fields } : one));
        stage.show((window.town = { ...window.town, residents }));
    };
    await new Promise((sized) => new ResizeObserver(sized).observe(canvas));
    stage.show(town, { jump: true });
    wind(16);
}"""


def resident(slug, x, y):
    return {"slug": slug, "look": {}, "x": x, "y": y, "trail": [], "verb": "idle", "target": "", "feeling": ""}


def snapshot(**changes):
    return {
        "time": 10 * 3600,
        "weather": "clear",
        "well": {"level": 30, "capacity": 100},
        "farm": {"growth": 50, "moisture": 50, "food": 5},
        "map": TOWN["map"].split(),
        "places": TOWN["places"],
        "objects": [],
        "residents": [resident("ada", 20, 19), resident("bo", 35, 18), resident("cy", 24, 9)],
    } | changes


def odd_town():
    """Every kind of place at odd sizes, every verb, and looks that make no sense."""
    sizes = [(1, 1), (2, 4), (7, 2)]
    kinds = ["home", "cafe", "market", "workshop", "well", "plaza", "fields", "grove"]
    places = [
        {"slug": f"{kind}{w}", "kind": kind, "x": column * 4, "y": row * 2, "w": w, "h": h, "door": [0, 0]}
        for row, kind in enumerate(kinds)
        for column, (w, h) in enumerate(sizes)
    ]
    verbs = [
        "go",
        "draw",
        "drink",
        "give",
        "eat",
        "wash",
        "work",
        "rest",
        "sleep",
        "talk",
        "use",
        "pick_up",
        "put_down",
        "read",
        "post",
        "idle",
        "constructor",
    ]
    looks = [None, {"skin": "red", "hair_style": "__proto__", "accessory": 7}, {"shirt": "#102030"}]
    residents = [resident(verb, n % 16, n) | {"verb": verb, "look": looks[n % 3]} for n, verb in enumerate(verbs)]
    objects = [
        {"id": n, "type": "anything", "x": 1, "y": 1, "holder": holder} for n, holder in enumerate([None, "use"])
    ]
    town = snapshot(map=[".*,=#T~f" * 2] * 18, places=places, residents=residents, objects=objects)
    return town | {"well": {"level": 0, "capacity": 0}}


def mount(context, town, still=False):
    page = context.new_page()
    page.errors = []
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.route("**/", lambda route: route.fulfill(content_type="text/html", body=PAGE))
    page.route("**/*.js", lambda route: route.fulfill(path=ROOT / "static" / route.request.url.split("/", 3)[3]))
    page.goto("http://localhost/")
    page.evaluate(RIG, [town, still])
    return page


def anchor(page, slug):
    return page.evaluate("(slug) => stage.anchor(slug)", slug)


def shot_after(page, script):
    shot = page.evaluate(f"() => {{ {script}; return shots.at(-1); }}")
    return shot["mode"], shot["resident"]
