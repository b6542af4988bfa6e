"""A picture on an object, from the curator's browser to a viewer's."""

import io
import random

from django.conf import settings
from PIL import Image
from playwright.sync_api import expect

from moderation import review
from qcity.engine import tick
from tests.static.page.studio import serious_faults
from tests.support.photos import encoded


def test_a_large_photo_is_shrunk_to_be_sent_and_a_viewer_sees_it_until_it_is_taken_down(studio, admin_client):
    town, page = studio.town, studio.page()
    session = admin_client.cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": studio.site}])
    page.goto(f"{studio.site}/admin/world/thing/{town.things.get(number=1).pk}/change/")
    noise = encoded(Image.frombytes("RGB", (1280, 640), random.Random(1).randbytes(3 * 1280 * 640)), "PNG")
    chooser = page.get_by_label("Picture", exact=True)
    chooser.set_input_files({"name": "snow.png", "mimeType": "image/png", "buffer": noise})
    expect(chooser).to_have_js_property("validationMessage", "")
    page.get_by_label("What the picture shows").fill("Coloured snow.")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#objects")).to_contain_text("Coloured snow.")
    picture = town.pictures.get()
    assert len(noise) > 2_000_000 and Image.open(io.BytesIO(picture.jpeg)).size == (1024, 512)

    tick.run(town.pk)
    page.goto(f"{studio.site}/towns/{town.slug}/")
    page.get_by_role("button", name="Pictures in town").click()
    expect(page.get_by_role("img", name="Coloured snow.")).to_have_js_property("naturalWidth", 1024)
    assert not serious_faults(page)
    review.take_down([picture.utterance], by="mo", reason="")
    expect(page.locator("#gallery")).to_be_hidden()
    expect(page.get_by_role("button", name="Pictures in town")).to_be_hidden()
    studio.refused(404)
