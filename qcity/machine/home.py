"""Where one installation keeps its state, and the secrets that guard it."""

import hashlib
import json
import os
import re
import secrets
import stat
import tempfile
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

import platformdirs

from qcity.machine import LaunchError

# PostgreSQL will not run as root, and no other user can reach into root's own home folder.
ROOT_HOME = Path("/var/lib/qcity")
ROOT_CACHE = Path("/var/cache/qcity")

# A socket's whole path holds about 100 bytes, and this one also goes into URLs.
SOCKET_SAFE = re.compile(r"[A-Za-z0-9_./-]{1,75}")


def is_root() -> bool:
    return os.geteuid() == 0


def cache_folder() -> Path:
    """Downloaded programs and models, shared between homes."""
    default = ROOT_CACHE if is_root() else platformdirs.user_cache_path("qcity")
    return Path(os.environ.get("QCITY_CACHE") or default).expanduser().resolve()


@dataclass(frozen=True)
class Secrets:
    django: str
    postgres: str
    redis: str


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def from_environment(cls) -> "Home":
        default = ROOT_HOME if is_root() else platformdirs.user_data_path("qcity")
        return cls(Path(os.environ.get("QCITY_HOME") or default).expanduser().resolve())

    def folder(self, name: str) -> Path:
        """A folder of this home that other users cannot enter."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.path / name).mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise LaunchError(
                f"Cannot keep state in {self.path}: {error.strerror}. Set QCITY_HOME to a folder you can write to."
            ) from error
        return self.path / name

    @cached_property
    def secrets(self) -> Secrets:
        file = self.path / "secrets.json"
        scratch = self.folder("run")
        try:
            if not file.exists():
                _publish_once(file, scratch, json.dumps(asdict(Secrets(*(secrets.token_hex(32) for _ in range(3))))))
            if (owner := file.stat().st_uid) != os.geteuid():
                # Files that root left in a user's home would lock that user out of it.
                raise LaunchError(f"{self.path} belongs to user {owner}. Run as that user, or set QCITY_HOME.")
            return Secrets(**json.loads(file.read_bytes()))
        except OSError as error:
            raise LaunchError(f"Cannot use {file}: {error.strerror}.") from error
        except (ValueError, TypeError) as error:
            raise LaunchError(f"{file} is damaged. It holds the database's password, so restore it.") from error

    def adopt_key(self, key: str) -> None:
        """Take over Django's secret key from a backup. The servers keep this home's own passwords."""
        with tempfile.NamedTemporaryFile("w", dir=self.folder("run"), delete=False) as draft:
            json.dump(asdict(replace(self.secrets, django=key)), draft)
            draft.flush()
            os.fsync(draft.fileno())
        os.replace(draft.name, self.path / "secrets.json")

    @property
    def short_path(self) -> Path:
        """A name for this home that fits in a socket's address: the path itself, or a link to it."""
        if SOCKET_SAFE.fullmatch(str(self.path)):
            return self.path
        links = Path(f"/tmp/qcity-{os.geteuid()}")
        links.mkdir(mode=0o700, exist_ok=True)
        found = links.lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid() or found.st_mode & 0o077:
            raise LaunchError(f"{links} is not a private folder of yours. Remove it, or choose a shorter QCITY_HOME.")
        link = links / hashlib.sha256(os.fsencode(self.path)).hexdigest()[:16]
        with suppress(FileExistsError):
            link.symlink_to(self.path)
        return link

    def log(self, name: str) -> Path:
        return self.folder("logs") / f"{name}.log"


def _publish_once(file: Path, scratch: Path, text: str) -> None:
    """Create `file` whole and private. If two commands race, the first one wins."""
    with tempfile.NamedTemporaryFile("w", dir=scratch) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, file)
