"""`qcity serve`: one part of a town, for a service manager that runs the others beside it or on other machines."""

import os
from typing import NoReturn

from django.conf import settings

from qcity.launcher import address, parts
from qcity.machine import LaunchError, database, environment
from qcity.machine.home import Home
from world.towns import load_default


def run(name: str, host: str, port: int) -> NoReturn:
    """Sets up whatever is not set up yet, then becomes the part, so that signals reach it directly."""
    if missing := [variable for variable in ("DATABASE_URL", "REDIS_URL") if not environment.text(variable)]:
        raise LaunchError(f"Separate parts share servers of your own. Set {' and '.join(missing)}, or use `qcity up`.")
    if name == "web":
        descriptor = address.listen(port, host).detach()
        os.set_inheritable(descriptor, True)
        part = parts.web(descriptor)
    else:
        part = parts.BEHIND_THE_WEB[name]
    with database.available(), database.setting_up():
        load_default()
    os.nice(part.niceness)
    os.execve(part.command[0], part.command, parts.variables(part, Home(settings.QCITY_HOME)))
