"""What a resident dreamt and what it learned, in plain sentences. The deed stays in its town's language."""

from collections.abc import Callable, Mapping
from typing import Any

from django.utils.translation import gettext as _

Data = Mapping[str, Any]


def _words(data: Data) -> dict[str, str]:
    names, deed = data["names"], data["deed"]
    other = names.get(data.get("to", ""), "")
    if other and other not in deed:
        deed = _("%(deed)s when talking with %(name)s") % {"deed": deed, "name": other}
    return {"a": names.get(data["resident"], ""), "deed": deed}


def _ending(data: Data) -> str:
    well, badly = {
        "needs": (_("felt the better for it"), _("was the worse for it")),
        "water": (_("had plenty"), _("went short")),
        "regard": (_("was liked for it"), _("was resented for it")),
        "luck": (_("it paid off"), _("it came to nothing")),
        "promise": (_("the promise was kept"), _("the promise was broken")),
        "want": (_("got somewhere"), _("got nowhere")),
    }[data["because"]]
    return well if data["gain"] > 0 else badly


def way(data: Data) -> str:
    """One of the ways that a dream went, to follow the dreamer's name."""
    return _("chose to %(deed)s, and %(ending)s") % (_words(data) | {"ending": _ending(data)})


def dream(data: Data) -> str:
    told = _("In last night's dream, %(a)s %(way)s.")
    return told % (_words(data) | {"way": way(data)})


def learned(data: Data) -> str:
    more = _("%(a)s is now more likely to %(deed)s (%(was)s to %(now)s).")
    less = _("%(a)s is now less likely to %(deed)s (%(was)s to %(now)s).")
    chances = {key: f"{data[key]:.0%}" for key in ("was", "now")}
    return (more if data["now"] > data["was"] else less) % (_words(data) | chances)


SENTENCES: dict[str, Callable[[Data], str]] = {"dream": dream, "learned": learned}
