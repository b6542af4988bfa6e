from playwright.sync_api import expect

from audience.polls import hosting
from qcity.engine import publisher
from tests.audience.polls.test_predictions import debt, settle
from tests.static.page.studio import PHONE, serious_faults


def test_on_a_phone_a_newcomer_votes_sees_it_happen_and_calls_an_ending(studio):
    town = studio.town
    debt(town)
    page = studio.watch(device=PHONE)
    poll = page.locator("#poll")
    expect(poll).to_be_hidden()
    hosting.open_poll(town, ["rain", "feast", "pedlar"], 900, by="host")
    publisher.publish(town.pk)
    expect(page.locator("#poll-left")).to_contain_text("1")
    expect(poll.get_by_role("button", name="A pedlar")).to_be_in_viewport(ratio=1)
    poll.get_by_role("button", name="Rain").tap()
    page.get_by_label("Name to show").fill("<b>Ana</b>")
    page.keyboard.press("Enter")
    expect(poll.get_by_role("button", pressed=True)).to_have_text("Rain on the fields100%")

    page.get_by_text("Call the ending").tap()
    call = page.locator("#calls > li", has_text="Will Liam give Mina")
    expect(call).to_contain_text("Closes in")
    call.get_by_role("button", name="Yes, in time").tap()
    expect(call).to_contain_text("Your call is in.")
    settle(town, kept=True)
    hosting.end_now(town, 1, cancel=False, by="host")
    studio.step()
    expect(poll).to_contain_text("Viewers chose: Rain on the fields")
    expect(call).to_contain_text("You called it: 2 points.")
    expect(page.locator("#standings .me")).to_contain_text("1/1")
    assert not page.locator("#standings b").count() and not serious_faults(page)
