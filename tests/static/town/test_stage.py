"""The stage alone, on the default town, with a clock that the test winds."""

import pytest

from tests.static.town.rig import anchor, mount, odd_town, resident, shot_after, snapshot


@pytest.fixture
def rig(browser):
    contexts = []

    def open_stage(town=None, *, still=False, width=640, height=400, ratio=1):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, device_scale_factor=ratio))
        return mount(contexts[-1], town or snapshot(), still)

    yield open_stage
    for context in contexts:
        context.close()


def test_a_click_follows_a_drag_frees_and_the_wheel_zooms(rig):
    page = rig()
    head = anchor(page, "bo")
    page.mouse.click(head["x"], head["y"] + 8)
    assert shot_after(page, "wind(3000)") == ("follow", "bo")
    assert anchor(page, "bo")["x"] == pytest.approx(320, abs=1)

    page.mouse.move(320, 200)
    page.mouse.down()
    page.mouse.move(380, 200, steps=2)
    page.mouse.up()
    assert shot_after(page, "wind(250)") == ("free", None)
    assert anchor(page, "bo")["x"] == pytest.approx(380, abs=1)
    assert page.evaluate("picked") == ["bo"]

    page.dispatch_event("canvas", "wheel", {"deltaY": -100, "clientX": 380, "clientY": 200})
    page.evaluate("wind(3000)")
    assert anchor(page, "bo")["x"] == pytest.approx(380, abs=1)
    assert anchor(page, "bo")["x"] - anchor(page, "ada")["x"] == pytest.approx(15 * 16 * 3)
    assert not page.errors


def test_the_director_opens_wide_holds_a_shot_and_leaves_sleepers(rig):
    page = rig(width=320, height=200)
    news = "stage.notice({{type: 'gave', salience: {}, data: {{resident: '{}'}}}});".format
    assert shot_after(page, news(6, "bo") + "wind(1000)") == ("auto", None)
    assert shot_after(page, "wind(3500)") == ("auto", "bo")
    assert shot_after(page, news(10, "cy") + "wind(2000)") == ("auto", "bo")
    assert shot_after(page, "wind(4500)") == ("auto", "cy")
    assert shot_after(page, "stage.feature(['ada'], 4); wind(250)") == ("auto", "ada")
    assert anchor(page, "ada")["visible"]
    sleep = "for (const {slug} of town.residents) change(slug, {indoors: true, verb: 'sleep'});"
    assert shot_after(page, sleep + "wind(30000)") == ("auto", None)
    assert shot_after(page, "stage.follow('bo'); stage.feature(['ada'], 4); wind(500)") == ("follow", "bo")
    assert not page.errors


def test_a_walk_goes_round_the_corner_of_its_trail(rig):
    page = rig()
    steps = page.evaluate(
        """() => {
            stage.overview();
            const start = stage.anchor("ada");
            change("ada", {x: 21, y: 20, trail: [[21, 19], [21, 20]]});
            stage.show(town);
            const seen = [400, 400, 900].map((ms) => (wind(ms), stage.anchor("ada")));
            return seen.map(({x, y}) => [x - start.x, y - start.y]);
        }"""
    )
    tile = (anchor(page, "bo")["x"] - anchor(page, "cy")["x"]) / 11
    assert 0 < steps[0][0] < tile and steps[0][1] == 0
    assert steps[1][0] == pytest.approx(tile) and 0 < steps[1][1] < tile
    assert steps[2] == pytest.approx([tile, tile])


def test_a_frame_that_throws_does_not_stop_the_next(rig):
    page = rig()
    before, during, after = page.evaluate(
        """() => {
            const ctx = canvas.getContext("2d"), before = drawn;
            ctx.drawImage = () => { throw new Error("lost"); };
            wind(750);
            const during = drawn;
            delete ctx.drawImage;
            wind(250);
            return [before, during, drawn];
        }"""
    )
    assert before == during == after - 1
    assert len(page.errors) == 1


def test_a_phone_fits_the_town_and_a_close_shot_has_whole_pixels(rig):
    corners = [resident("nw", 0, 2), resident("se", 47, 33), resident("ada", 20, 19), resident("bo", 21, 19)]
    page = rig(snapshot(residents=corners), still=True, width=390, height=460, ratio=2.625)
    assert anchor(page, "nw")["visible"] and anchor(page, "se")["visible"]
    page.evaluate("stage.follow('ada'); wind(16)")
    assert anchor(page, "ada")["x"] == pytest.approx(195, abs=1), "reduced motion cuts"
    scale = (anchor(page, "bo")["x"] - anchor(page, "ada")["x"]) * 2.625 / 16
    assert scale > 4 and scale == pytest.approx(round(scale))


def test_any_footprint_look_verb_and_weather_draws(rig):
    page = rig(odd_town())
    pictures = page.evaluate(
        """() => [[6, "clear"], [12, "cloudy"], [12, "windy"], [19, "rainy"], [24, "clear"]].map(([hour, weather]) => {
            stage.show({...town, time: hour * 3600, weather}, {jump: true});
            stage.notice({type: "heard", salience: 8, data: {resident: "go", changed: true}});
            wind(250);
            return canvas.getContext("2d").getImageData(0, 0, 640, 400).data.reduce((sum, byte) => sum + byte);
        })"""
    )
    assert not page.errors
    assert pictures[4] < pictures[3] < pictures[0], "night is darker than dusk, and dusk in rain than dawn"


def test_any_work_rises_in_stages_and_goods_the_ballot_box_and_the_law_stand_on_clear_ground(rig):
    projects = [
        {"slug": slug, "name": slug, "place": "plaza", "lead": "ada", "status": "begun", "percent": 0}
        for slug in ("pump", "spring", "plot", "bandstand")
    ]
    goods = [
        {
            "slug": slug,
            "name": slug,
            "at": "plaza",
            "holder": holder,
            "hidden": slug == "barrel",
            "for_sale": not holder,
        }
        for slug, holder in (("barrel", "bo"), ("spade", "bo"), ("astrolabe", None))
    ]
    office = {"place": "plaza", "law": "rations", "election": {"count": 18 * 3600}}
    page = rig(snapshot(projects=projects, goods=goods, office=office))

    standing = page.evaluate("stage.fixtures().map(({key, x, y}) => [key, x, y])")
    assert [key for key, _, _ in standing[4:]] == ["ballot:", "law:", "good:barrel", "good:astrolabe"]
    assert len({(x, y) for _, x, y in standing}) == 8
    stages = [{"percent": percent} for percent in (0, 20, 50, 80)] + [{"status": "finished"}, {"status": "worn"}]
    pictures = page.evaluate(
        """(stages) => stages.flatMap((change) => {
            stage.show({...town, projects: town.projects.map((project) => ({...project, ...change}))});
            wind(16);
            return stage.fixtures().slice(0, 4).map(({frames}, at) => at + frames[0].toDataURL());
        })""",
        stages,
    )
    assert len(set(pictures)) == 4 * len(stages)
    assert not page.errors
