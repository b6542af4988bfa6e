"""The actions of `qcity town` that copy a town whole. Each returns what to print."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import IntegrityError
from tqdm import tqdm

from qcity.lab import logs
from qcity.lab.models import UNFINISHED, Run
from qcity.lab.saves import adopting, archive, restoring
from qcity.lab.saves.capturing import SaveError, capture
from world import clock, towns
from world.models import Town
from world.towns import values

Options = dict[str, Any]


def add_actions(actions: Any, slug: Callable[[str], str]) -> None:
    fork = actions.add_parser("fork", help="copy a town whole, minds and adapters included")
    fork.add_argument("town", nargs="?", default=towns.DEFAULT, type=slug, metavar="TOWN")
    fork.add_argument("slug", type=slug, metavar="COPY", help="the new town's slug")
    save = actions.add_parser("save", help="write a town whole to one file")
    save.add_argument("town", nargs="?", default=towns.DEFAULT, type=slug, metavar="TOWN")
    save.add_argument("-o", "--output", type=Path, metavar="FILE", help=f"a new file (default: TOWN{archive.SUFFIX})")
    restore = actions.add_parser("restore", help="create a town from a saved one")
    restore.add_argument("file", type=Path, metavar="FILE")
    restore.add_argument("--as", dest="slug", type=slug, help="use this slug instead of the file's")
    for action in (fork, restore):
        action.add_argument("--live", action="store_true", help="let `qcity up` tick it; otherwise it waits, off air")
    for action in (fork, save):
        action.add_argument("--no-history", action="store_true", help="keep only the last day of the event log")
    discard = actions.add_parser("discard", help="delete a town that is not live")
    compare = actions.add_parser("compare", help="find the first event in which two towns' logs differ")
    for action in (discard, compare):
        action.add_argument("town", type=slug, metavar="TOWN")
    compare.add_argument("other", type=slug, metavar="OTHER")


def _made(town: Town) -> str:
    runs = "It is live" if town.live else f"`qcity run --town {town.slug}` runs it"
    return f"{town.slug} stands at day {clock.day(town.time)}, {clock.face(town.time)}. {runs}."


def fork(town: Town, options: Options) -> str:
    try:
        return _made(restoring.fork(town, options["slug"], live=options["live"], history=not options["no_history"]))
    except IntegrityError:
        raise SaveError(f'Another command has just made a town "{options["slug"]}".') from None


def save(town: Town, options: Options) -> str:
    path, made = options["output"] or Path(f"{town.slug}{archive.SUFFIX}"), False
    try:
        with path.open("xb") as file:
            made = True
            archive.write(capture(town, history=not options["no_history"]), file)
    except BaseException as error:
        if made:
            path.unlink()
        if isinstance(error, OSError):
            raise SaveError(f"Cannot write {path}: {error.strerror}.") from None
        raise
    return f"Saved {town.name} to {path} ({path.stat().st_size / archive.MB:.1f} MB)."


def restore(options: Options) -> str:
    with archive.read(options["file"]) as saved, tqdm(desc="Checking its text", disable=None, delay=2) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        slug = options["slug"] or adopting.guarded(lambda: str(values.as_slug(str(saved.town["slug"]))))
        if Town.objects.filter(slug=slug).exists():
            raise SaveError(f'There is already a town "{slug}". Add --as SLUG to restore this one beside it.')
        adopted = adopting.adopt(saved, slug, live=options["live"], progress=show)
    removed = f" {adopted.taken_down} of its lines did not pass this gate, or came from one that did not, and are gone."
    return _made(adopted.town) + removed * bool(adopted.taken_down)


def discard(town: Town) -> str:
    if town.live:
        raise SaveError(f"{town.slug} is live. Only a town that is not live can be discarded.")
    if run := Run.objects.filter(slug=town.slug).first():
        if run.status in UNFINISHED:
            raise SaveError(f"Experiment {run.experiment_id} is running in it. `qcity lab delete` stops that.")
        restoring.discard(town.slug, keep_text=True)
    else:
        restoring.discard(town.slug)
    return f"{town.slug} is gone."


def compare(town: Town, other: Town) -> str:
    if (pair := logs.first_difference(town, other)) is None:
        return f"The logs are identical, to event {town.seq:,}."
    lines = (
        f"\n  {one.slug}: {json.dumps(line) if line else 'ends'}" for one, line in zip((town, other), pair, strict=True)
    )
    raise CommandError(f"The logs differ.{''.join(lines)}")
