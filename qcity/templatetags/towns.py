"""What a public page needs to know beyond its town's present state."""

from django import template
from django.template.defaultfilters import stringfilter
from django.utils.html import json_script

from qcity.web import town_links
from world import vernacular
from world.models import Town
from world.rules import Rules
from world.towns.values import as_sentence

register = template.Library()
register.simple_tag(town_links.others, name="other_towns")
register.filter("own_words", stringfilter(vernacular.reword))
register.filter("as_sentence", as_sentence)


@register.filter
def short_of_water(town: Town) -> bool:
    """Whether that is what the town is about: its rules make it so, and it has no premise to say otherwise."""
    return not town.premise and Rules(**town.rules).scarce


@register.simple_tag
def former_residents(town: Town) -> str:
    """Snapshots drop whoever retires, but the feed, recaps and charts still speak of them."""
    return json_script(list(town.residents.filter(retired=True).values("slug", "name", "look")), "former")
