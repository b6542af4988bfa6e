"""The endings that can be predicted for each kind of thread, and the outcomes that count as each.

An outcome that is listed nowhere, such as a cancelled gathering, counts neither for nor against anyone.
"""

from django.db.models import Case, CharField, F, Q, Value, When
from django.utils.translation import gettext as _

from audience.broadcast import Air
from world.models import Thread

WORKS = {"finished": ("finished",), "unfinished": ("abandoned", "failed", "moot")}
ENDINGS: dict[str, dict[str, tuple[str, ...]]] = {
    "secret": {"exposed": ("exposed",), "confessed": ("confessed",), "kept": ("kept",)},
    "project": WORKS,
    "repair": WORKS,
    "quest": {
        "got": ("got-it", "bought", "bargained", "borrowed", "claimed"),
        "stolen": ("stolen",),
        "missed": ("too-late", "given-up"),
    },
    "debt": {"paid": ("paid",), "defaulted": ("defaulted",), "forgiven": ("forgiven",)},
    "romance": {"together": ("together",), "rejected": ("rejected",), "unspoken": ("unspoken",)},
    "friendship": {"friends": ("friends",), "rejected": ("rejected",), "unspoken": ("unspoken",)},
    "feud": {"avenged": ("avenged",), "reconciled": ("reconciled",), "faded": ("faded",)},
    "gathering": {"full": ("full",), "thin": ("thin",), "empty": ("empty",)},
}
ELECTED = "-elected"


def labels() -> dict[str, str]:
    return {
        "exposed": _("It is found out"),
        "confessed": _("They own up"),
        "kept": _("It stays secret"),
        "finished": _("It gets done"),
        "unfinished": _("It comes to nothing"),
        "got": _("Yes, fairly"),
        "stolen": _("Yes, by theft"),
        "missed": _("They go without"),
        "paid": _("Yes, in time"),
        "defaulted": _("Time runs out"),
        "forgiven": _("The debt is forgiven"),
        "together": _("They become a couple"),
        "friends": _("They become friends"),
        "rejected": _("The answer is no"),
        "unspoken": _("Nothing is said"),
        "avenged": _("They get even"),
        "reconciled": _("They make peace"),
        "faded": _("The grudge fades"),
        "full": _("A crowd"),
        "thin": _("Only a few"),
        "empty": _("Nobody"),
    }


def choices(thread: Thread, air: Air) -> dict[str, str]:
    """Each with its label. An election's are the candidates whom the public has seen stand."""
    if thread.kind != "election":
        named = labels()
        return {ending: named[ending] for ending in ENDINGS.get(thread.kind, ())}
    last = min(air.seq, thread.closed or air.seq)
    stood = thread.town.events.filter(type="stands", seq__gte=thread.beats[0]["seq"], seq__lte=last).order_by("seq")
    return {
        f"{data['resident']}{ELECTED}": data["names"][data["resident"]] for data in stood.values_list("data", flat=True)
    }


def of_prediction(air: Air) -> Case:
    """An annotation: the ending that a prediction's thread has had on air, or null."""
    aired = Q(thread__closed__lte=air.seq)
    known = (
        When(aired & Q(thread__kind=kind, thread__outcome__in=outcomes), then=Value(ending))
        for kind, endings in ENDINGS.items()
        for ending, outcomes in endings.items()
    )
    elected = When(aired & Q(thread__outcome__endswith=ELECTED), then=F("thread__outcome"))
    return Case(*known, elected, output_field=CharField())
