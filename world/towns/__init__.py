"""Towns as files: reading, checking and writing them, and the towns that ship."""

from pathlib import Path

from django.conf import settings
from django.utils.module_loading import import_string

from world.models import Town

SHIPPED = Path(__file__).parent
DEFAULT = "qcity"


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("*.yaml"))}


def load_default() -> Town:
    """The default town, founded from its file if it is not there yet."""
    # Notes must pass the gate, which the world does not know, so a setting names the loader.
    return Town.objects.filter(slug=DEFAULT).first() or import_string(settings.TOWN_LOADER)(shipped()[DEFAULT])
