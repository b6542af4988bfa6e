import os
from typing import Any

from django.core.management.commands import dbshell

from qcity.machine import environment, programs


class Command(dbshell.Command):
    def handle(self, **options: Any) -> None:
        if not environment.text("DATABASE_URL"):  # The embedded server brings its own psql.
            os.environ["PATH"] = f"{programs.find('psql').parent}{os.pathsep}{os.environ.get('PATH', '')}"
        super().handle(**options)
