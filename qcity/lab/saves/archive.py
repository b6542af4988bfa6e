"""A saved town as one file: a zip of JSON lines and adapter weights.

The file is untrusted. No name in it is ever used as a path, and sizes are checked before anything is unpacked.
"""

import json
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from agents.llm import weights
from qcity.engine.nesting import nested_beyond
from qcity.lab.saves.capturing import Saved, SaveError
from qcity.lab.saves.tables import TABLES, Row
from world.towns.problems import quote

FORMAT = 1
SUFFIX = ".qcity"
MANIFEST = "qcity.json"
WEIGHT = re.compile(r"adapters/([0-9a-f]{64})(\.gguf|\.safetensors)")
MB = 2**20
MAX_ROW_BYTES = 4 * MB
MAX_ROWS_BYTES = 512 * MB
MAX_ROWS = 2_000_000
MAX_WEIGHT_BYTES = 8192 * MB
MAX_MEMBERS = 2000
MAX_DEPTH = 12
TOO_LARGE = f"A saved town holds at most {MAX_ROWS:,} rows and {MAX_ROWS_BYTES // MB} MB of them."


def write(saved: Saved, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT}))
        for name, rows in saved.rows.items():
            with archive.open(f"{name}.jsonl", "w", force_zip64=True) as member:
                for row in rows:
                    member.write(f"{json.dumps(row, ensure_ascii=False)}\n".encode())
        size = sum(member.file_size for member in archive.infolist())
        if size > MAX_ROWS_BYTES or sum(map(len, saved.rows.values())) > MAX_ROWS:
            raise SaveError(f"{TOO_LARGE} Save it with --no-history.")
        for checksum, path in saved.weights.items():
            archive.write(path, f"adapters/{checksum}{path.suffix}", zipfile.ZIP_STORED)


def is_one(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


@contextmanager
def read(file: Path | IO[bytes]) -> Iterator[Saved]:
    """The adapter files last as long as the `with` block."""
    with tempfile.TemporaryDirectory(prefix="qcity-") as folder:
        try:
            with zipfile.ZipFile(file) as archive:
                saved = _unpack(archive, Path(folder))
        except OSError as error:
            raise SaveError(f"Cannot read the saved town: {error.strerror or error}.") from None
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
            raise SaveError(f"This is not a saved town, or it is damaged: {error}.") from None
        yield saved


def _unpack(archive: zipfile.ZipFile, folder: Path) -> Saved:
    members = archive.infolist()
    if MANIFEST not in archive.namelist():
        raise SaveError(f"This is not a saved town: it has no {MANIFEST}. `qcity town save` makes one.")
    if len(members) > MAX_MEMBERS:
        raise SaveError(f"A saved town has at most {MAX_MEMBERS:,} files in it.")
    # Python stops at a member's stated size only for these two methods.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise SaveError("A saved town is compressed with deflate, and this file is not.")
    adapters = {member: match for member in members if (match := WEIGHT.fullmatch(member.filename))}
    if sum(member.file_size for member in adapters) > MAX_WEIGHT_BYTES:
        raise SaveError(f"A saved town holds at most {MAX_WEIGHT_BYTES // MB:,} MB of adapters.")
    if sum(member.file_size for member in members if member not in adapters) > MAX_ROWS_BYTES:
        raise SaveError(TOO_LARGE)
    if (version := next(_objects(archive, MANIFEST), {}).get("format")) != FORMAT:
        raise SaveError(f"This version of Q City reads saved towns of format {FORMAT}, not {quote(version)}.")
    known = {MANIFEST, *(f"{name}.jsonl" for name in TABLES)}
    for member in members:
        if member not in adapters and member.filename not in known and not member.is_dir():
            raise SaveError(f"{quote(member.filename)} has no place in a saved town.")
    rows: dict[str, list[Row]] = {}
    for name in TABLES:
        rows[name] = _rows(archive, name, MAX_ROWS - sum(map(len, rows.values())))
    if len(rows["town"]) != 1:
        raise SaveError(f"A saved town holds one town, and this file holds {len(rows['town'])}.")
    paths = {match[1]: _weights(archive, member, folder, match[1], match[2]) for member, match in adapters.items()}
    return Saved(rows, paths)


def _objects(archive: zipfile.ZipFile, name: str) -> Iterator[dict[str, Any]]:
    with archive.open(name) as member:
        for number, line in enumerate(iter(lambda: member.readline(MAX_ROW_BYTES + 1), b""), 1):
            if len(line) > MAX_ROW_BYTES:
                raise SaveError(f"{name}, line {number}: a row may be at most {MAX_ROW_BYTES // MB} MB long.")
            try:
                row = json.loads(line)
            except (ValueError, RecursionError):
                row = None
            if not isinstance(row, dict) or nested_beyond(row, MAX_DEPTH):
                raise SaveError(f"{name}, line {number}: this is not a JSON object at most {MAX_DEPTH} levels deep.")
            yield row


def _rows(archive: zipfile.ZipFile, table: str, room: int) -> list[Row]:
    name, meta = f"{table}.jsonl", TABLES[table].model._meta
    columns = {column.attname for column in meta.concrete_fields}
    rows: list[Row] = []
    for row in _objects(archive, name) if name in archive.namelist() else ():
        if len(rows) == room:
            raise SaveError(TOO_LARGE)
        if strange := sorted(row.keys() - columns):
            cause = f"this version of Q City has no {quote(strange[0])}. Was the town saved by a later one?"
            raise SaveError(f"{name}, line {len(rows) + 1}: {cause}")
        if row.get(meta.pk.attname) is None:
            raise SaveError(f"{name}, line {len(rows) + 1}: the row has no {meta.pk.attname}.")
        rows.append(row)
    return rows


def _weights(archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path, checksum: str, suffix: str) -> Path:
    with archive.open(member) as source, tempfile.NamedTemporaryFile(dir=folder, suffix=suffix, delete=False) as copy:
        shutil.copyfileobj(source, copy)
    if weights.checksum(Path(copy.name)) != checksum:
        raise SaveError(f"The adapter {checksum[:12]} does not match its checksum.")
    return Path(copy.name)
