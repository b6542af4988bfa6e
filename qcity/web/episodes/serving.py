"""A stored file over HTTP, in ranges: an iPhone plays no video from a server that cannot give them."""

import re

from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response, patch_cache_control

RANGE = re.compile(r"bytes=(\d{0,15})-(\d{0,15})")
PORTION = 2 << 20
"""Bytes in the answer to a range with no end. The player asks on from there."""


def stored(request: HttpRequest, name: str, content_type: str) -> HttpResponse:
    """Raises FileNotFoundError. A name is never used for two contents, so it serves as the ETag."""
    etag = f'"{name.rpartition("/")[2]}"'
    response = get_conditional_response(request, etag=etag) or _read(request, name, content_type, etag)
    response["ETag"], response["Accept-Ranges"] = etag, "bytes"
    patch_cache_control(response, private=True, no_cache=True)  # A takedown cannot reach a cache.
    return response


def _read(request: HttpRequest, name: str, content_type: str, etag: str) -> HttpResponse:
    with default_storage.open(name) as file:
        size = file.size
        part = span(request.headers.get("Range", ""), size) if request.headers.get("If-Range", etag) == etag else None
        if part is None:
            return HttpResponse(file.read(), content_type)
        if not part:
            return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
        file.seek(part.start)
        headers = {"Content-Range": f"bytes {part.start}-{part.stop - 1}/{size}"}
        return HttpResponse(file.read(len(part)), content_type, 206, headers=headers)


def span(header: str, size: int) -> range | None:
    """The bytes asked for. None for a header that is to be ignored, such as a list of ranges."""
    match = RANGE.fullmatch(header.strip())
    if not match or not any(match.groups()):
        return None
    first, last = (int(number) if number else None for number in match.groups())
    if first is None:
        return range(max(0, size - (last or 0)), size)
    if last is None:
        return range(first, min(size, first + PORTION))
    return range(first, min(size, last + 1)) if first <= last else None
