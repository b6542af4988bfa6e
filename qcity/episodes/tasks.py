import subprocess
import sys

from celery import shared_task

running: list[subprocess.Popen[bytes]] = []


@shared_task
def work() -> None:
    """A nudge. Rendering gets a process of its own, which holds up no worker and gives its memory back."""
    # Every worker imports this module, and only one needs these.
    from qcity.episodes import programs, schedule
    from qcity.episodes.models import PENDING, Episode
    from qcity.episodes.scenes import making, takes

    takes.step()
    running[:] = [process for process in running if process.poll() is None]
    if not running and (
        Episode.objects.filter(status__in=PENDING).exists()
        or making.waiting().exists()
        or (not programs.lacking() and schedule.due())
    ):
        running.append(subprocess.Popen([sys.executable, "-P", "-m", "qcity", "episode", "--waiting"]))
