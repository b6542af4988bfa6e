import io
import re
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from agents.llm import registry, sight, weights
from agents.llm.config import PROFILES, SIGHT, Config, Spec
from agents.llm.images import BadImage
from agents.llm.openai import OpenAIBackend
from agents.llm.seam import Backend, ModelError, Usage, excerpt
from qcity.bench import _audition
from qcity.bench._audition import Stage
from world import towns
from world.models import Resident
from world.towns.problems import TownFileError

OPTIONS_SHOWN = 3
PICTURE_BYTES = 50_000_000


class Command(BaseCommand):
    help = "Try language models on a real choice and real lines, and say what is wrong."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
        check = actions.add_parser("check", help="try each model that is in use or in models.toml")
        check.add_argument("names", nargs="*", metavar="MODEL", help="only these models or profiles")
        check.add_argument("--town", default=towns.DEFAULT, help="a town that comes with Q City, or a town file")
        check.add_argument("--lines", type=int, default=3, choices=range(1, 201), metavar="N", help="moves to word")
        check.add_argument("--picture", type=Path, metavar="FILE", help="only have this picture described")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            if registry.is_off():
                raise ModelError(f"The instinct profile has no language model to check. {registry.overruled()}".strip())
            config = registry.configuration()
            named, failed = [config.choose("", name) for name in options["names"]], []
            seers, writers = _roles(config, named or _configured(config))
            if options["picture"]:
                seers, writers = named or [config.choose("see")], []
            if writers:
                town = towns.shipped().get(options["town"], Path(options["town"]))
                with _audition.stage(town, options["lines"]) as stage:
                    failed = [name for name in writers if not self.works(stage, name, config.models[name])]
            blind = [name for name in seers if not self.sees(name, config.models[name], options["picture"])]
            if not (named or seers) and config.sight:
                self.stdout.write(f"{SIGHT}, which sees pictures, was not tried. Name it to fetch and try it.")
        except (ModelError, TownFileError) as error:
            raise CommandError(str(error)) from None
        faults = {"Residents could not think or speak with": failed, "Pictures could not be described by": blind}
        if said := [f"{fault}: {', '.join(names)}." for fault, names in faults.items() if names]:
            raise CommandError(" ".join(said))

    def load(self, name: str, spec: Spec) -> Backend:
        self.stdout.write(f"{name} ({spec.backend}: {spec.model or spec.gguf or spec.source or spec.url})")
        told = {""}

        def progress(detail: str, done: float | None) -> None:
            if detail not in told:
                told.add(detail)
                self.stderr.write(f"  {detail}...", str)

        return registry.load(name, spec, progress)

    def sees(self, name: str, spec: Spec, file: Path | None) -> bool:
        """A server that cannot see may drop the picture and answer anyway, so the test card's answer is checked."""
        picture = _read(file) if file else _test_card()
        try:
            self.load(name, spec)
            started = time.monotonic()
            caption = sight.describe(picture, name=name)
        except BadImage as error:
            raise CommandError(f"{file}: {error}") from None
        except ModelError as error:
            return self.problem(error)
        self.say("picture", str(file or "A red disc on white."))
        self.say("", f'sees: "{caption}" ({time.monotonic() - started:.1f} s)')
        if file or re.search(r"\bred\b", caption, re.IGNORECASE):
            return True
        return self.problem(ModelError("It did not say what colour the disc is, so it may not see pictures at all."))

    def works(self, stage: Stage, name: str, spec: Spec) -> bool:
        try:
            backend = self.load(name, spec)
        except ModelError as error:
            return self.problem(error)
        try:
            working = all([self.chooses(stage, name), self.speaks(stage, name)])
            for note in filter(None, [registry.held.notices.get(name), *_limits(backend)]):
                self.say("note", note)
            self.say("sleep", _training(spec))
            return working
        finally:
            registry.unload(name)

    def chooses(self, stage: Stage, name: str) -> bool:
        try:
            chosen = _audition.choose(stage, name)
        except ModelError as error:
            return self.problem(error)
        likeliest = ", ".join(f"{label} {p:.0%}" for p, label in chosen.ranked[:OPTIONS_SHOWN])
        self.say("choice", f"{chosen.resident}, of {len(chosen.ranked)} options: {likeliest} ({_cost(chosen.usage)})")
        if not chosen.exact:
            self.say("note", "It gives no log-probabilities, so it names one option and does not weigh the rest.")
        return True

    def speaks(self, stage: Stage, name: str) -> bool:
        worded, spent = 0, Usage()
        for move in stage.moves:
            try:
                tried = _audition.word(stage, move, name)
            except ModelError as error:
                return self.problem(error)
            worded, spent = worded + bool(tried.line), spent + tried.usage
            self.say("move", tried.sentence)
            for text, fault in tried.discarded:
                self.say("", f'discarded, {fault}: "{excerpt(text)}"')
            self.say("", f'says: "{tried.line}"' if tried.line else "It would air as a caption.")
        self.say("lines", f"{worded} of {len(stage.moves)} moves worded ({_cost(spent)})")
        return worded > 0 or self.problem(ModelError("Every line was discarded, so residents would be mute."))

    def problem(self, error: ModelError) -> bool:
        self.say("problem", str(error.with_sample()))
        return False

    def say(self, subject: str, detail: str) -> None:
        self.stdout.write(f"  {subject:8} {detail}")
        self.stdout.flush()


def _configured(config: Config) -> list[str]:
    """Not the profiles that nothing uses: each is a long download."""
    own = Resident.objects.filter(retired=False).values_list("nature__model", flat=True)
    hosts = (name for name, spec in config.models.items() if spec != PROFILES.get(name))
    names = dict.fromkeys([config.default, *config.jobs.values(), *own, *hosts])
    return [name for name in names if name in config.models]


def _roles(config: Config, names: list[str]) -> tuple[list[str], list[str]]:
    """Those to be shown a picture, and those to think and speak. A served model may be used for both."""
    thinking = {config.default, *config.jobs.values()}
    seers = [name for name in names if name == config.sight or name not in config.writers]
    return seers, [name for name in names if name not in seers or name in thinking]


def _read(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            raw = opened.read(PICTURE_BYTES + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
    if len(raw) > PICTURE_BYTES:
        raise CommandError(f"{file} is larger than {PICTURE_BYTES // 10**6} MB.")
    return raw


def _test_card() -> bytes:
    from PIL import Image, ImageDraw

    card = Image.new("RGB", (512, 512), "white")
    ImageDraw.Draw(card).ellipse((96, 96, 416, 416), "red")
    card.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _cost(usage: Usage) -> str:
    return f"{usage.seconds:.1f} s, {usage.evaluated + usage.cached:,} tokens read and {usage.generated:,} written"


def _limits(backend: object) -> list[str]:
    if not isinstance(backend, OpenAIBackend):
        return []
    notes = [f"Adjusted {wish}, since {reason}" for wish, reason in backend.dialect.refusals.items()]
    return notes + ["It reasons even when told not to, which makes every line slower."] * backend.always_reasons


def _training(spec: Spec) -> str:
    if spec.no_adapters:
        return f"No training: {spec.no_adapters}."
    try:
        weights.outline(spec.source)
    except ModelError as error:
        return f"No training. {error}"
    return f"Trains on {spec.source}."
