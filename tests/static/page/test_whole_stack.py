"""A viewer, a browser and `qcity up` with a real language model."""

import re

from playwright.sync_api import expect

from tests.static.page.studio import write

MINUTES = 60_000


def test_a_typed_reply_is_heard_and_gets_its_receipt(stack, page):
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(stack.url)
    page.get_by_label("Resident to write to").select_option("sora")
    with page.expect_response(re.compile("/residents/sora/replies/"), timeout=MINUTES) as sending:
        write(page, "you should go and check the well", name="Ana")
    sent = sending.value

    slip = page.locator(".receipt[data-status=heard]")
    expect(slip).to_be_visible(timeout=5 * MINUTES)
    token = {"Authorization": sent.request.headers["authorization"]}
    influence = stack.http.get(f"/api/v1/replies/{sent.json()['id']}/", headers=token).json()["influence"]
    assert influence["by"] == "model"
    verdict = "Sora is acting on your message" if influence["changed"] else "Sora heard your message"
    expect(slip.get_by_role("heading")).to_have_text(verdict)
    assert slip.locator("dd").all_text_contents() == [*dict.fromkeys([influence["without"], influence["chosen"]])]
    shown = [int(meter.get_attribute("aria-valuenow")) for meter in slip.get_by_role("meter").all()]
    assert shown == [int(influence[key] * 100 + 0.5) for key in ("p_without", "p_with")]
    expect(page.locator("#feed .letter", has_text="Ana")).to_contain_text("you should go and check the well")
    assert not errors
