"""The limit on how deep JSON from outside may go."""

from typing import Any


def nested_beyond(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(nested_beyond(child, depth - 1) for child in children)
