import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.hamlet import HAMLET, edited

WIDTH, HEIGHT = 14, 9
SET_UP = """
from django.contrib.auth.models import Group, User
from django.core.management import call_command
call_command("town", "load", {file!r})
cora = User.objects.create_user("cora", password="curates-the-town", is_staff=True)
cora.groups.add(Group.objects.get(name="Curator"))
"""
TEAR_DOWN = "from world.models import Town; Town.objects.filter(slug='hamlet').update(live=False)"


@pytest.fixture
def desk(stack, page, tmp_path):
    """A curator at the desk of a town so small that everyone sees everything. The stack's own town is left alone."""
    (tmp_path / "hamlet.yaml").write_text(edited(HAMLET[HAMLET.index("objects:") :], ""))
    stack.run("shell", "-c", SET_UP.format(file=str(tmp_path / "hamlet.yaml")))
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda m: m.type == "error" and "favicon" not in m.location["url"] and faults.append(m.text))
    page.set_default_timeout(60_000)
    page.goto(f"{stack.url}/admin/world/town/")
    page.get_by_label("Username").fill("cora")
    page.get_by_label("Password").fill("curates-the-town")
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("rowheader").get_by_role("link", name="Café Hamlet").click()
    yield page
    stack.run("shell", "-c", TEAR_DOWN)
    assert faults == []


def pixel(page, x, y):
    box = page.locator(".map svg[viewBox]").bounding_box()
    return box["x"] + (x + 0.5) * box["width"] / WIDTH, box["y"] + (y + 0.5) * box["height"] / HEIGHT


def drag(page, start, end):
    page.mouse.move(*pixel(page, *start))
    page.mouse.down()
    page.mouse.move(*pixel(page, *end))
    page.mouse.up()


def press(page, button, outcome):
    page.get_by_role("button", name=button, exact=True).click()
    expect(page.locator(".messagelist, .errornote")).to_contain_text(outcome, timeout=60_000)


def test_a_curator_places_an_object_and_a_resident_perceives_it(desk, stack):
    page = desk
    page.get_by_role("link", name="Add a type").click()
    page.get_by_label("Name").fill("brass gong")
    page.get_by_label("Sight").fill("A brass gong gleams by the road.")
    press(page, "Apply", "Applied: add object type")

    page.get_by_label("Object", exact=True).select_option("brass gong")
    page.mouse.click(*pixel(page, 5, 2))
    expect(page.locator(".map figcaption")).to_have_text("(5, 2) · grass · the red house")
    press(page, "Place", "Refused: Nobody can walk to (5, 2)")
    page.mouse.click(*pixel(page, 6, 5))
    press(page, "Place", "Applied: place the brass-gong at (6, 5)")
    assert [
        v["id"] for v in Axe().run(page, "#content").response["violations"] if v["impact"] in ("serious", "critical")
    ] == []

    def remembered():
        card = stack.http.get("/api/v1/towns/hamlet/residents/zoe/").json()
        return [memory for memory in card["memories"] if "A brass gong gleams by the road." in memory["text"]]

    assert stack.until(remembered, "Zoë to notice the gong")

    page.get_by_role("link", name="Add a place").click()
    page.get_by_label("Name").fill("the cafe")
    page.get_by_label("Kind").select_option("cafe")
    drag(page, (11, 3), (8, 1))
    press(page, "Apply", "Applied: add place")
    page.get_by_role("link", name="Paint the ground").click()
    drag(page, (1, 7), (4, 7))
    press(page, "Apply", "Applied: paint")
    town = stack.http.get("/api/v1/towns/hamlet/").json()
    assert town["places"][0] == {
        "slug": "cafe",
        "name": "the cafe",
        "kind": "cafe",
        "look": "",
        "x": 8,
        "y": 1,
        "w": 4,
        "h": 3,
        "door": [10, 4],
    }
    assert town["map"][7] == "T====..,,,.~~T"
