"""A resident in words. A video model remembers nothing, so every shot is given the same ones."""

import math
from collections.abc import Mapping
from typing import Any

SKINS = {"pale": 0xF6D7BD, "fair": 0xF0C49C, "tan": 0xD99A6C, "brown": 0x96603E, "dark brown": 0x6B4330}
HAIRS = {
    **{"black": 0x262230, "dark brown": 0x4A3028, "brown": 0x74523A, "auburn": 0x7F3522, "ginger": 0xCB552C},
    **{"blond": 0xE3BB5C, "grey": 0x9A989E, "white": 0xE6E3E2},
}
CLOTHS = {
    **{"black": 0x1C1A22, "grey": 0x85858C, "white": 0xF7F7F7, "cream": 0xF0E2C0, "beige": 0xC9BD9F},
    **{"brown": 0x6A5140, "red": 0xD0453F, "wine-red": 0x9C3F55, "orange": 0xE58A3A, "yellow": 0xE6BA42},
    **{"green": 0x60984C, "dark green": 0x3F5F45, "teal": 0x3FA39B, "light blue": 0x8FB8DE, "blue": 0x4278BC},
    **{"navy": 0x3A5288, "purple": 0x7A58AA, "dark purple": 0x44364F, "plum": 0x623A4E, "pink": 0xE28AA8},
}
FAR = 70
"""From every natural colour of skin or hair, which makes it a dye's."""
HAIR_STYLES = {
    **{style: f"{style} {{}} hair" for style in ("short", "long", "curly", "spiky")},
    **{"slick": "slicked-back {} hair", "bob": "{} hair in a bob", "bun": "{} hair in a bun"},
    **{"ponytail": "{} hair in a ponytail", "braids": "{} hair in two braids", "bald": "a bald head"},
}
ACCESSORIES = {
    **{name: name for name in ("overalls", "glasses", "goggles", "headphones")},
    **{name: f"a {name}" for name in ("scarf", "beard", "moustache", "beret", "bandana", "crown")},
    **{"apron": "an apron", "eyepatch": "an eyepatch", "flower": "a flower in the hair", "tricorn": "a tricorn hat"},
    **{"straw_hat": "a straw hat", "sailor_cap": "a sailor's cap", "witch_hat": "a witch's hat"},
}


def describe(resident: Mapping[str, Any]) -> str:
    """From a snapshot's resident. What a town file leaves to chance is left to the first frame."""
    look = resident["look"]
    skin, hair = _colour(look.get("skin"), SKINS), _colour(look.get("hair"), HAIRS)
    shirt, trousers = _colour(look.get("shirt"), CLOTHS), _colour(look.get("trousers"), CLOTHS)
    parts = (
        skin and f"{skin} skin",
        HAIR_STYLES.get(look.get("hair_style"), "{} hair" if hair else "").format(hair),
        shirt and f"{shirt} shirt",
        trousers and f"{trousers} trousers",
        ACCESSORIES.get(look.get("accessory"), ""),
    )
    who = ", ".join(filter(None, (resident.get(key) for key in ("pronouns", "species", "role"))))
    named = f"{resident['name']} ({who})" if who else resident["name"]
    return " ".join(": ".join(filter(None, (named, ", ".join(filter(None, parts))))).split())


def _colour(code: str | None, names: dict[str, int]) -> str:
    if not code:
        return ""
    given = bytes.fromhex(code.removeprefix("#"))
    distances = {name: math.dist(given, value.to_bytes(3)) for name, value in names.items()}
    nearest = min(distances, key=distances.__getitem__)
    return nearest if names is CLOTHS or distances[nearest] < FAR else _colour(code, CLOTHS)
