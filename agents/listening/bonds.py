"""What a resident knows of one viewer: the things that viewer has said to it, and how the tips turned out."""

from collections.abc import Iterable, Sequence

from django.db.models import Q, Sum

from agents.models import Mind, Remark
from world.models import Event
from world.scene import Scene
from world.terms import Fact, unpack

RECALLED = 60
BORNE_OUT, FRUITLESS = 0.25, -0.2
"""What a tip adds to its sender's credence. A search can miss, so one that finds nothing proves less."""
LEAST, MOST = -0.7, 0.5


def remarks(mind: Mind, author: str) -> list[Remark]:
    """Newest first."""
    return list(Remark.objects.filter(mind=mind, author=author).order_by("-id")[:RECALLED])


def trust(mind: Mind, author: str) -> float:
    """What this viewer's word is worth beyond a stranger's."""
    earned = Remark.objects.filter(mind=mind, author=author).aggregate(total=Sum("earned"))["total"] or 0.0
    return max(LEAST, min(MOST, float(earned)))


def have_told(mind: Mind, authors: Iterable[str], fact: Fact) -> set[str]:
    return set(Remark.objects.filter(mind=mind, author__in=authors, fact=fact.key).values_list("author", flat=True))


def settle(scene: Scene, events: Sequence[Event]) -> None:
    """Credit the tips that these events bear out, and doubt those that they do not."""
    for event in events:
        data = event.data
        proof = event.type == "found" or (event.type == "secret" and data["status"] in ("exposed", "confessed"))
        if not (proof and "fact" in data) and not (event.type == "searched" and data["causes"]):
            continue
        tips = Remark.objects.filter(mind__resident__town=scene.town).exclude(fact="")
        witness = Q() if event.type == "secret" else Q(mind__resident__slug=data["resident"])
        if proof:
            tips.filter(witness, fact=unpack(Fact, data["fact"]).key).update(earned=BORNE_OUT)
        else:
            tips.filter(witness, seq__in=data["causes"], earned=0).update(earned=FRUITLESS)
