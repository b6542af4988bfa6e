"""The stage in 3D. WebGL is slow without a GPU, so the tests share one small picture and draw few frames."""

import io
import math

import pytest
from PIL import Image

from tests.static.town.rig import anchor, mount, odd_town, resident, shot_after, snapshot

WIDTH, HEIGHT = 240, 160
IN_3D = """async () => {
    const { openView } = await import("/town/3d/open.js");
    const make = await openView({ still: false, live: false }, () => {});
    stage.useView((canvas, troupe) => {
        window.view = make(canvas, troupe);
        return { camera: view.camera, renderer: { draw: (...frame) => (window.frame = frame) } };
    });
    window.picture = () => {
        wind(16);
        view.renderer.draw(...frame);
        return canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    };
}"""
COUNT = """([changes, [red, green, blue]]) => changes.map((change) => {
    stage.show({ ...town, ...change }, { jump: true });
    const near = (_, n, all) => n % 4 === 0 && Math.hypot(all[n] - red, all[n + 1] - green, all[n + 2] - blue) < 60;
    return picture().filter(near).length;
})"""
GREEN = {"shirt": "#00ff00", "skin": "#f2c09a", "hair_style": "bald", "accessory": "none"}
VILLAGE = snapshot(
    map=["." * 22] * 14,
    places=[
        {"slug": "hut", "kind": "home", "x": 2, "y": 2, "w": 4, "h": 4, "door": [3, 6]},
        {"slug": "well", "kind": "well", "x": 14, "y": 3, "w": 3, "h": 2, "door": [15, 5]},
    ],
    residents=[resident("ada", 3, 6) | {"home": "hut", "look": GREEN}, resident("bo", 13, 5), resident("cy", 18, 11)],
)


@pytest.fixture(scope="module")
def solid(browser):
    context = browser.new_context(viewport={"width": WIDTH, "height": HEIGHT})
    page = mount(context, VILLAGE)
    page.evaluate(IN_3D)
    yield page
    context.close()


@pytest.fixture
def page(solid):
    solid.evaluate("(start) => { stage.show((town = start), { jump: true }); stage.overview(); wind(4000); }", VILLAGE)
    yield solid
    assert not solid.errors


def drag(page, dx):
    page.mouse.move(WIDTH / 2, 10)
    page.mouse.down()
    page.mouse.move(WIDTH / 2 + dx, 10)
    page.mouse.up()


def test_a_click_follows_a_drag_goes_round_and_only_a_shift_drag_lets_go(page):
    head = anchor(page, "cy")
    page.mouse.click(head["x"], (head["y"] + head["feet"]) / 2)
    assert shot_after(page, "wind(4000)") == ("follow", "cy") and page.evaluate("picked") == ["cy"]
    yaw = page.evaluate("view.camera.now.yaw")

    drag(page, 100)
    assert shot_after(page, "wind(4000)") == ("follow", "cy")
    assert page.evaluate("view.camera.now.yaw") == pytest.approx(yaw - 0.6)
    assert anchor(page, "cy")["x"] == pytest.approx(WIDTH / 2, abs=1)

    page.keyboard.down("Shift")
    drag(page, -30)
    page.keyboard.up("Shift")
    assert shot_after(page, "wind(250)") == ("free", None)
    assert anchor(page, "cy")["x"] == pytest.approx(WIDTH / 2 - 30, abs=2)


def test_the_camera_swings_behind_a_walker_and_what_is_behind_it_is_out_of_shot(page):
    yaw = page.evaluate(
        """() => {
            stage.follow("cy");
            for (let x = 17; x > 8; x--) (change("cy", { x, trail: [[x, 11]] }), wind(1000));
            return view.camera.now.yaw;
        }"""
    )
    assert yaw == pytest.approx(math.pi / 2, abs=0.4), "she walks west, so it stands to the east"
    assert page.evaluate("stage.point(2000, 180)")["visible"] is False


def test_a_home_opens_on_its_sleeper_and_a_wall_gives_way_to_whoever_is_behind_it(page):
    ada, *others = VILLAGE["residents"]
    asleep, behind = ada | {"indoors": True, "verb": "sleep"}, ada | {"y": 1}
    page.evaluate("stage.follow('ada'); wind(16); stage.turnBy(0, -200)")
    changes = [{"residents": [one, *others]} for one in (asleep, behind)]
    assert min(page.evaluate(COUNT, [changes, [0, 235, 0]])) > 50

    page.evaluate("stage.overview()")
    assert page.evaluate(COUNT, [changes[:1], [0, 235, 0]])[0] < 20, "from afar the roof is on"


