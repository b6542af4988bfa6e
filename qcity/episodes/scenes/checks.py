"""What a host should hear about the video service: in `qcity doctor`, on the staff's bar, and in alerts."""

from contextlib import closing

from django.conf import settings

from qcity.episodes.models import AWAY, AnimatedScene, Take
from qcity.episodes.scenes import seam, troubles
from qcity.episodes.storyboard.board import MOST_SHOTS


def setup() -> tuple[bool, str]:
    """Whether all is well, and a sentence. It asks the service one thing that costs nothing, and needs no database."""
    if not (settings.QCITY_VIDEO_URL or settings.QCITY_VIDEO_KEY):
        return True, "Off. QCITY_VIDEO_URL and QCITY_VIDEO_KEY would let a video model make scenes."
    if not seam.is_on():
        return False, f"Off, since QCITY_VIDEO_{'KEY' if settings.QCITY_VIDEO_URL else 'URL'} is not set."
    try:
        with closing(seam.connect()) as service:
            service.check()
    except seam.Trouble as trouble:
        return False, troubles.sentence(trouble.cause, trouble.detail)
    cap, needed = settings.QCITY_VIDEO_SECONDS_A_DAY, MOST_SHOTS * seam.SECONDS
    if cap < needed:
        return False, f"QCITY_VIDEO_SECONDS_A_DAY is {cap}, and a scene takes up to {needed}."
    return True, f"The service takes the key. {settings.QCITY_VIDEO_MODEL}, for at most {cap} s a day."


def stuck() -> str:
    """What keeps takes waiting until the host acts, in our words alone; empty if nothing."""
    if not seam.is_on():
        return ""
    waiting = Take.objects.filter(status=Take.Status.WAITING, scene__status=AnimatedScene.Status.FILMING)
    pending = waiting | Take.objects.filter(status__in=AWAY)
    cause = pending.filter(trouble__in=troubles.HOSTS_TO_MEND).values_list("trouble", flat=True).first()
    return troubles.sentence(cause) if cause else ""
