from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from qcity.episodes.models import Episode

VIDEO = bytes(range(128)) * 8


def shelve(town, *, title="The pump", day=1, **fields):
    """An episode that is ready, with stand-ins for its files."""
    words = {"en": title, "ko": "펌프"}
    return Episode.objects.create(
        town=town,
        day=day,
        status="ready",
        title=words,
        questions=[words],
        subtitles=[{"start": 1.3, "end": 64.25, "role": "title", "plain": words}],
        video=default_storage.save("episodes/video.mp4", ContentFile(VIDEO)),
        poster=default_storage.save("episodes/poster.png", ContentFile(b"poster")),
        size=len(VIDEO),
        **fields,
    )
