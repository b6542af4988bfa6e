"""What a resident makes of a viewer's message. docs/influence.md describes it."""
