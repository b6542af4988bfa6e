"""What a public page needs to know beyond its town's present state."""

from django import template
from django.utils.html import json_script

from qcity import townlist
from world.models import Town

register = template.Library()
register.simple_tag(townlist.others, name="other_towns")


@register.simple_tag
def former_residents(town: Town) -> str:
    """Snapshots drop whoever retires, but the feed, recaps and charts still speak of them."""
    return json_script(list(town.residents.filter(retired=True).values("slug", "name", "look")), "former")
