"""A Character Card of version 1, 2 or 3, from a PNG or a JSON file. The picture is never decoded."""

import base64
import json
import struct
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, Field

from world import plaintext
from world.towns.problems import quote

MB = 1 << 20
MAX_BYTES = 20 * MB
MAX_JSON_BYTES = 4 * MB
MAX_CHUNKS = 20_000
MAX_DEPTH = 32
MAX_FIELD = 12_000
PNG = b"\x89PNG\r\n\x1a\n"
SPECS = ("chara_card_v2", "chara_card_v3")
UNUSED = {
    "system_prompt": "its system prompt, which is an instruction",
    "post_history_instructions": "its post-history instructions",
    "scenario": "its scenario: the town is the scenario",
    "first_mes": "its greeting",
    "alternate_greetings": "its alternate greetings",
    "group_only_greetings": "its group greetings",
    "mes_example": "its example dialogue, which a small model would parrot",
    "character_book": "its lorebook",
    "assets": "its pictures and other assets",
    "tags": "its tags",
    "extensions": "its extensions",
}


class CardError(Exception):
    pass


class Card(BaseModel):
    """What is read of a card."""

    name: str = Field("", max_length=MAX_FIELD)
    nickname: str = Field("", max_length=MAX_FIELD)
    description: str = Field("", max_length=MAX_FIELD)
    personality: str = Field("", max_length=MAX_FIELD)
    creator: str = Field("", max_length=MAX_FIELD)
    creator_notes: str = Field("", max_length=MAX_FIELD)
    unused: list[str] = Field([], max_length=30)
    """In words, the other parts that it has."""


def read(raw: bytes) -> Card:
    if len(raw) > MAX_BYTES:
        raise CardError(f"A card is at most {MAX_BYTES // MB} MB.")
    if raw.startswith((b"PK\x03\x04", b"RIFF", b"\xff\xd8")):
        raise CardError("This is a CHARX, WebP or JPEG file. Export the card as PNG or JSON.")
    pictured = raw.startswith(PNG)
    card = _parsed(_embedded(raw) if pictured else raw)
    if (spec := card.get("spec")) is not None and spec not in SPECS:
        raise CardError(f"Its spec is {quote(spec)}. Those read are {' and '.join(SPECS)}.")
    data = card["data"] if isinstance(card.get("data"), dict) else card
    texts = {key: data.get(key) or "" for key in Card.model_fields if key != "unused"}
    if wrong := next((key for key, text in texts.items() if not isinstance(text, str)), None):
        raise CardError(f"Its {wrong} must be text, not {quote(texts[wrong])}.")
    if not texts["name"].strip():
        raise CardError("This is not a character card: it has no name.")
    unused = [words for key, words in UNUSED.items() if data.get(key)] + ["its picture"] * pictured
    unused += [f"its {key} past {MAX_FIELD:,} characters" for key, text in texts.items() if len(text) > MAX_FIELD]
    if card.get("spec_version") not in (None, "2.0", "3.0", 2, 3):
        unused.append(f"whatever is new in version {quote(card['spec_version'])}")
    # JSON can spell half a surrogate pair, which nothing can store.
    return Card(**{key: t[:MAX_FIELD].encode(errors="ignore").decode() for key, t in texts.items()}, unused=unused)


def _texts(png: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The keyword and text of each tEXt chunk."""
    start = len(PNG)
    for _ in range(MAX_CHUNKS):
        if start + 8 > len(png):
            return
        length, kind = struct.unpack_from(">I4s", png, start)
        if kind == b"IEND":
            return
        if start + 12 + length > len(png):
            raise CardError("This PNG is cut short. Download it again.")
        if kind == b"tEXt":
            keyword, _, text = png[start + 8 : start + 8 + length].partition(b"\0")
            yield keyword.lower(), text
        start += 12 + length
    raise CardError(f"A card's PNG has at most {MAX_CHUNKS:,} chunks.")


def _embedded(png: bytes) -> bytes:
    texts = dict(_texts(png))
    if not (text := texts.get(b"ccv3") or texts.get(b"chara")):
        raise CardError("This PNG holds no card. Chat apps and picture editors strip it out: use the original file.")
    try:
        return base64.b64decode(text + b"==")
    except ValueError:
        raise CardError("The card in this PNG is damaged: it is not base64.") from None


def _parsed(raw: bytes) -> dict[str, Any]:
    if len(raw) > MAX_JSON_BYTES:
        raise CardError(f"A card's JSON is at most {MAX_JSON_BYTES // MB} MB.")
    too_deep = CardError(f"A card is nested at most {MAX_DEPTH} levels deep.")
    try:
        card = json.loads(plaintext.decode(raw), strict=False)
    except RecursionError:
        raise too_deep from None
    except plaintext.NotText:
        raise CardError("This is neither a PNG nor JSON saved as UTF-8.") from None
    except ValueError as error:
        raise CardError(f"This is neither a PNG nor valid JSON: {error}.") from None
    if not isinstance(card, dict):
        raise CardError("This is not a character card: its JSON is not an object.")
    level: list[Any] = [card]
    for _ in range(MAX_DEPTH):
        inside = (value.values() if isinstance(value, dict) else value for value in level)
        level = [child for children in inside for child in children if isinstance(child, dict | list)]
    if level:
        raise too_deep
    return card
