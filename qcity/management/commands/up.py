from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from qcity.launcher import address, up
from qcity.launcher.options import between


class Command(BaseCommand):
    help = "Run the whole town in the foreground, on loopback. Ctrl-C stops it all."
    needs_servers = False  # It starts them itself, once it has the home and the port.
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=address.DEFAULT_PORT, help="%(default)s, or 0 for any free one")
        parser.add_argument("--web", type=between(1, 32), default=1, metavar="N", help="web servers on the port (1)")
        parser.add_argument("--minds", type=between(1, 32), default=1, metavar="N", help="minds workers (1)")

    def handle(self, *args: Any, **options: Any) -> None:
        up.run(options["port"], webs=options["web"], minds=options["minds"])
