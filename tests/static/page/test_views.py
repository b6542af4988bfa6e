"""The switch between the flat picture and 3D, under the page's own Content-Security-Policy."""

from playwright.sync_api import expect

from tests.static.page.studio import aired

SMALL = {"viewport": {"width": 390, "height": 600}}
WATCH_WEBGL = """{
    const get = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        if (kind !== "webgl2") return get.call(this, kind, ...rest);
        if (!window.allowed) return null;
        // Counted and not drawn, which takes seconds without a GPU.
        const drawElements = () => (document.body.dataset.drawn = "");
        return (window.webgl = Object.assign(get.call(this, kind, ...rest), { drawElements }));
    };
}"""


def test_3d_is_fetched_only_when_chosen_and_gives_way_to_2d_with_a_reason(studio):
    page, fetched = studio.page(SMALL), []
    page.on("request", lambda request: fetched.append(request.url))
    page.add_init_script(WATCH_WEBGL)
    studio.watch(page=page)
    switch = page.get_by_role("button", name="3D view")
    expect(page.locator(".tag:not(.away)").first).to_be_attached()
    assert not [url for url in fetched if "/3d/" in url or "/three/" in url]

    switch.click()
    aired(page, "3D needs WebGL 2")
    expect(switch).to_have_attribute("aria-pressed", "false")
    assert not [url for url in fetched if "/three/" in url] and "view" not in page.url

    page.evaluate("window.allowed = true")
    switch.click()
    expect(page.locator("body[data-drawn]")).to_be_attached()
    assert page.url.endswith("?view=3d")

    page.evaluate("webgl.getExtension('WEBGL_lose_context').loseContext()")
    aired(page, "The browser stopped the 3D graphics")
    expect(switch).to_have_attribute("aria-pressed", "false")
    assert "view" not in page.url
