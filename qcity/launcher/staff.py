"""The first staff login."""

import base64
import hmac

from django.contrib.auth.models import User

from qcity.machine.home import Home

NAME = "admin"


def first_password(home: Home) -> str:
    digest = hmac.digest(home.secrets.django.encode(), b"first staff login", "sha256")
    return base64.b32encode(digest).decode().lower()[:20]


def create_first(home: Home) -> None:
    """Only in a database with no account, so a host who renames or replaces it does not see it return."""
    if not User.objects.exists():
        User.objects.create_superuser(NAME, password=first_password(home))


def first_login(home: Home) -> tuple[str, str] | None:
    """The name and password, until the host changes either."""
    user = User.objects.filter(username=NAME, is_active=True).first()
    return (NAME, first_password(home)) if user and user.check_password(first_password(home)) else None
