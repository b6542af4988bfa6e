import logging

from celery import shared_task

from qcity.ops import retention

log = logging.getLogger(__name__)


@shared_task(name="qcity.tasks.prune")
def prune() -> None:
    log.info("Deleted what had grown old.", extra={"deleted": dict(retention.run())})
