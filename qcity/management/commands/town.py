import sys
from argparse import ArgumentParser, ArgumentTypeError
from contextlib import nullcontext
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from pydantic import TypeAdapter

from moderation import policy
from qcity.engine import curating, townfiles
from qcity.lab.saves import commands as copies
from qcity.lab.saves.capturing import SaveError
from qcity.staff.curation import castlist
from qcity.staff.curation.cards import casting, files
from qcity.staff.curation.castlist import drafting
from world import clock, towns
from world.models import Town
from world.towns import decoding, reading, values, writing
from world.towns.problems import Problem, TownFileError, quote, suggest
from world.towns.reading import TownFile
from world.towns.schema import TownName


def slug(given: str) -> str:
    try:
        return str(values.as_slug(given))
    except ValueError as error:
        raise ArgumentTypeError(f"a slug {error}") from None


def town_name(given: str) -> str:
    try:
        return TypeAdapter(TownName).validate_python(given)
    except ValueError:
        raise ArgumentTypeError(f"a name must be 1 to {townfiles.LONGEST_NAME} characters of plain text") from None


def seed(given: str) -> int:
    if not (given.isascii() and given.isdigit() and len(given) < 20 and int(given) < 2**63):
        raise ArgumentTypeError(f"a seed must be a whole number from 0 to {2**63 - 1}, not {quote(given)}")
    return int(given)


def find(given: str) -> Town:
    known = {town.slug: town for town in Town.objects.order_by("id")}
    if given not in known:
        hint = suggest(given, known) if known else f"`qcity town load {towns.DEFAULT}` creates the default one."
        raise CommandError(f"There is no town {quote(given)}. {hint}")
    return known[given]


def read(given: str, **overrides: Any) -> TownFile:
    """A path, the name of a shipped town, or - for standard input."""
    if given == "-":
        file = reading.read_bytes(contents(given), "standard input")
    else:
        file = reading.read(Path(given) if Path(given).is_file() else towns.shipped().get(given, Path(given)))
    return townfiles.adapted(file, **overrides)


