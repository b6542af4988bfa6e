from celery import shared_task

from qcity.pictures import describing


@shared_task
def describe() -> None:
    """A nudge to describe the pictures that are due. It carries nothing, so losing or repeating it costs only time."""
    while describing.describe_next():
        pass
