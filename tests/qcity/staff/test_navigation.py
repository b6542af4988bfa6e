"""One home and one bar for staff."""

import re

from django.test import Client

from audience import broadcast
from moderation import policy

LOGIN = {"username": "mo", "password": "a-test-password"}


def bar(page):
    return re.search(r'<header class="staff-bar">.*?</header>', page.text, re.DOTALL)[0]


def test_every_staff_page_has_the_bar_with_what_its_user_may_open_and_how_the_town_stands(town, staff):
    broadcast.set_off_air(town, True, by="mo")
    policy.set_mode("", "closed", by="mo")
    mo, cy = staff("Moderator"), staff("Curator")
    for client, links, paths in [
        (mo, "Dashboard Review Words Admin", ["/staff/", "/staff/review/", "/admin/", "/admin/world/town/"]),
        (cy, "Dashboard Towns Polls Admin", ["/staff/", f"/admin/world/town/{town.pk}/change/", "/staff/review/"]),
    ]:
        for path in paths:
            shown = bar(page := client.get(path))
            assert re.findall(r">(\w+)</a>", re.search("<nav.*</nav>", shown, re.DOTALL)[0]) == links.split()
            assert all(words in shown for words in ("Sign out", "Q City is off air", "Q City is closed"))
        assert page.status_code == 403 and "not for your account" in page.text


def test_the_printed_login_leads_to_the_dashboard(staff):
    staff("Moderator", "mo")
    for way, end in ("/admin/", "/staff/"), ("/staff/review/", "/staff/review/"):
        assert Client().post(Client().get(way).url, LOGIN).url == end


def test_going_off_air_survives_a_login_that_has_ended_or_changed(town, staff):
    mo = staff("Moderator", "mo")
    mo.logout()
    after_login = mo.post(mo.post("/staff/switch/", {"air": "off"}).url, LOGIN, follow=True)
    other_tab = Client(enforce_csrf_checks=True)
    other_tab.force_login(mo.user)
    for client, offer in (mo, after_login), (other_tab, other_tab.post("/staff/switch/", {"air": "off"})):
        main = offer.text.partition("<main")[2]
        assert "Go off air</button>" in main and not broadcast.air(town.pk).off_air
        client.post("/staff/switch/", dict(re.findall(r'name="(\w+)" value="(\w+)"', main)))
        assert broadcast.air(town.pk).off_air
        broadcast.set_off_air(town, False, by="mo")
