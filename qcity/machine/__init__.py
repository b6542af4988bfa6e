"""One installation on one machine: its home, variables, PostgreSQL and Redis. Importable before Django is set up."""


class LaunchError(Exception):
    """Something the host must put right. The message names the cause and the remedy."""
