"""In a worker: having the `see` job describe the pictures that wait for it."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from agents.llm import sight
from agents.llm.images import BadImage
from agents.llm.seam import ModelError
from qcity.pictures import hanging
from qcity.pictures.models import Picture

AUTHOR = "sight"
LEASE = timedelta(minutes=10)
"""After this a picture is offered again, since its worker may have died."""
WAITS = (timedelta(seconds=30), timedelta(minutes=5))
"""After each failure but the last."""


def describe_next() -> bool:
    """False if no picture is due. A copy of a town that is not live spends nothing."""
    now = timezone.now()
    due = Picture.objects.hung().filter(due_at__lte=now, description=None, town__live=True)
    if (picture := due.select_related("town").order_by("due_at").first()) is None:
        return False
    row = Picture.objects.filter(pk=picture.pk, description=None)
    if not row.filter(due_at=picture.due_at).update(due_at=now + LEASE, tries=F("tries") + 1):
        return True
    try:
        _describe(picture)
    except (ModelError, BadImage) as error:
        wait = WAITS[picture.tries] if picture.tries < len(WAITS) else None
        row.update(problem=str(error), due_at=wait and timezone.now() + wait)
    return True


def _describe(picture: Picture) -> None:
    town = picture.town
    if picture.tries > len(WAITS):
        raise ModelError("The worker stopped while it looked at this picture.")
    text = sight.describe(bytes(picture.jpeg), town_id=town.pk, language=town.language)
    language = sight.written_in(town.language)
    hanging.describe(picture, text, hanging.check(text, town, language), language, author=AUTHOR, replace=False)
