"""Reading settings from environment variables, with errors that name the variable. A blank one is not set.

Pydantic parses the values. Of the libraries that read the environment too, django-environ takes `QCITY_TLS=ture` for
off, environs refuses a blank flag, and pydantic-settings adds 0.1 s of processor time to every process's start.
"""

import os
import re
from importlib.util import find_spec
from typing import Annotated, Any, Literal
from urllib.parse import parse_qs, urlsplit

import dj_database_url
from pydantic import Field, TypeAdapter, ValidationError

from qcity.machine import LaunchError

PROFILES = ("standard", "fast", "tiny", "granite", "gpu", "instinct")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def _parsed(name: str, default: object, kind: Any, wanted: str) -> Any:
    value = text(name, str(default)).lower()
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError:
        raise LaunchError(f"{name} must be {wanted}, not {value!r}.") from None


def flag(name: str, default: bool = False) -> bool:
    return _parsed(name, default, bool, "1 or 0")


def count(name: str, default: int) -> int:
    return _parsed(name, default, Annotated[int, Field(ge=0, lt=10**15)], "a whole number")


def names(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def hosts(name: str) -> list[str]:
    found = names(name)
    for host in found:
        if "/" in host or (":" in host and not host.endswith("]")):
            raise LaunchError(f"{name} takes host names such as town.example.org, with no scheme or port: {host!r}.")
    return found


def rate(name: str, default: str) -> str:
    value = text(name, default).lower()
    if value not in (default, "off"):
        from limits import parse_many

        try:
            parse_many(value)
        except ValueError:
            raise LaunchError(f"{name} must look like {default!r}, or be 'off', not {value!r}.") from None
    return value


def choice(name: str, *choices: str) -> str:
    """The first of `choices` is the default."""
    return _parsed(name, choices[0], Literal[choices], f"one of {', '.join(choices)}")


def web_address(name: str) -> str:
    """Errors never repeat it: a webhook's address is its password."""
    if (url := text(name)) and not re.fullmatch(r"https?://[^\s/?#]+\S*", url, re.IGNORECASE):
        raise LaunchError(f"{name} must be an address that starts with https:// or http://.")
    return url


def keyed_address(name: str) -> str:
    """One that a key is sent to, and so never in the clear to another machine."""
    shape = r"(https://[a-z0-9][a-z0-9.-]*|http://(127\.0\.0\.1|localhost|\[::1\]))(:\d{1,5})?(/[\w./-]*)?"
    if (url := text(name)) and not re.fullmatch(shape, url, re.ASCII | re.IGNORECASE):
        raise LaunchError(f"{name} must look like https://host/path. Plain http:// is for this machine alone.")
    return url


def key(name: str) -> str:
    """Fit for a header. An HTTP library's complaint about one that is not would repeat it."""
    if not re.fullmatch(r"[!-~]*", value := text(name)):
        raise LaunchError(f"{name} holds a space, a line break or a letter that no key has.")
    return value


def bucket() -> dict[str, Any] | None:
    """Django's settings for the storage at QCITY_STORAGE_URL, if it is set."""
    if not (url := text("QCITY_STORAGE_URL")):
        return None
    if not (found := re.fullmatch(r"s3://([\w.-]{3,63})((?:/\w[\w.-]*)*)/?", url, re.ASCII | re.IGNORECASE)):
        raise LaunchError(
            "QCITY_STORAGE_URL must look like s3://bucket or s3://bucket/folder. "
            "The endpoint and keys go in AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        )
    if not (find_spec("storages") and find_spec("boto3")):
        raise LaunchError("QCITY_STORAGE_URL needs two more libraries: pip install 'django-storages[s3]'")
    return {"BACKEND": "qcity.ops.storage.Bucket", "OPTIONS": {"bucket_name": found[1], "location": found[2][1:]}}


def profile() -> str:
    value = text("QCITY_PROFILE", PROFILES[0]).lower()
    if value not in PROFILES:
        raise LaunchError(f"There is no profile called {value!r}. Choose from: {', '.join(PROFILES)}.")
    return value


def database() -> dict[str, Any] | None:
    """Django's settings for DATABASE_URL, if it is set. Errors never repeat the URL, which holds a password."""
    if not (url := text("DATABASE_URL")):
        return None
    problem = "DATABASE_URL must look like postgresql://user:password@host:5432/name."
    try:
        found = dict(dj_database_url.parse(url))
    except ValueError:
        raise LaunchError(problem) from None
    if found["ENGINE"] != "django.db.backends.postgresql" or not found["NAME"]:
        raise LaunchError(problem)
    return found


def redis_url() -> str | None:
    if not (url := text("REDIS_URL")):
        return None
    problem = "REDIS_URL must look like redis://:password@host:6379/0, rediss://... or unix:///path."
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("redis", "rediss", "unix") and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise LaunchError(problem)
    return url


def broker_url(url: str) -> str:
    """A Redis URL as Celery spells it."""
    parts = urlsplit(url)
    query = parse_qs(parts.query)
    if parts.scheme == "unix":
        return f"redis+socket://{parts.netloc}{parts.path}?virtual_host={query.get('db', ['0'])[0]}"
    if parts.scheme == "rediss" and "ssl_cert_reqs" not in query:
        return f"{url}{'&' if query else '?'}ssl_cert_reqs=required"  # Celery would otherwise verify nothing.
    return url
