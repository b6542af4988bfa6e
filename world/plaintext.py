"""Bytes to text. Every file that a person writes for Q City is decoded here."""

import codecs
import re

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be", "utf-32-le")
WESTERN = "cp1252"
PADDING = b"\0\x1a"
UTF8_LETTER = re.compile(rb"[\xc2-\xc5][\x80-\xbf]|\xe2\x80[\x80-\xbf]")


class NotText(ValueError):
    def __init__(self, encoding: str, line: int) -> None:
        super().__init__(f"This is not valid {encoding.upper()} text. Save the file as UTF-8.")
        self.line = line


def decode(raw: bytes, language: str = "") -> str:
    """Any form of Unicode, or what Windows calls "ANSI" where the file's own `language` is spoken."""
    encoding = encoding_of(raw, language)
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        raise NotText(encoding.removesuffix("-sig"), line) from None


def encoding_of(raw: bytes, language: str = "") -> str:
    import chardet  # Only a process that reads a file pays its 36 MB.

    # Offered every code page, chardet misread 117 of 145 files that were not Western, since their keys are English.
    pages = [page for page in _code_pages(language) if not _would_garble(page, raw)]
    found = chardet.detect(
        raw,
        max_bytes=len(raw.rstrip(PADDING)) or 1,
        include_encodings=[*UNICODE, *pages],
        no_match_encoding=pages[0] if pages else None,
        compat_names=False,
    )
    return found["encoding"] or "utf-8"


def _would_garble(page: str, raw: bytes) -> bool:
    """A damaged or mixed UTF-8 file must be refused, and a code page takes nearly any bytes."""
    return raw.startswith(codecs.BOM_UTF8) or (page == WESTERN and bool(UTF8_LETTER.search(raw)))


def _code_pages(language: str) -> list[str]:
    from chardet import EncodingEra, registry

    known = (each for each in registry.REGISTRY.values() if each.era & EncodingEra.MODERN_WEB)
    windows = (each for each in known if each.name.startswith(("cp", "gb")))
    listed = "ar" if language == "ur" else language  # chardet does not list Urdu.
    return [page.name for page in windows if listed in page.languages] or [WESTERN] * bool(language)
