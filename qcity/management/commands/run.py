import json
from argparse import ArgumentParser, ArgumentTypeError
from datetime import timedelta
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone
from tqdm import tqdm

from agents.llm import embedder, registry
from agents.llm.seam import ModelError
from audience import log
from qcity.engine import headless
from qcity.engine.transcript import Transcript
from world import clock, towns
from world.models import Town

MOST_DAYS = 10_000


def days(text: str) -> float:
    number = float(text)
    if not 0 < number <= MOST_DAYS:
        raise ArgumentTypeError(f"{text} is not between 0 and {MOST_DAYS}")
    return number


class Command(BaseCommand):
    help = "Run a town with no page, as fast as its minds allow, and print what happens."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--days", type=days, default=1.0, help="Simulated days to run (default 1).")
        parser.add_argument("--town", help="The town's slug (default: the default town).")
        parser.add_argument("--actions", action="store_true", help="Also print each action as it starts.")
        parser.add_argument("--jsonl", action="store_true", help="Print every story event as the API serves it.")

    def handle(self, *args: Any, **options: Any) -> None:
        town = _town(options["town"])
        try:
            registry.prepare()
            embedder.prepare_english()
            embedder.for_language(town.language).embed([town.name])
        except ModelError as error:
            raise CommandError(f"{error} To run without a model, add --profile instinct.") from error
        start, seconds = town.time, round(options["days"] * clock.DAY)
        transcript = Transcript(town, actions=options["actions"])
        shape = "{percentage:3.0f}% |{bar}| {elapsed} so far, {remaining} to go"
        with tqdm(total=seconds, bar_format=shape, smoothing=0, mininterval=0.5, disable=None) as bar:
            for event in headless.run(
                town, start + seconds, lambda time: bar.update(min(time - start, seconds) - bar.n)
            ):
                line = json.dumps(log.serve([event], town.language)[0]) if options["jsonl"] else transcript.line(event)
                if line:
                    with bar.external_write_mode():
                        self.stdout.write(line)
                        self.stdout.flush()


def _town(slug: str | None) -> Town:
    default = towns.load_default()
    town = Town.objects.filter(slug=slug or default.slug).first()
    if town is None:
        raise CommandError(f"There is no town called {slug!r}. `qcity town list` shows the towns.")
    if town.paused:
        raise CommandError(f"{town.name} is paused. `qcity town resume` lets it run.")
    if town.ticked_at and timezone.now() - town.ticked_at < timedelta(seconds=3):
        raise CommandError(f"{town.name} is live under `qcity up`. Stop that first, or use another QCITY_HOME.")
    return town
