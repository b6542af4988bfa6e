"""What a viewer's message means. docs/influence.md describes it."""

from agents.cognition.hearing.reading import Reading, read

__all__ = ["Reading", "read"]