def test_the_water_and_the_lights_tell_the_well_s_level_and_the_hour(page):
    page.evaluate("stage.follow('bo')")
    levels = [{"well": {"level": level, "capacity": 100}} for level in (0, 30, 100)]
    empty, low, full = page.evaluate(COUNT, [levels, [0x3F, 0xB4, 0xF0]])
    assert empty < low < full

    page.evaluate("stage.follow('ada')")
    unlit = [{"time": 23 * 3600, "places": [VILLAGE["places"][0]], "residents": VILLAGE["residents"][:1]}]
    asleep = [VILLAGE["residents"][0] | {"home": "elsewhere"}]
    lit, dark = page.evaluate(
        COUNT, [[*unlit, unlit[0] | {"time": 27 * 3600, "residents": asleep}], [0xFD, 0xE3, 0x8A]]
    )
    assert lit > dark + 50


def test_an_easel_shows_its_picture_and_loses_it_when_it_is_taken_down(page):
    picture = io.BytesIO()
    Image.new("RGB", (40, 30), "#ff00ff").save(picture, "PNG")
    answers = [{"body": picture.getvalue()}, {"body": "gone"}]
    page.route("**/picture.jpg", lambda route: route.fulfill(**answers.pop(0)))
    objects = [{"id": 1, "type": "notice", "x": 16, "y": 11, "holder": None, "picture": "/picture.jpg"}]
    page.evaluate("(objects) => { stage.show((town = { ...town, objects })); stage.follow('cy'); }", objects)

    def pixels_once(painted):
        sprite = "frame[0].fixtures.all[0].frames[0].getContext('2d').getImageData(16, 15, 1, 1).data[1]"
        page.wait_for_function(f"({sprite} === 0) === {str(painted).lower()}", polling=20)
        return page.evaluate(COUNT, [[{}], [245, 0, 245]])[0]

    assert pixels_once(True) > 500
    page.evaluate("import('/town/art/easel.js').then(({ rehang }) => rehang())")
    assert pixels_once(False) == 0


def test_under_reduced_motion_the_camera_cuts_and_nothing_stirs_even_in_rain(page):
    moved, yaws = page.evaluate(
        """() => {
            const { camera, renderer } = view, yaws = new Set();
            camera.still = true;
            stage.show((town = { ...town, weather: "rainy" }), { jump: true });
            stage.follow("cy");
            wind(16);
            for (let x = 17; x > 14; x--) (change("cy", { x, trail: [[x, 11]] }), wind(1000), yaws.add(camera.now.yaw));
            wind(1000);
            const [first, second] = [0, 5000].map((later) => {
                renderer.draw(frame[0], camera, 0, frame[3] + later);
                return canvas.toDataURL();
            });
            camera.still = false;
            return [first !== second, yaws.size];
        }"""
    )
    assert (moved, yaws) == (False, 1)


def test_a_slow_device_gets_fewer_pixels_until_it_keeps_up(page):
    widths = page.evaluate(
        """async () => {
            const resolution = new (await import("/town/3d/resolution.js")).Resolution();
            return [[5000, 1], [33, 999], [200, 999], [16, 2000]].map(([ms, frames]) => {
                for (let n = 0; n < frames; n++) resolution.pace(ms);
                return resolution.of({ width: 1200, height: 1200, ratio: 3 })[0];
            });
        }"""
    )
    assert widths == [800, 800, 320, 800]


def test_any_footprint_work_and_good_is_modelled_in_few_draws_and_a_new_map_frees_the_old(page):
    town = odd_town()
    looks = [("home", "ship"), ("cafe", "tavern"), ("well", "barrel")]
    town["places"] += [
        {"slug": look, "kind": kind, "look": look, "x": 12, "y": n * 5, "w": 1 + n, "h": 3 - n, "door": [12, 0]}
        for n, (kind, look) in enumerate(looks)
    ]
    states = [("begun", 0), ("begun", 70), ("finished", 100), ("worn", 100)]
    town["projects"] = [
        {"slug": f"{name}{n}", "name": name, "place": "plaza1", "lead": "go", "status": status, "percent": percent}
        for name in ("pump", "spring", "plot", "bandstand")
        for n, (status, percent) in enumerate(states)
    ]
    town["goods"] = [{"slug": "spade", "name": "", "at": "plaza1", "holder": None, "for_sale": True}]
    town |= {"office": {"place": "plaza1", "law": "rations", "election": {"count": 0}}, "weather": "rainy"}
    calls, sound, textures = page.evaluate(
        """(odd) => {
            const { gl, world } = view.renderer, numbers = [];
            picture();
            const before = gl.info.memory.textures;
            stage.show(odd, { jump: true });
            picture();
            world.traverse(({ geometry }) => geometry && numbers.push(...Object.values(geometry.attributes)));
            const sound = numbers.every(({ array }) => array.every(Number.isFinite)), { calls } = gl.info.render;
            stage.show(town, { jump: true });
            picture();
            return [calls, sound, gl.info.memory.textures - before];
        }""",
        town,
    )
    assert sound and textures == 0
    assert calls <= 2 * (len(town["residents"]) + len(town["projects"]) + 15), "each once more for its shadow"
