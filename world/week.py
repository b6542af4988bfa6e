"""The days of the week. Day 1 is a Monday."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from world import clock

WEEKDAYS = (
    gettext_noop("Monday"),
    gettext_noop("Tuesday"),
    gettext_noop("Wednesday"),
    gettext_noop("Thursday"),
    gettext_noop("Friday"),
    gettext_noop("Saturday"),
    gettext_noop("Sunday"),
)


def day_name(time: int) -> str:
    return _(WEEKDAYS[(clock.day(time) - 1) % 7])
