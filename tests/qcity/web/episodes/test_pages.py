"""Episodes as a visitor meets them: pages, previews, the feed, the file in ranges, and how long they are kept."""

import os
from datetime import timedelta
from xml.etree import ElementTree

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from audience import broadcast
from qcity.episodes import library
from qcity.episodes.models import Episode
from qcity.web.episodes import serving
from tests.qcity.episodes.shelf import VIDEO, shelve

LIST = "/towns/qcity/episodes/"
ATOM = {"": "http://www.w3.org/2005/Atom"}
MARKUP = '<script>"Ann" & Bo --> </script>'


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("bytes=0-1", range(2)),
        ("bytes=10-", range(10, 100)),
        ("bytes=-30", range(70, 100)),
        ("bytes=-300", range(100)),
        ("bytes=90-900", range(90, 100)),
        *((beyond, range(0)) for beyond in ("bytes=100-", "bytes=200-300", "bytes=-0")),
        *((odd, None) for odd in ("", "bytes=-", "bytes=5-2", "bytes=0-1,4-5", "lines=0-1", f"bytes={'9' * 5000}-")),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_range_is_read_as_http_defines_it(header, expected):
    assert serving.span(header, 100) == expected


def test_a_phone_gets_the_video_in_ranges_and_nobody_gets_it_off_air(town, client):
    url = shelve(town).get_absolute_url()
    whole, part = client.get(f"{url}video.mp4"), client.get(f"{url}video.mp4", headers={"Range": "bytes=300-309"})
    assert (whole.content, whole["Accept-Ranges"], whole["Content-Type"]) == (VIDEO, "bytes", "video/mp4")
    assert (part.status_code, part.content, part["Content-Range"]) == (206, VIDEO[300:310], "bytes 300-309/1024")
    assert "no-cache" in part["Cache-Control"]
    asks = ({"Range": "bytes=2000-"}, {"If-None-Match": whole["ETag"]}, {"Range": "bytes=0-1", "If-Range": '"old"'})
    assert [client.get(f"{url}video.mp4", headers=ask).status_code for ask in asks] == [416, 304, 200]

    broadcast.set_off_air(town, True, by="mo")
    for address in (
        LIST,
        f"{LIST}feed.xml",
        *(url + name for name in ("", "video.mp4", "poster.png", "subtitles-ko.vtt")),
    ):
        response = client.get(address)
        assert response.status_code == 503 and b"pump" not in response.content


def test_a_title_stays_text_in_the_page_the_preview_the_subtitles_and_the_feed(town, client):
    url = shelve(town, title=MARKUP).get_absolute_url()
    page, listed = client.get(url).text, client.get(LIST).text
    assert "<script>" not in page + listed and "&lt;script&gt;&quot;Ann&quot;" in listed
    assert '<meta property="og:title" content="Q City, day 1: &lt;script&gt;&quot;Ann' in page
    assert f'<meta property="og:video" content="http://testserver{url}video.mp4">' in page
    assert client.get(f"{url}subtitles-en.vtt").text.splitlines()[2:] == [
        "00:01.300 --> 01:04.250 line:3",
        '&lt;script&gt;"Ann" &amp; Bo --&gt; &lt;/script&gt;',
    ]
    entry = ElementTree.fromstring(client.get(f"{LIST}feed.xml").content).find("entry", ATOM)
    assert entry.findtext("title", namespaces=ATOM) == f"Q City, day 1: {MARKUP}"
    assert "<script>" not in entry.findtext("summary", namespaces=ATOM)
    assert entry.find("link[@rel='enclosure']", ATOM).get("href") == f"http://testserver{url}video.mp4"
    korean = client.get(url, headers={"Accept-Language": "ko"}).text
    assert "펌프" in korean and 'src="subtitles-ko.vtt" default' in korean


def test_a_series_lists_one_residents_episodes_in_order(town, client):
    shelve(town, title="For all")
    first, second = (shelve(town, title="For Mina", day=day, follow="mina") for day in (1, 4))
    for address in (LIST, f"{LIST}feed.xml"):
        series = client.get(address, {"follow": "mina"}).text
        assert "For Mina" in series and "For all" not in series and "For Mina" not in client.get(address).text
        assert client.get(address, {"follow": "nobody\0"}).status_code == 404
    assert f'rel="next" href="{second.get_absolute_url()}"' in client.get(first.get_absolute_url()).text


def test_old_episodes_and_stray_files_go_and_one_without_its_file_can_be_made_again(
    town, client, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(library, "MOST_ASKED", 1)
    old, own, pushed_out, asked = (shelve(town, day=day, asked=day > 2) for day in (1, 2, 3, 4))
    restored = shelve(town, day=5)
    Episode.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=15))
    default_storage.delete(restored.video)
    for name in default_storage.listdir("episodes")[1]:
        os.utime(default_storage.path(f"episodes/{name}"), (0, 0))
    fresh = default_storage.save("episodes/fresh.mp4", ContentFile(b""))

    with django_capture_on_commit_callbacks(execute=True):
        assert library.prune() == 2
    kept = {f"episodes/{name}" for name in default_storage.listdir("episodes")[1]}
    assert kept == {own.video, own.poster, asked.video, asked.poster, fresh}
    assert client.get(pushed_out.get_absolute_url()).status_code == 404
    assert "Make it again" in client.get(restored.get_absolute_url()).text
