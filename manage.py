#!/usr/bin/env python
"""The `qcity` command, under the name Django projects use."""

from qcity.launcher.cli import main

if __name__ == "__main__":
    main()
