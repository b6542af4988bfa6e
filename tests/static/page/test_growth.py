"""What sleep changed, on the card and on the town page."""

from playwright.sync_api import expect

from agents.llm import config
from agents.models import Mind
from agents.sleep import adapters, report
from tests.static.page.studio import serious_faults


def test_the_card_and_the_town_page_show_growth(studio, monkeypatch):
    studio.step()
    mind = Mind.objects.get(resident__slug="odile")
    for day, reward in enumerate((0.1, 0.3, 0.2, 0.45), start=1):
        figures = {"reward": reward, "speech_rate": day / 10, "baselines": mind.baselines, "rethought": ["tomas"]}
        night = mind.nights.create(version=day, day=day, time=0, status="done", **figures)
    mind.adapters.create(version=1, night=night, day=4, base=config.PROFILES["tiny"].source, status="passed", through=0)
    lend = {"deed": "lend to Tomas", "to": "tomas"}
    ways = [lend | {"gain": -3.1, "because": "promise", "chosen": True}]
    ways.append({"deed": "ask for water", "to": "mina", "gain": 0.6, "because": "water", "chosen": False})
    taught = {"dream": {"ways": ways}, "changes": [lend | {"was": 0.61, "now": 0.24}]}
    mind.adapters.update(examples=[1, 2, 3], probe=[[0.6, 0.4]], bare_probe=[[0.5, 0.5]], **taught)
    # The server runs no model, so it serves no adapter. It is given the growth that it would tell of with one.
    monkeypatch.setattr(adapters, "usable", lambda mind: mind.adapters.all())
    grown = {"growth": report.growth(mind.resident, staff=False)}
    page = studio.page()
    page.route("**/residents/odile/?*", lambda route: route.fulfill(json=route.fetch().json() | grown))
    studio.watch("?follow=odile", page)
    growth = page.locator("#card-growth")
    page.get_by_role("button", name="Odile").first.click()
    expect(growth).to_contain_text("Went back over 3 choices, and learned from them. Thought again about Tomas.")
    expect(growth.get_by_role("figure")).to_contain_text("chose to lend to Tomas, and the promise was broken.")
    expect(growth.get_by_role("figure")).to_contain_text("ask for water when talking with Mina, and had plenty.")
    expect(growth).to_contain_text("Odile is now less likely to lend to Tomas (61% to 24%).")
    expect(growth.get_by_role("img")).to_have_count(2)
    expect(growth.get_by_role("img", name="Speech rate: 10% → 40%")).to_be_visible()
    assert not serious_faults(page)

    days = [{"day": 1, "divergence": 0.04}, {"day": 2, "divergence": 0.12}]
    drift = {"days": days, "residents": [{"name": "Odile", "drift": 0.2}, {"name": "Tomas", "drift": 0}]}
    page.route("**/api/**/stats/", lambda route: route.fulfill(json=route.fetch().json() | {"drift": drift}))
    page.goto(f"{studio.url}stats/")
    expect(page.locator("#drift-chart")).to_contain_text("lean differently 12% of the time")
    expect(page.locator("#drift-chart").get_by_role("meter")).to_have_count(2)
