"""A town from a cast list: a few plain lines, with no tiles and no plot format."""

from pathlib import Path

EXAMPLE = Path(__file__).with_name("cove.txt")
