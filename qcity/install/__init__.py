"""Installs Q City's libraries in stages, so that the page need not wait for a compiler or for PyTorch.

This runs before anything is installed, so it imports the standard library alone.
"""

from collections.abc import Callable

from qcity.machine import LaunchError

Progress = Callable[[str, float | None], None]
"""Told what is happening and, where known, how much of it is done (0 to 1)."""


class InstallError(LaunchError):
    """A stage did not arrive. The message names the cause and the remedy."""
