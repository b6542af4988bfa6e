"""Picture files, as cameras and programs save them."""

import io

from PIL import ExifTags, Image

from moderation.verdicts import Verdict
from qcity.pictures import hanging
from world import scene

RED, BLUE, WHITE = (220, 30, 30), (30, 30, 220), (255, 255, 255)


def flag(width=64, height=32):
    """Red on the left and blue on the right."""
    image = Image.new("RGB", (width, height), RED)
    image.paste(BLUE, (width // 2, 0, width, height))
    return image


def encoded(image, format, **options):
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def phone_photo():
    """Taken upright, so stored on its side, with the place where it was taken."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Model] = 6, "Acme Phone"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (37.0, 33.0, 58.0)
    return encoded(flag(1200, 600), "JPEG", exif=exif, comment="at home")


def near(colour, wanted):
    return all(abs(one - other) < 16 for one, other in zip(colour, wanted, strict=True))


def hung(town):
    """Puts a described picture on one of the town's objects, and returns its key."""
    picture = hanging.store(town, encoded(flag(), "JPEG"), author="staff:1")
    hanging.describe(picture, "A flag.", Verdict("approve"), "en", author="staff:1")
    with scene.hold(town.pk) as held:
        next(iter(held.things.values())).picture = picture.key
        hanging.follow_review(held)
    return picture.key
