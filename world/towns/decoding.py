"""A town file, an experiment or a cast list as clean text, however an editor saved it."""

import re
import unicodedata

from world import plaintext
from world.towns.problems import Unreadable

MAX_BYTES = 1 << 20

LANGUAGE = re.compile(rb"""(?im)^[ \t]{0,40}["']?language["']?[ \t]*:[ \t]*["']?([a-z]{2,3})\b""")
CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
LOOKALIKES = str.maketrans(dict.fromkeys("\u00a0\u202f\u2028\u2029", " ") | dict.fromkeys("\ufeff\u200b"))


def language_of(raw: bytes) -> str:
    """As the file's `language:` line has it. That line is ASCII in every code page."""
    declared = LANGUAGE.search(raw)
    return declared[1].decode().lower() if declared else "en"


def as_typed(line: str) -> str:
    """Forgive trailing blanks, indenting with tabs, and the fence around a block copied from a chat or a web page."""
    words = line.lstrip(" \t")
    indent = line[: len(line) - len(words)].replace("\t", "  ")
    return "" if line.startswith("```") else (indent + words).rstrip()


def decode(raw: bytes) -> str:
    if len(raw) > MAX_BYTES:
        raise Unreadable(f"The file is larger than {MAX_BYTES >> 20} MB, the most it may be.")
    if raw.startswith((b"PK\x03\x04", b"\x1f\x8b", b"{\\rtf", b"%PDF", b"\xd0\xcf\x11\xe0")):
        raise Unreadable("This is an archive or a word processor's document. Save it as plain text.")
    try:
        text = plaintext.decode(raw, language_of(raw))
    except plaintext.NotText as error:
        raise Unreadable(str(error), error.line) from None
    text = re.sub(r"\r{1,2}\n|\r", "\n", text.rstrip("\x1a\x00")).translate(LOOKALIKES)
    text = "".join(f"{as_typed(line)}\n" for line in text.split("\n"))
    if control := CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise Unreadable(f"Remove the control character U+{ord(control[0]):04X}. The file must be plain text.", line)
    return unicodedata.normalize("NFC", text)
