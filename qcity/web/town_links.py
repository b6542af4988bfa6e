"""The towns that a page links to."""

from collections import Counter

from django.db.models import Q

from world.models import Town


def others(here: Town) -> list[tuple[Town, str]]:
    """The other live towns, each with a name that tells it apart: a fork has the name of its source."""
    towns = list(Town.objects.filter(Q(live=True) | Q(pk=here.pk)).only("slug", "name").order_by("id"))
    uses = Counter(town.name for town in towns)
    return [
        (town, f"{town.name} ({town.slug})" if uses[town.name] > 1 else town.name) for town in towns if town != here
    ]
