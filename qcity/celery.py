"""The Celery application. Its settings are the CELERY_ ones in qcity.settings."""

import faulthandler
import gc
import os
from typing import Any

from celery import Celery, Task, signals

from qcity.machine import vitals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "qcity.settings")

STUCK_SECONDS = {"ticks": 120, "minds": 360}
"""By queue. Past every time-out that a task has of its own: a round of thinking, and then the longest think."""
STDERR = 2

app = Celery("qcity")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery replaces the log's format with its own unless this signal has a receiver."""


@signals.beat_init.connect
def start_beat(**_: Any) -> None:
    vitals.show()


@signals.celeryd_after_setup.connect
def start_worker(**_: Any) -> None:
    """A worker of the minds queue loads its models in the background, and meanwhile answers by instinct."""
    vitals.show()
    gc.freeze()  # What is imported stays for good. Searching it for cycles would cost more than some ticks do.
    signals.task_prerun.connect(exit_if_stuck)
    signals.task_postrun.connect(not_stuck)
    if "minds" in app.amqp.queues.consume_from:
        from agents.llm import keeper

        keeper.start()


def exit_if_stuck(task: Task, **_: Any) -> None:
    """A call that hangs in C ignores Python's time-outs. This logs where it hangs and exits, for a restart."""
    if seconds := STUCK_SECONDS.get((task.request.delivery_info or {}).get("routing_key", "")):
        faulthandler.dump_traceback_later(seconds, exit=True, file=STDERR)


def not_stuck(**_: Any) -> None:
    faulthandler.cancel_dump_traceback_later()
