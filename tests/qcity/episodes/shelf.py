import io
import struct
import zipfile

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from qcity.episodes.models import Episode, Take
from qcity.episodes.scenes import takes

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


def shelve_scene(town, *, title="The pump", thread=1, status="held", frame=(), **fields):
    """A scene by a video model that is finished, and that no model has looked at."""
    words, still = {"en": title, "ko": "펌프"}, default_storage.save("scenes/frame.jpg", ContentFile(b"frame"))
    return town.scenes.create(
        day=1,
        thread=thread,
        status=status,
        title=words,
        subtitles=[{"start": 0.7, "end": 4.0, "role": "turn", "plain": words}],
        video=default_storage.save("scenes/video.mp4", ContentFile(VIDEO)),
        frames=[{"at": 2.0, "file": still, "description": None, "passed": None, "fault": "", **dict(frame)}],
        **fields,
    )


def boarded(town, *, thread=1, shots=1):
    """One whose shots wait to be sent. Each first frame is the head of a PNG."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as folder:
        for shot in range(1, shots + 1):
            folder.writestr(f"shot-{shot}.png", bytes(16) + struct.pack(">IIBB", 1920, 1080, 8, 2))
    board = default_storage.save("scenes/board.zip", ContentFile(file.getvalue()))
    scene = town.scenes.create(day=1, thread=thread, status="filming", board=board)
    for shot in range(1, shots + 1):
        scene.takes.create(shot=shot, seq=shot, prompt=f"Shot {shot} of thread {thread}.")
    return scene


def pump(times=1):
    """The worker's turns at the video service, with every pause over."""
    for _ in range(times):
        Take.objects.update(due_at=timezone.now())
        takes.step()
