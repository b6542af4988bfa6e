import json
import pkgutil
import signal
import sys
from argparse import REMAINDER, ArgumentParser
from importlib import import_module
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from qcity import bench
from qcity.bench import _home
from qcity.machine import database

NAMES = sorted(module.name for module in pkgutil.iter_modules(bench.__path__) if not module.name.startswith("_"))


class Command(BaseCommand):
    help = "Measure the production code. `qcity bench NAME --help` lists a benchmark's own options."
    needs_servers = False  # Not until the benchmark's own options have been read.
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="end with the result as one line of JSON")
        parser.add_argument("name", choices=NAMES)
        parser.add_argument("rest", nargs=REMAINDER, metavar="[FILE] [options]")

    def handle(self, *args: Any, **given: Any) -> None:
        benchmark = import_module(f"{bench.__name__}.{given['name']}")
        parser = ArgumentParser(prog=f"qcity bench {given['name']}", description=benchmark.__doc__)
        parser.add_argument("file", nargs="?", metavar="FILE")
        parser.add_argument("--json", action="store_true", default=given["json"])
        benchmark.add_arguments(parser)
        options = vars(parser.parse_intermixed_args(given["rest"]))
        if options["file"] and not Path(options["file"]).exists():
            raise CommandError(f"There is no file {options['file']}.")
        if (profile := getattr(benchmark, "OWN_HOME", None)) and not _home.inside():
            sys.exit(_home.rerun(["bench", given["name"], *["--json"] * given["json"], *given["rest"]], profile))
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # Unwind, and so stop the servers.
        with database.available():
            result = benchmark.run(options, lambda line: print(line, file=sys.stderr, flush=True))
        self.stdout.write(json.dumps(result, indent=None if options["json"] else 2))