def contents(given: str, most: int = decoding.MAX_BYTES) -> bytes:
    """One byte more than `most` is read, so that a larger file can be refused."""
    try:
        with nullcontext(sys.stdin.buffer) if given == "-" else Path(given).open("rb") as file:
            return file.read(most + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {given}: {error.strerror}.") from None


def write_new(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from None


class Command(BaseCommand):
    help = "Make, load, check, export, list, pause, resume, fork, save and restore towns."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
        new = actions.add_parser("new", help="create a town, with a map, from a cast list")
        new.add_argument("file", metavar="FILE", help="a cast list, - for standard input, or cove for the example")
        new.add_argument("-o", "--output", type=Path, metavar="FILE", help="write a town file instead of loading it")
        load = actions.add_parser("load", help="create a town from a file, or update one")
        for action in (new, load):
            action.add_argument("--as", dest="slug", type=slug, help="use this slug instead of the file's")
            action.add_argument("--name", type=town_name, help="use this name instead of the file's")
            action.add_argument("--seed", type=seed, metavar="N", help="use this seed instead of the file's")
        into = load.add_mutually_exclusive_group()
        into.add_argument("--update", action="store_true", help="apply the differences; minds are kept")
        into.add_argument("--plots", action="store_true", help="add the file's plots to the town, and nothing else")
        check = actions.add_parser("check", help="find a file's mistakes without loading it")
        for action in (load, check):
            names = ", ".join(towns.shipped())
            action.add_argument("file", metavar="FILE", help=f"a YAML file, - for standard input, or one of: {names}")
        for action in (new, load, check):
            action.add_argument(
                "--moderation",
                type=str.lower,
                choices=list(policy.UNCOVERED_CHOICES),
                help="how text is checked if the classifier does not read the town's language",
            )
        card = actions.add_parser("import-card", help="move a Character Card into a town, as a resident with a home")
        card.add_argument("file", metavar="FILE", help="a V2 or V3 card as PNG or JSON, or - for standard input")
        card.add_argument("--town", default=towns.DEFAULT, type=slug, help="its slug (default: the default town)")
        card.add_argument("--name", default="", help="use this name instead of the card's")
        card.add_argument("--user", default="", help='what {{user}} becomes (default: "the visitor")')
        card.add_argument("--home", default="", metavar="PLACE", help="a home's slug, instead of one of their own")
        card.add_argument("--check", action="store_true", help="show the result, and change nothing")
        export = actions.add_parser("export", help="print a town as commented YAML")
        export.add_argument("-o", "--output", type=Path, metavar="FILE", help="write to a new file instead")
        actions.add_parser("list", help="list the towns")
        pause = actions.add_parser("pause", help="stop a town's clock and its model calls")
        resume = actions.add_parser("resume", help="start them again")
        for action in (export, pause, resume):
            action.add_argument("town", nargs="?", default=towns.DEFAULT, type=slug, metavar="TOWN")
        copies.add_actions(actions, slug)

    def handle(self, *args: Any, **options: Any) -> None:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # An export must not depend on the terminal's locale.
        try:
            getattr(self, f"do_{options['action'].replace('-', '_')}")(options)
        except (TownFileError, SaveError, files.CardError) as error:
            raise CommandError(f"Nothing was changed.\n{error}") from None

    def warn(self, file: TownFile, warnings: list[Problem]) -> None:
        for warning in warnings:
            self.stderr.write(f"Warning: {file.source.locate(warning).describe(file.source.name)}", self.style.WARNING)

    def take_plots(self, options: dict[str, Any]) -> None:
        if unused := [f"--{key}" for key in ("name", "seed", "moderation") if options[key] is not None]:
            raise CommandError(f"--plots changes only the plots. Leave out {' and '.join(unused)}.")
        file = read(options["file"], slug=options["slug"])
        loaded = townfiles.take_plots(file)
        self.warn(file, loaded.warnings)
        listed = "".join(f"\n  {change}" for change in loaded.changes)
        name = loaded.town.name
        self.stdout.write(f"Updated {name}:{listed}" if listed else f"The file has no plots that are new to {name}.")

    def do_new(self, options: dict[str, Any]) -> None:
        given = options["file"]
        given = str(castlist.EXAMPLE) if given == castlist.EXAMPLE.stem and not Path(given).is_file() else given
        source = "standard input" if given == "-" else given
        made = drafting.draft(contents(given), source, 1 if options["seed"] is None else options["seed"])
        file = townfiles.adapted(made.file, **{key: options[key] for key in ("slug", "name", "moderation")})
        town = file.definition
        if options["output"]:
            townfiles.require_loadable(file)
            write_new(options["output"], writing.write(town))
            warnings, outcome = townfiles.cast_warnings(town), f"Load it with: qcity town load {options['output']}"
        elif Town.objects.filter(slug=town.slug).exists():
            raise CommandError(
                f"There is already a town {quote(town.slug)}. Add --as SLUG for another. To change that one, "
                "write this with -o FILE, and then: qcity town load FILE --update"
            )
        else:
            warnings, outcome = townfiles.create(file).warnings, f"Its page is /towns/{town.slug}/."
        self.warn(file, warnings)
        cast = ", ".join(resident.name for resident in town.residents)
        self.stdout.write("\n  ".join([f"Made {town.name}, with {cast}.", *made.told]) + f"\n{outcome}")

    def do_import_card(self, options: dict[str, Any]) -> None:
        card, slug = files.read(contents(options["file"], files.MAX_BYTES)), options["town"]
        town = towns.load_default() if slug == towns.DEFAULT else find(slug)
        cast = casting.cast(card, town, **{key: options[key] for key in ("name", "user", "home")})
        if not options["check"]:
            casting.move_in(town, cast, source="staff:command")
        who = cast.resident
        shown = {"Biography": who.biography, "Voice": who.voice, "Pronouns": who.pronouns, "Home": cast.home}
        shown |= {"From its creator": cast.credit, "Left out": "".join(f"\n    {part}" for part in cast.left_out)}
        self.stdout.write(f"{who.name} {'would move' if options['check'] else 'has moved'} to {town.name}.")
        self.stdout.write("\n".join(f"  {label}: {text}" for label, text in shown.items() if text))
        for warning in cast.warnings:
            self.stderr.write(f"Warning: {warning}", self.style.WARNING)

    def do_load(self, options: dict[str, Any]) -> None:
        if options["plots"]:
            return self.take_plots(options)
        file = read(options["file"], **{key: options[key] for key in ("slug", "name", "seed", "moderation")})
        loaded = townfiles.update(file) if options["update"] else townfiles.create(file)
        self.warn(file, loaded.warnings)
        name, address = file.definition.name, f"/towns/{loaded.town.slug}/"
        if not options["update"]:
            self.stdout.write(f"Loaded {name} with {len(file.definition.residents)} residents. Its page is {address}.")
        elif loaded.changes:
            self.stdout.write(f"Updated {name}:" + "".join(f"\n  {change}" for change in loaded.changes))
        else:
            self.stdout.write(f"{name} already matches the file.")

    def do_check(self, options: dict[str, Any]) -> None:
        file = read(options["file"], moderation=options["moderation"])
        townfiles.require_loadable(file)
        self.warn(file, townfiles.cast_warnings(file.definition))
        town = file.definition
        counts = f"{len(town.residents)} residents, {len(town.places)} places and {len(town.objects)} objects"
        self.stdout.write(f"{town.name} is sound: {counts} on a map of {len(town.map[0])} by {len(town.map)}.")

    def do_export(self, options: dict[str, Any]) -> None:
        text = townfiles.export(find(options["town"]))
        if options["output"] is None:
            self.stdout.write(text, ending="")
        else:
            write_new(options["output"], text)

    def do_list(self, options: dict[str, Any]) -> None:
        listed = list(Town.objects.order_by("id"))
        if not listed:
            self.stdout.write(f"There are no towns yet. `qcity up` or `qcity town load {towns.DEFAULT}` creates one.")
        for town in listed:
            state = "paused" if town.paused else "running" if curating.is_ticking(town) else "stopped"
            when = f"day {clock.day(town.time)} {clock.face(town.time)}"
            people = f"{town.residents.filter(retired=False).count()} residents"
            self.stdout.write(f"{town.slug:<16} {town.language:<5} {people:>13}  {when:<14} {state:<8} {town.name}")

    def do_pause(self, options: dict[str, Any], *, paused: bool = True) -> None:
        town = find(options["town"])
        outcome = curating.ask(town, "pause", {"paused": paused}, source="staff:command")
        if outcome.status == "refused":
            raise CommandError(outcome.reason)
        self.stdout.write(f"{town.name} is {'paused' if paused else 'no longer paused'}.")

    def do_resume(self, options: dict[str, Any]) -> None:
        self.do_pause(options, paused=False)

    def do_fork(self, options: dict[str, Any]) -> None:
        self.stdout.write(copies.fork(find(options["town"]), options))

    def do_save(self, options: dict[str, Any]) -> None:
        self.stdout.write(copies.save(find(options["town"]), options))

    def do_restore(self, options: dict[str, Any]) -> None:
        self.stdout.write(copies.restore(options))

    def do_discard(self, options: dict[str, Any]) -> None:
        self.stdout.write(copies.discard(find(options["town"])))

    def do_compare(self, options: dict[str, Any]) -> None:
        self.stdout.write(copies.compare(find(options["town"]), find(options["other"])))
