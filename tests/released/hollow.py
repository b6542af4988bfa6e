"""Archives with the numbers cut out of their adapters, so that the repository holds no weights.

The numbers are one short pattern over and over. An adapter that is filled again has the checksum that the released
code recorded for it, so it is that file to the byte.
"""

import zipfile
from pathlib import Path

import numpy as np

PATTERN = np.array([1, -2, 3, -1, 2, -3, 1, 7], "<f4") / 64
"""As long as an adapter's rank, so that it reads the same in whatever order tensors and rows are stored."""
ADAPTERS = (".gguf", ".safetensors")


def empty(whole: Path, target: Path) -> None:
    with zipfile.ZipFile(whole) as source, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as copy:
        for name in source.namelist():
            data = source.read(name)
            if name.endswith(ADAPTERS):
                head = data[: data.index(PATTERN.tobytes())]
                name, data = f"{name}.{(len(data) - len(head)) // PATTERN.nbytes}", head
            copy.writestr(name, data)


def fill(emptied: Path, target: Path) -> Path:
    with zipfile.ZipFile(emptied) as source, zipfile.ZipFile(target, "w") as copy:
        for name in source.namelist():
            adapter, _, repeats = name.rpartition(".")
            if adapter.endswith(ADAPTERS):
                copy.writestr(adapter, source.read(name) + PATTERN.tobytes() * int(repeats))
            else:
                copy.writestr(name, source.read(name))
    return target
