import base64
import io
import json
import shutil
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command
from PIL import Image

from agents.llm import hub, images, registry, sight, usage, vision, vision_process
from agents.llm.seam import ModelError, Unavailable
from qcity.launcher import doctor
from tests.agents.llm.endpoint import Endpoint, completion
from tests.support.photos import BLUE, RED, WHITE, encoded, flag, near, phone_photo

SERVED = '[jobs]\nsee = "eyes"\n[models.eyes]\nbackend = "openai"\nurl = "{}"\nmodel = "vl"\n'


def corners(raw):
    image = Image.open(io.BytesIO(images.as_jpeg(raw)))
    return image.size, image.getpixel((2, 2)), image.getpixel((image.width - 3, image.height - 3))


def test_a_phones_photo_comes_out_upright_small_and_without_its_place():
    size, first, last = corners(raw := phone_photo())
    assert size == (512, 1024) and near(first, RED) and near(last, BLUE)
    assert b"Acme Phone" in raw and b"at home" in raw
    kept = images.as_jpeg(raw)
    assert b"Acme Phone" not in kept and b"at home" not in kept and not Image.open(io.BytesIO(kept)).getexif()


def see_through():
    image = flag().convert("RGBA")
    image.paste((0, 0, 0, 0), (32, 0, 64, 32))
    return image


@pytest.mark.parametrize(
    ("raw", "first", "last"),
    [
        (encoded(flag().convert("CMYK"), "JPEG"), RED, BLUE),
        (encoded(flag(), "JPEG", icc_profile=b"no profile", exif=b"Exif\0\0broken"), RED, BLUE),
        (encoded(flag(), "MPO", save_all=True, append_images=[flag().rotate(180)]), RED, BLUE),
        (encoded(flag(), "GIF", save_all=True, append_images=[flag().rotate(180)]), RED, BLUE),
        (encoded(flag(), "WEBP", save_all=True, append_images=[flag().rotate(180)]), RED, BLUE),
        (encoded(flag(), "AVIF"), RED, BLUE),
        (encoded(see_through(), "PNG"), RED, WHITE),
        (encoded(see_through(), "GIF"), RED, WHITE),
        (encoded(Image.new("I;16", (64, 32), 0x8000), "PNG"), (128,) * 3, (128,) * 3),
    ],
    ids=["cmyk", "bad tags", "mpo", "animated gif", "animated webp", "avif", "alpha", "gif alpha", "16 bits"],
)
def test_pictures_as_programs_save_them_keep_their_colours(raw, first, last):
    size, *found = corners(raw)
    assert size == (64, 32) and near(found[0], first) and near(found[1], last)


