"""Storing a picture with its description, putting it on air, and taking it away again."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from moderation import gate
from moderation.models import Utterance
from qcity.pictures.models import Picture
from world import scene as scenes
from world.models import Town
from world.scene import Scene

STAND_IN = "A picture."
"""The text of the utterance that stands for a picture."""
UNHUNG_KEPT = timedelta(minutes=10)
"""A picture is stored before the input that hangs it is applied."""


@transaction.atomic
def store(town: Town, jpeg: bytes, *, author: str) -> Picture:
    """It cannot air until `describe` or `ask_model` has given it a description."""
    where = {"scope": town.slug, "language": town.language, "context": "A picture on an object"}
    stand_in = gate.record(STAND_IN, gate.Verdict("approve"), kind="picture", author=author, sources=(), **where)
    return Picture.objects.create(town=town, jpeg=jpeg, utterance=stand_in.pk)


def check(text: str, town: Town, language: str) -> gate.Verdict:
    return gate.check(text, kind="description", scope=town.slug, language=language)


@transaction.atomic
def describe(
    picture: Picture, text: str, verdict: gate.Verdict, language: str, *, author: str, replace: bool = True
) -> None:
    """Without `replace`, a description that came first stands."""
    where = {"scope": picture.town.slug, "language": language, "context": "What residents see in a picture"}
    line = gate.record(text, verdict, kind="description", author=author, sources=[picture.utterance], **where)
    row = Picture.objects.filter(Q() if replace else Q(description=None), pk=picture.pk)
    if row.update(description=line.pk, due_at=None, problem=""):
        _unreviewed(picture).exclude(pk=line.pk).delete()
    else:
        line.delete()


@transaction.atomic
def ask_model(picture: Picture) -> None:
    _unreviewed(picture).delete()
    Picture.objects.filter(pk=picture.pk).update(description=None, due_at=timezone.now(), tries=0, problem="")


@transaction.atomic
def discard(picture: Picture) -> None:
    """For one that never hung."""
    Utterance.objects.filter(Q(pk=picture.utterance) | Q(sources__contains=[picture.utterance])).delete()
    picture.delete()


def _unreviewed(picture: Picture) -> QuerySet[Utterance]:
    """Its held descriptions. Staff are not asked about one that can no longer air."""
    held = Utterance.objects.filter(kind="description", status="held", scope=picture.town.slug)
    return held.filter(sources__contains=[picture.utterance])


def follow_review(scene: Scene) -> None:
    """Give each object its picture's description while that is approved. A town with no picture asks nothing."""
    if not (things := [thing for thing in scene.things.values() if thing.picture]):
        return
    approved = Utterance.objects.filter(pk=OuterRef("description"), status="approved").values("pk")
    rows = Picture.objects.filter(town=scene.town, key__in=[thing.picture for thing in things])
    descriptions = dict(rows.values_list("key", Subquery(approved)))
    for thing in things:
        thing.description = descriptions.get(thing.picture)
        if thing.picture not in descriptions:
            thing.picture = ""


def withdraw(family: Collection[int]) -> None:
    """For a takedown, once the words are erased. A picture whose description alone has gone waits for another."""
    concerned = Picture.objects.filter(Q(utterance__in=family) | Q(description__in=family))
    towns = sorted(set(concerned.values_list("town", flat=True)))
    Picture.objects.filter(utterance__in=family).only("pk").delete()
    for town_id in towns:
        with scenes.hold(town_id) as scene:
            follow_review(scene)


def prune() -> int:
    """Delete the pictures that are on no object. Their utterances stay, so a takedown still finds what was said."""
    old = Picture.objects.filter(created_at__lt=timezone.now() - UNHUNG_KEPT).exclude(pk__in=Picture.objects.hung())
    unhung = list(old.defer("jpeg").select_related("town"))
    for picture in unhung:
        _unreviewed(picture).delete()
        picture.delete()
    return len(unhung)
