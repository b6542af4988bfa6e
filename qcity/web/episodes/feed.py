"""Episodes as an Atom feed, with each video as an enclosure."""

from collections.abc import Callable
from html import escape

from django.http import HttpResponse
from django.utils import translation
from django.utils.feedgenerator import Atom1Feed, Enclosure

from qcity.episodes.listing import Entry


def atom(title: str, page: str, own: str, entries: list[Entry], absolute: Callable[[str], str]) -> HttpResponse:
    feed = Atom1Feed(title, absolute(page), "", translation.get_language(), author_name=title, feed_url=absolute(own))
    for entry in entries:
        episode, link = entry.episode, absolute(entry.episode.get_absolute_url())
        feed.add_item(
            f"{entry.dateline}: {entry.title}",
            link,
            escape(entry.blurb),  # Readers take a summary for HTML.
            unique_id=link,
            pubdate=episode.created_at,
            updateddate=episode.created_at,
            enclosures=[Enclosure(f"{link}video.mp4", str(episode.size), "video/mp4")],
        )
    return HttpResponse(feed.writeString("utf-8"), feed.content_type, headers={"Cache-Control": "no-cache"})
