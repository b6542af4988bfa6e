"""Keeps the working folder out of imports."""

import os
import sys
from typing import Any


class EmptyFolder:
    def find_spec(self, name: str, target: Any = None) -> None:
        return None


def ignore_working_folder() -> None:
    """Daphne and Celery each put it first on `sys.path`, where a stray `limits.py` would run in place of the library.

    Call this before importing either. A folder that is on the path already, as a checkout is, was put there on purpose.
    """
    here = os.getcwd()

    def hide(entry: str) -> EmptyFolder:
        if os.path.realpath(entry) != here:
            raise ImportError  # Which asks the next hook.
        return EmptyFolder()

    if here not in map(os.path.realpath, sys.path):
        sys.path_hooks.insert(0, hide)
