"""What went wrong with a scene or a take, in the reader's language."""

from django.utils.translation import gettext as _

HOSTS_TO_MEND = ("key", "account", "address", "host")
"""These do not pass by themselves."""


def sentence(cause: str, detail: str = "") -> str:
    said = {
        "key": _("The video service refused the key. QCITY_VIDEO_KEY and QCITY_VIDEO_URL must be of one region."),
        "account": _("The account at the video service is overdue, out of quota, or barred from this model."),
        "address": _("QCITY_VIDEO_URL does not lead to the video service."),
        "throttled": _("The video service asks for a pause."),
        "unreachable": _("The video service is not answering."),
        "garbled": _("The video service's answer could not be read."),
        "unanswered": _("The order may have arrived. It is being looked for at the service, and is not sent again."),
        "lost": _("The order was never answered, and was not found at the service. It may have been paid for."),
        "refused": _("The video service refused the order. Check QCITY_VIDEO_MODEL and QCITY_VIDEO_RESOLUTION."),
        "censored": _("The video service's own content check stopped this shot."),
        "failed": _("The video service could not make this shot."),
        "expired": _("The shot was not fetched in the day for which the service keeps it."),
        "link": _("The link to the shot gave no video. A new link will be asked for."),
        "host": _("The link to the shot leads to a host that QCITY_VIDEO_HOSTS does not name."),
        "large": _("The shot is larger than the limit."),
        "unplayable": _("What the service sent could not be played."),
        "storage": _("The storage is not answering."),
        "missing": _("A file is missing from storage."),
        "story": _("This story has no scene that can still be replayed."),
        "render": _("The scene could not be rendered."),
        "restored": _("It was under way when the backup was taken, so its shots may have been paid for since."),
    }[cause]
    return f"{said} ({detail})" if detail else said
