"""Objects' pictures as staff see them, whether or not they are on air."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from moderation.access import staff_with
from moderation.models import Utterance
from qcity.pictures.models import Picture
from world.models import Thing


@dataclass(frozen=True)
class Hung:
    picture: Picture
    line: Utterance | None

    @property
    def text(self) -> str:
        """The description, if it is approved or may yet be."""
        return self.line.text if self.line and self.line.status in ("approved", "held") else ""

    @property
    def waiting(self) -> str:
        """Why it is not on air, in a word or two; empty if it is."""
        if self.line:
            return {"approved": "", "held": "in review"}.get(self.line.status, "needs a description")
        return "being described" if self.picture.due_at else "needs a description"

    @property
    def trouble(self) -> str:
        if self.line and not self.text:
            return f"Its description {'was taken down' if self.line.status == 'retracted' else 'did not pass'}."
        return self.picture.problem


def hung_on(things: Iterable[Thing]) -> dict[int, Hung]:
    """By the object's number. They are all of one town."""
    having = {thing.picture: thing for thing in things if thing.picture}
    rows = Picture.objects.filter(town__in={thing.town_id for thing in having.values()}, key__in=having).defer("jpeg")
    lines = Utterance.objects.in_bulk([row.description for row in rows if row.description])
    return {having[row.key].number: Hung(row, lines.get(row.description)) for row in rows}


@staff_with("moderation.view_dashboard")
@require_safe
def file(request: HttpRequest, id: int) -> HttpResponse:
    """By the utterance that stands for the picture, or any that has described it."""
    sources = Utterance.objects.filter(pk=id, kind="description").values_list("sources", flat=True).first() or []
    jpeg = Picture.objects.filter(Q(utterance=id) | Q(utterance__in=sources)).values_list("jpeg", flat=True).first()
    if jpeg is None:
        raise Http404("That picture has been removed.")
    return HttpResponse(bytes(jpeg), content_type="image/jpeg")
