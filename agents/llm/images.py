"""Any picture that someone hands over, made into one small JPEG that holds its pixels and nothing else."""

import io
import struct
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")
MAX_PIXELS = 25_000_000
SIDE = 1024
"""The longest side that is kept."""
QUALITY = 85
HEIC = (b"ftyphei", b"ftyphev", b"ftypmif1")
DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error)
"""What Pillow's decoders raise."""


class BadImage(ValueError):
    """The message says what is wrong with the file, for whoever chose it."""


def as_jpeg(raw: bytes) -> bytes:
    """Upright, in sRGB and on white. Of an animation, the first frame. Raises BadImage."""
    from PIL import Image, UnidentifiedImageError

    too_many = f"A picture may have at most {MAX_PIXELS // 10**6} megapixels"
    try:
        with Image.open(io.BytesIO(raw), formats=FORMATS) as image:
            # Only the header has been read so far.
            if image.width * image.height > MAX_PIXELS:
                raise BadImage(f"{too_many}, and this one is {image.width:,} by {image.height:,}.")
            pixels = _flattened(image)
    except BadImage:
        raise
    except Image.DecompressionBombError:
        raise BadImage(f"{too_many}, and this one has far more.") from None
    except UnidentifiedImageError:
        if raw[4:].startswith(HEIC):
            raise BadImage("This is a HEIC picture, which cannot be read. Export it as a JPEG.") from None
        raise BadImage("This is not a JPEG, PNG, WebP, GIF or AVIF picture.") from None
    except DAMAGE:
        raise BadImage("This picture is damaged or cut short. Save it again.") from None
    pixels.save(file := io.BytesIO(), "JPEG", quality=QUALITY, optimize=True)
    return file.getvalue()


def _flattened(image: "Image") -> "Image":
    """A new image, so that no place, date, comment or profile can come along."""
    from PIL import Image, ImageCms

    image.draft(None, (SIDE, SIDE))
    image.load()
    profile, turn = image.info.get("icc_profile"), _turn(image)
    if image.mode.startswith("I"):  # Converting would clip 16 bits of grey to white.
        image = image.convert("I").point(lambda level: level / 256).convert("L")
    if image.mode != "CMYK":
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((SIDE, SIDE), Image.Resampling.LANCZOS)
    alpha = image.getchannel("A") if image.mode == "RGBA" else None
    if profile:
        with suppress(ImageCms.PyCMSError):  # The colours are then taken as they stand.
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    page = Image.new("RGB", image.size, "white")
    page.paste(image.convert("RGB"), mask=alpha)
    return page if turn is None else page.transpose(Image.Transpose[turn])


def _turn(image: "Image") -> str | None:
    """Pillow's own `exif_transpose` writes the EXIF back, and fails on the broken tags that some cameras leave."""
    from PIL.ExifTags import Base

    turns = ("FLIP_LEFT_RIGHT", "ROTATE_180", "FLIP_TOP_BOTTOM", "TRANSPOSE", "ROTATE_270", "TRANSVERSE", "ROTATE_90")
    with suppress(*DAMAGE):
        return dict(enumerate(turns, 2)).get(image.getexif().get(Base.Orientation, 1))
    return None