def claiming(width, height):
    """A small file whose header promises a large picture."""
    raw = encoded(flag(), "JPEG")
    at = raw.index(b"\xff\xc0") + 5
    return raw[:at] + height.to_bytes(2) + width.to_bytes(2) + raw[at + 4 :]


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (claiming(6000, 5000), "25 megapixels, and this one is 6,000 by 5,000"),
        (claiming(60000, 60000), "25 megapixels"),
        (phone_photo()[:-2000], "cut short"),
        (encoded(flag(), "PNG")[:-40], "cut short"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "not a JPEG"),
        (b"", "not a JPEG"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_usable_picture_is_refused_with_its_cause(raw, cause):
    with pytest.raises(images.BadImage, match=cause):
        images.as_jpeg(raw)


@pytest.fixture
def eyes(configure, db):
    server = Endpoint()
    configure(SERVED.format(server.url))
    yield server
    server.close()


def test_a_served_model_gets_the_cleaned_picture_and_is_charged_for_it(eyes, configure):
    eyes.answer = lambda body: completion("The image shows a **red** flag. It is flat.", completion_tokens=9)
    assert sight.describe(phone_photo(), language="ko") == "A red flag."
    picture, question = eyes.bodies[0]["messages"][-1]["content"]
    kind, _, data = picture["image_url"]["url"].partition(",")
    assert (kind, base64.b64decode(data)) == ("data:image/jpeg;base64", images.as_jpeg(phone_photo()))
    assert question["text"].endswith("Write only in Korean.")
    [spent] = usage.table("model", "job")
    assert (spent["model"], spent["job"]) == ("eyes", "see") and spent["tokens"] > 1000
    configure(SERVED.format(eyes.url) + "daily_tokens = 500\n")
    with pytest.raises(Unavailable, match="daily cap"):
        sight.describe(phone_photo())


def test_the_check_finds_out_a_server_that_refuses_or_drops_the_picture(eyes):
    def check(answer):
        eyes.answer = lambda body: answer
        call_command("models", "check", "eyes", stdout=said, stderr=io.StringIO())

    said = io.StringIO()
    check(completion("A red circle."))
    for answer in completion("I see no picture here."), (400, {"error": {"message": "vl takes no images"}}):
        with pytest.raises(CommandError, match="could not be described by: eyes"):
            check(answer)
    assert all(words in said.getvalue() for words in ('"A red circle."', "may not see", "vl takes no images"))


def test_sight_is_chosen_apart_from_the_models_that_minds_keep(configure, settings):
    assert sight.model() == "smolvlm" and "smolvlm" not in registry.names()
    assert "SmolVLM-256M" in next(doctor._sight()).detail
    configure(SERVED.format("http://127.0.0.1:8749/v1") + 'api_key_env = "QCITY_UNSET"\n')
    assert (sight.model(), registry.configuration().jobs, next(doctor._sight()).level) == ("eyes", {}, "problem")
    for text, cause in ('see = "fast"', "cannot see"), ('speak = "smolvlm"', "only describes pictures"):
        configure(f"[jobs]\n{text}")
        with pytest.raises(ModelError, match=cause):
            sight.model()
    configure('[jobs]\nsee = ""')
    assert sight.model() == ""
    with pytest.raises(ModelError, match="turned the job off"):
        sight.describe(phone_photo())
    configure("")
    settings.QCITY_PROFILE = "instinct"
    assert sight.model() == ""


def test_a_local_model_of_another_family_is_refused(configure, db, tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "llava"}')
    configure(f'[jobs]\nsee = "mine"\n[models.mine]\nbackend = "transformers"\nsource = "{tmp_path}"')
    with pytest.raises(ModelError, match="not a SmolVLM"):
        sight.describe(phone_photo())


def test_smolvlms_own_processor_gives_one_tile_to_a_model_of_its_shape(configure, db, tmp_path, monkeypatch):
    """Its real weights would take a quarter of a minute, so these are few and random, and are run in this process."""
    import torch
    from transformers import Idefics3Config, Idefics3ForConditionalGeneration

    source = registry.configuration().models["smolvlm"].source
    for name in {"config.json", *vision.FILES} - {"model.safetensors"}:
        shutil.copyfile(hub.fetch(source, name), tmp_path / name)
    shape, small = json.loads((tmp_path / "config.json").read_text()), {"hidden_size": 36, "num_hidden_layers": 1}
    for part in "text_config", "vision_config":
        shape[part] |= small | {"intermediate_size": 8, "head_dim": 4}
    torch.manual_seed(0)
    Idefics3ForConditionalGeneration(Idefics3Config(**shape)).save_pretrained(tmp_path)
    configure(f'[jobs]\nsee = "mine"\n[models.mine]\nbackend = "transformers"\nsource = "{tmp_path}"\nthreads = 1')
    monkeypatch.setattr(
        vision.VisionBackend, "_run", lambda _, job, __: json.dumps(vision_process.look(json.loads(job)))
    )
    assert sight.describe(phone_photo())
    assert 64 < usage.table("job")[0]["evaluated"] < 2 * 64


def test_nothing_is_imported_for_sight_until_it_is_used():
    code = (
        "import sys, django; django.setup(); import qcity.urls, agents.llm.sight as sight; sight.model();"
        "print(*{'PIL', 'torch', 'transformers', 'agents.llm.vision_process'} & sys.modules.keys())"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
