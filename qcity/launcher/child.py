"""`python -m qcity.launcher.child MODULE ...` is `python -m MODULE ...`, but imports nothing from the cwd."""

import runpy
import sys

from qcity.launcher.imports import ignore_working_folder

if __name__ == "__main__":
    ignore_working_folder()
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
