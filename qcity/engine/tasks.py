import logging
import time

import psutil
from celery import shared_task
from django.db import InterfaceError, OperationalError

from agents.tasks import think
from audience.polls import hosting
from qcity.engine import gauges
from qcity.engine import tick as ticking
from world import pulse
from world.models import Town

log = logging.getLogger(__name__)

NUDGE_SECONDS = 3


@shared_task(name="qcity.tasks.tick")
def tick() -> None:
    """Tick every live town. One that fails does not hold up the others."""
    waiting = False
    for town in Town.objects.filter(live=True).only("slug", "rules").order_by("id"):
        try:
            if town.rules.get("pulse"):
                pulse.sample(town, psutil.virtual_memory().percent)
            started = time.monotonic()
            waiting |= ticking.run(town.pk, live=True)
            gauges.time_tick(time.monotonic() - started)
            hosting.keep(town.pk)
        except (OperationalError, InterfaceError):
            raise
        except Exception:
            log.exception("The tick of %s failed", town.slug, extra={"town": town.slug})
    if waiting:
        think.apply_async(expires=NUDGE_SECONDS)
